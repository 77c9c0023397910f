#include "engine/text/strings.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace truehit {
namespace {

// C0 and C1 controls, line and paragraph separators, and the marks that override text direction.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::size_t columns_of(char32_t c) {
  return c < 0x80 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(c));
}

std::string escaped(std::string_view text, std::string_view line_break) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const char* const start = text.data();
    const std::optional<char32_t> c = take_character(text);
    if (c && !is_control(*c)) {
      shown.append(start, text.data());
    } else if (byte == '\n') {
      shown += line_break;
    } else if (byte == '\t') {
      shown += "\\t";
    } else if (c && *c >= 0x80) {
      shown += fmt::format("\\u{:04x}", std::uint32_t{*c});
    } else {
      shown += fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t character = bytes[0];
  const auto length = character < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? std::optional<char32_t>(character) : std::nullopt;
}

void append_character(std::string& text, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), length);
}

bool is_ascii(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](char byte) { return (byte & 0x80) != 0; });
}

std::size_t valid_utf8_length(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    if (!take_character(rest)) return bytes.size() - rest.size() - 1;
  }
  return bytes.size();
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\n", "\r", "\xC2\xA0", "\xE3\x80\x80"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string printable(std::string_view text) {
  return escaped(text, "\\n");
}

std::string printable_lines(std::string_view text) {
  return escaped(text, "\n");
}

std::string backticked(std::string_view text) {
  constexpr std::size_t kColumns = 100;
  return "`" + shortened(printable(text.substr(0, 8 * kColumns)), kColumns) + "`";
}

std::size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

LineAndColumn line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view above = text.substr(0, offset);
  const std::string_view line = above.substr(above.rfind('\n') + 1);  // npos + 1 is 0
  return {1 + static_cast<std::size_t>(std::ranges::count(above, '\n')), 1 + character_count(line)};
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text).value_or('?'));
  return width;
}

std::string shortened(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  const std::string dots(std::min<std::size_t>(width, 3), '.');
  std::string kept;
  for (std::size_t used = dots.size();;) {
    const char32_t c = take_character(text).value_or('?');
    used += columns_of(c);
    if (used > width) return kept + dots;
    append_character(kept, c);
  }
}

}  // namespace truehit
