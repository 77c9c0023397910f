// Adds to a factor a value that has its own distribution in each row, and so is a mixture of them.
#include <algorithm>
#include <limits>
#include <utility>

#include "engine/methods/exact/tables/factor.h"

namespace truehit::exact {
namespace {

// The values that the new column takes in one group of equal rows.
struct GroupSupport {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  double outcomes = 0;
  bool whole = true;
  bool several_rows = false;
  std::size_t start = 0;  // the group's first slot in the new column
  std::size_t filled = 0;

  // Whether to sum the outcomes in one slot for each whole number, instead of listing them.
  bool dense() const { return several_rows && whole && high - low < 2 * outcomes; }
  double slots() const { return dense() ? high - low + 1 : outcomes; }

  void include(const Shifted& source) {
    const Distribution* from = source.distribution;
    several_rows = outcomes > 0;
    low = std::min(low, source.shift + (from ? from->lowest() : 0));
    high = std::max(high, source.shift + (from ? from->highest() : 0));
    outcomes += from ? static_cast<double>(from->size()) : 1;
    whole = whole && is_small_whole(source.shift) && (!from || from->whole());
  }

  // Puts the outcomes of one row in the group's slots of the new column.
  void fill(const Shifted& source, double weight, double* values, double* weights) {
    const Distribution* from = source.distribution;
    if (dense()) {
      const double first = source.shift + (from ? from->lowest() : 0);
      double* sums = weights + start + static_cast<std::ptrdiff_t>(first - low);
      if (from) return from->add_to(sums, weight);
      *sums += weight;
    } else if (from) {
      for (std::size_t i = 0; i < from->size(); ++i, ++filled) {
        values[start + filled] = source.shift + from->values()[i];
        weights[start + filled] = chance_of_both(weight, from->weights()[i]);
      }
    } else {
      values[start + filled] = source.shift;
      weights[start + filled++] = weight;
    }
  }
};

}  // namespace

void Factor::add_mixture(ValueId id, std::span<const Shifted> sources, Budget& budget) {
  const Groups equal = groups(budget);
  budget.check_memory(sizeof(GroupSupport) * equal.first_row.size());
  std::vector<GroupSupport> supports(equal.first_row.size());
  for (std::size_t row = 0; row < sources.size(); ++row) {
    supports[equal.group_of[row]].include(sources[row]);
  }
  double slots = 0;
  for (const GroupSupport& support : supports) slots += support.slots();
  check_factor_fits(slots, columns.size() + 1, budget);
  double ticks = 200 + 6 * slots;
  for (const Shifted& source : sources) {
    if (source.distribution) source.distribution->list(budget);
    ticks += static_cast<double>(12 + (source.distribution ? source.distribution->ticks() : 0));
  }
  budget.spend(ticks);

  std::size_t size = 0;
  for (GroupSupport& support : supports) {
    support.start = std::exchange(size, size + static_cast<std::size_t>(support.slots()));
  }
  std::vector<double> values(size);
  std::vector<double> chances(size);
  for (std::size_t row = 0; row < sources.size(); ++row) {
    GroupSupport& support = supports[equal.group_of[row]];
    support.fill(sources[row], weights[row], values.data(), chances.data());
  }

  // Closes the gaps that no outcome fell in.
  Rows origins(size);
  std::size_t kept = 0;
  merged = true;
  for (std::size_t group = 0; group < supports.size(); ++group) {
    const GroupSupport& support = supports[group];
    const bool dense = support.dense();
    if (support.several_rows && !dense) merged = false;
    for (std::size_t i = 0, count = static_cast<std::size_t>(support.slots()); i < count; ++i) {
      if (chances[support.start + i] == 0) continue;
      origins[kept] = equal.first_row[group];
      values[kept] = dense ? support.low + static_cast<double>(i) : values[support.start + i];
      chances[kept++] = chances[support.start + i];
    }
  }
  origins.resize(kept);
  values.resize(kept);
  chances.resize(kept);
  rebuild(origins, std::move(chances), budget);
  columns.push_back({id, std::move(values)});
}

}  // namespace truehit::exact
