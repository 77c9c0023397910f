// A document as one HTML page that needs no other file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include "engine/report/charts/chart_svg.h"
#include "engine/report/document/document.h"
#include "engine/report/document/markup.h"
#include "engine/report/document/table_cells.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

using report::markup_text;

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

struct HtmlBlocks {
  std::ostream& out;

  void operator()(const Heading& heading) const {
    out << "<h2>" << markup_text(heading.text);
    if (!heading.remark.empty()) out << " <small>" << markup_text(heading.remark) << "</small>";
    out << "</h2>\n";
  }

  void operator()(const Paragraph& paragraph) const {
    out << "<p" << class_attribute(paragraph.tone) << '>' << markup_text(paragraph.text)
        << "</p>\n";
  }

  void operator()(const Listing& listing) const {
    out << "<pre>" << markup_text(listing.text) << "</pre>\n";
  }

  void operator()(const Table& table) const {
    const std::vector<std::size_t> columns = report::used_columns(table);
    if (columns.empty()) return;
    out << "<div class=\"table\"><table>\n<thead><tr>";
    for (const std::size_t at : columns) {
      out << "<th" << class_attribute(Tone::kPlain, table.columns[at].align) << '>'
          << markup_text(table.columns[at].heading) << "</th>";
    }
    out << "</tr></thead>\n<tbody>\n";
    for (const std::vector<Cell>& row : table.rows) {
      out << "<tr>";
      for (const std::size_t at : columns) {
        const Cell cell = report::cell_at(row, at);
        out << "<td" << class_attribute(cell.tone, table.columns[at].align);
        if (cell.value && std::isfinite(*cell.value)) {
          out << " data-value=\"" << number_text(*cell.value) << '"';
        }
        out << '>' << markup_text(cell.text) << "</td>";
      }
      out << "</tr>\n";
    }
    out << "</tbody></table></div>\n";
  }

  void operator()(const Chart& chart) const { out << report::chart_figure(chart); }
};

}  // namespace

void write_html(std::ostream& out, const Document& document) {
  const std::string title = markup_text(document.title);
  out << fmt::format(R"(<!DOCTYPE html>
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
)",
                     title, page_part("style"), TRUEHIT_VERSION);
  if (!document.verdict.text.empty() || !document.summary.empty()) {
    out << fmt::format("<p id=\"verdict\"{}><strong>{}</strong> <span>{}</span></p>\n",
                       class_attribute(document.verdict.tone), markup_text(document.verdict.text),
                       markup_text(document.summary));
  }
  bool is_in_charts = false;  // neighbouring charts share rows
  for (const Block& block : document.blocks) {
    const bool is_chart = std::holds_alternative<Chart>(block);
    if (is_chart != is_in_charts) out << (is_chart ? "<div class=\"charts\">\n" : "</div>\n");
    is_in_charts = is_chart;
    std::visit(HtmlBlocks{out}, block);
  }
  out << (is_in_charts ? "</div>\n" : "") << "</main>\n<script>\n"
      << page_part("tables") << "</script>\n</body>\n</html>\n";
}

}  // namespace truehit
