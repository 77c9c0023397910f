#include <fmt/format.h>

#include <algorithm>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

std::string no_field_advice(const Type& type, std::string_view name) {
  if (!type.is_list()) return "Only the elements of a list input have fields.";
  const bool is_field =
      type.fields != nullptr && std::ranges::count(*type.fields, name, &Field::name) > 0;
  if (is_field) {
    return fmt::format(
        "Read it from one record, as in xs[1].{0}, or from each: [x.{0} for x in xs].", name);
  }
  return "The length of a list is len(xs), and its first element is xs[1].";
}

}  // namespace

std::optional<double> written_number(const Expr& expr) {
  if (expr.kind == ExprKind::kConstant) return expr.number;
  if (expr.kind != ExprKind::kOperation || expr.op != Operator::kNegate) return std::nullopt;
  const Expr& operand = expr.operands[0];
  return operand.kind == ExprKind::kConstant ? std::optional(-operand.number) : std::nullopt;
}

Type Checker::expression(Expr& expr) {
  note_height(1, expr.at);
  ++depth_;
  Type type = infer(expr);
  --depth_;
  check_list_depth(type.depth, expr.at);
  count_steps(1 + type.choices.size() / 8, expr.at);
  type.random = type.random || std::ranges::any_of(expr.operands, &Expr::random);
  expr.type = type.kind;
  expr.random = type.random;
  return type;
}

// The type of `expr`, without the randomness that it takes from its operands.
Type Checker::infer(Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kConstant:
      if (expr.type != ValueKind::kChoice) return {.kind = expr.type};
      return {.kind = expr.type, .choices = {static_cast<Symbol>(expr.number)}};
    case ExprKind::kInput: return input(expr);
    case ExprKind::kLocal: return *frame_.slots[expr.index].type;
    case ExprKind::kField: return field(expr);
    case ExprKind::kList: return list(expr);
    case ExprKind::kRange:
      for (Expr& end : expr.operands) numeric(end);
      return list_type({});
    case ExprKind::kElement: return element_type(indexed_list(expr));
    case ExprKind::kReplace: return replacement(expr);
    case ExprKind::kOperation: return operation(expr);
    case ExprKind::kDraw: return draw(expr);
    case ExprKind::kListCall: return list_call(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      for (Expr& operand : expr.operands) condition(operand);
      return {.kind = ValueKind::kBool};
    case ExprKind::kIn: return membership(expr);
    case ExprKind::kIf: condition(expr.operands[0]); return branches(expr);
    case ExprKind::kMatch: return match(expr);
    case ExprKind::kCall: return call(expr);
    case ExprKind::kComprehension:
    case ExprKind::kSum:
    case ExprKind::kAny:
    case ExprKind::kAll:
    case ExprKind::kMin:
    case ExprKind::kMax: return generator(expr);
  }
  return {};
}

Type Checker::numeric(Expr& expr) {
  Type type = expression(expr);
  if (type.is_numeric()) return type;
  std::string hint = "Turn it into one with `match`, or compare it with `==` or `in`.";
  if (type.is_list()) hint = one_value_advice(expr, type);
  if (type.kind == ValueKind::kRecord) hint = kFieldAdvice;
  throw CompileError(expr.at, "expected a number, but this is {}.", described(type))
      .with_hint(hint);
}

Type Checker::condition(Expr& expr) {
  Type type = expression(expr);
  if (type.kind == ValueKind::kBool) return type;
  std::string_view hint;
  if (type.kind == ValueKind::kNumber)
    hint = "Compare it, as in `x > 0`, or roll it with chance(x).";
  if (type.is_list()) hint = "Test it with any(), all() or len(xs) > 0.";
  throw CompileError(expr.at, "a condition must be a bool, but this is {}.", described(type))
      .with_hint(hint);
}

Type Checker::scalar(Expr& expr) {
  Type type = expression(expr);
  if (type.is_scalar()) return type;
  throw CompileError(expr.at, "expected a number, a bool or a choice, but this is {}.",
                     described(type))
      .with_hint(type.is_list() ? one_value_advice(expr, type) : std::string(kFieldAdvice));
}

Type Checker::input(const Expr& expr) {
  frame_.inputs_needed = std::max(frame_.inputs_needed, expr.index + 1);
  note_height(default_heights_[expr.index], expr.at);
  return declared_type(rule_.inputs[expr.index]);
}

Type Checker::field(Expr& expr) {
  const std::string_view name = resolved_.field_names[expr.index];
  const Type record = expression(expr.operands[0]);
  if (record.kind != ValueKind::kRecord) {
    throw CompileError(expr.operands[0].at, "this is {}, so it has no field `{}`.",
                       described(record), name)
        .with_hint(no_field_advice(record, name));
  }
  const std::vector<Field>& fields = *record.fields;
  count_steps(fields.size() / 8, expr.at);
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) {
    throw CompileError(expr.at, "the elements of `{}` have no field `{}`.", record.name, name)
        .with_hint(spelling_hint(name, names_in(fields)));
  }
  expr.index = static_cast<std::uint32_t>(found - fields.begin());
  return declared_type(*found);
}

Type Checker::operation(Expr& expr) {
  if (expr.op == Operator::kNot) return condition(expr.operands[0]);
  if (expr.op == Operator::kEqual || expr.op == Operator::kNotEqual) return equality(expr);
  const bool has_written_list = std::ranges::count(expr.operands, ExprKind::kList, &Expr::kind) > 0;
  if (has_written_list && (expr.op == Operator::kAdd || expr.op == Operator::kMultiply)) {
    throw CompileError(expr.at, "`{}` takes numbers, and does not make a list longer.",
                       traits(expr.op).name)
        .with_hint(kGrowingAdvice);
  }
  for (Expr& operand : expr.operands) numeric(operand);
  return {.kind = is_comparison(expr.op) ? ValueKind::kBool : ValueKind::kNumber};
}

Type Checker::draw(Expr& expr) {
  for (Expr& operand : expr.operands) numeric(operand);
  frame_.draws = true;
  const bool is_bool = traits(expr.draw).values == DrawTraits::kBool;
  return {.kind = is_bool ? ValueKind::kBool : ValueKind::kNumber, .random = true};
}

Type Checker::call(Expr& expr) {
  const bool in_other_file = resolved_.definitions[expr.index].at.source != expr.at.source;
  std::vector<Type> arguments;
  for (Expr& operand : expr.operands) {
    Type& type = arguments.emplace_back(expression(operand));
    if (!type.choices.empty() && (type.origin == Origin::kWritten || in_other_file)) {
      type.origin = Origin::kArgument;
    }
  }
  auto found = instances_.find({expr.index, arguments});
  if (found == instances_.end()) {
    Instance made = instantiate(expr, arguments);
    found = instances_.emplace(std::pair(expr.index, std::move(arguments)), std::move(made)).first;
  }
  const Instance& instance = found->second;
  note_height(instance.height, expr.at);
  frame_.inputs_needed = std::max(frame_.inputs_needed, instance.inputs_needed);
  frame_.draws = frame_.draws || instance.draws;
  expr.index = instance.index;
  return instance.result;
}

Checker::Instance Checker::instantiate(const Expr& call, const std::vector<Type>& arguments) {
  Function function = resolved_.definitions[call.index].function;
  Frame caller = std::move(frame_);
  const std::size_t deepest_before = std::exchange(deepest_, depth_);
  Instance instance;
  try {
    instance.result = check_body(function, arguments);
  } catch (CompileError& error) {
    error.called_from = call.at;
    throw;
  }
  // A call that draws is random even if it throws the draw away, so that a formula never draws.
  instance.draws = frame_.draws;
  instance.result.random = instance.result.random || instance.draws;
  instance.inputs_needed = frame_.inputs_needed;
  instance.height = std::exchange(deepest_, deepest_before) - depth_;
  instance.index = static_cast<std::uint32_t>(rule_.functions.size());
  rule_.functions.push_back(std::move(function));
  frame_ = std::move(caller);
  return instance;
}

}  // namespace truehit::rule
