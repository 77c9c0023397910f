// A table in a terminal. Its names are nested as an outline in one column. A name that is too wide
// gets a line of its own, a last cell that is too wide is wrapped, and empty columns are left out.
#include <algorithm>
#include <set>

#include "engine/report/document/table_cells.h"
#include "engine/report/document/terminal.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::size_t kColumnGap = 2;

struct OutlineLine {
  std::vector<StyledText> cells;  // printable; none for a note, or for a name with rows below it
  StyledText note;
  std::size_t indent = 0;
};

struct Outline {
  std::vector<Column> columns;
  std::vector<OutlineLine> lines;
};

// The second name of every row, where they all have the same one and some have a first. It then
// heads the outline, and the rows go by their first names.
std::string shared_second_name(const Table& table) {
  if (table.name_columns < 2) return {};
  std::set<std::string> names;
  bool has_first = false;
  for (const TableRow& row : table.rows) {
    if (report::is_note(row)) continue;
    has_first = has_first || !row.at(0).text.empty();
    names.insert(row.at(1).text);
  }
  return has_first && names.size() == 1 ? *names.begin() : "";
}

Outline outline_of(const Table& table) {
  const std::string shared = shared_second_name(table);
  Outline outline{{table.columns.front()}};
  if (table.name_columns > 1) outline.columns.front().heading = shared;
  for (std::size_t i = table.name_columns; i < table.columns.size(); ++i) {
    if (!table.columns[i].is_detail) outline.columns.push_back(table.columns[i]);
  }
  std::vector<StyledText> above;  // the names of the row before
  for (const TableRow& row : table.rows) {
    std::vector<StyledText> names;
    for (std::size_t i = 0; i < std::min(table.name_columns, row.size()); ++i) {
      const bool is_heading = i == 1 && !shared.empty() && !names.empty();
      if (row[i].text.empty() || row[i].is_note || is_heading) continue;
      names.push_back({row[i].text, row[i].tone});
    }
    const bool is_note = report::is_note(row);
    const std::size_t depth = is_note || names.empty() ? names.size() : names.size() - 1;
    const auto fresh =
        std::ranges::mismatch(names, above, {}, &StyledText::text, &StyledText::text).in1;
    for (std::size_t level = fresh - names.begin(); level < depth; ++level) {
      outline.lines.push_back({.note = names[level], .indent = level * kPageIndent});
    }
    above = names;
    OutlineLine& line = outline.lines.emplace_back(OutlineLine{.indent = depth * kPageIndent});
    if (is_note) {
      line.note = {row.back().text, row.back().tone};
      continue;
    }
    const StyledText name = names.empty() ? StyledText{} : names.back();
    line.cells.push_back({std::string(line.indent, ' ') + printable(name.text), name.tone});
    for (std::size_t i = table.name_columns; i < table.columns.size(); ++i) {
      const Cell cell = report::cell_at(row, i);
      if (table.columns[i].is_detail) continue;
      line.cells.push_back({cell.is_detail ? "" : printable(cell.text), cell.tone});
    }
  }
  return outline;
}

// 0 for a column that is left out; empty if the cells cannot fit side by side.
std::vector<std::size_t> fitted_widths(const Outline& outline) {
  constexpr std::size_t kWrappedWidth = 60;  // what a long last cell is given
  constexpr std::size_t kMostYielded = 15;   // of that, if it lets every first cell fit
  const std::vector<Column>& columns = outline.columns;
  const auto widest = [&](std::size_t i, std::size_t limit) {
    std::size_t width = 0;
    for (const OutlineLine& line : outline.lines) {
      const std::size_t own = line.cells.empty() ? 0 : display_width(line.cells[i].text);
      if (own <= limit) width = std::max(width, own);
    }
    if (width == 0 && i != 0) return width;
    const std::size_t heading = display_width(printable(columns[i].heading));
    return std::min(limit, std::max({width, heading, columns[i].min_width, std::size_t{1}}));
  };

  std::vector<std::size_t> widths(columns.size());
  std::size_t used = kPageIndent;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    widths[i] = widest(i, std::string::npos);
    if (i + 1 == widths.size()) widths[i] = std::min(widths[i], kWrappedWidth);
    if (widths[i] != 0) used += kColumnGap + widths[i];
  }
  if (used >= kPageWidth) return {};
  const std::size_t wanted = used + widest(0, std::string::npos);
  if (widths.size() > 1 && widths.back() == kWrappedWidth && wanted > kPageWidth &&
      wanted - kPageWidth <= kMostYielded) {
    widths.back() -= wanted - kPageWidth;
    used -= wanted - kPageWidth;
  }
  widths.front() = widest(0, kPageWidth - used);
  if (widths.size() > 1 && widths.back() != 0 && columns.back().align == Align::kLeft) {
    widths.back() += kPageWidth - used - widths.front();
  }
  return widths;
}

bool is_blank(const std::vector<StyledText>& cells) {
  return std::ranges::all_of(cells, [](const StyledText& cell) { return cell.text.empty(); });
}

void print_row(Terminal& terminal, const std::vector<Column>& columns,
               std::vector<StyledText> cells, const std::vector<std::size_t>& widths) {
  if (display_width(cells.front().text) > widths.front()) {
    terminal.paragraph(cells.front(), kPageIndent);
    cells.front().text.clear();
    if (is_blank(cells)) return;
  }
  for (const std::string& part : wrapped(cells.back().text, widths.back())) {
    cells.back().text = part;
    std::vector<StyledText> pieces;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::size_t spare = widths[i] - std::min(widths[i], display_width(cells[i].text));
      const std::size_t before = columns[i].align == Align::kRight ? spare : 0;
      pieces.push_back({std::string((i == 0 ? kPageIndent : kColumnGap) + before, ' ')});
      pieces.push_back(cells[i]);
      pieces.push_back({std::string(spare - before, ' ')});
      cells[i].text.clear();
    }
    terminal.line(pieces);
  }
}

void print_as_prose(Terminal& terminal, const std::vector<Column>& columns,
                    const std::vector<StyledText>& cells) {
  std::string text = cells.front().text;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (!cells[i].text.empty()) text += ", " + columns[i].heading + ' ' + cells[i].text;
  }
  terminal.paragraph({text, cells.back().tone}, kPageIndent, kPageIndent);
}

// Removes the later half of the columns, and returns them with the names and the notes.
Outline split_off(Outline& outline) {
  const auto half = static_cast<std::ptrdiff_t>(outline.columns.size() / 2 + 1);
  const auto split = [&](auto& earlier, auto& later) {
    if (earlier.empty()) return;
    earlier.erase(earlier.begin() + half, earlier.end());
    later.erase(later.begin() + 1, later.begin() + half);
  };
  Outline rest = outline;
  split(outline.columns, rest.columns);
  for (std::size_t i = 0; i < rest.lines.size(); ++i) {
    split(outline.lines[i].cells, rest.lines[i].cells);
  }
  std::erase_if(outline.lines, [](const OutlineLine& line) { return line.cells.empty(); });
  return rest;
}

void print_outline(Terminal& terminal, Outline outline) {
  const std::vector<Column>& columns = outline.columns;
  const std::vector<std::size_t> widths = fitted_widths(outline);
  const auto is_numeric = [](const Column& column) { return column.align == Align::kRight; };
  if (widths.empty() && columns.size() > 2 && std::ranges::all_of(columns, is_numeric)) {
    Outline rest = split_off(outline);
    print_outline(terminal, std::move(outline));
    return print_outline(terminal, std::move(rest));
  }
  const auto has_cells = [](const OutlineLine& line) { return !line.cells.empty(); };
  if (!widths.empty() && std::ranges::any_of(outline.lines, has_cells)) {
    std::vector<StyledText> headings(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (widths[i] != 0) headings[i] = {printable(columns[i].heading), Tone::kFaint};
    }
    if (!is_blank(headings)) print_row(terminal, columns, headings, widths);
  }
  for (const OutlineLine& line : outline.lines) {
    if (line.cells.empty()) {
      terminal.paragraph(line.note, kPageIndent + line.indent, kPageIndent);
    } else if (widths.empty()) {
      print_as_prose(terminal, columns, line.cells);
    } else {
      print_row(terminal, columns, line.cells, widths);
    }
  }
}

}  // namespace

void print_table(Terminal& terminal, const Table& table) {
  if (!table.caption.empty()) terminal.paragraph({table.caption}, kPageIndent);
  print_outline(terminal, outline_of(table));
}

}  // namespace truehit
