#include "engine/methods/sample/stream.h"

#include <numbers>

namespace truehit::sample {
namespace {

// Where the normal's tail starts, for a ziggurat of 256 layers.
constexpr double kTailStart = 3.6541528853610088;

// The normal density, scaled to be 1 at 0.
double density(double x) {
  return std::exp(-x * x / 2);
}

// Uniform on (0, 1], so that its logarithm is finite.
double positive_uniform(Xoshiro& generator) {
  return static_cast<double>((generator.next() >> 11) + 1) * 0x1p-53;
}

}  // namespace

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

const Ziggurat& Ziggurat::instance() {
  static const Ziggurat ziggurat;
  return ziggurat;
}

Ziggurat::Ziggurat() {
  const double tail = std::sqrt(std::numbers::pi / 2) * std::erfc(kTailStart / std::numbers::sqrt2);
  const double area = kTailStart * density(kTailStart) + tail;
  widths_[0] = area / density(kTailStart);
  widths_[1] = kTailStart;
  for (std::size_t i = 1; i + 1 < kLayers; ++i) {
    widths_[i + 1] = std::sqrt(-2 * std::log(density(widths_[i]) + area / widths_[i]));
  }
  std::ranges::transform(widths_, heights_.begin(), density);
}

double Ziggurat::draw_by_rejection(std::size_t layer, double x, Xoshiro& spare) const {
  while (layer == 0) {
    const double beyond = -std::log(positive_uniform(spare)) / kTailStart;
    if (-2 * std::log(positive_uniform(spare)) > beyond * beyond) {
      return std::copysign(kTailStart + beyond, x);
    }
  }
  const double bottom = heights_[layer];
  const double height = bottom + positive_uniform(spare) * (heights_[layer + 1] - bottom);
  return height < density(x) ? x : draw(spare.next(), spare);
}

}  // namespace truehit::sample
