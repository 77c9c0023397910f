// Kernels that count the trials of a mask.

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

// Narrows the active lanes to those of the mask a, and keeps them in `out`.
void keep_active(const Step& step, Block& block) {
  auto* const active = block.data<std::uint64_t>(step.out);
  const auto* const kept = block.data<std::uint64_t>(step.a);
  const std::uint64_t* const before = std::exchange(block.active, active);
  std::size_t trials = 0;
  for (std::size_t word = 0, words = block.words(); word < words; ++word) {
    active[word] = before[word] & kept[word];
    trials += hwy::PopCount(active[word]);
  }
  block.trials = trials;
}
