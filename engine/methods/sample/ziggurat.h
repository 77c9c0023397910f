// Standard normal values by Marsaglia and Tsang's ziggurat, J. Stat. Software 5(8), 2000.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/stream.h"

namespace truehit::sample {

// The right half of the density is covered by rectangular layers of equal area. A point in a random
// layer nearly always lies within the width of the layer above, and so under the curve.
class Ziggurat {
 public:
  static const Ziggurat& instance();

  // `word` picks the layer with its low bits and the point with its high ones. About one value in
  // 70 needs more from `spare`.
  double draw(std::uint64_t word, Xoshiro& spare) const {
    const std::size_t layer = word % kLayers;
    const double x =
        static_cast<double>(static_cast<std::int64_t>(word) >> 11) * 0x1p-52 * widths_[layer];
    return std::abs(x) < widths_[layer + 1] ? x : draw_by_rejection(layer, x, spare);
  }

 private:
  static constexpr std::size_t kLayers = 256;

  Ziggurat();
  double draw_by_rejection(std::size_t layer, double x, Xoshiro& spare) const;

  // The layers' widths, from the bottom up. The bottom one is widened by the area of the tail.
  std::array<double, kLayers + 1> widths_{};
};

}  // namespace truehit::sample
