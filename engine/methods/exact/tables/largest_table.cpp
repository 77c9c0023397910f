#include "engine/methods/exact/tables/largest_table.h"

#include <algorithm>
#include <bit>

#include "engine/methods/exact/tables/row_keys.h"

namespace truehit::exact {
namespace {

// Counts the values of a column, or of a sample of it where that would be slow.
TableValue survey(const Column& column) {
  constexpr std::size_t kSample = 1000;
  const std::vector<double>& cells = column.cells;
  const Range range = range_of_cells(cells);
  TableValue value{.id = column.id, .is_whole = range.whole, .goes_negative = range.low < 0};
  if (range.whole && range.high - range.low < 8 * static_cast<double>(cells.size())) {
    std::vector<char> seen(static_cast<std::size_t>(range.high - range.low) + 1);
    for (const double cell : cells) seen[static_cast<std::size_t>(cell - range.low)] = 1;
    value.count = static_cast<std::size_t>(std::ranges::count(seen, 1));
    return value;
  }
  // A continuous value is a NaN, so cells are told apart by their bits.
  std::vector<std::uint64_t> sample(std::min(cells.size(), kSample));
  value.is_sampled = sample.size() < cells.size();
  std::ranges::transform(scattered_sample(cells, kSample), sample.begin(),
                         [](double cell) { return std::bit_cast<std::uint64_t>(cell); });
  std::ranges::sort(sample);
  value.count = std::unique(sample.begin(), sample.end()) - sample.begin();
  return value;
}

}  // namespace

bool LargestTable::is_replaced_by(double rows) {
  if (rows < 1.5 * rows_) return false;
  rows_ = rows;
  values_.clear();
  return true;
}

void LargestTable::add(const Factor& factor) {
  for (const Column& column : factor.columns) values_.push_back(survey(column));
  if (factor.merged && factor.columns.size() == 1) {
    values_.back().count = factor.rows();
    values_.back().is_sampled = false;
  }
}

void LargestTable::add(ValueId id, const Distribution& distribution) {
  values_.push_back({.id = id,
                     .count = distribution.size(),
                     .is_whole = distribution.whole(),
                     .goes_negative = distribution.lowest() < 0});
}

}  // namespace truehit::exact
