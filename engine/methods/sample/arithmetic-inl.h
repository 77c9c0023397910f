// Kernels that compute one register from others.

template <KernelName kName>
void on_masks(const Step& step, Block& block) {
  auto* const out = block.data<std::uint64_t>(step.out);
  const auto* const a = block.data<std::uint64_t>(step.a);
  const auto* const b = block.data<std::uint64_t>(step.b);
  const auto* const c = block.data<std::uint64_t>(step.c);
  // Masks are padded to whole vectors.
  const Tag<std::uint64_t> d;
  const std::size_t words = block.words();
  for (std::size_t i = 0; i < words; i += hn::Lanes(d)) {
    auto x = hn::Load(d, a + i);
    if constexpr (kName == KernelName::kAnd) x = hn::And(x, hn::Load(d, b + i));
    if constexpr (kName == KernelName::kOr) x = hn::Or(x, hn::Load(d, b + i));
    if constexpr (kName == KernelName::kNot) x = hn::Not(x);
    if constexpr (kName == KernelName::kSelect) {
      x = hn::Or(hn::And(x, hn::Load(d, b + i)), hn::AndNot(x, hn::Load(d, c + i)));
    }
    hn::Store(x, d, out + i);
  }
}

template <KernelName kName, class T>
void unary(const Step& step, Block& block) {
  const Tag<T> d;
  const Reader<T> a(block, step.a);
  write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
    auto x = a.load(d, at);
    if constexpr (kName == KernelName::kAbs) x = hn::Abs(x);
    if constexpr (kName == KernelName::kSqrt) x = hn::Sqrt(x);
    if constexpr (kName == KernelName::kFloor) x = hn::Floor(x);
    if constexpr (kName == KernelName::kCeil) x = hn::Ceil(x);
    if constexpr (kName == KernelName::kTrunc) x = hn::Trunc(x);
    if constexpr (kName == KernelName::kRoundEven) x = hn::Round(x);
    if constexpr (kName == KernelName::kRound) {
      // Adding 0.5 itself would carry the double just below a half up to 1.
      x = hn::Trunc(hn::Add(x, hn::CopySign(hn::Set(d, 0x1.fffffffffffffp-2), x)));
    }
    if constexpr (kName == KernelName::kF32) {
      // Some instruction sets round a number that is too large down to the largest float.
      const auto too_large = hn::Ge(hn::Abs(x), hn::Set(d, 0x1.ffffffp127));
      const auto infinity = hn::CopySign(hn::Set(d, std::numeric_limits<T>::infinity()), x);
      const auto narrowed = hn::DemoteTo(hn::Rebind<float, Tag<T>>(), x);
      x = hn::IfThenElse(too_large, infinity, hn::PromoteTo(d, narrowed));
    }
    return x;
  });
}

// Arithmetic or a comparison, which gives a mask.
template <KernelName kName, class T>
void binary(const Step& step, Block& block) {
  const Tag<T> d;
  const auto apply = [](auto x, auto y) HWY_ATTR {
    if constexpr (kName == KernelName::kAdd) return hn::Add(x, y);
    if constexpr (kName == KernelName::kSubtract) return hn::Sub(x, y);
    if constexpr (kName == KernelName::kMultiply) return hn::Mul(x, y);
    if constexpr (kName == KernelName::kDivide) return hn::Div(x, y);
    if constexpr (kName == KernelName::kMin) return hn::Min(x, y);
    if constexpr (kName == KernelName::kMax) return hn::Max(x, y);
    if constexpr (kName == KernelName::kModOfWholes) {
      return hn::Sub(x, hn::Mul(hn::Floor(hn::Div(x, y)), y));
    }
    if constexpr (kName == KernelName::kEqual) return hn::Eq(x, y);
    if constexpr (kName == KernelName::kNotEqual) return hn::Ne(x, y);
    if constexpr (kName == KernelName::kLess) return hn::Lt(x, y);
    if constexpr (kName == KernelName::kLessEqual) return hn::Not(hn::Lt(y, x));
  };
  with_vectors_of(d, block, step.a, step.b, [&](auto a, auto b) HWY_ATTR {
    const auto compute = [=](At at) HWY_ATTR { return apply(a(at), b(at)); };
    if constexpr (std::is_same_v<decltype(compute(At{})), hn::Vec<Tag<T>>>) {
      write_numbers(d, block, step.out, compute);
    } else {
      write_mask(d, block, step.out, compute);
    }
  });
}

template <class T>
void multiply_add(const Step& step, Block& block) {
  const Tag<T> d;
  const T factor = *block.data<T>(step.b);
  with_vectors_of(d, block, step.a, step.c, [&](auto a, auto c) HWY_ATTR {
    write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
      return hn::Add(hn::Mul(a(at), hn::Set(d, factor)), c(at));
    });
  });
}

void not_finite(const Step& step, Block& block) {
  const Tag<double> d;
  const Reader<double> a(block, step.a);
  write_mask(d, block, step.out,
             [=](At at) HWY_ATTR { return hn::Not(hn::IsFinite(a.load(d, at))); });
}

template <class T>
void select(const Step& step, Block& block) {
  const Tag<T> d;
  const auto* const condition = block.data<std::uint64_t>(step.a);
  with_vectors_of(d, block, step.b, step.c, [&](auto if_true, auto if_false) HWY_ATTR {
    write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
      return hn::IfThenElse(load_mask(d, condition, at), if_true(at), if_false(at));
    });
  });
}

// c + b or c - b where the mask a holds, and otherwise c.
template <KernelName kName, class T>
void change_where(const Step& step, Block& block) {
  const Tag<T> d;
  const auto* const condition = block.data<std::uint64_t>(step.a);
  const Reader<T> change(block, step.b);
  const Reader<T> before(block, step.c);
  write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
    const auto x = before.load(d, at);
    const auto y = hn::IfThenElseZero(load_mask(d, condition, at), change.load(d, at));
    return kName == KernelName::kAddWhere ? hn::Add(x, y) : hn::Sub(x, y);
  });
}

// Converts values that the lanes of `to` can hold. Highway only widens or narrows by one size.
template <class D, class V>
HWY_INLINE auto converted(D to, V from) {
  using From = hn::TFromV<V>;
  using To = hn::TFromD<D>;
  if constexpr (sizeof(From) == sizeof(To)) {
    return from;
  } else if constexpr (sizeof(From) == 8) {
    // Adding 1.5 * 2^52 leaves a whole number in the double's low bits, and needs no saturation.
    const auto shifted = hn::Add(from, hn::Set(hn::DFromV<V>(), 0x1.8p52));
    const auto bits = hn::BitCast(hn::Rebind<std::uint64_t, D>(), shifted);
    return hn::BitCast(to, hn::TruncateTo(hn::RebindToUnsigned<D>(), bits));
  } else if constexpr (sizeof(From) != 4 && sizeof(To) != 4) {
    return converted(to, converted(hn::Rebind<std::int32_t, D>(), from));
  } else if constexpr (sizeof(From) < sizeof(To)) {
    return hn::PromoteTo(to, from);
  } else {
    return hn::DemoteTo(to, from);
  }
}

template <class To, class From>
void convert(const Step& step, Block& block) {
  using Wider = Tag<std::conditional_t<(sizeof(From) > sizeof(To)), From, To>>;
  const hn::Rebind<From, Wider> from;
  const hn::Rebind<To, Wider> to;
  const Reader<From> a(block, step.a);
  write_numbers(to, block, step.out,
                [=](At at) HWY_ATTR { return converted(to, a.load(from, at)); });
}

template <class T>
void scale(const Step& step, Block& block) {
  const Tag<double> d;
  const auto* const a = block.data<T>(step.a);
  const double factor = block.value(step.b, 0);
  const double offset = block.value(step.c, 0);
  write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
    const auto x = converted(d, hn::Load(hn::Rebind<T, Tag<double>>(), a + at.lane()));
    return hn::Add(hn::Mul(x, hn::Set(d, factor)), hn::Set(d, offset));
  });
}

template <class T>
void floor_to(const Step& step, Block& block) {
  const Tag<double> d;
  const hn::Rebind<T, Tag<double>> to;
  const Reader<double> a(block, step.a);
  const double offset = block.value(step.b, 0);
  write_numbers(to, block, step.out, [=](At at) HWY_ATTR {
    return converted(to, hn::Floor(hn::Add(a.load(d, at), hn::Set(d, offset))));
  });
}

// Granlund and Montgomery, "Division by invariant integers using multiplication", 1994, for the 15
// bits of an x that is not negative. For a negative x, floor(x / d) is ~(~x / d).
void floor_of_quotient(const Step& step, Block& block) {
  const Tag<std::int16_t> d;
  const Tag<std::uint16_t> du;
  const auto* const a = block.data<std::int16_t>(step.a);
  const auto divisor = static_cast<unsigned>(block.value(step.b, 0));
  const int shift = 31 - std::countl_zero(divisor - 1);
  const auto inverse = static_cast<std::uint16_t>(((1U << (16 + shift)) - 1) / divisor + 1);
  write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
    const auto x = hn::Load(d, a + at.lane());
    const auto sign = hn::BroadcastSignBit(x);
    const auto product = hn::MulHigh(hn::BitCast(du, hn::Xor(x, sign)), hn::Set(du, inverse));
    return hn::Xor(hn::BitCast(d, hn::ShiftRightSame(product, shift)), sign);
  });
}

// For operators that no vector code matches to the bit, a live lane at a time.
void scalar_operator(const Step& step, Block& block) {
  auto* const out = block.data<double>(step.out);
  const Reader<double> a(block, step.a);
  const Reader<double> b(block, step.b);
  const auto apply = [&](const auto& function) {
    block.for_each_live(step.guard, [=](std::size_t i) { out[i] = function(a[i], b[i]); });
  };
  // These two are so quick that going through evaluate() would cost a third more.
  if (step.op == Operator::kLog) return apply([](double x, double) { return std::log(x); });
  if (step.op == Operator::kExp) return apply([](double x, double) { return std::exp(x); });
  apply([op = step.op](double x, double y) { return evaluate(op, x, y); });
}
