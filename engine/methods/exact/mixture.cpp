#include "engine/methods/exact/mixture.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace truehit::exact {
namespace {

// The outcomes of some equal rows.
struct Reach {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  double outcomes = 0;
  bool whole = true;
  bool several_rows = false;
  std::size_t start = 0;  // where they go in the new column
  std::size_t filled = 0;

  // Whether to add them up in a place for each whole number, instead of listing them.
  bool dense() const { return several_rows && whole && high - low < 2 * outcomes; }
  double places() const { return dense() ? high - low + 1 : outcomes; }

  void include(const Shifted& source) {
    const Distribution* from = source.distribution;
    several_rows = outcomes > 0;
    low = std::min(low, source.shift + (from ? from->lowest() : 0));
    high = std::max(high, source.shift + (from ? from->highest() : 0));
    outcomes += from ? static_cast<double>(from->size()) : 1;
    whole = whole && is_small_whole(source.shift) && (!from || from->whole());
  }
};

// Puts the outcomes of one row in its group's places.
void place(const Shifted& source, double weight, Reach& reach, double* values, double* weights) {
  const Distribution* from = source.distribution;
  if (reach.dense()) {
    const double first = source.shift + (from ? from->lowest() : 0);
    double* sums = weights + static_cast<std::ptrdiff_t>(first - reach.low);
    if (from) return from->add_to(sums, weight);
    *sums += weight;
  } else if (from) {
    for (std::size_t i = 0; i < from->size(); ++i, ++reach.filled) {
      values[reach.filled] = source.shift + from->values()[i];
      weights[reach.filled] = both(weight, from->weights()[i]);
    }
  } else {
    values[reach.filled] = source.shift;
    weights[reach.filled++] = weight;
  }
}

}  // namespace

void spread(Table& table, ValueId id, std::span<const Shifted> sources, Meter& meter) {
  const Groups groups = table.groups(meter);
  meter.check_room(sizeof(Reach) * groups.first_row.size());
  std::vector<Reach> reaches(groups.first_row.size());
  for (std::size_t row = 0; row < sources.size(); ++row) {
    reaches[groups.group_of[row]].include(sources[row]);
  }
  double places = 0;
  for (const Reach& reach : reaches) places += reach.places();
  check_table_fits(places, table.columns.size() + 1, meter);
  double ticks = 200 + 6 * places;
  for (const Shifted& source : sources) {
    if (source.distribution) source.distribution->list(meter);
    ticks += static_cast<double>(12 + (source.distribution ? source.distribution->ticks() : 0));
  }
  meter.spend(ticks);

  std::size_t size = 0;
  for (Reach& reach : reaches) {
    reach.start = std::exchange(size, size + static_cast<std::size_t>(reach.places()));
  }
  std::vector<double> values(size);
  std::vector<double> weights(size);
  for (std::size_t row = 0; row < sources.size(); ++row) {
    Reach& reach = reaches[groups.group_of[row]];
    place(sources[row], table.weights[row], reach, &values[reach.start], &weights[reach.start]);
  }

  // Closes the gaps that no outcome fell in.
  Rows origins(size);
  std::size_t kept = 0;
  table.merged = true;
  for (std::size_t group = 0; group < reaches.size(); ++group) {
    const Reach& reach = reaches[group];
    const bool dense = reach.dense();
    if (reach.several_rows && !dense) table.merged = false;
    for (std::size_t i = 0, count = static_cast<std::size_t>(reach.places()); i < count; ++i) {
      if (weights[reach.start + i] == 0) continue;
      origins[kept] = groups.first_row[group];
      values[kept] = dense ? reach.low + static_cast<double>(i) : values[reach.start + i];
      weights[kept++] = weights[reach.start + i];
    }
  }
  origins.resize(kept);
  values.resize(kept);
  weights.resize(kept);
  table.rebuild(origins, std::move(weights), meter);
  table.columns.push_back({id, std::move(values)});
}

}  // namespace truehit::exact
