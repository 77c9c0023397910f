#include <algorithm>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/text/suggest.h"

namespace truehit::rule {

Type Checker::expression(Expr& expr) {
  note_height(1, expr.at);
  ++depth_;
  Type type = infer(expr);
  --depth_;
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
      return {.kind = ValueKind::kList};
    case ExprKind::kOperation: return operation(expr);
    case ExprKind::kDraw: return draw(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      for (Expr& operand : expr.operands) condition(operand);
      return {.kind = ValueKind::kBool};
    case ExprKind::kIn: return membership(expr);
    case ExprKind::kIf: return branches(expr, condition(expr.operands[0]));
    case ExprKind::kMatch: return match(expr);
    case ExprKind::kSum:
      each_element(expr.operands[0], expr.index);
      numeric(expr.operands[1]);
      return {.kind = ValueKind::kNumber};
    case ExprKind::kAny:
      each_element(expr.operands[0], expr.index);
      return condition(expr.operands[1]);
    case ExprKind::kCall: return call(expr);
    default: break;
  }
  return {};
}

Type Checker::numeric(Expr& expr) {
  Type type = expression(expr);
  if (type.is_numeric()) return type;
  std::string_view hint = "Turn it into one with `match`, or compare it with `==` or `in`.";
  if (type.kind == ValueKind::kList) hint = "Add it up with sum(E for x in LIST).";
  if (type.kind == ValueKind::kRecord) hint = "Read one of its fields, as in `item.power`.";
  throw CompileError(expr.at, "expected a number, but this is {}.", described(type))
      .with_hint(hint);
}

Type Checker::condition(Expr& expr) {
  Type type = expression(expr);
  if (type.kind == ValueKind::kBool) return type;
  throw CompileError(expr.at, "a condition must be a bool, but this is {}.", described(type))
      .with_hint(type.kind == ValueKind::kNumber
                     ? "Compare it, as in `x > 0`, or roll it with chance(x)."
                     : "");
}

Type Checker::scalar(Expr& expr) {
  Type type = expression(expr);
  if (type.is_scalar()) return type;
  throw CompileError(expr.at, "expected a number, a bool or a choice, but this is {}.",
                     described(type));
}

// Checks the list of a for, sum or any, and gives `slot` the type of its elements.
Type Checker::each_element(Expr& list, std::uint32_t slot) {
  Type type = expression(list);
  if (type.kind != ValueKind::kList) {
    throw CompileError(list.at, "expected a list or a range such as 1..n, but this is {}.",
                       described(type));
  }
  store(slot, element_type(type));
  return type;
}

Type Checker::input(const Expr& expr) {
  frame_.inputs_needed = std::max(frame_.inputs_needed, expr.index + 1);
  note_height(default_heights_[expr.index], expr.at);
  const Input& declared = rule_.inputs[expr.index];
  if (!declared.is_list()) return declared_type(declared.type);
  return list_type({.kind = ValueKind::kRecord, .input = expr.index});
}

Type Checker::field(Expr& expr) {
  const std::string_view name = resolved_.field_names[expr.index];
  const Type record = expression(expr.operands[0]);
  if (record.kind != ValueKind::kRecord) {
    throw CompileError(expr.operands[0].at, "this is {}, so it has no field `{}`.",
                       described(record), name)
        .with_hint("Only the elements of a list input have fields.");
  }
  const Input& list = rule_.inputs[record.input];
  count_steps(list.fields.size() / 8, expr.at);
  const auto found = std::ranges::find(list.fields, name, &Field::name);
  if (found == list.fields.end()) {
    throw CompileError(expr.at, "the elements of `{}` have no field `{}`.", list.name, name)
        .with_hint(spelling_hint(name, names_in(list.fields)));
  }
  expr.index = static_cast<std::uint32_t>(found - list.fields.begin());
  return declared_type(found->type);
}

Type Checker::list(Expr& expr) {
  std::vector<Type> types;
  for (Expr& element : expr.operands) {
    types.push_back(scalar(element));
    if (can_join(rule_, types.front(), types.back())) continue;
    throw CompileError(element.at, "this is {}, but the list starts with {}.",
                       described(types.back()), described(types.front()));
  }
  return list_type(types.empty() ? Type{} : join(types));
}

Type Checker::operation(Expr& expr) {
  if (expr.op == Operator::kNot) return condition(expr.operands[0]);
  if (expr.op == Operator::kEqual || expr.op == Operator::kNotEqual) return equality(expr);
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
