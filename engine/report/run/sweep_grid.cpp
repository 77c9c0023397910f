#include "engine/report/run/sweep_grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/document/columns.h"
#include "engine/report/figure_text.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr std::uint64_t kMostGridRows = 21;
constexpr std::uint64_t kMostGridColumns = 11;

std::string grid_value(const OutputResult& output) {
  const std::optional<double> value = best_value(output.figure);
  if (!value) return "-";
  if (output.kind == OutputKind::kMean) return rounded_text(*value, 4);
  const bool is_simulated = !output.figure.exact && output.figure.empirical;
  if (*value == 0 && is_simulated) return "none";
  if (*value == 1 && is_simulated) return "all";
  if (*value > 0 && *value < 0.0005) return "<0.1%";
  if (*value < 1 && *value >= 0.9995) return ">99.9%";
  return *value == 0 || *value == 1 ? percent_text(*value, 0)
                                    : fmt::format("{:.1f}%", 100 * *value);
}

}  // namespace

std::optional<SweepGrid> SweepGrid::for_group(const GroupFacts& group, const CaseResult& first) {
  std::vector<AxisFacts> varying = varying_axes(group, first);
  SweepGrid grid;
  for (const OutputResult& output : first.outputs) {
    if (output.kind != OutputKind::kShares) grid.layers_.push_back({.output = output.name});
  }
  if (varying.size() != 2 || grid.layers_.empty()) return std::nullopt;
  if (varying[1].size > kMostGridColumns && varying[0].size < varying[1].size) {
    std::swap(varying[0], varying[1]);
  }
  grid.rows_ = {.axis = varying[0], .most = kMostGridRows};
  grid.columns_ = {.axis = varying[1], .most = kMostGridColumns};
  return grid;
}

void SweepGrid::add(const CaseResult& result) {
  const std::optional<std::size_t> row = rows_.place_of(result);
  const std::optional<std::size_t> column = columns_.place_of(result);
  if (!row || !column) return;
  for (Layer& layer : layers_) {
    const auto output = std::ranges::find(result.outputs, layer.output, &OutputResult::name);
    StyledText cell{"error"};
    if (output != result.outputs.end()) {
      cell.text = grid_value(*output);
      const Figure& figure = output->figure;
      if (best_value(figure)) {
        layer.sources.insert(figure.exact ? "exact" : figure.empirical ? "simulated" : "formula");
      }
    }
    if (!result.passed()) cell = {'!' + cell.text, Tone::kBad};
    layer.cells[{*row, *column}] = cell;
  }
}

void SweepGrid::print_layer(Page& page, const Layer& layer, const std::string& label) const {
  std::string title = label.empty() ? layer.output : label + ": " + layer.output;
  if (!layer.sources.empty()) title += fmt::format(" ({})", fmt::join(layer.sources, " or "));
  title += fmt::format(", by {} (down) and {} (across)", rows_.axis.name, columns_.axis.name);
  page.paragraph({title}, Columns::kIndent);

  std::vector<std::size_t> widths;
  widths.reserve(columns_.labels.size());
  for (const std::string& heading : columns_.labels) widths.push_back(display_width(heading));
  for (const auto& [place, cell] : layer.cells) {
    widths[place.second] = std::max(widths[place.second], cell.text.size());
  }
  std::size_t margin = 0;
  for (const std::string& row : rows_.labels) margin = std::max(margin, display_width(row));

  // Columns that do not fit side by side go on in a second block.
  for (std::size_t first = 0, end = 0; first < widths.size(); first = end) {
    std::vector<Column> block{{"", Align::kRight}};
    for (std::size_t used = Columns::kIndent + margin; end < widths.size(); ++end) {
      used += Columns::kGap + widths[end];
      if (used > kPageWidth) break;
      block.push_back({columns_.labels[end], Align::kRight});
    }
    Columns table(block);
    for (std::size_t row = 0; row < rows_.labels.size(); ++row) {
      std::vector<StyledText> cells{{rows_.labels[row], Tone::kFaint}};
      for (std::size_t column = first; column < end; ++column) {
        const auto cell = layer.cells.find({row, column});
        cells.push_back(cell == layer.cells.end() ? StyledText{} : cell->second);
      }
      table.add_row(std::move(cells));
    }
    table.print(page);
  }
}

void SweepGrid::print(Page& page, const std::string& label) const {
  for (const Layer& layer : layers_) print_layer(page, layer, label);
}

}  // namespace truehit::report
