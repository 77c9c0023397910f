// Joins a factor to the outcomes that were found for each group of its rows.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "engine/methods/exact/tables/row_keys.h"

namespace truehit::exact {
namespace {

// Sorts the outcomes by group, and scales each group's weights to add up to 1. Returns where each
// group starts, and then the end.
Rows sort_by_group(Factor& outcomes, ValueId key, std::size_t groups, Budget& budget) {
  budget.spend(200 + 10 * outcomes.rows() + 10 * groups);
  const std::vector<double>& group_of = outcomes.find(key)->cells;
  Rows starts(groups + 1);
  for (const double group : group_of) ++starts[static_cast<std::size_t>(group)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Rows sorted(outcomes.rows());
  for (auto row = static_cast<std::uint32_t>(sorted.size()); row-- > 0;) {
    sorted[--starts[static_cast<std::size_t>(group_of[row])]] = row;
  }
  outcomes.drop({&key, 1});
  outcomes.rebuild(sorted, pick({outcomes.weights.data(), 1}, sorted), budget);
  for (std::size_t group = 0; group < groups; ++group) {
    normalise(
        std::span(outcomes.weights).subspan(starts[group], starts[group + 1] - starts[group]));
  }
  return starts;
}

// Adds a field for each column, and returns the rows' keys. Returns none if they do not fit.
std::vector<RowKey> pack_rows(const Factor& factor, Packing& packing, std::vector<ValueId>& ids,
                              Budget& budget) {
  budget.spend(factor.columns.size() * (40 + factor.rows()));
  std::vector<RowKey> keys(factor.rows());
  for (const Column& column : factor.columns) {
    if (!packing.add_field(range_of_cells(column.cells))) return {};
    packing.pack(ids.size(), column.cells.data(), keys);
    ids.push_back(column.id);
  }
  return keys;
}

}  // namespace

void Factor::join(const Groups& groups, Factor outcomes, ValueId key, Budget& budget) {
  outcomes.merge(budget);
  const Rows starts = sort_by_group(outcomes, key, groups.first_row.size(), budget);
  std::uint64_t pairs = 0;
  for (const std::uint32_t group : groups.group_of) pairs += starts[group + 1] - starts[group];
  const auto for_each_pair = [&](const auto& visit) {
    budget.spend(6 * rows() + 3 * pairs / 2);
    for (std::uint32_t row = 0; row < rows(); ++row) {
      const std::uint32_t group = groups.group_of[row];
      for (std::uint32_t i = starts[group], end = starts[group + 1]; i < end; ++i) {
        visit(row, i, chance_of_both(weights[row], outcomes.weights[i]));
      }
    }
  };

  Packing packing;
  std::vector<ValueId> ids;
  const std::vector<RowKey> row_keys = pack_rows(*this, packing, ids, budget);
  const std::vector<RowKey> outcome_keys = pack_rows(outcomes, packing, ids, budget);
  if (row_keys.empty() || outcome_keys.empty()) {
    check_factor_fits(static_cast<double>(pairs), columns.size() + outcomes.columns.size(), budget);
    Rows mine;
    Rows theirs;
    std::vector<double> products;
    for_each_pair([&](std::uint32_t row, std::uint32_t outcome, double weight) {
      mine.push_back(row);
      theirs.push_back(outcome);
      products.push_back(weight);
    });
    rebuild(mine, std::move(products), budget);
    outcomes.rebuild(theirs, {}, budget);
    std::ranges::move(outcomes.columns, std::back_inserter(columns));
    merged = false;
    return;
  }

  RowMerger merger(packing, std::move(ids), pairs, 3 * rows() / 2, budget);
  std::array<RowKey, kBlockRows> keys{};
  std::array<double, kBlockRows> products{};
  std::size_t size = 0;
  for_each_pair([&](std::uint32_t row, std::uint32_t outcome, double weight) {
    keys[size] = row_keys[row] | outcome_keys[outcome];
    products[size] = weight;
    if (++size == kBlockRows)
      merger.add(std::span(keys).first(std::exchange(size, 0)), products.data());
  });
  merger.add(std::span(keys).first(size), products.data());
  *this = merger.finish();
}

}  // namespace truehit::exact
