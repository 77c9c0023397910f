#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/parser.h"
#include "engine/rule/vocabulary.h"

namespace truehit::rule {
namespace {

// Moves the nodes, where an initialiser list would copy whole trees.
template <typename... Nodes>
std::vector<Node> operands_of(Nodes... nodes) {
  std::vector<Node> operands;
  operands.reserve(sizeof...(nodes));
  (operands.push_back(std::move(nodes)), ...);
  return operands;
}

Node make_pair_node(ExprKind kind, Node left, Node right) {
  const Position at = through(left.at, right.at);
  return make_node(kind, at, operands_of(std::move(left), std::move(right)));
}

Node make_unary(Operator op, Position at, Node operand) {
  Node node = make_node(ExprKind::kOperation, at, operands_of(std::move(operand)));
  node.op = op;
  return node;
}

std::optional<Operator> infix_of(const Token& token, OperatorTraits::Notation level) {
  if (token.kind != TokenKind::kSymbol) return std::nullopt;
  const std::optional<Operator> op = infix_named(token.text);
  return op && traits(*op).notation == level ? op : std::nullopt;
}

}  // namespace

Node make_node(ExprKind kind, Position at, std::vector<Node> operands) {
  Node node{.kind = kind, .at = at, .operands = std::move(operands)};
  for (const Node& operand : node.operands) node.height = std::max(node.height, operand.height + 1);
  // min(a, b, c, d) becomes a chain, one taller for each argument past the second.
  if (kind == ExprKind::kCall) node.height += std::max<std::size_t>(node.operands.size(), 2) - 2;
  check_height(node.height, node.operands.empty() ? at : node.operands.back().at);
  return node;
}

Node make_operation(Operator op, Node left, Node right) {
  Node node = make_pair_node(ExprKind::kOperation, std::move(left), std::move(right));
  node.op = op;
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

Node Parser::list_or_range() {
  return range_from(expression());
}

Node Parser::range_from(Node low) {
  if (!accept("..")) return low;
  return make_pair_node(ExprKind::kRange, std::move(low), arithmetic());
}

Node Parser::conditional() {
  const DepthGuard guard(*this);
  const Position start = take().at;
  std::vector<Node> parts;
  parts.push_back(expression());
  if (!accept_on_any_line("then")) expected("`then`, as in `if C then A else B`");
  parts.push_back(expression());
  if (!accept_on_any_line("else")) expected("`else`, since this `if` must give a value either way");
  parts.push_back(expression());
  return make_node(ExprKind::kIf, since(start), std::move(parts));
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
  if (!sees("not")) return comparison();
  const DepthGuard guard(*this);
  const Position start = take().at;
  Node operand = negation();
  return make_unary(Operator::kNot, since(start), std::move(operand));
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
  if (!sees("-")) return primary();
  const DepthGuard guard(*this);
  const Position start = take().at;
  Node operand = signed_primary();
  return make_unary(Operator::kNegate, since(start), std::move(operand));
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
    Node inner = expression();
    expect(")", "or an operator");
    inner.at = since(first.at);
    return inner;
  }
  if (accept("[")) {
    std::vector<Node> elements = items_until("]", {});
    return make_node(ExprKind::kList, since(first.at), std::move(elements));
  }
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

// The rest of a list with commas between its items, and perhaps after the last.
std::vector<Node> Parser::items_until(std::string_view closer, std::vector<Node> items) {
  while (!accept(closer)) {
    if (!items.empty() && !accept(",")) expected(fmt::format("`,` or `{}`", closer));
    if (items.empty() || !sees(closer)) items.push_back(expression());
  }
  return items;
}

Node Parser::call() {
  Name name = word("a function");
  const Position start = name.at;
  take();
  std::vector<Node> operands;
  if (!sees(")")) operands.push_back(expression());
  ExprKind kind = ExprKind::kCall;
  if ((name.text == "sum" || name.text == "any") && accept("for")) {
    kind = name.text == "sum" ? ExprKind::kSum : ExprKind::kAny;
    name = plain_name("a name for each element");
    expect("in", "and a list");
    operands.insert(operands.begin(), list_or_range());
    if (sees("if")) {
      throw CompileError(
          peek().at, "the condition goes in front, as in `sum(if C then E else 0 for x in LIST)`.");
    }
    expect(")", "after the list");
  } else {
    operands = items_until(")", std::move(operands));
  }
  Node node = make_node(kind, since(start), std::move(operands));
  node.name = name;
  return node;
}

Node Parser::match() {
  const Position start = take().at;
  // A match in another's subject nests as deeply as a bracket does, before any bracket is seen.
  check_nesting(++open_subjects_, start);
  std::vector<Node> operands = operands_of(expression());
  --open_subjects_;
  std::vector<std::vector<Literal>> arms;
  expect("{", "to open the arms of the match");
  for (skip_line_ends(); !sees("}"); skip_line_ends()) {
    if (!arms.empty() && arms.back().empty()) {
      throw CompileError(peek().at, "`else` takes all that is left, so it must be the last arm.");
    }
    if (sees("_") || sees("default"))
      throw CompileError(peek().at, "the last arm is `else => ...`.");
    std::vector<Literal>& patterns = arms.emplace_back();
    if (!accept("else")) {
      patterns.push_back(literal());
      while (accept(",")) {
        skip_line_ends();
        patterns.push_back(literal());
      }
    }
    if (!accept("=>")) expected("`=>` and the arm's value, or `,` and another pattern");
    operands.push_back(expression());
    if (!accept(",") && !accept(";") && !sees(TokenKind::kLineEnd) && !sees("}")) {
      expected("the end of the arm's line");
    }
  }
  if (arms.empty()) expected("an arm, such as `else => 0`");
  take();
  Node node = make_node(ExprKind::kMatch, since(start), std::move(operands));
  node.arms = std::move(arms);
  return node;
}

}  // namespace truehit::rule
