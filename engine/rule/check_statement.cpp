#include <algorithm>
#include <array>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/rule/limits.h"

namespace truehit::rule {
namespace {

// The innermost part of a random expression that is random itself.
const Expr& random_part(const Expr& expr) {
  const auto part = std::ranges::find_if(expr.operands, &Expr::random);
  const bool draws = expr.kind == ExprKind::kDraw ||
                     (expr.kind == ExprKind::kListCall && traits(expr.list_function).draws);
  return draws || part == expr.operands.end() ? expr : random_part(*part);
}

}  // namespace

void Checker::whole_rule() {
  for (std::uint32_t i = 0; i < rule_.inputs.size(); ++i) defaults(i);
  Function top_level{.slots = rule_.slots, .body = std::move(rule_.body)};
  check_body(top_level, {});
  rule_.body = std::move(top_level.body);
  std::size_t numbers = 0;
  for (Output& output : rule_.outputs) {
    if (output.kind == OutputKind::kMean && ++numbers > kMaxNumberOutputs) {
      throw CompileError(output.at, "this is past the limit of {} outputs that are numbers.",
                         kMaxNumberOutputs)
          .with_hint("Split the rule, or sweep an input.");
    }
    if (output.formula) closed_form(output);
  }
  check_comparisons();
}

void Checker::query(Formula& formula) {
  frame_ = {.slots = std::vector<Slot>(formula.slots)};
  const Type type = without_draws(formula.value, "this expression");
  if (!type.is_numeric()) {
    throw CompileError(formula.value.at, "expected a number, but this is {}.", described(type));
  }
  check_comparisons();
}

void Checker::closed_form(Output& output) {
  Expr& value = output.formula->value;
  if (output.kind == OutputKind::kShares) {
    throw CompileError(
        value.at, "`{}` is a choice, so it has no rate or mean for a formula to give.", output.name)
        .with_hint("Output a comparison with one of its values.");
  }
  const Type type = without_draws(value, "a formula");
  if (!type.is_numeric()) {
    throw CompileError(value.at, "a formula is a number, but this is {}.", described(type));
  }
}

// A var has the type of all that is ever assigned to it, which a loop can carry backwards. So the
// body is checked again until no slot widens. Types only widen, so an error that an early pass
// finds is real. An early pass may leave behind an instance that nothing calls in the end.
Type Checker::check_body(Function& function, std::vector<Type> arguments) {
  frame_ = {.slots = std::vector<Slot>(function.slots)};
  for (std::size_t i = 0; i < arguments.size(); ++i) frame_.slots[i].type = std::move(arguments[i]);
  const std::vector<Statement> unchecked = function.body;
  block(function.body, false);
  while (std::exchange(frame_.widened, false)) {
    function.body = unchecked;
    block(function.body, false);
  }
  return expression(function.result);
}

void Checker::block(std::vector<Statement>& statements, bool is_random) {
  frame_.random_depth += is_random ? 1 : 0;
  for (Statement& inner : statements) {
    note_height(1, inner.at);
    count_steps(1 + inner.text.size() / sizeof(Expr), inner.at);
    ++depth_;
    statement(inner);
    --depth_;
  }
  frame_.random_depth -= is_random ? 1 : 0;
}

void Checker::statement(Statement& statement) {
  switch (statement.kind) {
    case StatementKind::kDeclare:
      frame_.slots[statement.index].random_depth = frame_.random_depth;
      store(statement.index, expression(statement.value));
      break;
    case StatementKind::kAssign: assign(statement); break;
    case StatementKind::kIf:
    case StatementKind::kWhile: {
      const bool random = condition(statement.value).random;
      block(statement.body, random);
      block(statement.otherwise, random);
      break;
    }
    case StatementKind::kFor:
      block(statement.body, each_element(statement.value, statement.index).random);
      break;
    case StatementKind::kRequire:
      if (condition(statement.value).random) {
        throw CompileError(random_part(statement.value).at,
                           "`require` checks a case's inputs, so its condition cannot depend on a "
                           "draw, and this does.")
            .with_hint("To count only some trials, use `given`.");
      }
      break;
    case StatementKind::kOutput: output(statement); break;
  }
}

void Checker::assign(Statement& statement) {
  Type type = expression(statement.value);
  const Slot& slot = frame_.slots[statement.index];
  if (!can_join(*slot.type, type)) {
    throw CompileError(statement.value.at, "`{}` holds {}, but this is {}.", statement.text,
                       described(*slot.type), described_beside(type, *slot.type));
  }
  // Whether the assignment happens at all may be up to a draw.
  type.random = type.random || frame_.random_depth > slot.random_depth;
  count_steps(slot.type->choices.size() / 8, statement.at);
  const Type before = *slot.type;
  store(statement.index, std::move(type));
  frame_.widened = frame_.widened || *slot.type != before;
}

void Checker::output(Statement& statement) {
  if (statement.given) condition(*statement.given);
  const Type type = scalar(statement.value);
  Output& output = rule_.outputs[statement.index];
  output.kind = type.kind == ValueKind::kBool     ? OutputKind::kRate
                : type.kind == ValueKind::kNumber ? OutputKind::kMean
                                                  : OutputKind::kShares;
  output.choices = type.choices;
}

void Checker::store(std::uint32_t slot, Type type) {
  std::optional<Type>& held = frame_.slots[slot].type;
  // The two can differ in kind only if an earlier pass took the elements of `[]` for numbers.
  held = held && can_join(*held, type) ? join(std::array{std::move(*held), std::move(type)})
                                       : std::move(type);
}

Type Checker::without_draws(Expr& expr, std::string_view what) {
  Type type = expression(expr);
  if (!type.random) return type;
  throw CompileError(random_part(expr).at,
                     "{} must be the same in every trial, but this depends on a draw.", what)
      .with_hint("Work it out from the inputs.");
}

void Checker::count_steps(std::size_t steps, Position at) {
  steps_ += steps;
  if (steps_ <= kMaxCheckSteps) return;
  throw CompileError(at, "checking this rule is past the limit of {} steps.", kMaxCheckSteps)
      .with_hint(
          "It has too many choices, or calls its functions with too many kinds of argument.");
}

// The tree goes on for `height` more levels below the node being checked.
void Checker::note_height(std::size_t height, Position at) {
  check_height(depth_ + height, at);
  deepest_ = std::max(deepest_, depth_ + height);
}

}  // namespace truehit::rule
