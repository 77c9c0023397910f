#include "engine/report/document/terminal.h"

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include "engine/text/strings.h"

namespace truehit {
namespace {

// The longest start of printable `text` that fits, and at least one character.
std::size_t bytes_that_fit(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    take_character(rest);
    used += display_width(text.substr(start, text.size() - rest.size() - start));
    if (used > width && start > 0) return start;
  }
  return text.size();
}

// The remark goes beside the title if there is room, and below it if not.
void print_heading(Terminal& terminal, const Heading& heading) {
  const StyledText title{heading.text, heading.tone};
  const StyledText remark{heading.remark, Tone::kFaint};
  if (display_width(printable(title.text + "  " + remark.text)) <= kPageWidth) {
    return terminal.line({title, {"  "}, remark});
  }
  terminal.paragraph(title);
  terminal.paragraph(remark);
}

void print_verdict(Terminal& terminal, const Document& document) {
  const StyledText& verdict = document.verdict;
  const std::string gap = verdict.text.empty() ? "" : " ";
  const std::size_t margin = display_width(printable(verdict.text + gap));
  if (margin > kPageWidth / 2) {
    terminal.paragraph(verdict);
    if (!document.summary.empty()) terminal.paragraph({document.summary});
    return;
  }
  const std::vector<std::string> lines = wrapped(document.summary, kPageWidth - margin);
  const auto aside = std::ranges::find_if(document.aside, [&](const std::string& text) {
    return margin + display_width(lines.back() + ' ' + text) <= kPageWidth;
  });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool has_aside = i + 1 == lines.size() && aside != document.aside.end();
    terminal.line({i == 0 ? verdict : StyledText{},
                   {(i == 0 ? gap : std::string(margin, ' ')) + lines[i]},
                   {has_aside ? ' ' + *aside : "", Tone::kFaint}});
  }
}

}  // namespace

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  const std::string safe = printable_lines(text);
  std::vector<std::string> lines;
  std::string_view rest = safe;
  do {
    std::size_t end = bytes_that_fit(rest, width);
    end = std::min(end, rest.substr(0, end).find('\n'));
    if (end < rest.size() && rest[end] != '\n') {
      const std::size_t space = rest.rfind(' ', end);
      if (space != std::string_view::npos && space > rest.find_first_not_of(' ')) end = space;
    }
    lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(end);
    if (rest.starts_with(' ') || rest.starts_with('\n')) rest.remove_prefix(1);
  } while (!rest.empty());
  return lines;
}

void Terminal::line(const std::vector<StyledText>& pieces) {
  constexpr std::array<std::string_view, 6> kCodes{"", "2", "1", "32", "33", "1;31"};
  std::string text;
  for (const StyledText& piece : pieces) {
    const bool painted = colour_ && piece.tone != Tone::kPlain && !piece.text.empty();
    if (painted) text.append("\x1b[").append(kCodes[static_cast<std::size_t>(piece.tone)]) += 'm';
    text += printable(piece.text);
    if (painted) text += "\x1b[0m";
  }
  text.erase(text.find_last_not_of(' ') + 1);
  out_ << text << '\n';
}

void Terminal::paragraph(const StyledText& text, std::size_t indent, std::size_t hang) {
  std::string margin(indent, ' ');
  for (std::string& part : wrapped(text.text, kPageWidth - indent - hang)) {
    line({{margin}, {std::move(part), text.tone}});
    margin.resize(indent + hang, ' ');
  }
}

// A blank line sets off a heading, and whatever follows a table or a listing.
void Terminal::show(const Block& block) {
  if (const auto* heading = std::get_if<Heading>(&block)) {
    if (heading->level == Heading::Level::kEndOfFold) return;
    if (std::exchange(last_, Last::kText) != Last::kNothing) line();
    print_heading(*this, *heading);
  } else if (const auto* text = std::get_if<Paragraph>(&block)) {
    if (std::exchange(last_, Last::kText) == Last::kIndented) line();
    paragraph(*text);
  } else if (const auto* listing = std::get_if<Listing>(&block)) {
    if (std::exchange(last_, Last::kIndented) == Last::kIndented) line();
    // A listing's lines are never broken, so that they can be copied.
    for (const std::string& code : wrapped(listing->text, std::string::npos)) {
      line({{std::string(kPageIndent, ' ') + code}});
    }
  } else if (const auto* table = std::get_if<Table>(&block); table && !table->rows.empty()) {
    // A caption sets its table off by itself.
    if (std::exchange(last_, Last::kIndented) == Last::kIndented && table->caption.empty()) line();
    print_table(*this, *table);
  }
  out_.flush();
}

void Terminal::conclude(const Document& document) {
  for (const Block& block : document.highlights) show(block);
  if (document.verdict.text.empty() && document.summary.empty()) return;
  if (last_ != Last::kNothing) line();
  for (const Paragraph& remark : document.remarks) paragraph(remark);
  print_verdict(*this, document);
  out_.flush();
}

void write_text(std::ostream& out, const Document& document, bool colour) {
  Terminal terminal(out, colour);
  if (!document.title.empty()) terminal.show(Heading{document.title});
  for (const Block& block : document.blocks) terminal.show(block);
  terminal.conclude(document);
}

}  // namespace truehit
