// Kernels for uniform and normal.

// uniform(low, high) is low + (high - low) * k / 2^53, for a random k below 2^53. A continuous draw
// is never an end of its range, but far from 0 a rounding often would be. So it is kept inside, by
// a margin that rounds to the next double, unless the range is too narrow to have an inside.
void uniform(const Step& step, Block& block) {
  const Tag<double> d;
  const Tag<std::uint64_t> words;
  auto* const out = block.data<double>(step.out);
  const auto draw = [=](auto random, std::size_t lane, auto from, auto to) HWY_ATTR {
    // 52 bits fill the mantissa of a number from 1 to 2. One more decides whether to take 1 from
    // it, or the double before 1, which is 1 - 2^-53.
    const auto one = hn::BitCast(words, hn::Set(d, 1.0));
    const auto fraction = hn::Sub(hn::BitCast(d, hn::Or(one, hn::ShiftRight<12>(random))),
                                  hn::BitCast(d, hn::Sub(one, hn::And(random, hn::Set(words, 1)))));
    constexpr double kOverHalfAnUlp = 0x1.0000000000001p-53;
    const auto width = hn::Sub(to, from);
    const auto margin = hn::Min(hn::Mul(hn::Max(hn::Neg(from), to), hn::Set(d, kOverHalfAnUlp)),
                                hn::Mul(width, hn::Set(d, 0.25)));
    const auto value = hn::Add(from, hn::Mul(width, fraction));
    hn::Store(hn::Min(hn::Max(value, hn::Add(from, margin)), hn::Sub(to, margin)), d, out + lane);
  };
  const Reader<double> low(block, step.a);
  const Reader<double> high(block, step.b);
  if (step.a.constant && step.b.constant) {
    return for_each_random<std::uint64_t>(
        step, block, [=, from = low[0], to = high[0]](auto random, std::size_t lane) HWY_ATTR {
          draw(random, lane, hn::Set(d, from), hn::Set(d, to));
        });
  }
  for_each_random<std::uint64_t>(step, block, [=](auto random, std::size_t lane) HWY_ATTR {
    draw(random, lane, low.load(d, lane), high.load(d, lane));
  });
}

// Ziggurat::draw() for the lanes whose point lies within the layer above, and the rest one by one.
void normal(const Step& step, Block& block) {
  const Tag<double> d;
  const Tag<std::uint64_t> words;
  const Ziggurat& ziggurat = Ziggurat::instance();
  const auto* const bits = random_lanes<std::uint64_t>(step, block, block.scratch);
  auto* const out = block.data<double>(step.out);
  const Reader<double> mean(block, step.a);
  const Reader<double> deviation(block, step.b);
  std::array<std::uint64_t, kMaxBlockLanes / kWordLanes> outside;
  for (std::size_t word = 0; word < block.words(); ++word) {
    // Copying pairs is quicker than the gather instructions of most CPUs.
    alignas(kVectorBytes) std::array<double, 2 * kWordLanes> widths;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kWordLanes; ++i) {
      std::memcpy(&widths[2 * i], ziggurat.widths(bits[word * kWordLanes + i]), 2 * sizeof(double));
    }
    outside[word] = mask_word(d, word, [&](At at) HWY_ATTR {
      hn::Vec<Tag<double>> own;
      hn::Vec<Tag<double>> above;
      hn::LoadInterleaved2(d, &widths[2 * at.offset], own, above);
      const auto two_to_four = hn::Or(hn::ShiftRight<12>(hn::Load(words, bits + at.lane())),
                                      hn::BitCast(words, hn::Set(d, 2.0)));
      const auto x = hn::Mul(hn::Sub(hn::BitCast(d, two_to_four), hn::Set(d, 3.0)), own);
      hn::Store(hn::Add(mean.load(d, at), hn::Mul(deviation.load(d, at), x)), d, out + at.lane());
      return hn::Ge(hn::Abs(x), above);
    });
  }
  Xoshiro& spare = block.streams[step.index].spare;
  block.for_each_live(step.guard, outside.data(), [&](std::size_t i) {
    out[i] = mean[i] + deviation[i] * ziggurat.draw(bits[i], spare);
  });
}
