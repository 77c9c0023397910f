// Lists, generators, and the elements and fields that are read from them.
#include <fmt/format.h>

#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/parser.h"

namespace truehit::rule {

Node Parser::list() {
  const Position start = take().at;
  std::vector<Node> elements;
  if (!accept("]")) {
    do {
      Node element = expression();
      const bool is_range = sees("..");
      element = range_from(std::move(element));
      if (elements.empty() && sees("for")) {
        return generator(ExprKind::kComprehension, start, std::move(element));
      }
      if (is_range) {
        throw CompileError(element.at, "a range is a list already, so it takes no brackets.")
            .with_hint(
                "Write pick(1..6), not pick([1..6]). For a list of lists, write "
                "[(1..4), (1..6)].");
      }
      elements.push_back(std::move(element));
    } while (another_item("]"));
  }
  return measured({ExprKind::kList, since(start), std::move(elements)});
}

// From the `for` that follows `term` to the closing bracket.
Node Parser::generator(ExprKind kind, Position start, Node term) {
  take();
  const Name name = plain_name("a name for each element");
  if (sees(",")) {
    throw CompileError(peek().at, "`for` takes one name.")
        .with_hint("To walk two lists together, write `xs[i] * ys[i] for i in 1..len(xs)`.");
  }
  expect("in", "and a list");
  std::vector<Node> operands = operands_of(expression_or_range(), std::move(term));
  if (accept("if")) operands.push_back(expression());
  if (sees("for")) {
    throw CompileError(peek().at, "there can be only one `for` here.")
        .with_hint("Nest them, as in `sum(sum(a * b for b in ys) for a in xs)`.");
  }
  if (sees("else")) {
    throw CompileError(peek().at,
                       "an `if` after the list leaves elements out, so it has no `else`.")
        .with_hint("To choose each term, write `if C then A else B for x in LIST`.");
  }
  expect(kind == ExprKind::kComprehension ? "]" : ")", "after the list");
  return measured(
      {.kind = kind, .at = since(start), .operands = std::move(operands), .name = name});
}

// `whole`, with each `[i]` and `.field` that follows it.
Node Parser::selected(Node whole) {
  const Position start = whole.at;
  while (sees("[") || sees(".")) {
    Node part{.kind = ExprKind::kElement, .operands = operands_of(std::move(whole))};
    if (accept(".")) {
      part.kind = ExprKind::kField;
      part.name = word("a field's name");
    } else {
      part.operands.push_back(subscript());
    }
    part.at = since(start);
    whole = measured(std::move(part));
  }
  return whole;
}

Node Parser::subscript() {
  const auto refuse_slice = [&] {
    if (!sees("..") && !sees(":")) return;
    throw CompileError(peek().at, "an index is one number, and a list has no slices.")
        .with_hint("Write [xs[i] for i in 1..3], or highest(xs, 3) for the three largest.");
  };
  take();
  refuse_slice();
  Node index = expression();
  refuse_slice();
  if (sees(",")) {
    throw CompileError(peek().at, "each index has brackets of its own, as in `grid[i][j]`.");
  }
  expect("]", "after the index");
  return index;
}

// Takes the comma after an item, or `closer`, which may follow a last comma.
bool Parser::another_item(std::string_view closer) {
  if (accept(",")) return !accept(closer);
  if (accept(closer)) return false;
  if (sees("for")) {
    throw CompileError(peek().at, "this `for` needs square brackets of its own to make a list.")
        .with_hint(
            "Write len([x for x in xs if x > 3]). Only the one argument of sum, any, all, min or "
            "max does without them.");
  }
  expected(fmt::format("`,` or `{}`", closer));
}

}  // namespace truehit::rule
