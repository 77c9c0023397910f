#include "engine/methods/sample/ziggurat.h"

#include <numbers>

namespace truehit::sample {
namespace {

// Where the tail starts, for 256 layers.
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
}

double Ziggurat::draw_by_rejection(std::size_t layer, double x, Xoshiro& spare) const {
  while (layer == 0) {
    const double beyond = -std::log(positive_uniform(spare)) / kTailStart;
    if (-2 * std::log(positive_uniform(spare)) > beyond * beyond) {
      return std::copysign(kTailStart + beyond, x);
    }
  }
  const double bottom = density(widths_[layer]);
  const double height = bottom + positive_uniform(spare) * (density(widths_[layer + 1]) - bottom);
  return height < density(x) ? x : draw(spare.next(), spare);
}

}  // namespace truehit::sample
