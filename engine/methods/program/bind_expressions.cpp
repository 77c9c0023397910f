#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/methods/program/binder.h"

namespace truehit::program {
namespace {

// The first arm that holds `subject`, or one past the last.
std::size_t arm_for(const Expr& match, double subject) {
  const auto holds = [&](const Patterns& patterns) {
    return std::ranges::any_of(patterns, [&](const Interval& b) { return b.contains(subject); });
  };
  return std::ranges::find_if(match.arms, holds) - match.arms.begin();
}

}  // namespace

// Leaves are most of a tree, so their cases are kept apart, where they can be inlined.
Value Binder::bind(const Expr& expr) {
  if (expr.kind == ExprKind::kConstant) return {expr.number};
  if (expr.kind == ExprKind::kLocal) return slot(expr.index);
  return bind_compound(expr);
}

Value Binder::bind_compound(const Expr& expr) {
  ++hindsight_.steps;
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kInput: return input(expr);
    case ExprKind::kField: return lists_.field(bind(operands[0]), expr.index);
    case ExprKind::kList: return written_list(expr);
    case ExprKind::kElement: {
      const Value list = bind(operands[0]);
      const Value position = bind(operands[1]);
      return lists_.at(expr.at).element(list, position);
    }
    case ExprKind::kReplace: return replace(expr);
    case ExprKind::kListCall: return list_call(expr);
    case ExprKind::kOperation:
    case ExprKind::kDraw: {
      const Value a = bind(operands[0]);
      const Value b = operands.size() > 1 ? bind(operands[1]) : Value{};
      return expr.kind == ExprKind::kDraw ? builder_.draw(expr.draw, a, b, expr.at)
                                          : builder_.operation(expr.op, a, b, expr.at);
    }
    case ExprKind::kAnd: {
      const Value a = bind(operands[0]);
      return builder_.both(a, bind_where(a, operands[1]));
    }
    case ExprKind::kOr: {
      const Value a = bind(operands[0]);
      return builder_.either(a, bind_where(builder_.negation(a), operands[1]));
    }
    case ExprKind::kIf: {
      const Value condition = bind(operands[0]);
      if (condition.known()) return bind(operands[condition.is(0) ? 2 : 1]);
      const Value if_true = bind_where(condition, operands[1]);
      const Value if_false = bind_where(builder_.negation(condition), operands[2]);
      return lists_.at(expr.at).select(condition, if_true, if_false);
    }
    case ExprKind::kIn: return membership(expr);
    case ExprKind::kMatch: return match(expr);
    case ExprKind::kCall: return call(expr);
    case ExprKind::kComprehension: return comprehension(expr);
    case ExprKind::kSum:
    case ExprKind::kAny:
    case ExprKind::kAll:
    case ExprKind::kMin:
    case ExprKind::kMax: return reduce(expr);
    case ExprKind::kConstant:
    case ExprKind::kLocal:
    case ExprKind::kRange: break;  // a range is read by whatever walks it
  }
  return {};
}

// The result is unspecified where `condition` is false.
Value Binder::bind_where(Value condition, const Expr& expr) {
  if (condition.known()) return condition.is(0) ? Value{} : bind(expr);
  builder_.begin_branch(condition);
  const Value value = bind(expr);
  builder_.end_branch();
  return value;
}

Value Binder::call(const Expr& expr) {
  const Function& function = rule_.functions[expr.index];
  count_steps(function.slots, expr.at);
  const std::size_t callee = stack_.size();
  stack_.resize(callee + function.slots);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Value argument = bind(expr.operands[i]);
    stack_[callee + i] = argument;
  }
  const std::size_t caller = std::exchange(frame_, callee);
  run(function.body);
  const Value result = bind(function.result);
  stack_.resize(std::exchange(frame_, caller));
  return result;
}

Value Binder::match(const Expr& expr) {
  const Value subject = bind(expr.operands[0]);
  const std::size_t arms = expr.arms.size();
  hindsight_.steps += arms;
  if (subject.known()) {
    const std::size_t arm = arm_for(expr, subject.number);
    if (arm < arms) return bind(expr.operands[1 + arm]);
  }
  // Arms that no value selects are not bound, so the inputs that they read are not required.
  // The extra entry stands for no arm at all, which the checker rules out for all but numbers.
  std::vector<bool> reached(arms + 1, true);
  if (const auto values = builder_.possible_values(subject)) {
    reached.assign(arms + 1, false);
    for (const double possible : *values) reached[arm_for(expr, possible)] = true;
  }
  if (expr.operands[0].type != ValueKind::kNumber) reached[arms] = false;
  std::size_t last = arms;
  while (last > 0 && !reached[last]) --last;

  // The tests come first, outside any branch, so that other matches of the subject share them.
  struct Arm {
    std::size_t index;
    Value selected;
    Value result;
  };
  std::vector<Arm> chain;
  for (std::size_t arm = 0; arm <= last; ++arm) {
    if (!reached[arm]) continue;
    const Value selected = arm == last ? Value{1} : matches(subject, expr.arms[arm]);
    if (!selected.is(0)) chain.push_back({arm, selected});
    if (selected.is(1)) break;
  }
  for (Arm& arm : chain) {
    builder_.begin_branch(arm.selected);
    if (arm.index < arms) {
      arm.result = bind(expr.operands[1 + arm.index]);
    } else {
      builder_.check({Check::Kind::kNoArm}, subject, {}, expr.at);
    }
    builder_.end_branch();
    builder_.begin_branch(builder_.negation(arm.selected));
  }
  Value result;
  for (auto arm = chain.rbegin(); arm != chain.rend(); ++arm) {
    builder_.end_branch();
    result = lists_.at(expr.at).select(arm->selected, arm->result, result);
  }
  return result;
}

Value Binder::matches(Value subject, const Patterns& patterns) {
  Value found;
  for (const Interval& pattern : patterns) {
    found = builder_.either(found, between(subject, {pattern.low}, {pattern.high}));
  }
  return found;
}

Value Binder::between(Value subject, Value low, Value high) {
  if (low == high) return builder_.operation(Operator::kEqual, subject, low, {});
  const auto at_most = [&](Value a, Value b) {
    const bool open = std::isinf(a.number) || std::isinf(b.number);
    return open ? Value{1} : builder_.operation(Operator::kLessEqual, a, b, {});
  };
  const Value above_low = at_most(low, subject);
  return builder_.both(above_low, at_most(subject, high));
}

}  // namespace truehit::program
