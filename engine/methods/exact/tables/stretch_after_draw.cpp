// How a Stretch runs on the outcomes of a draw, which has its own distribution in each row.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/methods/exact/tables/stretch.h"
#include "engine/methods/program/ranges.h"

namespace truehit::exact {

// Runs the operations on each block of outcomes. Then calls `visit` with the row that each outcome
// comes from, and their weights.
template <typename Visit>
void Stretch::for_each_block(std::span<const Shifted> draws, const Visit& visit) {
  std::array<std::uint32_t, kBlockRows> origins{};
  std::array<double, kBlockRows> weights{};
  double* drawn = cells(0);
  std::size_t size = 0;
  const auto run_block = [&] {
    for (const auto& [column, to] : loads_) {
      const double* from = factor_->columns[column].cells.data();
      double* loaded = cells(to);
      for (std::size_t i = 0; i < size; ++i) loaded[i] = from[origins[i]];
    }
    run_operations(size);
    visit(std::span(origins).first(size), std::span(weights).first(size));
    size = 0;
  };
  for (std::uint32_t row = 0; row < draws.size(); ++row) {
    const Distribution& draw = *draws[row].distribution;
    const double weight = factor_->weights[row];
    const double* values = draw.values().data();
    const double* chances = draw.weights().data();
    for (std::size_t left = draw.size(); left > 0;) {
      const std::size_t taken = std::min(left, kBlockRows - size);
      for (std::size_t i = size; i < size + taken; ++i) {
        origins[i] = row;
        drawn[i] = *values++;
        weights[i] = chance_of_both(weight, *chances++);
      }
      left -= taken;
      size += taken;
      if (size == kBlockRows) run_block();
    }
  }
  if (size > 0) run_block();
}

// A field for each live value, if all are small whole numbers. The results are bounded by interval
// arithmetic on the ranges that the rows really have. The program's own ranges would not do: they
// do not hold where a guard is false.
std::optional<Packing> Stretch::find_packing(const Range& drawn) const {
  budget_.spend(100 + 30 * operations_.size() + factor_->rows() * factor_->columns.size());
  std::vector<Range> ranges(registers_used_);
  ranges[0] = drawn;
  for (const auto& [column, to] : loads_)
    ranges[to] = range_of_cells(factor_->columns[column].cells);
  for (const auto& [value, to] : constants_) ranges[to] = program::exactly(value);
  for (const Operation& operation : operations_) {
    const Instruction& instruction = *operation.instruction;
    const auto [a, b, c] = operation.operands;
    Range range{{0, 1}, true};
    if (instruction.code == Code::kSelect) {
      range = program::hull(ranges[b], ranges[c]);
    } else if (instruction.code == Code::kOperation && !is_comparison(instruction.op)) {
      range = program::range_of_operation(instruction.op, ranges[a], ranges[b]);
    }
    if (operation.guard != kNone) range = program::hull(range, program::exactly(0));
    ranges[operation.result] = range;
  }
  Packing packing;
  for (const Value& value : values_) {
    const bool is_held = value.held_in != kNone;
    const Range range =
        is_held ? ranges[value.held_in] : range_of_cells(factor_->columns[value.column].cells);
    if (!packing.add_field(range)) return std::nullopt;
  }
  return packing;
}

void Stretch::list_outcomes(std::span<const Shifted> draws, std::size_t outcomes) {
  std::vector<Column> results = make_results(outcomes);
  Rows origins;
  std::vector<double> weights;
  origins.reserve(outcomes);
  weights.reserve(outcomes);
  for_each_block(draws, [&](std::span<const std::uint32_t> rows, std::span<const double> chances) {
    origins.insert(origins.end(), rows.begin(), rows.end());
    weights.insert(weights.end(), chances.begin(), chances.end());
    append_results(results, rows.size());
  });
  drop_dead_columns();
  factor_->rebuild(origins, std::move(weights), budget_);
  std::ranges::move(results, std::back_inserter(factor_->columns));
}

void Stretch::merge_outcomes(std::span<const Shifted> draws, std::size_t outcomes,
                             const Packing& packing) {
  // The columns that pass through are packed once for each row, not for each outcome.
  std::vector<RowKey> row_keys(factor_->rows());
  std::size_t passed = 0;
  for (; passed < values_.size() && values_[passed].column != kNone; ++passed) {
    packing.pack(passed, factor_->columns[values_[passed].column].cells.data(), row_keys);
  }
  std::vector<ValueId> ids(values_.size());
  std::ranges::transform(values_, ids.begin(), &Value::id);
  budget_.spend(outcomes * (values_.size() - passed));
  RowMerger merger(packing, std::move(ids), outcomes, 2 * factor_->rows(), budget_);
  std::array<RowKey, kBlockRows> keys{};
  for_each_block(draws, [&](std::span<const std::uint32_t> rows, std::span<const double> chances) {
    const std::span<RowKey> block = std::span(keys).first(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) block[i] = row_keys[rows[i]];
    for (std::size_t field = passed; field < values_.size(); ++field) {
      packing.pack(field, cells(values_[field].held_in), block);
    }
    merger.add(block, chances.data());
  });
  *factor_ = merger.finish();
}

void Stretch::run_after_draw(std::span<const Shifted> draws) {
  double outcomes = 0;
  Range drawn = program::exactly(draws.front().distribution->lowest());
  for (const Shifted& source : draws) {
    const Distribution& draw = *source.distribution;
    outcomes += static_cast<double>(draw.size());
    drawn = program::hull(drawn, {{draw.lowest(), draw.highest()}, draw.whole()});
  }
  const std::optional<Packing> packing = loses_state_ ? find_packing(drawn) : std::nullopt;
  if (!packing) check_factor_fits(outcomes, values_.size(), budget_);
  budget_.spend(8 * static_cast<double>(draws.size()) + 2 * outcomes);
  prepare(outcomes);
  for (const Shifted& source : draws) source.distribution->list(budget_);
  const auto count = static_cast<std::size_t>(outcomes);
  packing ? merge_outcomes(draws, count, *packing) : list_outcomes(draws, count);
}

}  // namespace truehit::exact
