// What the tests of a simulation need to know of a sum: how dense it can be, and how far it
// reaches.
#include <algorithm>
#include <array>
#include <cmath>

#include "engine/methods/exact/continuous/laws.h"

namespace truehit::exact {
namespace {

// Layer i is where the furthest normal draw lies between two of these deviations from its centre.
constexpr auto kLayerEnds = std::to_array<double>({0, 3, 4.5, 6, 9, 15, Interval{}.high});

std::vector<Stratum> layers_of_normals(const DrawSum& normals, Interval window) {
  const double unit = deviation_of(normals);
  std::vector<Stratum> layers(kLayerEnds.size() - 1);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    for (const double side : {-unit, unit}) {
      const Interval slice = image_of(Interval{kLayerEnds[i], kLayerEnds[i + 1]}, 0, side);
      layers[i] = pooled(layers[i], slice_of_normals(normals, slice, window));
    }
  }
  return layers;
}

std::vector<Stratum> moved(std::vector<Stratum> layers, double offset, double scale) {
  for (Stratum& layer : layers) {
    if (layer.chance > 0) layer = image_of(layer, offset, scale);
  }
  return layers;
}

}  // namespace

Stratum slice_of_normals(const DrawSum& normals, Interval slice, Interval window) {
  slice = overlap(slice, window);
  if (slice.low >= slice.high) return {};
  const TruncatedMoments part = truncated_normals(normals, slice);
  const Interval support = support_of(normals);
  const Interval range{std::clamp(slice.low, support.low, support.high),
                       std::clamp(slice.high, support.low, support.high)};
  return {std::min(1.0, part.chance / truncated_normals(normals, window).chance),
          std::clamp(part.mean, range.low, range.high), part.deviation, range};
}

Stratum whole_of_summand(const ScaledDraw& summand) {
  if (summand.law) return image_of(summand.law->whole, 0, summand.scale);
  const Interval range = support_of({summand});
  if (summand.is_normal()) return {1, 0, std::abs(summand.scale), range};
  const double width = range.high - range.low;
  return {1, range.low + width / 2, width / std::sqrt(12.0), range};
}

// Adding an independent value never raises the highest density.
double peak_of(const DrawSum& draws) {
  double peak = Interval{}.high;
  for (const ScaledDraw& summand : draws) {
    const double of_draw = summand.is_normal() ? 0.4 : 1 / (summand.high - summand.low);
    peak = std::min(peak, (summand.law ? summand.law->peak : of_draw) / std::abs(summand.scale));
  }
  return peak;
}

std::vector<Stratum> layers_of(const AffineForm& form, Budget& budget) {
  DrawSum normals;
  std::vector<Stratum> layers{{1, 0, 0, {0, 0}}};
  Stratum bounded = layers.front();
  for (const ScaledDraw& summand : *form.sum) {
    if (summand.is_normal()) {
      normals.push_back(summand);
    } else if (summand.law && !summand.law->layers.empty()) {
      layers = combine_layers(layers, moved(summand.law->layers, 0, summand.scale), sum_of, budget);
    } else {
      bounded = sum_of(bounded, whole_of_summand(summand));
    }
  }
  if (!normals.empty()) {
    // A sum with a normal draw has a window only if it has nothing else.
    budget.spend(3000 + 600 * normals.size());
    layers = combine_layers(layers, layers_of_normals(normals, form.window()), sum_of, budget);
  }
  if (layers.size() == 1) return {};
  return moved(combine_layers(layers, {bounded}, sum_of, budget), form.offset, form.scale);
}

}  // namespace truehit::exact
