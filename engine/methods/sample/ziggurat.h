// Standard normal values by Marsaglia and Tsang's ziggurat, J. Stat. Software 5(8), 2000.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/stream.h"

namespace truehit::sample {

// The half bell is covered by layers of equal area. A point in a random layer is nearly always
// under the layer above too, and so under the curve.
class Ziggurat {
 public:
  static const Ziggurat& table();

  // `word` picks the layer with its low bits and the point with its high ones. About one value in
  // 70 needs more from `spare`.
  double draw(std::uint64_t word, Xoshiro& spare) const {
    const std::size_t layer = word % kLayers;
    const double x =
        static_cast<double>(static_cast<std::int64_t>(word) >> 11) * 0x1p-52 * widths_[layer];
    return std::abs(x) < widths_[layer + 1] ? x : settle(layer, x, spare);
  }

 private:
  static constexpr std::size_t kLayers = 256;

  Ziggurat();
  double settle(std::size_t layer, double x, Xoshiro& spare) const;

  // From the bottom up. The first is as wide as if the tail were part of the rectangle.
  std::array<double, kLayers + 1> widths_{};
};

}  // namespace truehit::sample
