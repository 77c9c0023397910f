#include "engine/report/document/page.h"

#include <algorithm>
#include <array>
#include <ostream>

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

void Page::line(const std::vector<StyledText>& pieces) {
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

void Page::paragraph(const StyledText& text, std::size_t indent, std::size_t hang) {
  std::string margin(indent, ' ');
  for (std::string& part : wrapped(text.text, kPageWidth - indent - hang)) {
    line({{margin}, {std::move(part), text.tone}});
    margin.resize(indent + hang, ' ');
  }
}

void Page::heading(const StyledText& title, const StyledText& remark) {
  if (display_width(printable(title.text + "  " + remark.text)) <= kPageWidth) {
    line({title, {"  "}, remark});
    return;
  }
  paragraph(title);
  paragraph(remark);
}

void Page::flush() {
  out_.flush();
}

}  // namespace truehit
