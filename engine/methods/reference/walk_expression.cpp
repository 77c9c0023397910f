#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"

namespace truehit::reference {

// Most nodes give a scalar, and these cases do so without making a Value.
double Walker::scalar(const Expr& expr) {
  ++steps_;
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kConstant: return expr.number;
    case ExprKind::kInput: return input(expr.index, expr.at);
    case ExprKind::kLocal: return slot(expr.index).number();
    case ExprKind::kField: return field_of(expr);
    case ExprKind::kOperation: {
      const double a = scalar(operands[0]);
      if (hooks_.observer) hooks_.observer->operated(expr, a);
      return operation(expr.at, expr.op, a, is_unary(expr.op) ? 0 : scalar(operands[1]));
    }
    case ExprKind::kDraw: return draw(expr);
    case ExprKind::kAnd: return scalar(operands[0]) != 0 ? scalar(operands[1]) : 0;
    case ExprKind::kOr: return scalar(operands[0]) != 0 ? 1 : scalar(operands[1]);
    case ExprKind::kIn: return membership(expr);
    case ExprKind::kIf:
    case ExprKind::kMatch: return scalar(branch(expr));
    case ExprKind::kSum:
    case ExprKind::kAny:
    case ExprKind::kAll:
    case ExprKind::kMin:
    case ExprKind::kMax: return fold(expr);
    case ExprKind::kList:
    case ExprKind::kRange:
    case ExprKind::kElement:
    case ExprKind::kReplace:
    case ExprKind::kListCall:
    case ExprKind::kCall:
    case ExprKind::kComprehension: break;
  }
  return any_value(expr).number();
}

Value Walker::value(const Expr& expr) {
  if (is_scalar(expr.type)) return {expr.type, scalar(expr)};
  ++steps_;
  return any_value(expr);
}

Value Walker::any_value(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kInput: return list_input(expr.index, expr.at);
    case ExprKind::kLocal: return slot(expr.index);
    case ExprKind::kField: return value(expr.operands[0]).parts()[expr.index];
    case ExprKind::kList: return written_list(expr);
    case ExprKind::kElement: return element(expr);
    case ExprKind::kReplace: return replaced(expr);
    case ExprKind::kListCall: return list_call(expr);
    case ExprKind::kIf:
    case ExprKind::kMatch: return value(branch(expr));
    case ExprKind::kCall: return call(expr);
    case ExprKind::kComprehension: return comprehension(expr);
    case ExprKind::kRange:  // only ever a Sequence, or the ends of an `in`
    case ExprKind::kConstant:
    case ExprKind::kOperation:
    case ExprKind::kDraw:
    case ExprKind::kAnd:
    case ExprKind::kOr:
    case ExprKind::kIn:
    case ExprKind::kSum:
    case ExprKind::kAny:
    case ExprKind::kAll:
    case ExprKind::kMin:
    case ExprKind::kMax: break;
  }
  throw std::logic_error("the checker has taken a scalar or a range for a list");
}

// Closed forms read many fields of named records, which is quicker without a copy of the record.
double Walker::field_of(const Expr& expr) {
  const Expr& record = expr.operands[0];
  if (record.kind != ExprKind::kLocal) return any_value(expr).number();
  return slot(record.index).parts()[expr.index].number();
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

Value Walker::call(const Expr& expr) {
  check_limits(expr.at);
  const Function& function = rule_.functions[expr.index];
  const std::size_t callee = reserve_frame(function.slots);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    Value argument = value(expr.operands[i]);
    slots_[callee + i] = std::move(argument);
  }
  const std::size_t caller = std::exchange(frame_, callee);
  if (hooks_.observer) hooks_.observer->entered(expr);
  run(function.body);
  Value result = value(function.result);
  if (hooks_.observer) hooks_.observer->returned(expr, result);
  return_to(caller);
  return result;
}

Value Walker::in_own_frame(const Formula& formula, std::span<const Value> first_slots) {
  const std::size_t size = std::max<std::size_t>(formula.slots, first_slots.size());
  const std::size_t outer = std::exchange(frame_, reserve_frame(size));
  for (std::uint32_t i = 0; i < first_slots.size(); ++i) set(i, first_slots[i]);
  Value result = value(formula.value);
  return_to(outer);
  return result;
}

std::size_t Walker::reserve_frame(std::size_t slots) {
  top_ += slots;
  if (slots_.size() < top_) slots_.resize(2 * top_);
  return top_ - slots;
}

// Lets go of the lists in the frame that ends, so that they are freed, or changed without a copy.
void Walker::return_to(std::size_t frame) {
  for (; top_ > frame_; --top_) {
    if (!is_scalar(slots_[top_ - 1].kind())) slots_[top_ - 1] = {};
  }
  frame_ = frame;
}

}  // namespace truehit::reference
