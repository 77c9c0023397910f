#include "engine/methods/sample/ziggurat.h"

#include <numbers>

namespace truehit::sample {
namespace {

// Where the tail starts, for 256 layers.
constexpr double kTailStart = 3.6541528853610088;

double bell(double x) {
  return std::exp(-x * x / 2);
}

double above_zero_to_one(Xoshiro& generator) {
  return static_cast<double>((generator.next() >> 11) + 1) * 0x1p-53;
}

}  // namespace

const Ziggurat& Ziggurat::table() {
  static const Ziggurat ziggurat;
  return ziggurat;
}

Ziggurat::Ziggurat() {
  const double tail = std::sqrt(std::numbers::pi / 2) * std::erfc(kTailStart / std::numbers::sqrt2);
  const double area = kTailStart * bell(kTailStart) + tail;
  widths_[0] = area / bell(kTailStart);
  widths_[1] = kTailStart;
  for (std::size_t i = 1; i + 1 < kLayers; ++i) {
    widths_[i + 1] = std::sqrt(-2 * std::log(bell(widths_[i]) + area / widths_[i]));
  }
}

double Ziggurat::settle(std::size_t layer, double x, Xoshiro& spare) const {
  while (layer == 0) {
    const double beyond = -std::log(above_zero_to_one(spare)) / kTailStart;
    if (-2 * std::log(above_zero_to_one(spare)) > beyond * beyond) {
      return std::copysign(kTailStart + beyond, x);
    }
  }
  const double bottom = bell(widths_[layer]);
  const double height = bottom + above_zero_to_one(spare) * (bell(widths_[layer + 1]) - bottom);
  return height < bell(x) ? x : draw(spare.next(), spare);
}

}  // namespace truehit::sample
