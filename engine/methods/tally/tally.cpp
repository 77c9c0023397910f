#include "engine/methods/tally/tally.h"

#include <algorithm>
#include <utility>

namespace truehit {
namespace {

// Must be called before the values are added to the moments. Adding 0 turns -0 into 0.
void include_extremes(OutputTally& tally, double lowest, double highest) {
  tally.lowest = (tally.n() == 0 ? lowest : std::min(tally.lowest, lowest)) + 0.0;
  tally.highest = (tally.n() == 0 ? highest : std::max(tally.highest, highest)) + 0.0;
}

}  // namespace

void OutputTally::add(std::span<const double> values) {
  if (values.empty()) return;
  histogram.add(values);
  include_extremes(*this, histogram.cells().front().lowest, histogram.cells().back().highest);
  moments.add(values);
}

void OutputTally::add(std::vector<Histogram::Bin> bins) {
  if (bins.empty()) return;
  include_extremes(*this, bins.front().value, bins.back().value);
  moments.add(bins);
  histogram.merge(Histogram(std::move(bins)));
}

void OutputTally::merge(const OutputTally& other) {
  if (other.n() == 0) return;
  include_extremes(*this, other.lowest, other.highest);
  moments.merge(other.moments);
  histogram.merge(other.histogram);
}

void Tally::merge(const Tally& other) {
  trials += other.trials;
  cut_off += other.cut_off;
  outputs.resize(std::max(outputs.size(), other.outputs.size()));
  for (std::size_t i = 0; i < other.outputs.size(); ++i) outputs[i].merge(other.outputs[i]);
}

}  // namespace truehit
