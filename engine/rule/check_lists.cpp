// Expressions that make a list, walk one, or read or replace an element.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/text/numbers.h"

namespace truehit::rule {
namespace {

void check_written_index(const Expr& index) {
  const std::optional<double> number = written_number(index);
  if (!number || (*number >= 1 && *number == std::floor(*number))) return;
  throw CompileError(index.at, "no list has an element {}.", number_text(*number + 0))
      .with_hint(
          "Lists are counted from 1, like dice: xs[1] is the first, and xs[len(xs)] the last.");
}

// Whether a generator was written as a call of one list, such as sum(xs).
bool is_call_of_list(const Expr& generator) {
  return generator.operands[1].at.offset == generator.operands[0].at.offset;
}

// Refuses the list of sum(xs), any(xs) and so on, unless its elements suit.
void check_reduced_list(const Expr& generator, const Type& type) {
  const Expr& list = generator.operands[0];
  const std::string_view name =
      std::ranges::find(kReductions, generator.kind, &Reduction::kind)->name;
  const bool tests = generator.kind == ExprKind::kAny || generator.kind == ExprKind::kAll;
  std::string hint(list_advice(list));
  if (type.is_list()) {
    const Type element = element_type(type);
    if (tests ? element.kind == ValueKind::kBool : element.is_numeric()) return;
    std::string_view term = tests ? "x >= 5" : "x";
    if (element.kind == ValueKind::kChoice) term = "x == \"a\"";
    if (element.kind == ValueKind::kRecord) term = tests ? "x.power > 0" : "x.power";
    hint =
        element.is_list()
            ? fmt::format("Take each inner list in turn, as in {0}({0}(row) for row in xs).", name)
            : fmt::format("Say what to take from each, as in {}({} for x in xs).", name, term);
  } else if (hint.empty()) {
    hint = fmt::format("Write {0}([a, b]) or {0}(E for x in LIST).", name);
  }
  throw CompileError(list.at, "{}(xs) takes a list of {}, but this is {}.", name,
                     tests ? "bools" : "numbers", described(type))
      .with_hint(hint);
}

}  // namespace

std::string one_value_advice(const Expr& list, const Type& type) {
  const bool is_call = list.kind == ExprKind::kListCall;
  if (is_call && list.list_function == ListFunction::kHighest) {
    return "highest() gives a list, even of one. Add it up with sum(), or write max(xs).";
  }
  if (is_call && list.list_function == ListFunction::kLowest) {
    return "lowest() gives a list, even of one. Add it up with sum(), or write min(xs).";
  }
  if (is_call && list.list_function == ListFunction::kPool) {
    return "pool() keeps its dice apart. Their total is dice(n, sides), and sum(d >= 5 for d in "
           "pool(n, sides)) counts successes.";
  }
  if (is_call && list.list_function == ListFunction::kDeal) {
    return "deal() gives a list, even of one card. Take a card with [1], or count those of a kind "
           "with sum(card == 1 for card in hand).";
  }
  if (!element_type(type).is_numeric()) {
    return "Take one element with xs[i] or pick(xs), or walk them with sum(E for x in xs).";
  }
  return "Take one element with xs[i] or pick(xs), or all with sum(xs), max(xs) or "
         "[E for x in xs].";
}

std::string_view list_advice(const Expr& value) {
  if (value.kind != ExprKind::kDraw || value.draw != Draw::kDice) return {};
  return "dice(n, sides) is already a total. For a list of the dice, write pool(n, sides).";
}

Type Checker::list(Expr& expr) {
  std::vector<Type> types;
  std::size_t fullest = 0;
  for (Expr& element : expr.operands) {
    types.push_back(expression(element));
    if (gives_way(types[fullest], types.back())) fullest = types.size() - 1;
    if (can_join(types[fullest], types.back())) continue;
    throw CompileError(element.at, "this is {}, but the list {} {}.",
                       described_beside(types.back(), types[fullest]),
                       fullest == 0 ? "starts with" : "already has", described(types[fullest]));
  }
  Type type = list_type(types.empty() ? Type{.empty = true} : join(types));
  type.spelt_out = true;
  return type;
}

// Checks the list of a `for`, and gives `slot` the type of its elements.
Type Checker::each_element(Expr& list, std::uint32_t slot) {
  Type type = expression(list);
  if (!type.is_list()) {
    throw CompileError(list.at, "expected a list or a range such as 1..n, but this is {}.",
                       described(type))
        .with_hint(list_advice(list));
  }
  store(slot, element_type(type));
  return type;
}

Type Checker::generator(Expr& expr) {
  Expr& term = expr.operands[1];
  if (is_call_of_list(expr) && expr.kind != ExprKind::kComprehension) {
    const Type type = expression(expr.operands[0]);
    Type element{.kind = ValueKind::kBool, .random = type.random};  // which suits them all
    if (!type.empty || type.depth > 1) {
      check_reduced_list(expr, type);
      element = element_type(type);
    }
    store(expr.index, std::move(element));
  } else {
    each_element(expr.operands[0], expr.index);
  }
  if (expr.operands.size() > 2) condition(expr.operands[2]);
  if (expr.kind == ExprKind::kComprehension) return list_type(expression(term));
  if (expr.kind == ExprKind::kAny || expr.kind == ExprKind::kAll) return condition(term);
  numeric(term);
  return {.kind = ValueKind::kNumber};
}

// Checks the list and the index of a kElement or a kReplace, and gives the list's type.
Type Checker::indexed_list(Expr& expr) {
  Expr& list = expr.operands[0];
  Type type = expression(list);
  if (!type.is_list()) {
    throw CompileError(list.at, "only a list takes an index, and this is {}.", described(type))
        .with_hint(type.kind == ValueKind::kRecord ? kFieldAdvice : list_advice(list));
  }
  numeric(expr.operands[1]);
  check_written_index(expr.operands[1]);
  return type;
}

Type Checker::replacement(Expr& expr) {
  const Type list = indexed_list(expr);
  Type old = element_type(list);
  old.random = old.random || expr.operands[1].random;
  store(expr.index, old);
  const Type element = expression(expr.operands[2]);
  const std::array both{list, list_type(element)};
  if (!can_join(both[0], both[1])) {
    throw CompileError(expr.operands[2].at, "this is {}, but it replaces {}.",
                       described_beside(element, old), described(old));
  }
  return join(both);
}

}  // namespace truehit::rule
