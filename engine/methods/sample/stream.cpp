#include "engine/methods/sample/stream.h"

namespace truehit::sample {

// Lemire, "Fast random integer generation in an interval", ACM TOMACS 29(1), 2019: the high word
// of bits * count is uniform once the 2^64 mod count lowest low words are rejected.
std::uint64_t Xoshiro::below(std::uint64_t count) {
  __extension__ using Wide = unsigned __int128;
  while (true) {
    const Wide product = Wide{next()} * count;
    const auto low = static_cast<std::uint64_t>(product);
    if (low >= count || low >= -count % count) return static_cast<std::uint64_t>(product >> 64);
  }
}

bool Xoshiro::chance(double p) {
  return p >= 1 || (p > 0 && next() < static_cast<std::uint64_t>(p * 0x1p64));
}

// A case's streams take consecutive stretches of one SplitMix64 sequence, so no two share a state.
void Stream::seed(StreamKey key, std::uint64_t chunk, std::uint32_t index) {
  constexpr std::uint64_t kWords = 4 * (kGenerators + 1);
  const std::uint64_t start = split_mix(split_mix(key.seed, 0) ^ key.case_hash, 0);
  std::uint64_t position = (chunk * kMaxStreams + index) * kWords;
  for (auto& words : states) {
    for (std::uint64_t& word : words) word = split_mix(start, position++);
  }
  for (std::uint64_t& word : spare.state) word = split_mix(start, position++);
}

}  // namespace truehit::sample
