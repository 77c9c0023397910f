#include "engine/report/run/case_grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/run/case_rows.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::uint64_t kMostGridRows = 21;
constexpr std::uint64_t kMostGridColumns = 11;

std::string grid_value(const OutputResult& output) {
  const std::optional<double> value = output.figure.best();
  if (!value) return "-";
  if (output.kind == OutputKind::kMean) return rounded_text(*value, 4);
  const bool is_simulated = output.figure.basis() == Basis::kSimulation;
  if (*value == 0 && is_simulated) return "none";
  if (*value == 1 && is_simulated) return "all";
  if (*value > 0 && *value < 0.0005) return "<0.1%";
  if (*value < 1 && *value >= 0.9995) return ">99.9%";
  return *value == 0 || *value == 1 ? percent_text(*value, 0)
                                    : fmt::format("{:.1f}%", 100 * *value);
}

}  // namespace

std::optional<SweepGrid> SweepGrid::for_group(const ScenarioFacts& scenario,
                                              const CaseResult& first) {
  const GroupFacts& group = scenario.groups[first.group];
  std::vector<AxisFacts> varying = varying_axes(group, first);
  SweepGrid grid;
  for (const OutputResult& output : first.outputs) {
    if (output.kind != OutputKind::kShares) grid.outputs_.push_back({.output = output.name});
  }
  if (varying.size() != 2 || grid.outputs_.empty()) return std::nullopt;
  if (varying[1].size > kMostGridColumns && varying[0].size < varying[1].size) {
    std::swap(varying[0], varying[1]);
  }
  grid.label_ = case_label(group.name, scenario.name);
  grid.rows_ = {.axis = varying[0], .most = kMostGridRows};
  grid.columns_ = {.axis = varying[1], .most = kMostGridColumns};
  return grid;
}

bool SweepGrid::add(const CaseResult& result) {
  const std::optional<std::size_t> row = rows_.place_of(result);
  const std::optional<std::size_t> column = columns_.place_of(result);
  if (!row || !column) return false;
  for (OutputCells& grid : outputs_) {
    const auto output = std::ranges::find(result.outputs, grid.output, &OutputResult::name);
    Cell cell{"error"};
    if (output != result.outputs.end()) {
      const Figure& figure = output->figure;
      cell = {grid_value(*output), figure.best()};
      if (figure.best())
        grid.bases.insert(figure.exact ? "exact" : figure.formula ? "formula" : "simulated");
    }
    if (!result.passed()) cell = {'!' + cell.text, cell.value, Tone::kBad};
    grid.cells[{*row, *column}] = cell;
  }
  return true;
}

std::vector<Table> SweepGrid::tables() const {
  std::vector<Table> tables;
  for (const OutputCells& grid : outputs_) {
    Table& table = tables.emplace_back(Table{{{"", Align::kRight}}});
    table.caption = labelled(label_, grid.output);
    if (!grid.bases.empty()) table.caption += fmt::format(" ({})", fmt::join(grid.bases, " or "));
    table.caption +=
        fmt::format(", by {} (down) and {} (across)", rows_.axis.name, columns_.axis.name);
    for (const std::string& label : columns_.labels)
      table.columns.push_back({label, Align::kRight});
    for (const std::string& label : rows_.labels) {
      table.rows.emplace_back(table.columns.size()).front() = {label, {}, Tone::kFaint};
    }
    for (const auto& [place, cell] : grid.cells) table.rows[place.first][place.second + 1] = cell;
  }
  return tables;
}

}  // namespace truehit::report
