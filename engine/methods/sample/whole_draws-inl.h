// Kernels for randint and dice.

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

template <class U>
U rejected_below(U count) {
  return static_cast<U>(static_cast<U>(-count) % count);
}

// Writes `start` plus a whole number from 0 to high - low, by Lemire's method (see Xoshiro::below).
// The lanes are unsigned, and their sums wrap to the right signed value. `out` may be `start`.
template <class U>
void roll_wholes(const Step& step, const Block& block, Register start, Register low, Register high,
                 U* out) {
  const Tag<U> d;
  const Reader<U> starts(block, start);
  const Reader<U> lows(block, low);
  const Reader<U> highs(block, high);
  Undecided<U> suspects(step, block);
  // A lane can be rejected only if the low half of its product is below `bound`.
  const auto roll = [&, out](auto random, std::size_t lane, auto from, auto count,
                             auto bound) HWY_ATTR {
    hn::Store(hn::Add(from, high_half_of_product(d, random, count)), d, out + lane);
    suspects.note(hn::Lt(hn::Mul(random, count), bound), random, lane);
  };
  if (low.constant && high.constant) {
    const auto values = static_cast<U>(highs[0] - lows[0] + 1);
    const U bound = rejected_below(values);
    for_each_random<U>(step, block, [&](auto random, std::size_t lane) HWY_ATTR {
      roll(random, lane, starts.load(d, lane), hn::Set(d, values), hn::Set(d, bound));
    });
  } else {
    for_each_random<U>(step, block, [&](auto random, std::size_t lane) HWY_ATTR {
      const auto count =
          hn::Add(hn::Sub(highs.load(d, lane), lows.load(d, lane)), hn::Set(d, U{1}));
      roll(random, lane, starts.load(d, lane), count, count);
    });
  }
  suspects.settle([&](std::size_t lane, U random, Xoshiro& spare) {
    const auto count = static_cast<U>(highs[lane] - lows[lane] + 1);
    const std::uint64_t product = std::uint64_t{random} * count;
    if (static_cast<U>(product) >= rejected_below(count)) return;
    out[lane] = static_cast<U>(out[lane] - (product >> (8 * sizeof(U))) + spare.below(count));
  });
}

template <class T>
void randint(const Step& step, Block& block) {
  using U = std::make_unsigned_t<T>;
  roll_wholes(step, block, step.a, step.a, step.b, block.data<U>(step.out));
}

template <class T>
void lone_dice(const Step& step, Block& block) {
  Xoshiro& generator = block.streams[step.index].spare;
  auto* const out = block.data<T>(step.out);
  const Reader<T> wanted(block, step.a);
  const Reader<T> sides(block, step.b);
  block.for_each_live(step.guard, [&](std::size_t i) {
    const auto dice = static_cast<std::size_t>(wanted[i]);
    block.dice = std::max(block.dice, dice);
    std::uint64_t total = dice;
    for (std::size_t die = 0; die < dice; ++die) {
      total += generator.below(static_cast<std::uint64_t>(sides[i]));
    }
    out[i] = static_cast<T>(total);
  });
}

// Every lane rolls as many dice as any lane needs, and adds its own number. step.c holds 1.
template <class T>
void dice(const Step& step, Block& block) {
  using U = std::make_unsigned_t<T>;
  const Tag<T> d;
  const Reader<T> wanted(block, step.a);
  if (step.a.constant) {
    // Each die adds from 0 to sides - 1, and the first also adds 1 for each of them.
    block.dice = wanted[0];
    for (T rolled = 0; rolled < wanted[0]; ++rolled) {
      roll_wholes(step, block, rolled == 0 ? step.a : step.out, step.c, step.b,
                  block.data<U>(step.out));
    }
    if (wanted[0] > 0) return;
  }
  T most = 0;
  std::size_t in_all = 0;
  block.for_each_live(step.guard, [&](std::size_t i) {
    most = std::max(most, wanted[i]);
    in_all += wanted[i];
  });
  block.dice = most;
  // Where a rare trial rolls far more than the rest, dice rolled one by one cost less.
  constexpr std::size_t kLanesForLoneDie = 16;
  if (kLanesForLoneDie * in_all < block.width * most) return lone_dice<T>(step, block);
  write_numbers(d, block, step.out, [=](At) HWY_ATTR { return hn::Zero(d); });
  const Reader<T> total(block, step.out);
  // One die's random bits fill at most half of the scratch, so the faces go in the other half.
  auto* const die = reinterpret_cast<U*>(block.second_scratch());
  for (T rolled = 0; rolled < most; ++rolled) {
    roll_wholes(step, block, step.c, step.c, step.b, die);
    write_numbers(d, block, step.out, [=](At at) HWY_ATTR {
      const auto counts = hn::Lt(hn::Set(d, rolled), wanted.load(d, at));
      const auto face = hn::BitCast(d, hn::Load(Tag<U>(), die + at.lane()));
      return hn::Add(total.load(d, at), hn::IfThenElseZero(counts, face));
    });
  }
}

// Whole numbers too wide for 32-bit lanes are drawn one by one.
void wide_randint(const Step& step, Block& block) {
  Xoshiro& generator = block.streams[step.index].spare;
  auto* const out = block.data<double>(step.out);
  const Reader<double> low(block, step.a);
  const Reader<double> high(block, step.b);
  block.for_each_live(step.guard, [&](std::size_t i) {
    const auto count = static_cast<std::uint64_t>(high[i] - low[i] + 1);
    out[i] = low[i] + static_cast<double>(generator.below(count));
  });
}
