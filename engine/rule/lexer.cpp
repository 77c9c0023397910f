#include "engine/rule/lexer.h"

#include <algorithm>
#include <array>

#include "engine/rule/compile_error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::rule {
namespace {

// Text pasted from a web page brings no-break, ideographic and zero-width spaces, and byte order
// marks.
constexpr auto kSpaces =
    std::to_array<std::string_view>({" ", "\t", "\r", "\u00a0", "\u3000", "\u200b", "\ufeff"});

constexpr auto kSymbols = std::to_array<std::string_view>(
    {"==", "!=", "<=", ">=", "=>", "+=", "-=", "..", "<", ">", "=", "+", "-",
     "*",  "/",  ",",  ":",  ";",  "|",  "(",  ")",  "[", "]", "{", "}"});

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

constexpr const char* kPercentAdvice =
    "`%` only marks a percentage, as in 75%. For a remainder, write mod(a, b).";

// Symbols from other languages and from word processors, with what to write in their place.
struct ForeignSymbol {
  std::string_view spellings;  // separated by spaces
  std::string_view advice;
};

constexpr auto kForeignSymbols = std::to_array<ForeignSymbol>({
    {"&& &", "write `and`."},
    {"||", "write `or`."},
    {"===", "write `==`."},
    {"!== <> ~= ≠", "write `!=`."},
    {"=< ≤", "write `<=`."},
    {"≥", "write `>=`."},
    {"!", "write `not`."},
    {"** ^ ²", "for a power, write pow(a, b)."},
    {"// /*", "a comment starts with `#`. To divide and round down, write floor(a / b)."},
    {"++", "to add one, write `x += 1`."},
    {"*= /=", "only `+=` and `-=` are short forms. Write `x = x * 2`."},
    {"..= ..< ...", "a range is written `1..6`, and both ends count."},
    {"?", "write `if C then A else B`."},
    {"->", "an arm of a match is written `1 => 2`."},
    {"' “ ” ‘ ’", "a string takes plain double quotes, as in \"rush\"."},
    {"− – —", "write a plain minus, `-`."},
    {"× ·", "write `*`."},
    {"÷", "write `/`."},
    {"√", "write sqrt(x)."},
    {"\\", "to continue an expression on the next line, put it in parentheses."},
});

bool starts_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continues_word(char c) {
  return starts_word(c) || is_digit(c);
}

// The length of the space that `text` starts with, or 0.
std::size_t space_length(std::string_view text) {
  for (const std::string_view space : kSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view after_spaces(std::string_view text) {
  while (const std::size_t length = space_length(text)) text.remove_prefix(length);
  return text;
}

class Lexer {
 public:
  Lexer(std::string_view text, std::uint32_t source) : text_(text), source_(source) {}

  std::vector<Token> run() && {
    for (skip_blanks(); next_ < text_.size(); skip_blanks()) {
      start_ = next_;
      if (peek() == '\n') {
        ++next_;
        if (open_.empty() || open_.back().text == "{") add(TokenKind::kLineEnd);
      } else if (starts_word(peek())) {
        word();
      } else if (is_digit(peek())) {
        number();
      } else if (peek() == '"') {
        string();
      } else if (starts_field()) {
        ++next_;
        add(TokenKind::kSymbol);
      } else {
        symbol();
      }
    }
    if (!open_.empty()) {
      throw CompileError(open_.back().at, "this `{}` is never closed.", open_.back().text);
    }
    start_ = next_;
    add(TokenKind::kEnd);
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return next_ + ahead < text_.size() ? text_[next_ + ahead] : '\0';
  }
  std::string_view rest() const { return text_.substr(next_); }
  std::string_view taken() const { return text_.substr(start_, next_ - start_); }
  Position here() const {
    return {source_, static_cast<std::uint32_t>(start_),
            static_cast<std::uint32_t>(next_ - start_)};
  }
  void add(TokenKind kind, double value = 0) { tokens_.push_back({kind, taken(), here(), value}); }

  void skip_while(bool (*wanted)(char)) {
    while (wanted(peek())) ++next_;
  }

  void skip_blanks() {
    next_ = text_.size() - after_spaces(rest()).size();
    if (peek() == '#') next_ = std::min(text_.find('\n', next_), text_.size());
  }

  // The dot of `ships[i].hp`. One that follows a name is part of that name.
  bool starts_field() const {
    return peek() == '.' && starts_word(peek(1)) && next_ > 0 &&
           (text_[next_ - 1] == ']' || text_[next_ - 1] == ')');
  }

  void word() {
    skip_while(continues_word);
    while (peek() == '.' && continues_word(peek(1))) {
      ++next_;
      skip_while(continues_word);
    }
    add(TokenKind::kWord);
  }

  void number() {
    skip_while(is_digit);
    if (peek() == '.' && is_digit(peek(1))) {
      ++next_;
      skip_while(is_digit);
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      next_ += 1 + sign;
      skip_while(is_digit);
    }
    if (continues_word(peek()) || (peek() == '.' && peek(1) != '.')) refuse_number();

    if (peek() == '%') {
      ++next_;
      const std::string_view after = after_spaces(rest());
      if (continues_word(peek()) || (!after.empty() && (is_digit(after[0]) || after[0] == '('))) {
        throw CompileError(here(), "{}", kPercentAdvice);
      }
    }
    const std::optional<double> value = parse_number(taken());
    if (!value) throw CompileError(here(), "this number is too large to hold.");
    add(TokenKind::kNumber, *value);
  }

  [[noreturn]] void refuse_number() {
    const bool dice = (peek() == 'd' || peek() == 'D') && is_digit(peek(1));
    ++next_;
    skip_while(continues_word);
    throw CompileError(here(), "{}",
                       dice ? "dice are written dice(2, 6)."
                            : "a number is written like 12, 0.5, 75% or 1e-9, and a product "
                              "needs its `*`.");
  }

  void string() {
    for (++next_; peek() != '"'; ++next_) {
      if (next_ == text_.size() || peek() == '\n' || peek() == '\r') {
        throw CompileError(here(), "this string needs a closing \" on the same line.");
      }
      if (peek() != '\\') continue;
      if (peek(1) != '"' && peek(1) != '\\') {
        throw CompileError(here(), R"(in a string, a backslash can only start \" or \\.)");
      }
      ++next_;
    }
    ++next_;
    // Strings end up in tables and JSON, so they are kept fit to print.
    if (printable(taken()) != taken()) {
      throw CompileError(here(), "a string must be UTF-8 text, without control characters.");
    }
    add(TokenKind::kString);
  }

  void symbol() {
    const auto known = std::ranges::find_if(
        kSymbols, [&](std::string_view spelling) { return rest().starts_with(spelling); });
    const std::size_t length = known == kSymbols.end() ? 0 : known->size();
    refuse_foreign_symbol(length);
    if (length == 0) refuse_character();
    next_ += length;
    add(TokenKind::kSymbol);
    balance(tokens_.back());
  }

  void refuse_foreign_symbol(std::size_t length) {
    for (const ForeignSymbol& foreign : kForeignSymbols) {
      for (std::string_view left = foreign.spellings; !left.empty();) {
        const std::string_view spelling = left.substr(0, left.find(' '));
        left.remove_prefix(std::min(left.size(), spelling.size() + 1));
        if (spelling.size() <= length || !rest().starts_with(spelling)) continue;
        next_ += spelling.size();
        throw CompileError(here(), "rules have no `{}`: {}", spelling, foreign.advice);
      }
    }
  }

  [[noreturn]] void refuse_character() {
    const char first = peek();
    std::string_view after = rest();
    take_character(after);
    next_ = text_.size() - after.size();
    if (first == '%') throw CompileError(here(), "{}", kPercentAdvice);
    if (first == '.' && is_digit(peek())) {
      throw CompileError(here(), "a fraction needs a digit before its point, as in 0.5.");
    }
    throw CompileError(here(), "unexpected character `{}`.", printable(taken()))
        .with_hint("A name is made of the letters a to z, digits and `_`.");
  }

  void balance(const Token& token) {
    if (kOpeners.find(token.text) != std::string_view::npos) {
      check_nesting(open_.size() + 1, token.at);
      open_.push_back(token);
    } else if (kClosers.find(token.text) != std::string_view::npos) {
      if (open_.empty()) {
        throw CompileError(token.at, "this `{}` closes nothing.", token.text);
      }
      if (kOpeners.find(open_.back().text) != kClosers.find(token.text)) {
        throw CompileError(open_.back().at, "this `{}` is still open at the next `{}`.",
                           open_.back().text, token.text);
      }
      open_.pop_back();
    }
  }

  std::string_view text_;
  std::uint32_t source_;
  std::size_t start_ = 0;  // of the token being read
  std::size_t next_ = 0;
  std::vector<Token> tokens_;
  std::vector<Token> open_;  // brackets
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, std::uint32_t source) {
  return Lexer(text, source).run();
}

std::string string_value(const Token& token) {
  std::string value;
  for (std::size_t i = 1; i + 1 < token.text.size(); ++i) {
    if (token.text[i] == '\\') ++i;
    value += token.text[i];
  }
  return value;
}

std::string opening_comment(std::string_view text) {
  text = after_spaces(text);
  while (text.starts_with('\n')) text = after_spaces(text.substr(1));
  std::string comment;
  while (text.starts_with('#')) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text = after_spaces(text.substr(std::min(text.size(), line.size() + 1)));
    if (!comment.empty()) comment += '\n';
    comment += trimmed(line.substr(std::min(line.size(), line.find_first_not_of('#'))));
  }
  return comment.substr(0, comment.find_last_not_of('\n') + 1);
}

std::string comment_above(std::string_view text, const Token& token) {
  const std::size_t line_end = text.substr(0, token.at.offset).find_last_not_of(" \t");
  if (line_end == std::string_view::npos || text[line_end] != '\n') return "";
  std::size_t first = line_end + 1;
  while (first > 0) {
    const std::size_t line = text.substr(0, first - 1).rfind('\n') + 1;
    if (!after_spaces(text.substr(line)).starts_with('#')) break;
    first = line;
  }
  return opening_comment(text.substr(first, line_end + 1 - first));
}

}  // namespace truehit::rule
