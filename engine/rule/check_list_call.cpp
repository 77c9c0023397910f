// Calls of the built-in functions that take or give a list.
#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"

namespace truehit::rule {
namespace {

// What to try when the argument at `position` should be a list of some kind, and is not.
std::string_view argument_advice(const Expr& call, std::size_t position, const Type& type) {
  const std::string_view for_dice = list_advice(call.operands[position]);
  if (!for_dice.empty()) return for_dice;
  if (type.is_list() && position == 0) {
    return "Make a list of what counts, as in [x.power for x in xs].";
  }
  switch (call.list_function) {
    case ListFunction::kHighest:
      return "The list comes first, as in highest(pool(4, 6), 3). The larger of two numbers is "
             "max(a, b).";
    case ListFunction::kLowest:
      return "The list comes first, as in lowest(pool(4, 6), 3). The smaller of two numbers is "
             "min(a, b).";
    case ListFunction::kPick:
      return position == 0 ? "Write pick([a, b]) or pick(1..6)."
                           : "Give a weight for each element, as in pick([a, b], [3, 1]). To draw "
                             "several without replacement, use deal().";
    case ListFunction::kDeal:
      return "It lists the copies of each kind of card: deal(5, [4, 48]) tells aces from the "
             "rest, and deal(5, [4 for rank in 1..13]) gives ranks.";
    case ListFunction::kLen:
    case ListFunction::kCounts:
    case ListFunction::kPool:
    case ListFunction::kExplode: break;
  }
  return {};
}

CompileError wrong_argument(const Expr& call, std::size_t position, std::string_view wanted,
                            const Type& type) {
  const ListFunctionTraits row = traits(call.list_function);
  const std::size_t comma = row.parameters.find(", ");
  const std::string_view parameter =
      position == 0 ? row.parameters.substr(0, comma) : row.parameters.substr(comma + 2);
  return CompileError(call.operands[position].at, "in {}({}), `{}` is {}, but this is {}.",
                      row.name, row.parameters, parameter, wanted, described(type))
      .with_hint(argument_advice(call, position, type));
}

void check_written_weights(const Expr& weights) {
  if (weights.kind != ExprKind::kList) return;
  for (const Expr& weight : weights.operands) {
    if (written_number(weight).value_or(0) >= 0) continue;
    throw CompileError(weight.at, "a weight cannot be negative.")
        .with_hint("Each element is picked in proportion to its weight, and 0 means never.");
  }
}

}  // namespace

Type Checker::list_call(Expr& expr) {
  const bool has_second = expr.operands.size() > 1;
  Type type;
  switch (expr.list_function) {
    case ListFunction::kLen: list_argument(expr, 0); break;
    case ListFunction::kHighest:
    case ListFunction::kLowest:
      type = numbers_argument(expr, 0);
      if (has_second) numeric(expr.operands[1]);
      break;
    case ListFunction::kCounts:
      if (const Type list = list_argument(expr, 0); !element_type(list).is_scalar()) {
        throw wrong_argument(expr, 0, "a list of numbers, bools or choices", list);
      }
      type = list_type({});
      break;
    case ListFunction::kPool:
      numeric(expr.operands[0]);
      if (const Type sides = expression(expr.operands[1]); !sides.is_numeric()) {
        throw wrong_argument(expr, 1, "a number", sides)
            .with_hint("For dice with faces of your own, write [pick(faces) for i in 1..n].");
      }
      type = list_type({});
      break;
    case ListFunction::kExplode: numeric(expr.operands[0]); break;
    case ListFunction::kPick:
      type = element_type(list_argument(expr, 0));
      if (has_second) {
        numbers_argument(expr, 1);
        check_written_weights(expr.operands[1]);
      }
      break;
    case ListFunction::kDeal:
      if (const Type count = expression(expr.operands[0]); !count.is_numeric()) {
        throw wrong_argument(expr, 0, "a number", count)
            .with_hint("The number of cards comes first, as in deal(5, [4, 48]).");
      }
      numbers_argument(expr, 1);
      type = list_type({});
      break;
  }
  if (traits(expr.list_function).draws) frame_.draws = type.random = true;
  return type;
}

Type Checker::list_argument(Expr& call, std::size_t position) {
  Type type = expression(call.operands[position]);
  if (!type.is_list()) throw wrong_argument(call, position, "a list", type);
  return type;
}

Type Checker::numbers_argument(Expr& call, std::size_t position) {
  Type type = expression(call.operands[position]);
  if (!type.is_list() || !element_type(type).is_numeric()) {
    throw wrong_argument(call, position, "a list of numbers", type);
  }
  return type;
}

}  // namespace truehit::rule
