#include "engine/rule/place.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/strings.h"
#include "engine/text/utf8.h"

namespace truehit {
namespace {

// The bytes of a long line that are shown.
constexpr std::size_t kShownBefore = 60;
constexpr std::size_t kShownInAll = 110;

std::size_t start_of_character(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return offset;
}

std::string shown(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? 2 : 1, c == '\t' ? ' ' : c);
  return printable(spaced);
}

}  // namespace

Place place_of(const Source& source, Position at) {
  const std::string_view text = source.text;
  const std::string_view above = text.substr(0, at.offset);
  const std::size_t line_start = above.rfind('\n') + 1;  // 0 if there is none
  std::string_view line = text.substr(line_start, text.find('\n', line_start) - line_start);
  if (line.ends_with('\r')) line.remove_suffix(1);

  const std::size_t start = std::min(above.size() - line_start, line.size());
  const std::size_t first = line.size() <= kShownInAll
                                ? 0
                                : start_of_character(line, start - std::min(start, kShownBefore));
  const std::size_t last =
      std::max(start, start_of_character(line, std::min(line.size(), first + kShownInAll)));
  const std::string before = (first > 0 ? "..." : "") + shown(line.substr(first, start - first));
  const std::string_view rest = line.substr(start, last - start);
  const std::size_t marked = display_width(shown(rest.substr(0, at.length)));

  const auto [line_number, column] = line_and_column(text, line_start + start);
  const std::string_view span = text.substr(above.size(), at.length);
  return {.file = source.name,
          .line = line_number,
          .column = column,
          .length = span.size() - std::ranges::count_if(span, continues_character),
          .excerpt =
              fmt::format("  {}{}{}\n  {}^{}", before, shown(rest), last < line.size() ? "..." : "",
                          std::string(display_width(before), ' '),
                          std::string(std::max<std::size_t>(marked, 1) - 1, '~'))};
}

}  // namespace truehit
