#include "engine/report/document/columns.h"

#include <algorithm>

#include "engine/text/strings.h"

namespace truehit {

void Columns::add_row(std::vector<StyledText> cells) {
  cells.resize(columns_.size());
  for (StyledText& cell : cells) cell.text = printable(cell.text);
  lines_.push_back({.cells = std::move(cells)});
}

void Columns::add_note(StyledText text, std::size_t indent) {
  lines_.push_back({.note = std::move(text), .indent = indent});
}

std::vector<std::size_t> Columns::fitted_widths() const {
  constexpr std::size_t kRoomForWrapping = 60;
  const auto widest = [&](std::size_t i, std::size_t limit) {
    std::size_t width = 0;
    for (const Line& line : lines_) {
      const std::size_t own = line.cells.empty() ? 0 : display_width(line.cells[i].text);
      if (own <= limit) width = std::max(width, own);
    }
    if (width == 0 && i != 0) return width;
    const std::size_t heading = display_width(printable(columns_[i].heading));
    return std::min(limit, std::max({width, heading, columns_[i].min_width, std::size_t{1}}));
  };

  std::vector<std::size_t> widths(columns_.size());
  std::size_t used = kIndent;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    widths[i] = widest(i, std::string::npos);
    if (i + 1 == widths.size()) widths[i] = std::min(widths[i], kRoomForWrapping);
    if (widths[i] != 0) used += kGap + widths[i];
  }
  if (used >= kPageWidth) return {};
  widths.front() = widest(0, kPageWidth - used);
  if (widths.size() > 1 && widths.back() != 0 && columns_.back().align == Align::kLeft) {
    widths.back() += kPageWidth - used - widths.front();
  }
  return widths;
}

void Columns::print_row(Page& page, std::vector<StyledText> cells,
                        const std::vector<std::size_t>& widths) const {
  if (display_width(cells.front().text) > widths.front()) {
    page.paragraph(cells.front(), kIndent);
    cells.front().text.clear();
    if (std::ranges::all_of(cells, &std::string::empty, &StyledText::text)) return;
  }
  const std::vector<std::string> last = wrapped(cells.back().text, widths.back());
  for (const std::string& part : last) {
    cells.back().text = part;
    std::vector<StyledText> pieces;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::size_t spare = widths[i] - std::min(widths[i], display_width(cells[i].text));
      const std::size_t before = columns_[i].align == Align::kRight ? spare : 0;
      pieces.push_back({std::string((i == 0 ? kIndent : kGap) + before, ' ')});
      pieces.push_back(cells[i]);
      pieces.push_back({std::string(spare - before, ' ')});
      cells[i].text.clear();
    }
    page.line(pieces);
  }
}

void Columns::print_as_prose(Page& page, const std::vector<StyledText>& cells) const {
  std::string text = cells.front().text;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (!cells[i].text.empty()) text += ", " + columns_[i].heading + ' ' + cells[i].text;
  }
  page.paragraph({text, cells.back().tone}, kIndent, kIndent);
}

void Columns::print(Page& page) {
  const std::vector<std::size_t> widths = fitted_widths();
  std::vector<StyledText> headings;
  headings.reserve(columns_.size());
  for (const Column& column : columns_)
    headings.push_back({printable(column.heading), Tone::kFaint});
  const bool has_rows = std::ranges::any_of(lines_, [](const Line& l) { return !l.cells.empty(); });
  if (has_rows && !widths.empty() &&
      !std::ranges::all_of(headings, &std::string::empty, &StyledText::text)) {
    if (widths.back() == 0) headings.back().text.clear();
    print_row(page, headings, widths);
  }
  for (const Line& line : lines_) {
    if (line.cells.empty()) {
      page.paragraph(line.note, kIndent + line.indent, kIndent);
    } else if (widths.empty()) {
      print_as_prose(page, line.cells);
    } else {
      print_row(page, line.cells, widths);
    }
  }
  lines_.clear();
}

}  // namespace truehit
