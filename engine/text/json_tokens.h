// Where the tokens of JSON text begin and end. Whether they make sense is for the parser to say.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace truehit::json_tokens {

// A set of bytes as an array, since find_first_of() searches its set anew for each byte of a large
// document.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) has_[static_cast<unsigned char>(byte)] = true;
  }

  bool has(char byte) const { return has_[static_cast<unsigned char>(byte)]; }

  // find() and skip() give the text's size if they reach its end.
  std::size_t find(std::string_view text, std::size_t at) const {
    while (at < text.size() && !has(text[at])) ++at;
    return at;
  }
  std::size_t skip(std::string_view text, std::size_t at) const {
    while (at < text.size() && has(text[at])) ++at;
    return at;
  }

 private:
  std::array<bool, 256> has_{};
};

inline constexpr ByteSet kSpace(" \t\n\r");
inline constexpr ByteSet kPunctuation(",:[]{}");
inline constexpr ByteSet kEndsWord(" \t\n\r,:[]{}\"/#\xC2");

// Where the string, word or bracket that starts at `at` ends.
inline std::size_t token_end(std::string_view text, std::size_t at) {
  if (at == text.size()) return at;
  if (kPunctuation.has(text[at])) return at + 1;
  if (text[at] != '"') return kEndsWord.find(text, at + 1);
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return std::min(at + 1, text.size());
}

// The length of the comment, Markdown fence, byte order mark or no-break space that `rest` starts
// with, or 0.
inline std::size_t ignored_length(std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with('#') || rest.starts_with("```")) {
    return std::min(rest.find('\n'), rest.size());
  }
  if (rest.starts_with("/*")) {
    const std::size_t close = rest.find("*/", 2);
    return close == std::string_view::npos ? 0 : close + 2;
  }
  if (rest.starts_with("\xEF\xBB\xBF")) return 3;
  return rest.starts_with("\xC2\xA0") ? 2 : 0;
}

}  // namespace truehit::json_tokens
