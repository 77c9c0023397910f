#include <algorithm>
#include <cmath>

#include "engine/rule/compile_error.h"
#include "engine/rule/parser.h"

namespace truehit::rule {

void Parser::input(Clause& clause) {
  take();
  clause.kind = Clause::Kind::kInput;
  clause.name = dotted_name("an input's name");
  if (!accept(":")) {
    throw CompileError(peek().at, "an input needs a type, as in `input aim: int 0..100 = 80`.");
  }
  if (accept("list")) {
    clause.fields = fields();
  } else {
    clause.type = scalar_type();
  }
  if (accept("=")) clause.value = expression();

  const Position start = peek().at;
  if (!accept("within")) return;
  clause.within = bounds();
  if (!clause.within) expected("a range, such as 1.2..1.4 or 1.31..");
  const bool is_number =
      clause.type.kind == ScalarType::Kind::kInt || clause.type.kind == ScalarType::Kind::kReal;
  if (!is_number || !clause.fields.empty()) {
    throw CompileError(since(start), "`within` only applies to an int or a real.");
  }
  if (sees("=")) throw CompileError(peek().at, "the default comes before `within`.");
}

std::vector<WrittenField> Parser::fields() {
  expect("of", "and the fields, as in `list of { power: int }`");
  expect("{", "and the fields, as in `list of { power: int }`");
  std::vector<WrittenField> written;
  skip_line_ends();
  do {
    WrittenField& field = written.emplace_back();
    field.name = word("a field's name");
    if (field.name.text.find('.') != std::string_view::npos) {
      throw CompileError(field.name.at, "a field's name has no dots.").with_hint("Use `_` here.");
    }
    expect(":", "and the field's type");
    field.type = scalar_type();
    if (accept("=")) field.default_value = literal();
    if (!accept(",") && !sees(TokenKind::kLineEnd) && !sees("}")) expected("`,` or `}`");
    skip_line_ends();
  } while (!accept("}"));
  return written;
}

WrittenType Parser::scalar_type() {
  WrittenType type;
  if (accept("bool")) {
    type.kind = ScalarType::Kind::kBool;
  } else if (sees(TokenKind::kString)) {
    type.kind = ScalarType::Kind::kChoice;
    type.choices.push_back(literal());
    while (accept_on_any_line("|")) {
      skip_line_ends();
      if (!sees(TokenKind::kString)) expected("another choice in quotes");
      type.choices.push_back(literal());
    }
  } else if (sees("int") || sees("real")) {
    type.kind = take().text == "int" ? ScalarType::Kind::kInt : ScalarType::Kind::kReal;
    const std::size_t first = next_;
    type.bounds = bounds().value_or(Interval{});
    if (next_ > first && std::none_of(&tokens_[first], &tokens_[next_],
                                      [](const Token& token) { return token.text == ".."; })) {
      expected("`..` for a range, or `=` before a default");
    }
    if (type.kind == ScalarType::Kind::kInt && (type.bounds.low != std::floor(type.bounds.low) ||
                                                type.bounds.high != std::floor(type.bounds.high))) {
      throw CompileError(since(tokens_[first].at), "the ends of an int's range are whole numbers.")
          .with_hint("For fractions, use `real`.");
    }
  } else {
    expected(R"(a type: `bool`, `int`, `real`, choices such as "a" | "b", or `list of { ... }`)");
  }
  return type;
}

}  // namespace truehit::rule
