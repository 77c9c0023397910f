#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/methods/program/binder.h"

namespace truehit::program {
namespace {

// The first arm that holds `value`, or one past the last.
std::size_t arm_for(const Expr& match, double value) {
  const auto holds = [&](const Patterns& patterns) {
    return std::ranges::any_of(patterns, [&](const Interval& b) { return b.contains(value); });
  };
  return std::ranges::find_if(match.arms, holds) - match.arms.begin();
}

}  // namespace

// The leaves are most of a tree, and are kept apart so that they inline.
Term Binder::value(const Expr& expr) {
  if (expr.kind == ExprKind::kConstant) return {expr.number};
  if (expr.kind == ExprKind::kLocal) return slot(expr.index);
  return compound_value(expr);
}

Term Binder::compound_value(const Expr& expr) {
  ++steps_;
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kInput: return input(expr);
    case ExprKind::kField:
      return cells_[static_cast<std::size_t>(value(operands[0]).number) + expr.index];
    case ExprKind::kList: return written_list(expr);
    case ExprKind::kOperation:
    case ExprKind::kDraw: {
      const Term a = value(operands[0]);
      const Term b = operands.size() > 1 ? value(operands[1]) : Term{};
      return expr.kind == ExprKind::kDraw ? builder_.draw(expr.draw, a, b, expr.at)
                                          : builder_.operation(expr.op, a, b, expr.at);
    }
    case ExprKind::kAnd: {
      const Term a = value(operands[0]);
      return builder_.both(a, value_where(a, operands[1]));
    }
    case ExprKind::kOr: {
      const Term a = value(operands[0]);
      return builder_.either(a, value_where(builder_.negation(a), operands[1]));
    }
    case ExprKind::kIf: {
      const Term condition = value(operands[0]);
      if (condition.known()) return value(operands[condition.is(0) ? 2 : 1]);
      const Term if_true = value_where(condition, operands[1]);
      const Term if_false = value_where(builder_.negation(condition), operands[2]);
      // A list hangs on an unknown condition only after a fault, which no trial gets past.
      return is_scalar(expr.type) ? builder_.select(condition, if_true, if_false) : if_true;
    }
    case ExprKind::kIn: return membership(expr);
    case ExprKind::kMatch: return match(expr);
    case ExprKind::kSum:
    case ExprKind::kAny: return reduce(expr);
    case ExprKind::kCall: return call(expr);
    default: return {};  // a range is read by whatever walks it
  }
}

// The result is unspecified where `condition` is false.
Term Binder::value_where(Term condition, const Expr& expr) {
  if (condition.known()) return condition.is(0) ? Term{} : value(expr);
  builder_.begin_branch(condition);
  const Term term = value(expr);
  builder_.end_branch();
  return term;
}

Term Binder::call(const Expr& expr) {
  const Function& function = rule_.functions[expr.index];
  spend(function.slots, expr.at);
  const std::size_t callee = stack_.size();
  stack_.resize(callee + function.slots);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Term argument = value(expr.operands[i]);
    stack_[callee + i] = argument;
  }
  const std::size_t caller = std::exchange(frame_, callee);
  run(function.body);
  const Term result = value(function.result);
  stack_.resize(std::exchange(frame_, caller));
  return result;
}

Term Binder::written_list(const Expr& expr) {
  std::vector<Term> cells;
  cells.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) cells.push_back(value(operand));
  return add_list(cells, 0, expr.at);
}

Term Binder::membership(const Expr& expr) {
  const Term subject = value(expr.operands[0]);
  const Expr& among = expr.operands[1];
  if (among.kind == ExprKind::kRange) {
    const Term low = value(among.operands[0]);
    return between(subject, low, value(among.operands[1]));
  }
  Term found;
  const auto compare = [&](Term item) {
    ++steps_;
    if (subject.known() && item.known()) {
      if (subject.number == item.number) found = {1};
    } else {
      found = builder_.either(found, builder_.operation(Operator::kEqual, subject, item, expr.at));
    }
  };
  if (among.kind == ExprKind::kList) {
    for (const Expr& item : among.operands) compare(value(item));
  } else {
    const List list = lists_[static_cast<std::size_t>(value(among).number)];
    for (std::size_t i = 0; i < list.size; ++i) compare(element(list, i));
  }
  return found;
}

Term Binder::match(const Expr& expr) {
  const Term subject = value(expr.operands[0]);
  const std::size_t arms = expr.arms.size();
  steps_ += arms;
  if (subject.known()) {
    const std::size_t arm = arm_for(expr, subject.number);
    if (arm < arms) return value(expr.operands[1 + arm]);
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
    Term selected;
    Term result;
  };
  std::vector<Arm> chain;
  for (std::size_t arm = 0; arm <= last; ++arm) {
    if (!reached[arm]) continue;
    const Term selected = arm == last ? Term{1} : matches(subject, expr.arms[arm]);
    if (!selected.is(0)) chain.push_back({arm, selected});
    if (selected.is(1)) break;
  }
  for (Arm& arm : chain) {
    builder_.begin_branch(arm.selected);
    if (arm.index < arms) {
      arm.result = value(expr.operands[1 + arm.index]);
    } else {
      builder_.check({Check::Kind::kNoArm}, subject, {}, expr.at);
    }
    builder_.end_branch();
    builder_.begin_branch(builder_.negation(arm.selected));
  }
  Term result;
  for (auto arm = chain.rbegin(); arm != chain.rend(); ++arm) {
    builder_.end_branch();
    result = builder_.select(arm->selected, arm->result, result);
  }
  // A list's match comes here only after a fault, which no trial gets past.
  return is_scalar(expr.type) ? result : value(expr.operands[1]);
}

Term Binder::matches(Term subject, const Patterns& patterns) {
  Term found;
  for (const Interval& pattern : patterns) {
    found = builder_.either(found, between(subject, {pattern.low}, {pattern.high}));
  }
  return found;
}

Term Binder::between(Term subject, Term low, Term high) {
  if (low == high) return builder_.operation(Operator::kEqual, subject, low, {});
  const auto at_most = [&](Term a, Term b) {
    const bool open = std::isinf(a.number) || std::isinf(b.number);
    return open ? Term{1} : builder_.operation(Operator::kLessEqual, a, b, {});
  };
  const Term above_low = at_most(low, subject);
  return builder_.both(above_low, at_most(subject, high));
}

Term Binder::reduce(const Expr& expr) {
  stack_.emplace_back();
  iterate({.list = expr.operands[0],
           .slot = expr.index,
           .reduction = &expr,
           .total = stack_.size() - 1});
  const Term total = stack_.back();
  stack_.pop_back();
  return total;
}

}  // namespace truehit::program
