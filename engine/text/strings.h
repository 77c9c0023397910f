// Small jobs on UTF-8 text. None depends on the locale.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace truehit {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

// Removes the first character of `text`, which is not empty. If that is not valid UTF-8, it removes
// one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

void append_character(std::string& text, char32_t character);

bool is_ascii(std::string_view bytes);

// The number of bytes before the first one that is not valid UTF-8.
std::size_t valid_utf8_length(std::string_view bytes);

inline bool is_utf8(std::string_view bytes) {
  return valid_utf8_length(bytes) == bytes.size();
}

// `text` without the white space at its ends, no-break spaces included.
std::string_view trimmed(std::string_view text);

// `text` with A to Z in lower case.
std::string lowered(std::string_view text);

// One line that a terminal shows and does not obey: control characters, line breaks, marks that
// reorder text and invalid bytes are escaped, as in \n, \x1b and \u202e.
std::string printable(std::string_view text);

// As printable(), but line breaks stay, as a whole error message needs.
std::string printable_lines(std::string_view text);

// A user's text for use in a message: printable, cut short if it is long, and in backticks.
std::string backticked(std::string_view text);

std::size_t character_count(std::string_view text);

// Lines and columns count from 1. A column counts characters.
struct LineAndColumn {
  std::size_t line = 1;
  std::size_t column = 1;
};

LineAndColumn line_and_column(std::string_view text, std::size_t offset);

// Where a place in a piece of text is in its file, if the piece begins at `start`.
constexpr LineAndColumn counted_from(LineAndColumn start, LineAndColumn place) {
  return {start.line + place.line - 1,
          place.line == 1 ? start.column + place.column - 1 : place.column};
}

// The columns that printable text takes in a terminal. Chinese and Japanese characters take two.
std::size_t display_width(std::string_view text);

// Printable text cut to at most `width` columns, with "..." in place of what is lost.
std::string shortened(std::string_view text, std::size_t width);

}  // namespace truehit
