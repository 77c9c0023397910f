#include <algorithm>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/parser.h"

namespace truehit::rule {
namespace {

Node make_pair_node(ExprKind kind, Node left, Node right) {
  const Position at = through(left.at, right.at);
  return measured({kind, at, operands_of(std::move(left), std::move(right))});
}

std::optional<Operator> infix_of(const Token& token, OperatorTraits::Notation level) {
  if (token.kind != TokenKind::kSymbol) return std::nullopt;
  const std::optional<Operator> op = infix_named(token.text);
  return op && traits(*op).notation == level ? op : std::nullopt;
}

Node make_operation(Operator op, Node left, Node right) {
  Node node = make_pair_node(ExprKind::kOperation, std::move(left), std::move(right));
  node.op = op;
  return node;
}

}  // namespace

Node measured(Node node) {
  for (const Node& operand : node.operands) node.height = std::max(node.height, operand.height + 1);
  // min(a, b, c, d) becomes a chain, one taller for each argument past the second.
  const std::size_t count = node.operands.size();
  if (node.kind == ExprKind::kCall && count > 2) node.height += count - 2;
  check_height(node.height, node.operands.empty() ? node.at : node.operands.back().at);
  return node;
}

Node Parser::whole_expression() {
  skip_line_ends();
  Node node = expression();
  skip_line_ends();
  if (!sees(TokenKind::kEnd)) expected("the end of the expression");
  return node;
}

Node Parser::expression() {
  return sees("if") ? conditional() : logical(ExprKind::kOr);
}

Node Parser::range_from(Node low) {
  if (!accept("..")) return low;
  return make_pair_node(ExprKind::kRange, std::move(low), arithmetic());
}

Node Parser::conditional() {
  const Position start = take().at;
  check_height(++depth_, start);
  std::vector<Node> parts = operands_of(expression());
  if (!accept_on_any_line("then")) expected("`then`, as in `if C then A else B`");
  parts.push_back(expression_or_range());
  if (!accept_on_any_line("else")) expected("`else`, since this `if` must give a value either way");
  // In `if C then 1 else 2..n`, the whole `if` is the range's low end.
  parts.push_back(parts[1].kind == ExprKind::kRange ? expression_or_range() : expression());
  --depth_;
  return measured({ExprKind::kIf, since(start), std::move(parts)});
}

Node Parser::logical(ExprKind kind) {
  const auto operand = [&] { return kind == ExprKind::kOr ? logical(ExprKind::kAnd) : negation(); };
  Node left = operand();
  while (accept(kind == ExprKind::kOr ? "or" : "and")) {
    left = make_pair_node(kind, std::move(left), operand());
  }
  return left;
}

Node Parser::negation() {
  return sees("not") ? prefixed(Operator::kNot, &Parser::negation) : comparison();
}

Node Parser::comparison() {
  Node left = arithmetic();
  if (const auto op = infix_of(peek(), OperatorTraits::kComparison)) {
    take();
    left = make_operation(*op, std::move(left), arithmetic());
  } else if (accept("in")) {
    left = make_pair_node(ExprKind::kIn, std::move(left), range_from(arithmetic()));
  } else if (sees("not") && peek(1).text == "in") {
    throw CompileError(peek().at, "`not` goes in front, as in `not x in [1, 2]`.");
  }
  if (infix_of(peek(), OperatorTraits::kComparison) || sees("in")) {
    throw CompileError(peek().at, "comparisons do not chain.")
        .with_hint("Write `a < b and b < c`.");
  }
  return left;
}

Node Parser::arithmetic(OperatorTraits::Notation level) {
  const auto operand = [&] {
    return level == OperatorTraits::kAdditive ? arithmetic(OperatorTraits::kMultiplicative)
                                              : signed_primary();
  };
  Node left = operand();
  while (const auto op = infix_of(peek(), level)) {
    take();
    left = make_operation(*op, std::move(left), operand());
  }
  return left;
}

Node Parser::signed_primary() {
  return sees("-") ? prefixed(Operator::kNegate, &Parser::signed_primary) : selected(primary());
}

Node Parser::prefixed(Operator op, Node (Parser::*operand)()) {
  const Position start = take().at;
  check_height(++depth_, start);
  std::vector<Node> operands = operands_of((this->*operand)());
  --depth_;
  return measured({ExprKind::kOperation, since(start), std::move(operands), op});
}

Node Parser::primary() {
  const Token& first = peek();
  if (sees(TokenKind::kNumber)) {
    take();
    return {.at = first.at, .constant = {.values = {first.number, first.number}}};
  }
  if (sees(TokenKind::kString) || sees("true") || sees("false")) {
    return {.at = first.at, .constant = literal()};
  }
  if (sees_name()) {
    if (peek(1).text == "(") return call();
    return {.kind = ExprKind::kLocal, .at = first.at, .name = word("a name")};
  }
  if (sees("match")) return match();
  if (accept("(")) {
    Node inner = expression_or_range();
    expect(")", "or an operator");
    inner.at = since(first.at);
    return inner;
  }
  if (sees("[")) return list();
  if (sees("if") || sees("not")) {
    throw CompileError(first.at, "`{}` binds more loosely than the operator before it.", first.text)
        .with_hint("Put it in parentheses.");
  }
  if (sees(TokenKind::kLineEnd)) {
    throw CompileError(first.at, "expected a value, but found the end of the line.")
        .with_hint("To continue an expression on the next line, put it in parentheses.");
  }
  expected("a value");
}

Node Parser::call() {
  const Name name = word("a function");
  take();
  std::vector<Node> operands;
  if (!accept(")")) {
    do {
      Node argument = expression_or_range();
      const std::optional<ExprKind> reduction =
          sees("for") ? reduction_named(name.text) : std::nullopt;
      if (reduction && operands.empty()) return generator(*reduction, name.at, std::move(argument));
      operands.push_back(std::move(argument));
    } while (another_item(")"));
  }
  return measured({.kind = ExprKind::kCall,
                   .at = since(name.at),
                   .operands = std::move(operands),
                   .name = name});
}

Node Parser::match() {
  Node node{ExprKind::kMatch, take().at};
  // A match in another's subject nests as deeply as a bracket does, before any bracket is seen.
  check_nesting(++open_subjects_, node.at);
  node.operands.push_back(expression());
  --open_subjects_;
  expect("{", "to open the arms of the match");
  for (skip_line_ends(); !sees("}"); skip_line_ends()) {
    if (!node.arms.empty() && node.arms.back().empty()) {
      throw CompileError(peek().at, "`else` takes all that is left, so it must be the last arm.");
    }
    if (sees("_") || sees("default")) {
      throw CompileError(peek().at, "the last arm is `else => ...`.");
    }
    std::vector<Literal>& patterns = node.arms.emplace_back();
    if (!accept("else")) {
      patterns.push_back(literal());
      while (accept(",")) {
        skip_line_ends();
        patterns.push_back(literal());
      }
    }
    if (!accept("=>")) expected("`=>` and the arm's value, or `,` and another pattern");
    node.operands.push_back(expression_or_range());
    if (!accept(",") && !accept(";") && !sees(TokenKind::kLineEnd) && !sees("}")) {
      expected("the end of the arm's line");
    }
  }
  if (node.arms.empty()) expected("an arm, such as `else => 0`");
  node.at = through(node.at, take().at);
  return measured(std::move(node));
}

}  // namespace truehit::rule
