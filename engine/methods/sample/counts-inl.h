// Kernels that add a block's values to an output's counter.

std::size_t popcount(const std::uint64_t* words, std::size_t count) {
  std::size_t bits = 0;
  for (std::size_t i = 0; i < count; ++i) bits += hwy::PopCount(words[i]);
  return bits;
}

// The number of live lanes in which `mask` holds.
std::size_t count_live(const Step& step, const Block& block, Register mask) {
  if (mask == kAllLanes && step.guard == kAllLanes) return block.trials;
  const auto* const bits = block.data<std::uint64_t>(mask);
  std::size_t count = 0;
  HWY_UNROLL(4)
  for (std::size_t word = 0; word < block.words(); ++word) {
    count += hwy::PopCount(block.live(step.guard, word) & bits[word]);
  }
  return count;
}

void count_constant(const Step& step, Block& block) {
  block.counters[step.index].add_constant(block.value(step.a, 0),
                                          count_live(step, block, kAllLanes));
}

void count_mask(const Step& step, Block& block) {
  const std::size_t hits = count_live(step, block, step.a);
  std::uint64_t* const counts = block.counters[step.index].dense_counts(0, 1);
  counts[0] += count_live(step, block, kAllLanes) - hits;
  counts[1] += hits;
}

template <class T>
void list_values(const Step& step, Block& block) {
  const auto* const values = block.data<T>(step.a);
  const std::size_t count = count_live(step, block, kAllLanes);
  double* next = block.counters[step.index].append(count);
  if (count == block.width) {
    std::copy_n(values, count, next);
    return;
  }
  block.for_each_live(step.guard, [&](std::size_t i) { *next++ = values[i]; });
}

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

template <class T>
std::size_t count_equal(const Step& step, const Block& block, T wanted) {
  const Tag<T> d;
  const auto* const values = block.data<T>(step.a);
  const auto equal = [=](At at) HWY_ATTR {
    return hn::Eq(hn::Load(d, values + at.lane()), hn::Set(d, wanted));
  };
  std::size_t count = 0;
  for (std::size_t word = 0; word < block.words(); ++word) {
    count += hwy::PopCount(mask_word(d, word, equal) & block.live(step.guard, word));
  }
  return count;
}

template <class T>
void count_wholes(const Step& step, Block& block) {
  // For this few values, a vector pass for each one is quicker than a single scalar pass.
  constexpr int kFewValues = 24 / sizeof(T);
  const auto* const values = block.data<T>(step.a);
  const auto [low, high] = live_extremes<T>(step, block);
  if (low > high) return;
  if (low < -Counter::kMaxDense || high > Counter::kMaxDense) return list_values<T>(step, block);

  std::uint64_t* const counts = block.counters[step.index].dense_counts(low, high);
  if (high - low < kFewValues) {
    std::size_t left = count_live(step, block, kAllLanes);
    // A choice's values have gaps between them, so those seen before are tried first.
    std::array<bool, kFewValues> seen{};
    for (int i = 0; i <= high - low; ++i) seen[i] = counts[i] > 0;
    for (const bool first_round : {true, false}) {
      for (int i = 0; i <= high - low && left > 0; ++i) {
        if (seen[i] != first_round) continue;
        const std::size_t count = count_equal(step, block, static_cast<T>(low + i));
        counts[i] += count;
        left -= count;
      }
    }
    return;
  }
  for (std::size_t first = 0; first < block.width; first += kWordLanes) {
    std::uint64_t bits = block.live(step.guard, first / kWordLanes);
    if (bits == ~std::uint64_t{0}) {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < kWordLanes; ++i) ++counts[values[first + i] - low];
    } else {
      for (; bits != 0; bits &= bits - 1) ++counts[values[first + std::countr_zero(bits)] - low];
    }
  }
}
