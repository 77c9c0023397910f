#include "engine/report/run/case_grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

std::string grid_value(const OutputResult& output) {
  const std::optional<double> value = output.figure.best();
  if (!value) return "-";
  if (output.kind == OutputKind::kMean) return rounded_text(*value, 4);
  const bool is_simulated = output.figure.basis() == Basis::kSimulation;
  if (*value == 0 && is_simulated) return "none";
  if (*value == 1 && is_simulated) return "all";
  const bool is_rounded = output.figure.basis() == Basis::kFormula && output.figure.rounded_formula;
  if ((*value > 0 || is_rounded) && *value < 0.0005) return "<0.1%";
  if ((*value < 1 || is_rounded) && *value >= 0.9995) return ">99.9%";
  return *value == 0 || *value == 1 ? percent_text(*value, 0)
                                    : fmt::format("{:.1f}%", 100 * *value);
}

}  // namespace

bool is_of_matchups(const ScenarioFacts& scenario) {
  const auto is_matchup = [&](const GroupFacts& group) {
    return case_label(group.name, scenario.name).find(kMatchupSeparator) != std::string::npos;
  };
  const std::size_t cases = scenario.groups.size();
  return cases >= 2 && cases <= 20'000 && std::ranges::all_of(scenario.groups, is_matchup);
}

std::pair<std::string, std::string> sides_of_matchup(const std::string& name) {
  const std::size_t split = name.find(kMatchupSeparator);
  return {name.substr(0, split), name.substr(split + kMatchupSeparator.size())};
}

const ScalarValue* scalar_input(const CaseResult& result, const std::string& name) {
  const auto input = std::ranges::find(result.inputs, name, &NamedInput::name);
  return input == result.inputs.end() ? nullptr : std::get_if<ScalarValue>(&input->value);
}

std::vector<AxisFacts> varying_axes(const ScenarioFacts& scenario, const CaseResult& first) {
  std::vector<AxisFacts> varying;
  for (const AxisFacts& axis : scenario.groups[first.group].axes) {
    if (axis.size == 1) continue;
    if (scalar_input(first, axis.name) == nullptr) return {};
    varying.push_back(axis);
  }
  return varying;
}

std::optional<std::size_t> CaseGrid::Axis::place_of(const std::string& value) {
  const auto [entry, is_new] = places.try_emplace(value);
  if (is_new && survives_thinning(places.size() - 1, facts.size, most)) {
    entry->second = labels.size();
    labels.push_back(value);
  }
  return entry->second;
}

CaseGrid::CaseGrid(const ScenarioFacts& scenario, const CaseResult& first, Axis rows, Axis columns)
    : scenario_(&scenario), rows_(std::move(rows)), columns_(std::move(columns)) {
  take_outputs(first);
}

void CaseGrid::take_outputs(const CaseResult& result) {
  for (const OutputResult& output : result.outputs) {
    if (output.kind == OutputKind::kShares) continue;
    const bool is_chance = output.kind == OutputKind::kRate;
    outputs_.push_back(
        {{.label = output.name, .percent = is_chance, .may_be_log = !is_chance}, early_errors_});
  }
}

std::optional<CaseGrid> CaseGrid::of_sweep(const ScenarioFacts& scenario, const CaseResult& first,
                                           std::uint64_t most_rows, std::uint64_t most_columns) {
  std::vector<AxisFacts> axes = varying_axes(scenario, first);
  if (axes.size() != 2) return std::nullopt;
  CaseGrid grid =
      of_axes(scenario, first, case_label(scenario.groups[first.group].name, scenario.name),
              std::move(axes), most_rows, most_columns);
  return grid.outputs_.empty() ? std::nullopt : std::optional(std::move(grid));
}

CaseGrid CaseGrid::of_axes(const ScenarioFacts& scenario, const CaseResult& first,
                           std::string label, std::vector<AxisFacts> axes, std::uint64_t most_rows,
                           std::uint64_t most_columns) {
  if (axes[1].size > most_columns && axes[0].size < axes[1].size) std::swap(axes[0], axes[1]);
  CaseGrid grid(scenario, first, {axes[0], most_rows}, {axes[1], most_columns});
  grid.sweep_label_ = std::move(label);
  return grid;
}

CaseGrid CaseGrid::of_matchups(const ScenarioFacts& scenario, const CaseResult& first) {
  return {scenario, first, {{"side"}, kNoLimit}, {{"opponent"}, kNoLimit}};
}

// What places a case down the grid, and what places it across.
std::pair<std::string, std::string> CaseGrid::coordinates(const CaseResult& result) const {
  if (sweep_label_) {
    const auto text = [&](const Axis& axis) {
      const ScalarValue* value = scalar_input(result, axis.facts.name);
      return value == nullptr ? std::string() : value_text(*value);
    };
    return {text(rows_), text(columns_)};
  }
  return sides_of_matchup(case_label(scenario_->groups[result.group].name, scenario_->name));
}

bool CaseGrid::add(const CaseResult& result) {
  const auto [down, across] = coordinates(result);
  const std::optional<std::size_t> row = rows_.place_of(down);
  const std::optional<std::size_t> column = columns_.place_of(across);
  if (!row || !column) return false;
  if (outputs_.empty()) take_outputs(result);
  if (outputs_.empty()) early_errors_[{*row, *column}] = {"!error", {}, Tone::kBad};
  for (OutputCells& grid : outputs_) {
    const auto output = std::ranges::find(result.outputs, grid.output.label, &OutputResult::name);
    Cell cell{"error"};
    if (output != result.outputs.end()) {
      const Figure& figure = output->figure;
      cell = {grid_value(*output), figure.best()};
      if (cell.value)
        grid.bases.insert(figure.exact ? "exact" : figure.formula ? "formula" : "simulated");
    }
    if (!result.passed()) cell = {'!' + cell.text, cell.value, Tone::kBad};
    grid.cells[{*row, *column}] = cell;
  }
  add_choices(result, {*row, *column});
  return true;
}

void CaseGrid::add_choices(const CaseResult& result, std::pair<std::size_t, std::size_t> place) {
  for (const OutputResult& output : result.outputs) {
    if (output.kind != OutputKind::kShares) continue;
    ChoiceCells& grid = choices_[output.name];
    const auto only = std::ranges::find_if(
        output.shares, [](const Share& share) { return share.figure.best() == 1; });
    grid.is_mixed = grid.is_mixed || only == output.shares.end();
    if (grid.is_mixed) continue;
    const auto index = std::ranges::find(grid.choices, only->choice) - grid.choices.begin();
    if (index == std::ssize(grid.choices)) grid.choices.push_back(only->choice);
    grid.cells[place] = {fmt::format("[{}]", index + 1)};
  }
}

std::vector<Table> CaseGrid::tables() const {
  const auto brief = [](const std::string& label) { return shortened(printable(label), 24); };
  std::vector<Table> tables;
  const auto add_table = [&](const std::string& output, const std::string& remark,
                             const auto& cells) {
    Table& table = tables.emplace_back(Table{{{"", Align::kRight}}});
    table.caption = labelled(sweep_label_.value_or(""), output);
    if (!remark.empty()) table.caption += " (" + remark + ')';
    table.caption +=
        fmt::format(", by {} (down) and {} (across)", rows_.facts.name, columns_.facts.name);
    for (const std::string& label : columns_.labels)
      table.columns.push_back({brief(label), Align::kRight});
    for (const std::string& label : rows_.labels) {
      table.rows.emplace_back(table.columns.size()).front() = {brief(label), {}, Tone::kFaint};
    }
    for (const auto& [place, cell] : cells) table.rows[place.first][place.second + 1] = cell;
  };
  for (const OutputCells& grid : outputs_) {
    add_table(grid.output.label, fmt::to_string(fmt::join(grid.bases, " or ")), grid.cells);
  }
  for (const auto& [output, grid] : choices_) {
    if (grid.is_mixed || grid.choices.size() < 2) continue;
    std::string key;
    for (std::size_t i = 0; i < grid.choices.size(); ++i) {
      key += fmt::format("{}[{}] {}", i == 0 ? "" : ", ", i + 1, printable(grid.choices[i]));
    }
    add_table(output, key, grid.cells);
  }
  return tables;
}

std::vector<HeatMap> CaseGrid::heat_maps() const {
  const std::string by =
      sweep_label_ ? rows_.facts.name + " and " + columns_.facts.name : "matchup";
  std::vector<HeatMap> maps;
  for (const OutputCells& grid : outputs_) {
    HeatMap map{labelled(sweep_label_.value_or(""), fmt::format("{} by {}", grid.output.label, by)),
                {columns_.facts.name, false, columns_.labels},
                {rows_.facts.name, false, rows_.labels},
                grid.output};
    for (const auto& [place, cell] : grid.cells) {
      map.cells.push_back({place.second, place.first, cell.value, cell.tone == Tone::kBad});
    }
    if (!grid.bases.empty()) maps.push_back(std::move(map));
  }
  return maps;
}

}  // namespace truehit::report
