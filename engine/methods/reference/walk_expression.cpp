#include <cmath>
#include <utility>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"

namespace truehit::reference {

Walker::Value Walker::Value::element(std::size_t i) const {
  if (cells == nullptr) return {.number = number + static_cast<double>(i)};
  if (fields == 0) return {.number = (*cells)[first + i]};
  return {.cells = cells, .first = first + i * fields, .count = 1, .fields = fields};
}

double Walker::scalar(const Expr& expr) {
  ++steps_;
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kConstant: return expr.number;
    case ExprKind::kInput: return input(expr.index, expr.at);
    case ExprKind::kLocal: return slots_[frame_ + expr.index].number;
    case ExprKind::kField: {
      const Value record = value(operands[0]);
      return (*record.cells)[record.first + expr.index];
    }
    case ExprKind::kOperation: {
      const double a = scalar(operands[0]);
      if (hooks_.observer) hooks_.observer->operated(expr, a);
      return operation(expr.at, expr.op, a, is_unary(expr.op) ? 0 : scalar(operands[1]));
    }
    case ExprKind::kDraw: return draw(expr);
    case ExprKind::kAnd: return scalar(operands[0]) != 0 ? scalar(operands[1]) : 0;
    case ExprKind::kOr: return scalar(operands[0]) != 0 ? 1 : scalar(operands[1]);
    case ExprKind::kIf:
    case ExprKind::kMatch: return scalar(branch(expr));
    default: return scalar_through_lists(expr);
  }
}

// The lists that are written on the way to a scalar are dropped once it is known.
double Walker::scalar_through_lists(const Expr& expr) {
  const std::size_t written_before = written_.size();
  const double result = expr.kind == ExprKind::kCall ? call(expr).number
                        : expr.kind == ExprKind::kIn ? membership(expr)
                                                     : sum_or_any(expr);
  written_.resize(written_before);
  return result;
}

Walker::Value Walker::value(const Expr& expr) {
  if (is_scalar(expr.type)) return {scalar(expr)};
  ++steps_;
  switch (expr.kind) {
    case ExprKind::kInput: return list_input(expr);
    case ExprKind::kLocal: return slots_[frame_ + expr.index];
    case ExprKind::kList: return written_list(expr);
    case ExprKind::kRange: return range(expr);
    case ExprKind::kCall: return call(expr);
    default: return value(branch(expr));
  }
}

double Walker::input(std::size_t index, Position read_at) {
  if (hooks_.inputs_read) hooks_.inputs_read->push_back(static_cast<std::uint32_t>(index));
  if (inputs_[index]) return inputs_[index]->scalar;
  if (defaults_[index]) return *defaults_[index];
  const Input& declared = rule_.inputs[index];
  if (!declared.default_value) throw missing_input_error(quoted_parts(), read_at, declared);
  const Expr& written = declared.default_value->value;
  if (written.kind == ExprKind::kConstant) return written.number;  // checked with the rule
  const double result = in_own_frame(*declared.default_value);
  if (!fits(declared.type, result)) throw bad_default_error(quoted_parts(), declared, result);
  defaults_[index] = result;
  return result;
}

Walker::Value Walker::list_input(const Expr& expr) const {
  if (hooks_.inputs_read) hooks_.inputs_read->push_back(expr.index);
  const Input& declared = rule_.inputs[expr.index];
  if (const std::optional<InputValue>& given = inputs_[expr.index]) {
    const std::size_t fields = declared.fields.size();
    return {.cells = &given->cells, .count = given->cells.size() / fields, .fields = fields};
  }
  if (!declared.default_value) throw missing_input_error(quoted_parts(), expr.at, declared);
  return {};
}

Walker::Value Walker::written_list(const Expr& expr) {
  const std::size_t first = written_.size();
  for (const Expr& element : expr.operands) written_.push_back(scalar(element));
  return {.cells = &written_, .first = first, .count = expr.operands.size()};
}

Walker::Value Walker::range(const Expr& expr) {
  const double low = scalar(expr.operands[0]);
  const double high = scalar(expr.operands[1]);
  if (!can_walk(low, high)) throw bad_range_error(quoted_parts(), expr.at, low, high);
  return {.number = low, .count = high < low ? 0 : static_cast<std::size_t>(high - low) + 1};
}

// The operand that an if or a match picks.
const Expr& Walker::branch(const Expr& expr) {
  const double selector = scalar(expr.operands[0]);
  if (expr.kind == ExprKind::kIf) return expr.operands[selector != 0 ? 1 : 2];
  for (std::size_t arm = 0; arm < expr.arms.size(); ++arm) {
    steps_ += expr.arms[arm].size();
    for (const Interval& pattern : expr.arms[arm]) {
      if (pattern.contains(selector)) return expr.operands[1 + arm];
    }
  }
  throw no_arm_error(quoted_parts(), expr.at, selector);
}

double Walker::operation(Position at, Operator op, double a, double b) const {
  const double result = apply(op, a, b);
  if (!std::isfinite(result)) throw not_finite_error(quoted_parts(), at, op, a, b);
  return hooks_.reround ? (*hooks_.reround)(op, a, b, result) : result;
}

double Walker::draw(const Expr& expr) {
  const double a = scalar(expr.operands[0]);
  const double b = traits(expr.draw).arity == 1 ? 0 : scalar(expr.operands[1]);
  if (!can_draw(expr.draw, a, b)) throw bad_draw_error(quoted_parts(), expr.at, expr.draw, a, b);
  if (traits(expr.draw).cost == DrawTraits::kManyRolls) steps_ += static_cast<std::size_t>(a);
  check_limits(expr.at);
  const double result = draws_->draw(expr, a, b);
  if (hooks_.observer) hooks_.observer->drew(expr, a, b, result);
  return result;
}

double Walker::membership(const Expr& expr) {
  const double wanted = scalar(expr.operands[0]);
  const Expr& among = expr.operands[1];
  if (among.kind == ExprKind::kRange) {
    const Interval ends{scalar(among.operands[0]), scalar(among.operands[1])};
    return ends.contains(wanted) ? 1 : 0;
  }
  const Value list = value(among);
  steps_ += list.count;
  for (std::size_t i = 0; i < list.count; ++i) {
    if (list.element(i).number == wanted) return 1;
  }
  return 0;
}

double Walker::sum_or_any(const Expr& expr) {
  const Value list = value(expr.operands[0]);
  double total = 0;
  for (std::size_t i = 0; i < list.count; ++i) {
    check_limits(expr.at);
    set(expr.index, list.element(i));
    total = operation(expr.at, Operator::kAdd, total, scalar(expr.operands[1]));
    if (expr.kind == ExprKind::kAny && total != 0) break;
  }
  return total;
}

Walker::Value Walker::call(const Expr& expr) {
  check_limits(expr.at);
  const Function& function = rule_.functions[expr.index];
  const std::size_t callee = reserve_frame(function.slots);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Value argument = value(expr.operands[i]);
    slots_[callee + i] = argument;
  }
  const std::size_t caller = std::exchange(frame_, callee);
  if (hooks_.observer) hooks_.observer->entered(expr);
  run(function.body);
  const Value result = value(function.result);
  if (hooks_.observer) hooks_.observer->returned(expr, result.number);
  top_ = std::exchange(frame_, caller);
  return result;
}

double Walker::in_own_frame(const Formula& formula) {
  const std::size_t outer = std::exchange(frame_, reserve_frame(formula.slots));
  const double result = scalar(formula.value);
  top_ = std::exchange(frame_, outer);
  return result;
}

std::size_t Walker::reserve_frame(std::size_t slots) {
  top_ += slots;
  if (slots_.size() < top_) slots_.resize(2 * top_);
  return top_ - slots;
}

}  // namespace truehit::reference
