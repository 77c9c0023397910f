// Reads and writes UTF-8 a character at a time, through utf8proc.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace truehit {

constexpr bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

// Removes the first character of `text`, which is not empty. If that is not valid UTF-8, it removes
// one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

void append_character(std::string& text, char32_t character);

inline bool is_ascii(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](char byte) { return (byte & 0x80) != 0; });
}

// The number of bytes before the first one that is not valid UTF-8.
std::size_t valid_utf8_length(std::string_view bytes);

inline bool is_utf8(std::string_view bytes) {
  return valid_utf8_length(bytes) == bytes.size();
}

}  // namespace truehit
