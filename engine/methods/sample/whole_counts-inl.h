// The kernel that counts a block's whole numbers.

// The lowest and highest live value. With no live lane, the lowest is above the highest.
template <class T>
std::pair<int, int> live_extremes(const Step& step, const Block& block) {
  const Tag<T> d;
  const auto* const values = block.data<T>(step.a);
  auto low = hn::Set(d, std::numeric_limits<T>::max());
  auto high = hn::Set(d, std::numeric_limits<T>::min());
  for (std::size_t word = 0; word < block.words(); ++word) {
    // The second word lets the mask be read past its end.
    const std::array<std::uint64_t, 2> live{block.live(step.guard, word)};
    for_each_vector(d, word, [&](At at) HWY_ATTR {
      const auto value = hn::Load(d, values + at.lane());
      if (live[0] == ~std::uint64_t{0}) {
        low = hn::Min(low, value);
        high = hn::Max(high, value);
      } else {
        const auto counts = load_mask(d, live.data(), {0, at.offset});
        low = hn::IfThenElse(counts, hn::Min(low, value), low);
        high = hn::IfThenElse(counts, hn::Max(high, value), high);
      }
    });
  }
  return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

// Counts each value by a pass over the lanes as bytes. The values are from `low` to low + size - 1.
template <class T>
void count_few_values(const Step& step, const Block& block, int low, int size,
                      std::uint64_t* counts) {
  const Tag<T> d;
  const hn::Rebind<std::uint8_t, Tag<T>> narrow;
  const auto* const values = block.data<T>(step.a);
  auto* const offsets = reinterpret_cast<std::uint8_t*>(block.scratch);
  const auto lowest = hn::Set(d, static_cast<T>(low));
  for (std::size_t word = 0; word < block.words(); ++word) {
    const std::array<std::uint64_t, 2> live{block.live(step.guard, word)};
    for_each_vector(d, word, [&](At at) HWY_ATTR {
      auto offset = hn::Sub(hn::Load(d, values + at.lane()), lowest);
      if (live[0] != ~std::uint64_t{0}) {
        offset = hn::IfThenElse(load_mask(d, live.data(), {0, at.offset}), offset, hn::Set(d, 255));
      }
      hn::Store(hn::DemoteTo(narrow, offset), narrow, offsets + at.lane());
    });
  }
  const Tag<std::uint8_t> bytes;
  std::size_t left = count_live(step, block, kAllLanes);
  // A choice's values have gaps between them, so those seen before are tried first.
  for (const bool seen : {true, false}) {
    for (int i = 0; i < size && left > 0; ++i) {
      if ((counts[i] > 0) != seen) continue;
      const auto wanted = hn::Set(bytes, static_cast<std::uint8_t>(i));
      std::size_t count = 0;
      HWY_UNROLL(4)
      for (std::size_t lane = 0, width = block.width; lane < width; lane += hn::Lanes(bytes)) {
        count += hn::CountTrue(bytes, hn::Eq(hn::Load(bytes, offsets + lane), wanted));
      }
      counts[i] += count;
      left -= count;
    }
  }
}

template <class T>
void count_wholes(const Step& step, Block& block) {
  const auto* const values = block.data<T>(step.a);
  const auto [low, high] = live_extremes<T>(step, block);
  if (low > high) return;
  if (low < -Counter::kMaxDense || high > Counter::kMaxDense) return count_reals<T>(step, block);

  std::uint64_t* const counts = block.counters[step.index].dense_counts(low, high);
  // For this few values, a vector pass for each one is quicker than a single scalar pass.
  const auto few = static_cast<int>(hn::Lanes(Tag<std::uint8_t>()) * 3 / 4);
  const int size = high - low + 1;
  const auto has_gaps_and_few = [&] {
    const auto seen = size - std::count(counts, counts + size, 0);
    return 0 < seen && seen <= few;
  };
  if (size <= few || (size <= 2 * few && has_gaps_and_few())) {
    return count_few_values<T>(step, block, low, size, counts);
  }
  const std::ptrdiff_t lowest = low;
  for (std::size_t first = 0; first < block.width; first += kWordLanes) {
    std::uint64_t bits = block.live(step.guard, first / kWordLanes);
    if (bits == ~std::uint64_t{0}) {
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < kWordLanes; ++i) ++counts[values[first + i] - lowest];
    } else {
      for (; bits != 0; bits &= bits - 1) ++counts[values[first + std::countr_zero(bits)] - lowest];
    }
  }
}
