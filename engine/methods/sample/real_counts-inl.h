// The kernel that adds a block's values to a RealCounter.

// The sums go by a value's place modulo this number, whatever the CPU's vector width.
constexpr std::size_t kPartialSums = 16;

// `values` has room to be padded to a multiple of kPartialSums.
void add_to_moments(RealCounter& counter, double* values, std::size_t count) {
  const Tag<double> d;
  BatchSums& batch = counter.sums();
  if (batch.count == 0) batch.origin = values[0];
  std::fill_n(values + count, -count % kPartialSums, batch.origin);

  alignas(kVectorBytes) std::array<double, kPartialSums> sums;
  alignas(kVectorBytes) std::array<double, kPartialSums> squares;
  const auto origin = hn::Set(d, batch.origin);
  auto largest = hn::Zero(d);
  for (std::size_t a = 0; a < kPartialSums; a += 2 * hn::Lanes(d)) {
    const std::size_t b = a + hn::Lanes(d);
    auto a_sum = hn::Zero(d), a_squares = hn::Zero(d), b_sum = hn::Zero(d), b_squares = hn::Zero(d);
    for (std::size_t i = 0; i < count; i += kPartialSums) {
      const auto x = hn::Load(d, values + i + a);
      const auto y = hn::Load(d, values + i + b);
      largest = hn::Max(largest, hn::Max(hn::Abs(x), hn::Abs(y)));
      a_sum = hn::Add(a_sum, hn::Sub(x, origin));
      b_sum = hn::Add(b_sum, hn::Sub(y, origin));
      a_squares = hn::Add(a_squares, hn::Mul(hn::Sub(x, origin), hn::Sub(x, origin)));
      b_squares = hn::Add(b_squares, hn::Mul(hn::Sub(y, origin), hn::Sub(y, origin)));
    }
    hn::Store(a_sum, d, &sums[a]);
    hn::Store(b_sum, d, &sums[b]);
    hn::Store(a_squares, d, &squares[a]);
    hn::Store(b_squares, d, &squares[b]);
  }
  // Squares of sizes beyond these could overflow or underflow, and need Moments to scale them.
  const double size = hn::GetLane(hn::MaxOfLanes(d, largest));
  if (size > 0x1p400 || (size > 0 && size < 0x1p-400)) {
    return counter.moments().add(std::span<const double>(values, count));
  }
  batch.count += count;
  batch.distances += std::accumulate(sums.begin(), sums.end(), 0.0);
  batch.squares += std::accumulate(squares.begin(), squares.end(), 0.0);
}

// Numbers the cells of a CellGrid outwards from 0, so that neighbouring cells get neighbouring
// slots. From 128 half bins on, a cell is a half bin. Nearer 0 there are 128 to a power of two.
template <class V>
HWY_INLINE auto slots_for(V values, double half_bins_per_unit) {
  const Tag<double> d;
  const Tag<std::uint64_t> du;
  constexpr int kDroppedBits = 52 - CellGrid::kFractionBits;
  constexpr double kFirstEven = 1 << CellGrid::kFractionBits;
  constexpr std::uint64_t kToEven =
      (1 << CellGrid::kFractionBits) - (std::bit_cast<std::uint64_t>(kFirstEven) >> kDroppedBits);
  // A negative cell includes its outer edge, so a negative value moves one double inwards.
  const auto bits = hn::BitCast(du, values);
  const auto negative = hn::ShiftRight<63>(bits);
  const auto half_bins =
      hn::Mul(hn::Abs(hn::BitCast(d, hn::Sub(bits, negative))), hn::Set(d, half_bins_per_unit));
  const auto even = hn::BitCast(du, hn::Add(hn::Floor(half_bins), hn::Set(d, 0x1p52)));
  const auto near_zero =
      hn::Add(hn::ShiftRight<kDroppedBits>(hn::BitCast(du, half_bins)), hn::Set(du, kToEven));
  const auto is_near_zero = hn::RebindMask(du, hn::Lt(half_bins, hn::Set(d, kFirstEven)));
  const auto number = hn::Add(hn::IfThenElse(is_near_zero, near_zero, even),
                              hn::ShiftLeft<std::countr_zero(RealCounter::kSlots / 2)>(negative));
  return hn::TruncateTo(hn::Rebind<std::uint32_t, Tag<double>>(),
                        hn::And(number, hn::Set(du, RealCounter::kSlots - 1)));
}

void add_to_histogram(RealCounter& counter, const double* values, std::size_t count) {
  const Tag<double> d;
  alignas(kVectorBytes) std::array<std::uint32_t, 512> slots;
  for (std::size_t first = 0; first < count; first += slots.size()) {
    const std::size_t size = std::min(slots.size(), count - first);
    if (const double scale = counter.half_bins_per_unit(); scale > 0) {
      HWY_UNROLL(2)
      for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
        hn::Store(slots_for(hn::Load(d, values + first + i), scale),
                  hn::Rebind<std::uint32_t, Tag<double>>(), &slots[i]);
      }
    }
    counter.count({values + first, size}, slots.data());
  }
}

template <class T>
void count_reals(const Step& step, Block& block) {
  const std::size_t count = count_live(step, block, kAllLanes);
  if (count == 0) return;
  auto* const lanes = block.data<T>(step.a);
  auto* values = reinterpret_cast<double*>(block.scratch);
  if (count < block.width) {
    double* next = values;
    block.for_each_live(step.guard, [&](std::size_t i) { *next++ = lanes[i]; });
  } else if constexpr (std::is_same_v<T, double>) {
    values = lanes;
  } else {
    const Tag<double> d;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      hn::Store(converted(d, hn::Load(hn::Rebind<T, Tag<double>>(), lanes + i)), d, values + i);
    }
  }
  RealCounter& counter = block.counters[step.index].reals();
  add_to_moments(counter, values, count);
  add_to_histogram(counter, values, count);
}
