#include "engine/text/utf8.h"

#include <utf8proc.h>

#include <array>

namespace truehit {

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

std::size_t valid_utf8_length(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    if (!take_character(rest)) return bytes.size() - rest.size() - 1;
  }
  return bytes.size();
}

}  // namespace truehit
