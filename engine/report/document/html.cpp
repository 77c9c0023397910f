// A document as one HTML page that needs no other file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include "engine/report/document/document.h"
#include "engine/report/document/markup.h"
#include "engine/report/document/table_cells.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

using report::markup_text;

constexpr std::string_view kPageStart = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<main>
<header><span class="maker">truehit {2}</span><h1>{0}</h1></header>
)";

// The files of html/, by stem.
std::string_view page_part(std::string_view stem) {
  using Part = std::pair<std::string_view, std::string_view>;
  static constexpr auto kParts = std::to_array<Part>({
#include "page_parts.inc"
  });
  return std::ranges::find(kParts, stem, &Part::first)->second;
}

std::string class_attribute(Tone tone, Align align = Align::kLeft) {
  constexpr std::array<std::string_view, 6> kTones{"",     "faint",    "strong",
                                                   "good", "doubtful", "bad"};
  std::string names(kTones.at(static_cast<std::size_t>(tone)));
  if (align == Align::kRight) names += names.empty() ? "n" : " n";
  return names.empty() ? names : " class=\"" + names + '"';
}

void write_html_row(std::ostream& out, const Table& table, const TableRow& row,
                    const std::vector<std::size_t>& columns) {
  const bool is_note = report::is_note(row);
  out << (is_note ? "<tr class=\"note\">" : "<tr>");
  for (const std::size_t at : columns) {
    if (is_note && at + 1 >= row.size()) break;
    const Cell cell = report::cell_at(row, at);
    out << "<td" << class_attribute(cell.tone, table.columns[at].align);
    if (cell.value && std::isfinite(*cell.value)) {
      out << " data-value=\"" << number_text(*cell.value) << '"';
    }
    out << '>' << markup_text(cell.text) << "</td>";
  }
  if (is_note) {
    const auto span = columns.end() - std::ranges::lower_bound(columns, row.size() - 1);
    out << fmt::format("<td colspan=\"{}\"{}>{}</td>", std::max<std::ptrdiff_t>(span, 1),
                       class_attribute(row.back().tone), markup_text(row.back().text));
  }
  out << "</tr>\n";
}

void write_html_block(std::ostream& out, const Heading& heading) {
  constexpr std::array<std::string_view, 3> kElements{"h2", "h3", "summary"};
  if (heading.level == Heading::Level::kEndOfFold) return;
  const std::string_view element = kElements.at(static_cast<std::size_t>(heading.level));
  out << '<' << element << '>' << markup_text(heading.text);
  if (!heading.remark.empty()) out << " <small>" << markup_text(heading.remark) << "</small>";
  out << "</" << element << ">\n";
}

// A long paragraph shows its first lines, and folds the rest.
void write_html_block(std::ostream& out, const Paragraph& paragraph) {
  constexpr std::size_t kLinesInView = 3;
  const std::string_view text = paragraph.text;
  const auto write = [&](std::string_view part) {
    out << "<p" << class_attribute(paragraph.tone) << '>' << markup_text(part) << "</p>\n";
  };
  const std::size_t lines = std::ranges::count(text, '\n') + 1;
  if (lines <= 3 * kLinesInView) return write(text);
  const std::string_view first = first_lines(text, kLinesInView);
  write(first);
  out << "<details class=\"more\"><summary>" << lines - kLinesInView << " more lines</summary>\n";
  write(text.substr(first.size() + 1));
  out << "</details>\n";
}

void write_html_block(std::ostream& out, const Listing& listing) {
  out << "<pre>" << markup_text(listing.text) << "</pre>\n";
}

// A note on no row in particular follows the table, where sorting and folding cannot hide it.
void write_html_block(std::ostream& out, const Table& table) {
  const auto is_general = [](const TableRow& row) {
    return report::is_note(row) && report::subject_of(row).empty();
  };
  if (table.is_card) out << "<section class=\"card\">\n";
  if (!table.caption.empty()) write_html_block(out, Paragraph{table.caption});
  if (const std::vector<std::size_t> columns = report::used_columns(table); !columns.empty()) {
    out << "<div class=\"table" << (table.is_snug ? " snug" : "") << "\"><table>\n<thead><tr>";
    for (const std::size_t at : columns) {
      out << "<th" << class_attribute(Tone::kPlain, table.columns[at].align) << '>'
          << markup_text(table.columns[at].heading) << "</th>";
    }
    out << "</tr></thead>\n<tbody>\n";
    for (const TableRow& row : table.rows) {
      if (!is_general(row)) write_html_row(out, table, row, columns);
    }
    out << "</tbody></table></div>\n";
  }
  for (const TableRow& row : table.rows) {
    if (is_general(row)) write_html_block(out, Paragraph{row.back().text, row.back().tone});
  }
  if (table.is_card) out << "</section>\n";
}

void write_html_block(std::ostream& out, const Chart& chart) {
  out << chart_figure(chart);
}

// Neighbouring charts and cards share an element, which sets them side by side.
void write_html_blocks(std::ostream& out, const std::vector<Block>& blocks) {
  bool is_in_row = false;
  bool is_in_fold = false;
  for (const Block& block : blocks) {
    const auto* table = std::get_if<Table>(&block);
    const bool is_tile = table != nullptr ? table->is_card : std::holds_alternative<Chart>(block);
    if (is_tile != is_in_row) out << (is_tile ? "<div class=\"charts\">\n" : "</div>\n");
    is_in_row = is_tile;
    if (const auto* heading = std::get_if<Heading>(&block)) {
      if (is_in_fold) out << "</details>\n";
      is_in_fold = heading->level == Heading::Level::kFolded;
      if (is_in_fold) out << "<details>";
    }
    std::visit([&](const auto& one) { write_html_block(out, one); }, block);
  }
  if (is_in_row) out << "</div>\n";
  if (is_in_fold) out << "</details>\n";
}

}  // namespace

void write_html(std::ostream& out, const Document& document) {
  out << fmt::format(kPageStart, markup_text(document.title), page_part("style"), TRUEHIT_VERSION);
  if (!document.verdict.text.empty() || !document.summary.empty()) {
    out << fmt::format(
        "<p id=\"verdict\"{}><strong>{}</strong> <span>{}</span>{}</p>\n",
        class_attribute(document.verdict.tone), markup_text(document.verdict.text),
        markup_text(document.summary),
        document.scope.empty() ? "" : " <small>" + markup_text(document.scope) + "</small>");
  }
  if (!document.aside.empty()) write_html_block(out, Paragraph{document.aside[0], Tone::kFaint});
  for (const Paragraph& remark : document.remarks) write_html_block(out, remark);
  write_html_blocks(out, document.highlights);
  write_html_blocks(out, document.blocks);
  out << "</main>\n<script>\n" << page_part("tables") << "</script>\n</body>\n</html>\n";
}

}  // namespace truehit
