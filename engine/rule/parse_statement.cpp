#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/limits.h"
#include "engine/rule/parser.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

bool assigns(const Token& token) {
  return token.text == "=" || token.text == "+=" || token.text == "-=";
}

// The error for a line that starts with `first` and is no statement.
CompileError no_statement(const Token& first) {
  const std::string_view text = first.text;
  if (text == "return") return {first.at, "`return` can only be the last statement of a function."};
  if (text == "else") return {first.at, "this `else` follows no `if` block."};
  if (text == "elif" || text == "elseif") return {first.at, "write `else if`."};
  if (text == "break" || text == "continue") {
    return CompileError(first.at, "rules have no `{}`.", text)
        .with_hint("Put the reason to stop in the loop's condition.");
  }
  if (text == "and" || text == "or" || infix_named(text)) {
    return CompileError(first.at, "a statement ends with its line.")
        .with_hint("To continue an expression, put it in parentheses.");
  }
  if (text.ends_with(".append") || text.ends_with(".push")) {
    return CompileError(first.at, "a list cannot be added to.").with_hint(kGrowingAdvice);
  }
  const std::vector<std::string> keywords = {"input", "let",     "var",    "fn",      "if", "for",
                                             "while", "require", "output", "formula", "use"};
  if (const auto nearest = nearest_name(text, keywords)) {
    return CompileError(first.at, "expected a statement.")
        .with_hint("Did you mean `" + *nearest + "`?");
  }
  return {first.at,
          "expected a statement, such as `let x = ...`, `fn f(a) = ...` or `output hit = ...`."};
}

}  // namespace

std::optional<Clause> Parser::next_statement() {
  for (; more_statements() && sees_statement("type"); end_statement()) type_definition();
  if (!more_statements()) return std::nullopt;
  Clause clause = top_level_statement();
  end_statement();
  return clause;
}

// Whether a name comes next, then any indices and fields, and then `=`, `+=` or `-=`.
bool Parser::sees_assignment() const {
  std::size_t ahead = 1;
  for (std::size_t open = 0;; ++ahead) {
    const std::string_view text = peek(ahead).text;
    if (text == "[") {
      ++open;
    } else if (open > 0) {
      if (text == "]") --open;
    } else if (text == ".") {
      ++ahead;
    } else {
      return sees_name() && assigns(peek(ahead));
    }
  }
}

// A keyword that is not reserved starts its statement, unless the line assigns to a var so named.
bool Parser::sees_statement(std::string_view keyword) const {
  return sees(keyword) && !sees_assignment();
}

bool Parser::more_statements() {
  while (sees(TokenKind::kLineEnd) || sees(";")) take();
  return !sees(TokenKind::kEnd) && !sees("}");
}

void Parser::end_statement() {
  if (sees(TokenKind::kLineEnd) || sees(TokenKind::kEnd) || sees(";") || sees("}")) return;
  expected("an operator or the end of the line");
}

std::vector<Clause> Parser::block() {
  if (sees("then")) {
    throw CompileError(peek().at, "an `if` statement takes a block, as in `if C {{ x = 1 }}`.");
  }
  if (!accept_on_any_line("{")) expected("`{` to open a block");
  std::vector<Clause> clauses;
  for (; more_statements(); end_statement()) clauses.push_back(statement());
  take();
  return clauses;
}

Clause Parser::top_level_statement() {
  const Token& first = peek();
  Clause clause;
  if (sees_statement("input")) {
    input(clause);
  } else if (sees_statement("output") || sees_statement("formula")) {
    output_or_formula(clause);
  } else if (sees_statement("use")) {
    take();
    clause.kind = Clause::Kind::kUse;
    clause.text = string("a rule's name in quotes");
    std::size_t ahead = 0;
    while (peek(ahead).text == ";") ++ahead;
    const Token& next = peek(ahead);
    clause.extent = through(first.at, next.at);
    if (next.kind != TokenKind::kLineEnd) clause.extent.length -= next.at.length;
  } else if (accept("fn")) {
    function(clause);
  } else {
    return statement();
  }
  clause.at = since(first.at);
  return clause;
}

Clause Parser::statement() {
  const Token& first = peek();
  Clause clause;
  if (sees("let") || sees("var")) {
    declaration(clause);
  } else if (sees("if")) {
    branch(clause);
  } else if (accept("for")) {
    for_loop(clause);
  } else if (accept("while")) {
    while_loop(clause);
  } else if (sees_assignment()) {
    assignment(clause);
  } else if (accept("require")) {
    clause.kind = Clause::Kind::kRequire;
    clause.value = expression();
    expect(",", "and a message in quotes");
    clause.text = string("a message in quotes");
  } else if (sees("input") || sees("output") || sees("formula") || sees("use") || sees("fn") ||
             sees("type")) {
    throw CompileError(first.at, "`{}` belongs at the top level, outside every block.", first.text)
        .with_hint(sees("output") ? "Keep the value in a `var`, or use `given`." : "");
  } else {
    throw no_statement(first);
  }
  clause.at = through(first.at, clause.value->at);
  return clause;
}

void Parser::declaration(Clause& clause) {
  clause.kind = take().text == "let" ? Clause::Kind::kLet : Clause::Kind::kVar;
  clause.name = plain_name("a name");
  expect("=", "and a value");
  clause.value = expression_or_range();
}

void Parser::assignment(Clause& clause) {
  clause.kind = Clause::Kind::kAssign;
  clause.name = word("a name");
  while (sees("[")) {
    Node index = subscript();
    clause.subscripts.push_back({std::move(index), since(clause.name.at)});
    check_list_depth(clause.subscripts.size(), clause.subscripts.back().at);
  }
  if (accept(".")) {
    const Name field = word("a field's name");
    throw CompileError(since(clause.name.at), "a record's fields cannot change.")
        .with_hint(fmt::format(
            "Keep what changes in a list of its own, as in `var {0} = [x.{0} for x in {1}]`.",
            field.text, clause.name.text));
  }
  const std::string_view symbol = take().text;
  if (symbol != "=") clause.update = symbol == "+=" ? Operator::kAdd : Operator::kSubtract;
  clause.value = expression_or_range();
}

void Parser::branch(Clause& clause) {
  check_height(++depth_, take().at);
  clause.kind = Clause::Kind::kIf;
  clause.value = expression();
  clause.body = block();
  const bool has_else = accept_on_any_line("else");
  if (has_else && sees("if")) {
    clause.otherwise.push_back(statement());
  } else if (has_else) {
    clause.otherwise = block();
  }
  --depth_;
}

void Parser::for_loop(Clause& clause) {
  clause.kind = Clause::Kind::kFor;
  clause.name = plain_name("a name for each element");
  expect("in", "and a list or a range");
  clause.value = expression_or_range();
  clause.body = block();
}

void Parser::while_loop(Clause& clause) {
  clause.kind = Clause::Kind::kWhile;
  clause.value = expression();
  clause.limit = accept("limit") ? loop_limit() : kNoLimit;
  clause.body = block();
}

std::uint32_t Parser::loop_limit() {
  const Token& limit = take();
  if (limit.kind != TokenKind::kNumber || limit.number != std::floor(limit.number) ||
      limit.number < 1 || limit.number > static_cast<double>(kMaxLoopLimit)) {
    throw CompileError(limit.at, "a loop's limit is a written whole number from 1 to {}.",
                       kMaxLoopLimit)
        .with_hint("To stop at a computed count, say so in the condition.");
  }
  return static_cast<std::uint32_t>(limit.number);
}

void Parser::input(Clause& clause) {
  clause.kind = Clause::Kind::kInput;
  clause.text = comment_above(text_, take());
  clause.name = dotted_name("an input's name");
  if (!accept(":")) {
    throw CompileError(peek().at, "an input needs a type, as in `input aim: int 0..100 = 80`.");
  }
  clause.type = declared_type(0);
  if (accept("=")) clause.value = expression_or_range();

  const Position start = peek().at;
  if (!accept("within")) return;
  clause.within = bounds();
  if (!clause.within) expected("a range, such as 1.2..1.4 or 1.31..");
  const bool is_number =
      clause.type.kind == ScalarType::Kind::kInt || clause.type.kind == ScalarType::Kind::kReal;
  if (!is_number || clause.type.depth > 0) {
    throw CompileError(since(start), "`within` only applies to an int or a real.");
  }
  if (sees("=")) throw CompileError(peek().at, "the default comes before `within`.");
}

void Parser::function(Clause& clause) {
  clause.kind = Clause::Kind::kFunction;
  clause.name = plain_name("a function's name");
  expect("(", "and the function's parameters");
  while (!accept(")")) {
    clause.parameters.push_back(plain_name("a parameter's name"));
    if (sees(":")) {
      throw CompileError(peek().at, "a parameter has no type: it takes its argument's.");
    }
    if (!sees(")")) expect(",", "or `)`");
  }
  if (accept("=")) {
    clause.value = expression_or_range();
    return;
  }
  if (!accept_on_any_line("{")) expected("`=` and a value, or a block that ends with `return`");
  for (; more_statements() && !sees("return"); end_statement()) clause.body.push_back(statement());
  const Token& last = peek();
  expect("return", "and a value to end the function");
  clause.value = expression_or_range();
  end_statement();
  if (more_statements()) throw no_statement(last);
  take();
}

void Parser::output_or_formula(Clause& clause) {
  clause.text = comment_above(text_, peek());
  const bool is_output = take().text == "output";
  clause.kind = is_output ? Clause::Kind::kOutput : Clause::Kind::kFormula;
  clause.name = word("the output's name");
  expect("=", "and a value");
  clause.value = expression();
  if (is_output && accept("given")) clause.given = expression();
}

}  // namespace truehit::rule
