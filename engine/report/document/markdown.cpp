// A document as Markdown: CommonMark, with GitHub's tables.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "engine/report/document/document.h"
#include "engine/report/document/table_cells.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

bool is_word_byte(char byte) {
  return is_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

// Text for the inside of a line. `<` is an entity, since not every dialect lets a backslash disarm
// a tag. An underscore within a word means nothing, and names are full of them.
std::string inline_markdown(std::string_view raw) {
  const std::string text = printable(trimmed(raw));
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (byte == '<' || byte == '>' || byte == '&') {
      escaped += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;";
      continue;
    }
    const bool is_in_word = i > 0 && is_word_byte(text[i - 1]) && is_word_byte(text[i + 1]);
    if (std::string_view("\\`*[]|#~$").find(byte) != std::string_view::npos ||
        (byte == '_' && !is_in_word)) {
      escaped += '\\';
    }
    escaped += byte;
  }
  return escaped;
}

std::string styled_markdown(std::string_view text, Tone tone) {
  const std::string escaped = inline_markdown(text);
  const bool is_bold = !escaped.empty() && (tone == Tone::kStrong || tone == Tone::kBad);
  return is_bold ? "**" + escaped + "**" : escaped;
}

// Keeps the start of a line from opening a list, as "- a" and "1. a" would.
std::string markdown_line(std::string line) {
  const std::size_t mark = line.find_first_not_of("0123456789");
  if (mark == std::string::npos) return line;
  const bool is_bullet = mark == 0 && (line[0] == '-' || line[0] == '+');
  const bool is_number = mark > 0 && (line[mark] == '.' || line[mark] == ')') &&
                         (mark + 1 == line.size() || line[mark + 1] == ' ');
  if (is_bullet || is_number) line.insert(mark, 1, '\\');
  return line;
}

struct MarkdownBlocks {
  std::ostream& out;

  void operator()(const Heading& heading) const {
    if (heading.level == Heading::Level::kEndOfFold) return;
    out << (heading.level == Heading::Level::kSection ? "\n## " : "\n### ")
        << inline_markdown(heading.text) << '\n';
    (*this)(Paragraph{heading.remark});
  }

  void operator()(Paragraph paragraph) const {
    if (paragraph.text.empty()) return;
    std::ranges::replace(paragraph.text, '\n', ' ');  // which would else be spelled out as \n
    out << '\n' << markdown_line(styled_markdown(paragraph.text, paragraph.tone)) << '\n';
  }

  void operator()(const Listing& listing) const {
    std::string fence = "```";
    while (listing.text.find(fence) != std::string::npos) fence += fence;
    out << '\n' << fence << '\n' << printable_lines(listing.text);
    out << (listing.text.ends_with('\n') ? "" : "\n") << fence << '\n';
  }

  // Markdown has no cell that spans columns, so the notes follow as a list.
  void operator()(const Table& table) const {
    (*this)(Paragraph{table.caption});
    if (!std::ranges::all_of(table.rows, report::is_note)) write_cells(table);
    if (std::ranges::any_of(table.rows, report::is_note)) out << '\n';
    for (const TableRow& row : table.rows) {
      if (!report::is_note(row)) continue;
      std::string item = inline_markdown(fmt::to_string(fmt::join(report::subject_of(row), ", ")));
      if (!item.empty()) item += ": ";
      out << "- " << markdown_line(item + styled_markdown(row.back().text, row.back().tone))
          << '\n';
    }
  }

  void operator()(const Chart& /*unused*/) const {}

  void write_cells(const Table& table) const {
    const std::vector<std::size_t> columns = report::used_columns(table);
    if (columns.empty()) return;
    const auto write_row = [&](const auto& text_at) {
      for (const std::size_t column : columns) out << "| " << text_at(column) << ' ';
      out << "|\n";
    };
    out << '\n';
    write_row([&](std::size_t at) { return inline_markdown(table.columns[at].heading); });
    write_row(
        [&](std::size_t at) { return table.columns[at].align == Align::kRight ? "--:" : "---"; });
    for (const TableRow& row : table.rows) {
      if (report::is_note(row)) continue;
      write_row([&](std::size_t at) {
        const Cell cell = report::cell_at(row, at);
        return styled_markdown(cell.text, cell.tone);
      });
    }
  }
};

}  // namespace

void write_markdown(std::ostream& out, const Document& document) {
  out << "# " << inline_markdown(document.title) << '\n';
  std::string verdict = styled_markdown(document.verdict.text, Tone::kStrong);
  if (!verdict.empty() && !document.summary.empty()) verdict += ' ';
  verdict += inline_markdown(document.summary);
  if (!verdict.empty()) out << '\n' << markdown_line(verdict) << '\n';
  const MarkdownBlocks write{out};
  write(Paragraph{document.scope});
  if (!document.aside.empty()) write(Paragraph{document.aside.front()});
  for (const Paragraph& remark : document.remarks) write(remark);
  for (const Block& block : document.highlights) std::visit(write, block);
  for (const Block& block : document.blocks) std::visit(write, block);
}

}  // namespace truehit
