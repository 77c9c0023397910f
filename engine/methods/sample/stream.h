// The vector sampler's random numbers: xoshiro256++, seeded by SplitMix64.
// Blackman and Vigna, "Scrambled linear pseudorandom number generators", ACM TOMS 47(4), 2021.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "engine/methods/tally/trials.h"

namespace truehit::sample {

// Output number `index`, from 0, of the SplitMix64 generator that starts from `state`.
constexpr std::uint64_t split_mix(std::uint64_t state, std::uint64_t index) {
  std::uint64_t z = state + (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

struct Xoshiro {
  std::array<std::uint64_t, 4> state{};

  std::uint64_t next() {
    auto& [s0, s1, s2, s3] = state;
    const std::uint64_t result = std::rotl(s0 + s3, 23) + s0;
    const std::uint64_t shifted = s1 << 17;
    s2 ^= s0;
    s3 ^= s1;
    s1 ^= s2;
    s0 ^= s3;
    s2 ^= shifted;
    s3 = std::rotl(s3, 45);
    return result;
  }

  // Uniform on the whole numbers from 0 to count - 1.
  std::uint64_t below(std::uint64_t count);

  // True with chance p, to within 2^-64.
  bool chance(double p);
};

// A program with more draws than this shares streams among them, which bounds its state.
inline constexpr std::uint32_t kMaxStreams = 64;

// The random numbers of one draw in one chunk of trials.
struct alignas(64) Stream {
  // Generators that take turns, a word each. The number is fixed whatever the CPU's vector width.
  static constexpr std::size_t kGenerators = 8;

  std::array<std::array<std::uint64_t, kGenerators>, 4> states{};  // by word, then by generator

  // Gives extra bits, in the order of the trials, to the few trials that need them.
  Xoshiro spare;

  std::uint64_t words_generated = 0;  // by the generators, over all chunks

  void seed(StreamKey key, std::uint64_t chunk, std::uint32_t index);
};

}  // namespace truehit::sample
