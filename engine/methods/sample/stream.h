// The vector sampler's random numbers: xoshiro256++, seeded by SplitMix64.
// Blackman and Vigna, "Scrambled linear pseudorandom number generators", ACM TOMS 47(4), 2021.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "engine/methods/tally/sampler.h"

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

// The first 16 bits of a chance. One of 1 or more has all of them set.
inline std::uint16_t leading_bits(double p) {
  return static_cast<std::uint16_t>(std::clamp(p * 0x1p16, 0.0, 65535.0));
}

// A program with more draws than this shares streams among them, which bounds its state.
inline constexpr std::uint32_t kMaxStreams = 64;

// The random numbers of one draw in one chunk of trials.
struct alignas(64) Stream {
  // Generators that take turns, a word each. The number is fixed whatever the CPU's vector width.
  static constexpr std::size_t kGenerators = 16;

  std::array<std::array<std::uint64_t, kGenerators>, 4> states{};  // by word, then by generator

  // Gives extra bits, in the order of the trials, to the few trials that need them.
  Xoshiro spare;

  std::uint64_t words_generated = 0;  // by the generators, over all chunks

  void seed(StreamKey key, std::uint64_t chunk, std::uint32_t index);
};

// Standard normal values by Marsaglia and Tsang's ziggurat, J. Stat. Software 5(8), 2000.
// The right half of the density is covered by rectangular layers of equal area. A point in a random
// layer nearly always lies within the width of the layer above, and so under the curve.
class Ziggurat {
 public:
  static const Ziggurat& instance();

  // `word` picks the layer with its low bits and the point with its high ones. About one value in
  // 70 needs more from `spare`.
  double draw(std::uint64_t word, Xoshiro& spare) const {
    const double* const width = widths(word);
    const double two_to_four =
        std::bit_cast<double>((word >> 12) | std::bit_cast<std::uint64_t>(2.0));
    const double x = (two_to_four - 3) * width[0];
    return std::abs(x) < width[1] ? x : draw_by_rejection(word % kLayers, x, spare);
  }

  // The width of the layer that `word` picks, followed by that of the layer above.
  const double* widths(std::uint64_t word) const { return &widths_[word % kLayers]; }

 private:
  static constexpr std::size_t kLayers = 256;

  Ziggurat();
  double draw_by_rejection(std::size_t layer, double x, Xoshiro& spare) const;

  // The layers' widths, from the bottom up. The bottom one is widened by the area of the tail.
  std::array<double, kLayers + 1> widths_{};
  std::array<double, kLayers + 1> heights_{};  // of the density at each width
};

}  // namespace truehit::sample
