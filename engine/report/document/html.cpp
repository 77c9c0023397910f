// A document as one HTML page that needs no other file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <sstream>

#include "engine/report/charts/chart_svg.h"
#include "engine/report/document/markup.h"
#include "engine/report/document/table_cells.h"
#include "engine/report/document/writer.h"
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

class HtmlWriter final : public DocumentWriter {
 public:
  explicit HtmlWriter(std::ostream& out) : out_(out) {}

  void write(const Block& block) override {
    group_charts(std::holds_alternative<Chart>(block));
    std::visit([this](const auto& one) { add(one); }, block);
  }

  void finish(const Conclusion& conclusion) override {
    const std::string body = take_html();
    if (!conclusion.verdict.text.empty() || !conclusion.summary.empty()) {
      html_ << fmt::format("<p id=\"verdict\"{}><strong>{}</strong> <span>{}</span></p>\n",
                           class_attribute(conclusion.verdict.tone),
                           markup_text(conclusion.verdict.text), markup_text(conclusion.summary));
    }
    if (!conclusion.aside.empty()) add(Paragraph{conclusion.aside.front(), Tone::kFaint});
    for (const Paragraph& remark : conclusion.remarks) add(remark);
    for (const Block& block : conclusion.blocks) write(block);
    out_ << fmt::format(kPageStart, markup_text(conclusion.title), page_part("style"),
                        TRUEHIT_VERSION)
         << take_html() << body << "</main>\n<script>\n"
         << page_part("tables") << "</script>\n</body>\n</html>\n";
  }

 private:
  // Neighbouring charts share an element, which sets them side by side.
  void group_charts(bool is_chart) {
    if (is_chart != is_in_charts_) html_ << (is_chart ? "<div class=\"charts\">\n" : "</div>\n");
    is_in_charts_ = is_chart;
  }

  std::string take_html() {
    group_charts(false);
    return std::exchange(html_, std::ostringstream()).str();
  }

  void add(const Heading& heading) {
    html_ << "<h2>" << markup_text(heading.text);
    if (!heading.remark.empty()) html_ << " <small>" << markup_text(heading.remark) << "</small>";
    html_ << "</h2>\n";
  }

  void add(const Paragraph& paragraph) {
    html_ << "<p" << class_attribute(paragraph.tone) << '>' << markup_text(paragraph.text)
          << "</p>\n";
  }

  void add(const Listing& listing) { html_ << "<pre>" << markup_text(listing.text) << "</pre>\n"; }

  // A note on no row in particular follows the table, where sorting and folding cannot hide it.
  void add(const Table& table) {
    const auto is_general = [](const TableRow& row) {
      return report::is_note(row) && report::subject_of(row).empty();
    };
    if (!table.caption.empty()) add(Paragraph{table.caption});
    if (const std::vector<std::size_t> columns = report::used_columns(table); !columns.empty()) {
      html_ << "<div class=\"table\"><table>\n<thead><tr>";
      for (const std::size_t at : columns) {
        html_ << "<th" << class_attribute(Tone::kPlain, table.columns[at].align) << '>'
              << markup_text(table.columns[at].heading) << "</th>";
      }
      html_ << "</tr></thead>\n<tbody>\n";
      for (const TableRow& row : table.rows) {
        if (!is_general(row)) write_html_row(html_, table, row, columns);
      }
      html_ << "</tbody></table></div>\n";
    }
    for (const TableRow& row : table.rows) {
      if (is_general(row)) add(Paragraph{row.back().text, row.back().tone});
    }
  }

  void add(const Chart& chart) { html_ << report::chart_figure(chart); }

  std::ostream& out_;
  std::ostringstream html_;
  bool is_in_charts_ = false;
};

}  // namespace

std::unique_ptr<DocumentWriter> html_writer(std::ostream& out) {
  return std::make_unique<HtmlWriter>(out);
}

void write_html(std::ostream& out, const Document& document) {
  write_whole(*html_writer(out), document);
}

}  // namespace truehit
