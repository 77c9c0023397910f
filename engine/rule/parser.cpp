#include "engine/rule/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/rule/compile_error.h"
#include "engine/rule/keywords.h"
#include "engine/text/strings.h"

namespace truehit::rule {
namespace {

bool is_reserved(std::string_view word) {
  return std::ranges::find(kReservedWords, word) != kReservedWords.end();
}

std::string described(const Token& token) {
  if (token.kind == TokenKind::kLineEnd) return "the end of the line";
  if (token.kind == TokenKind::kEnd) return "the end of the text";
  return backticked(token.text);
}

}  // namespace

const Token& Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::take() {
  const Token& token = peek();
  if (token.kind != TokenKind::kEnd) ++next_;
  return token;
}

bool Parser::accept(std::string_view text) {
  if (!sees(text)) return false;
  take();
  return true;
}

bool Parser::accept_on_any_line(std::string_view text) {
  const std::size_t start = next_;
  skip_line_ends();
  if (accept(text)) return true;
  next_ = start;
  return false;
}

void Parser::expect(std::string_view text, std::string_view purpose) {
  if (!accept(text)) expected(fmt::format("`{}` {}", text, purpose));
}

void Parser::skip_line_ends() {
  while (sees(TokenKind::kLineEnd)) take();
}

void Parser::expected(std::string_view what) const {
  std::string_view hint;
  if (sees("=")) hint = "To compare, write `==`.";
  if (sees("=>")) hint = "For \"at least\", write `>=`.";
  if (sees("..")) hint = "A range is a list: pick(1..6) draws from one.";
  if (sees("if")) hint = "To choose between two values, write `if C then A else B`.";
  throw CompileError(peek().at, "expected {}, but found {}.", what, described(peek()))
      .with_hint(hint);
}

bool Parser::sees_name() const {
  return sees(TokenKind::kWord) && !is_reserved(peek().text);
}

Name Parser::word(std::string_view what) {
  if (!sees(TokenKind::kWord)) expected(what);
  const Token& token = take();
  return {token.text, token.at};
}

Name Parser::dotted_name(std::string_view what) {
  const Name name = word(what);
  if (is_reserved(name.text)) {
    throw CompileError(name.at, "`{}` is a keyword, so it cannot be {}.", name.text, what);
  }
  return name;
}

Name Parser::plain_name(std::string_view what) {
  const Name name = dotted_name(what);
  if (name.text.find('.') != std::string_view::npos) {
    throw CompileError(name.at, "only inputs and outputs have dots in their names.")
        .with_hint("Use `_` here.");
  }
  return name;
}

std::string Parser::string(std::string_view what) {
  if (!sees(TokenKind::kString)) expected(what);
  return string_value(take());
}

std::optional<double> Parser::signed_number() {
  const bool negative = accept("-");
  if (sees(TokenKind::kNumber)) return negative ? 0 - take().number : take().number;
  if (negative) expected("a number");
  return std::nullopt;
}

// LOW..HIGH, where one end may be open. A number alone is both ends.
std::optional<Interval> Parser::bounds() {
  const Position start = peek().at;
  const std::optional<double> low = signed_number();
  if (!accept("..")) return low ? std::optional(Interval{*low, *low}) : std::nullopt;
  const std::optional<double> high = signed_number();
  if (!low && !high) expected("a number for at least one end of the range");
  const Interval range{low.value_or(Interval{}.low), high.value_or(Interval{}.high)};
  if (range.low > range.high) {
    throw CompileError(since(start), "this range is empty.").with_hint("The low end comes first.");
  }
  return range;
}

Literal Parser::literal() {
  Literal value;
  const Position start = peek().at;
  if (sees(TokenKind::kString)) {
    value.type = ValueKind::kChoice;
    value.text = string_value(take());
  } else if (sees("true") || sees("false")) {
    value.type = ValueKind::kBool;
    value.values.low = value.values.high = take().text == "true" ? 1 : 0;
  } else if (const std::optional<Interval> numbers = bounds()) {
    value.values = *numbers;
  } else {
    expected("a constant: a number, a \"string\", `true` or `false`");
  }
  value.at = since(start);
  return value;
}

}  // namespace truehit::rule
