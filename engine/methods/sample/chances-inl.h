// Kernels that draw a bool. Each compares a uniform number with a chance, or with another such
// number. The first 16 bits nearly always decide, and a lane that is tied draws more.

void set_lane(std::uint64_t* mask, std::size_t lane, bool holds) {
  mask[lane / kWordLanes] |= std::uint64_t{holds} << (lane % kWordLanes);
}

// chance(p), where leading(lane) gives a vector of the first 16 bits of p. A tied lane draws 64
// more bits, so p is resolved to 2^-80.
template <class Leading, class Chance>
HWY_INLINE void chance_with(const Step& step, const Block& block, const Leading& leading,
                            const Chance& chance_of) {
  const Tag<std::uint16_t> d;
  auto* const out = block.data<std::uint64_t>(step.out);
  Undecided<std::uint16_t> ties(step, block);
  for_each_random<std::uint16_t>(step, block, [&](auto random, std::size_t lane) HWY_ATTR {
    const auto p = leading(lane);
    store_mask(d, hn::Lt(random, p), out, lane);
    ties.note(hn::Eq(random, p), random, lane);
  });
  ties.settle([&](std::size_t lane, std::uint16_t random, Xoshiro& spare) {
    set_lane(out, lane, spare.chance(chance_of(lane) * 0x1p16 - random));
  });
}

// For a constant p.
void fixed_chance(const Step& step, Block& block) {
  const double p = block.value(step.a, 0);
  const std::uint16_t bits = leading_bits(p);
  chance_with(
      step, block, [=](std::size_t) HWY_ATTR { return hn::Set(Tag<std::uint16_t>(), bits); },
      [=](std::size_t) { return p; });
}

// For p in the step's table, at the index a.
void chance_from_table(const Step& step, Block& block) {
  const Table& table = block.tables[step.table];
  const auto* const index = block.data<std::int16_t>(step.a);
  auto* const bits = reinterpret_cast<std::uint16_t*>(block.second_scratch());
  look_up(table, index, block.width, bits);
  chance_with(
      step, block,
      [=](std::size_t lane) HWY_ATTR { return hn::Load(Tag<std::uint16_t>(), bits + lane); },
      [&](std::size_t lane) { return table.at(index[lane]); });
}

void chance(const Step& step, Block& block) {
  const Tag<double> d;
  const hn::Rebind<std::uint16_t, Tag<double>> narrow;
  const Reader<double> p(block, step.a);
  auto* const bits = reinterpret_cast<std::uint16_t*>(block.second_scratch());
  for (std::size_t word = 0; word < block.words(); ++word) {
    for_each_vector(d, word, [&](At at) HWY_ATTR {
      const auto scaled = hn::Floor(hn::Mul(p.load(d, at), hn::Set(d, 0x1p16)));
      const auto leading = hn::Min(hn::Max(scaled, hn::Zero(d)), hn::Set(d, 0xFFFF));
      hn::Store(converted(narrow, leading), narrow, bits + at.lane());
    });
  }
  chance_with(
      step, block,
      [=](std::size_t lane) HWY_ATTR { return hn::Load(Tag<std::uint16_t>(), bits + lane); },
      [&](std::size_t lane) { return p[lane]; });
}

// Whether a U + b V < c, for two uniform numbers U and V and the positive constants a, b and c.
//
// The three are scaled so that the sum fits 16 bits. Rounding down U, V, a, b and both products
// loses less than 5 in all, so only a sum that comes within that of c needs more of U and V.
void uniforms_below(const Step& step, Block& block) {
  const Tag<std::uint16_t> d;
  const double a = block.value(step.a, 0);
  const double b = block.value(step.b, 0);
  const double c = block.value(step.c, 0);
  const auto scaled = [unit = (a + b) / 0xFFF0](double x) {
    return static_cast<std::uint16_t>(x / unit);
  };
  const auto first_tie = static_cast<std::uint16_t>(std::max(0, scaled(c) - 5));
  const auto tied_sums = static_cast<std::uint16_t>(scaled(c) + 2 - first_tie);
  const std::uint16_t a_bits = scaled(a);
  const std::uint16_t b_bits = scaled(b);

  auto* const out = block.data<std::uint64_t>(step.out);
  const auto* const u = random_lanes<std::uint16_t>(step, block, block.second_scratch());
  Undecided<std::uint16_t> ties(step, block);
  for_each_random<std::uint16_t>(step, block, [&](auto v, std::size_t lane) HWY_ATTR {
    const auto sum = hn::Add(hn::MulHigh(hn::Load(d, u + lane), hn::Set(d, a_bits)),
                             hn::MulHigh(v, hn::Set(d, b_bits)));
    store_mask(d, hn::Lt(sum, hn::Set(d, first_tie)), out, lane);
    ties.note(hn::Lt(hn::Sub(sum, hn::Set(d, first_tie)), hn::Set(d, tied_sums)), v, lane);
  });
  ties.settle([&](std::size_t lane, std::uint16_t v, Xoshiro& spare) {
    const auto with_53_bits = [&](std::uint64_t leading) {
      return static_cast<double>((leading << 37) | (spare.next() >> 27)) * 0x1p-53;
    };
    const double first = a * with_53_bits(u[lane]);
    set_lane(out, lane, first + b * with_53_bits(v) < c);
  });
}
