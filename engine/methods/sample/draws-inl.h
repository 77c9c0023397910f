// Kernels that draw. Every lane gets a fixed number of random bits, which nearly always decide the
// draw. A lane that needs more takes them from the stream's spare generator.

template <int kBits, class V>
HWY_INLINE V rotate_left(V v) {
  return hn::RotateRight<64 - kBits>(v);
}

// Xoshiro::next() for as many generators as a vector holds.
template <class V>
HWY_INLINE V next_words(V& s0, V& s1, V& s2, V& s3) {
  const V words = hn::Add(rotate_left<23>(hn::Add(s0, s3)), s0);
  const V s2_mixed = hn::Xor3(hn::ShiftLeft<17>(s1), s2, s0);
  const V s3_mixed = hn::Xor(s3, s1);
  s1 = hn::Xor3(s1, s2, s0);
  s0 = hn::Xor(s0, s3_mixed);
  s2 = s2_mixed;
  s3 = rotate_left<45>(s3_mixed);
  return words;
}

// Where the generators fill several vectors, two are interleaved to hide each other's latency.
void generate(Stream& stream, std::uint64_t* words, std::size_t count) {
  const Tag<std::uint64_t> d;
  const std::size_t lanes = hn::Lanes(d);
  const bool two = lanes < Stream::kGenerators;
  stream.words_generated += count;
  auto& [w0, w1, w2, w3] = stream.states;
  for (std::size_t a = 0; a < Stream::kGenerators; a += 2 * lanes) {
    const std::size_t b = two ? a + lanes : a;
    auto a0 = hn::Load(d, &w0[a]), a1 = hn::Load(d, &w1[a]);
    auto a2 = hn::Load(d, &w2[a]), a3 = hn::Load(d, &w3[a]);
    auto b0 = hn::Load(d, &w0[b]), b1 = hn::Load(d, &w1[b]);
    auto b2 = hn::Load(d, &w2[b]), b3 = hn::Load(d, &w3[b]);
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < count; i += Stream::kGenerators) {
      hn::Store(next_words(a0, a1, a2, a3), d, words + i + a);
      if (two) hn::Store(next_words(b0, b1, b2, b3), d, words + i + b);
    }
    const auto save = [&](std::size_t first, auto s0, auto s1, auto s2, auto s3) HWY_ATTR {
      hn::Store(s0, d, &stream.states[0][first]);
      hn::Store(s1, d, &stream.states[1][first]);
      hn::Store(s2, d, &stream.states[2][first]);
      hn::Store(s3, d, &stream.states[3][first]);
    };
    save(a, a0, a1, a2, a3);
    if (two) save(b, b0, b1, b2, b3);
  }
}

// A random T for each lane.
template <class T>
const T* random_lanes(const Step& step, Block& block) {
  static_assert(std::endian::native == std::endian::little);
  generate(block.streams[step.index], reinterpret_cast<std::uint64_t*>(block.random_bits),
           block.width * sizeof(T) / 8);
  return reinterpret_cast<const T*>(block.random_bits);
}

template <class D, class V>
HWY_INLINE V high_half_of_product(D d, V a, V b) {
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    return hn::MulHigh(a, b);
  } else {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(d, static_cast<std::uint32_t>(hn::GetLane(hn::MulEven(a, b)) >> 32));
#else
    const hn::RepartitionToWide<D> wide;
    const auto odd_lanes = [=](V v) HWY_ATTR {
      return hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(wide, v)));
    };
    return hn::OddEven(hn::BitCast(d, hn::MulEven(odd_lanes(a), odd_lanes(b))),
                       odd_lanes(hn::BitCast(d, hn::MulEven(a, b))));
#endif
  }
}

// Lemire's method (see Xoshiro::below) in unsigned lanes, whose sums wrap to the right signed
// value. `low` is a draw's lowest value, and high - low + 1 is the number of its values.
template <class U>
struct WholeDraw {
  const Step& step;
  Block& block;
  const U* bits;
  Reader<U> low;
  Reader<U> high;
  U* out;

  static U rejected_below(U count) { return static_cast<U>(static_cast<U>(-count) % count); }

  HWY_NOINLINE void redraw(std::size_t word, std::uint64_t suspects) const {
    suspects &= block.live(step.guard, word);
    for (; suspects != 0; suspects &= suspects - 1) {
      const std::size_t i = word * kWordLanes + std::countr_zero(suspects);
      const auto count = static_cast<U>(high[i] - low[i] + 1);
      if (static_cast<U>(std::uint64_t{bits[i]} * count) < rejected_below(count)) {
        out[i] = static_cast<U>(low[i] + block.streams[step.index].spare.below(count));
      }
    }
  }

  // The arguments are functions that give a vector. A lane may be rejected only if the low half of
  // its product is below `bound`, which is so rare that a whole word is tested at once.
  template <class Lowest, class Count, class Bound>
  HWY_INLINE void draw(Lowest lowest, Count count, Bound bound) const {
    const Tag<U> d;
    U* const to = out;
    const auto random = [d, in = bits](At at) HWY_ATTR { return hn::Load(d, in + at.lane()); };
    const auto fraction = [=](At at) HWY_ATTR { return hn::Mul(random(at), count(at)); };
    const auto is_suspect = [=](At at) HWY_ATTR { return hn::Lt(fraction(at), bound(at)); };
    for (std::size_t word = 0, words = block.words(); word < words; ++word) {
      auto least = fraction(At{word, 0});
      auto highest_bound = bound(At{word, 0});
      for_each_vector(d, word, [&](At at) HWY_ATTR {
        least = hn::Min(least, fraction(at));
        highest_bound = hn::Max(highest_bound, bound(at));
        const auto above_lowest = high_half_of_product(d, random(at), count(at));
        hn::Store(hn::Add(lowest(at), above_lowest), d, to + at.lane());
      });
      if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Lt(least, highest_bound)))) {
        redraw(word, mask_word(d, word, is_suspect));
      }
    }
  }

  void run(bool fixed) const {
    const Tag<U> d;
    if (fixed) {
      const auto always = [=](U x) { return [=](At) HWY_ATTR { return hn::Set(d, x); }; };
      const auto count = static_cast<U>(high[0] - low[0] + 1);
      return draw(always(low[0]), always(count), always(rejected_below(count)));
    }
    const auto lowest = [d, low = low](At at) HWY_ATTR { return low.load(d, at); };
    const auto count = [=, high = high](At at) HWY_ATTR {
      return hn::Add(hn::Sub(high.load(d, at), lowest(at)), hn::Set(d, U{1}));
    };
    draw(lowest, count, count);
  }
};

template <class T>
void randint(const Step& step, Block& block) {
  using U = std::make_unsigned_t<T>;
  const WholeDraw<U> draw{step,
                          block,
                          random_lanes<U>(step, block),
                          {block, step.a},
                          {block, step.b},
                          block.data<U>(step.out)};
  draw.run(step.a.constant && step.b.constant);
}

// Every lane rolls as many dice as any lane needs, and adds its own number. step.c holds 1.
template <class T>
void dice(const Step& step, Block& block) {
  using U = std::make_unsigned_t<T>;
  const Tag<T> d;
  const Reader<T> wanted(block, step.a);
  T most = step.a.constant ? wanted[0] : T{0};
  if (!step.a.constant) {
    block.for_each_live(step.guard, [&](std::size_t i) { most = std::max(most, wanted[i]); });
  }
  block.dice = most;
  write_numbers(d, block, step.out, [=](At) HWY_ATTR { return hn::Zero(d); });
  const Reader<T> total(block, step.out);
  // One die's random bits fill at most half of the buffer, so the faces go in the other half.
  auto* const die = reinterpret_cast<U*>(block.random_bits + kRandomBytes / 2);
  for (T rolled = 0; rolled < most; ++rolled) {
    const WholeDraw<U> draw{
        step, block, random_lanes<U>(step, block), {block, step.c}, {block, step.b}, die};
    draw.run(step.b.constant);
    write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
      const auto counts = hn::Lt(hn::Set(d, rolled), wanted.load(d, at));
      const auto face = hn::BitCast(d, hn::Load(Tag<U>(), die + at.lane()));
      return hn::Add(total.load(d, at), hn::IfThenElseZero(counts, face));
    });
  }
}

// Whole numbers too wide for 32-bit lanes are drawn one by one.
template <Draw kDraw>
void wide_draw(const Step& step, Block& block) {
  Xoshiro& generator = block.streams[step.index].spare;
  auto* const out = block.data<double>(step.out);
  const Reader<double> a(block, step.a);
  const Reader<double> b(block, step.b);
  const auto below = [&](double count) {
    return static_cast<double>(generator.below(static_cast<std::uint64_t>(count)));
  };
  block.for_each_live(step.guard, [&](std::size_t i) {
    if constexpr (kDraw == Draw::kRandint) {
      out[i] = a[i] + below(b[i] - a[i] + 1);
    } else {
      const auto dice = static_cast<std::size_t>(a[i]);
      block.dice = std::max(block.dice, dice);
      out[i] = a[i];
      for (std::size_t die = 0; die < dice; ++die) out[i] += below(b[i]);
    }
  });
}

// chance(p) compares p with a uniform number. The first 16 bits decide, unless they tie with those
// of p. A tied lane draws 64 more bits, so p is resolved to 2^-80.
void break_ties(const Step& step, Block& block, const std::uint16_t* bits, std::size_t word,
                std::uint64_t ties) {
  const Reader<double> p(block, step.a);
  for (; ties != 0; ties &= ties - 1) {
    const int bit = std::countr_zero(ties);
    const std::size_t i = word * kWordLanes + bit;
    const bool holds = block.streams[step.index].spare.chance(p[i] * 0x1p16 - bits[i]);
    block.data<std::uint64_t>(step.out)[word] |= std::uint64_t{holds} << bit;
  }
}

// `test` gives the lanes whose first 16 bits are below p, and `tie` those that need more bits.
template <class D, class Test, class Tie>
HWY_INLINE void chance_with(D d, const Step& step, Block& block, const std::uint16_t* bits,
                            const Test& test, const Tie& tie) {
  auto any_tie = hn::FirstN(d, 0);
  write_mask(d, block, step.out, [&](At at) HWY_ATTR {
    any_tie = hn::Or(any_tie, tie(at));
    return test(at);
  });
  if (hn::AllFalse(d, any_tie)) return;
  for (std::size_t word = 0; word < block.words(); ++word) {
    break_ties(step, block, bits, word, mask_word(d, word, tie) & block.live(step.guard, word));
  }
}

// chance(p) for a constant p with 0 <= p < 1.
void fixed_chance(const Step& step, Block& block) {
  const Tag<std::uint16_t> d;
  const auto* const bits = random_lanes<std::uint16_t>(step, block);
  const auto p = static_cast<std::uint16_t>(block.value(step.a, 0) * 0x1p16);
  chance_with(
      d, step, block, bits,
      [=](At at) HWY_ATTR { return hn::Lt(hn::Load(d, bits + at.lane()), hn::Set(d, p)); },
      [=](At at) HWY_ATTR { return hn::Eq(hn::Load(d, bits + at.lane()), hn::Set(d, p)); });
}

void chance(const Step& step, Block& block) {
  const Tag<double> d;
  const auto* const bits = random_lanes<std::uint16_t>(step, block);
  const Reader<double> p(block, step.a);
  const auto rest = [=](At at) HWY_ATTR {
    const auto random =
        converted(d, hn::Load(hn::Rebind<std::uint16_t, Tag<double>>(), bits + at.lane()));
    return hn::Sub(hn::Mul(p.load(d, at), hn::Set(d, 0x1p16)), random);
  };
  const auto holds = [=](At at) HWY_ATTR { return hn::Ge(rest(at), hn::Set(d, 1.0)); };
  chance_with(d, step, block, bits, holds,
              [=](At at) HWY_ATTR { return hn::AndNot(holds(at), hn::Gt(rest(at), hn::Zero(d))); });
}

// uniform(low, high) is low + (high - low) * k / 2^53, for a random k below 2^53. A continuous draw
// is never an end of its range, but far from 0 a rounding often would be. So it is kept inside, by
// a margin that rounds to the next double, unless the range is too narrow to have an inside.
void uniform(const Step& step, Block& block) {
  const Tag<double> d;
  const Tag<std::uint64_t> words;
  const auto* const bits = random_lanes<std::uint64_t>(step, block);
  // 52 bits fill the mantissa of a number from 1 to 2. One more decides whether to take 1 from it,
  // or the double before 1, which is 1 - 2^-53.
  const auto fraction = [=](At at) HWY_ATTR {
    const auto random = hn::Load(words, bits + at.lane());
    const auto one = hn::BitCast(words, hn::Set(d, 1.0));
    return hn::Sub(hn::BitCast(d, hn::Or(one, hn::ShiftRight<12>(random))),
                   hn::BitCast(d, hn::Sub(one, hn::And(random, hn::Set(words, 1)))));
  };
  const auto between = [=](auto from, auto to, At at) HWY_ATTR {
    constexpr double kOverHalfAnUlp = 0x1.0000000000001p-53;
    const auto width = hn::Sub(to, from);
    const auto margin = hn::Min(hn::Mul(hn::Max(hn::Neg(from), to), hn::Set(d, kOverHalfAnUlp)),
                                hn::Mul(width, hn::Set(d, 0.25)));
    const auto value = hn::Add(from, hn::Mul(width, fraction(at)));
    return hn::Min(hn::Max(value, hn::Add(from, margin)), hn::Sub(to, margin));
  };
  const Reader<double> low(block, step.a);
  const Reader<double> high(block, step.b);
  if (step.a.constant && step.b.constant) {
    return write_numbers(d, block, step.out, [=, from = low[0], to = high[0]](At at) HWY_ATTR {
      return between(hn::Set(d, from), hn::Set(d, to), at);
    });
  }
  write_numbers(d, block, step.out,
                [=](At at) HWY_ATTR { return between(low.load(d, at), high.load(d, at), at); });
}

// The middle of one of 2^32 equal parts of the range, counted from the middle of the range.
// find_coarse_uniforms() says where that is enough.
void coarse_uniform(const Step& step, Block& block) {
  constexpr double kPartsBelowZero = 0x1p31 + 0.5;
  const Tag<double> d;
  const auto* const bits = random_lanes<std::int32_t>(step, block);
  const double low = block.value(step.a, 0);
  const double part = (block.value(step.b, 0) - low) * 0x1p-32;
  const double middle = low + kPartsBelowZero * part;
  write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
    const auto random =
        converted(d, hn::Load(hn::Rebind<std::int32_t, Tag<double>>(), bits + at.lane()));
    return hn::Add(hn::Set(d, middle), hn::Mul(random, hn::Set(d, part)));
  });
}

void normal(const Step& step, Block& block) {
  const Ziggurat& ziggurat = Ziggurat::instance();
  Xoshiro& spare = block.streams[step.index].spare;
  const auto* const bits = random_lanes<std::uint64_t>(step, block);
  auto* const out = block.data<double>(step.out);
  const Reader<double> mean(block, step.a);
  const Reader<double> deviation(block, step.b);
  block.for_each_live(step.guard, [&](std::size_t i) {
    out[i] = mean[i] + deviation[i] * ziggurat.draw(bits[i], spare);
  });
}
