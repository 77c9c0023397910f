// Rule text to tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::rule {

enum class TokenKind : std::uint8_t {
  kWord,  // a keyword or a name, with its dots
  kNumber,
  kString,
  kSymbol,
  kLineEnd,  // left out while the innermost open bracket is ( or [
  kEnd,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::string_view text;  // as written, so a string has its quotes and equals no keyword
  Position at;
  double number = 0;
};

// The last token is kEnd. Brackets are balanced, and at most kMaxNesting deep.
std::vector<Token> tokenize(std::string_view text, std::uint32_t source);

// The text of a kString token, without its quotes and escapes.
std::string string_value(const Token& token);

// The comment lines that open `text`, and those directly above the line that starts with `token`.
// Lines are joined with \n, and lose their #.
std::string opening_comment(std::string_view text);
std::string comment_above(std::string_view text, const Token& token);

}  // namespace truehit::rule
