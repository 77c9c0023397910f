#include "engine/methods/reference/bounds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/reference.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/text/error.h"

namespace truehit::reference {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr std::size_t kMostVisits = 100'000;

// All that a scalar can be. As it starts, it is any value, and stands for a list too.
struct Bounds {
  double low = -kLargest;
  double high = kLargest;
  bool whole = false;

  bool is_point() const { return low == high; }
  bool holds_zero() const { return low <= 0 && high >= 0; }
  bool is_zero() const { return low == 0 && high == 0; }
  bool operator==(const Bounds&) const = default;
};

constexpr Bounds kEither{0, 1, true};

Bounds point(double value) {
  return {value, value, value == std::floor(value)};
}

Bounds hull(const Bounds& a, const Bounds& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.whole && b.whole};
}

// An end that moves in a loop jumps to the next of a few marks, so that it soon stops. A total
// stops at a mark so large that its terms round away.
Bounds widened(const Bounds& before, const Bounds& after) {
  const auto mark_above = [](double end) {
    constexpr std::array kMarks{-1.0, 0.0, 1.0, 1e30, 1e60, 1e120, kLargest};
    return *std::ranges::lower_bound(kMarks, end);
  };
  return {after.low < before.low ? -mark_above(-after.low) : before.low,
          after.high > before.high ? mark_above(after.high) : before.high,
          before.whole && after.whole};
}

// Nothing if the operation could fail. Most are monotonic in each operand, so their extremes lie
// at the corners.
std::optional<Bounds> bounds_of(Operator op, Bounds a, const Bounds& b) {
  bool whole = a.whole && b.whole;
  if (!a.is_point() || !b.is_point()) {
    switch (op) {
      case Operator::kNot:
      case Operator::kEqual:
      case Operator::kNotEqual:
        if (a.low <= b.high && b.low <= a.high) return kEither;
        whole = true;
        break;
      case Operator::kAbs:
        if (a.holds_zero()) a = {0, std::max(-a.low, a.high)};
        break;
      case Operator::kMod:
        if (b.holds_zero()) return std::nullopt;
        return Bounds{std::min(b.low, 0.0), std::max(b.high, 0.0), whole};
      case Operator::kDivide:
        if (b.holds_zero()) return std::nullopt;
        whole = false;
        break;
      case Operator::kPow:
        if (a.low < 0) return std::nullopt;
        [[fallthrough]];
      case Operator::kSqrt:
      case Operator::kExp:
      case Operator::kLog:
      case Operator::kErf: whole = false; break;
      case Operator::kFloor:
      case Operator::kCeil:
      case Operator::kTrunc:
      case Operator::kRound:
      case Operator::kRoundEven:
      case Operator::kLess:
      case Operator::kLessEqual:
      case Operator::kGreater:
      case Operator::kGreaterEqual: whole = true; break;
      case Operator::kNegate:
      case Operator::kF32:
      case Operator::kAdd:
      case Operator::kSubtract:
      case Operator::kMultiply:
      case Operator::kMin:
      case Operator::kMax: break;
    }
  }
  Bounds result{kLargest, -kLargest, whole};
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double corner = apply(op, x, y);
      if (!std::isfinite(corner)) return std::nullopt;
      result = {std::min(result.low, corner), std::max(result.high, corner), whole};
    }
  }
  return result.is_point() ? point(result.low) : result;
}

std::size_t assignments_to(std::uint32_t slot, const std::vector<Statement>& block) {
  std::size_t count = 0;
  for (const Statement& statement : block) {
    count += statement.kind == StatementKind::kAssign && statement.index == slot ? 1 : 0;
    count += assignments_to(slot, statement.body) + assignments_to(slot, statement.otherwise);
  }
  return count;
}

struct TooLong {};

class Bounder {
 public:
  Bounder(const Rule& rule, const Inputs& inputs, std::vector<std::uint32_t>* inputs_read)
      : rule_(rule), inputs_(inputs), inputs_read_(inputs_read), slots_(rule.slots) {}

  Risks risks() {
    risks_.formulas.resize(rule_.outputs.size());
    const std::span body(rule_.body);
    std::size_t done = 0;
    for (const FormulaPoint& place : rule_.formula_points) {
      run(body.subspan(done, place.statements_above - done));
      done = place.statements_above;
      bounds(rule_.outputs[place.output].formula->value);
      risks_.formulas[place.output] = std::exchange(may_fail_, false);
    }
    run(body.subspan(done));
    return std::move(risks_);
  }

 private:
  void visit(std::size_t count) {
    visits_ += count;
    if (visits_ > kMostVisits) throw TooLong();
  }

  Bounds risky() {
    may_fail_ = true;
    return {};
  }

  // A risk inside a function belongs to the top-level statement that calls it.
  void blame(const Statement& statement) {
    if (open_calls_ == 0 && std::exchange(may_fail_, false)) risks_.statements.insert(&statement);
  }

  void run(std::span<const Statement> block) {
    for (const Statement& statement : block) {
      visit(1);
      if (is_drawless(statement)) run(statement);
    }
  }

  void run(const Statement& statement) {
    if (statement.kind == StatementKind::kWhile) return run_while(statement);
    const bool is_for = statement.kind == StatementKind::kFor;
    const Bounds value = is_for ? elements(statement.value) : bounds(statement.value);
    if (statement.kind == StatementKind::kRequire && value.holds_zero()) risky();
    blame(statement);
    if (is_for) {
      repeat([&] {
        slots_[statement.index] = value;
        run(statement.body);
      });
    } else if (statement.kind == StatementKind::kIf) {
      run_if(statement, value);
    } else if (statement.kind != StatementKind::kRequire) {
      slots_[statement.index] = value;
    }
  }

  void run_if(const Statement& branch, const Bounds& condition) {
    if (!condition.holds_zero()) return run(branch.body);
    if (condition.is_zero()) return run(branch.otherwise);
    visit(slots_.size() / 8);
    std::vector<Bounds> other = slots_;
    run(branch.body);
    std::swap(other, slots_);
    run(branch.otherwise);
    std::ranges::transform(slots_, other, slots_.begin(), hull);
  }

  void run_while(const Statement& loop) {
    if (loop.index == kNoLimit && !counts_to_an_end(loop)) risky();
    repeat([&] {
      bounds(loop.value);
      blame(loop);
      run(loop.body);
    });
  }

  // Whether it is like `while i < n { i += 1 }`, with no more passes than a range may have.
  bool counts_to_an_end(const Statement& loop) {
    const Expr& test = loop.value;
    const bool rises = test.op == Operator::kLess || test.op == Operator::kLessEqual;
    const bool falls = test.op == Operator::kGreater || test.op == Operator::kGreaterEqual;
    if (test.kind != ExprKind::kOperation || (!rises && !falls)) return false;
    const Expr& counter = test.operands[0];
    if (counter.kind != ExprKind::kLocal || assignments_to(counter.index, loop.body) != 1 ||
        changes_in(loop, test.operands[1])) {
      return false;
    }
    const bool steps = std::ranges::any_of(loop.body, [&](const Statement& statement) {
      const Expr& next = statement.value;
      return statement.kind == StatementKind::kAssign && statement.index == counter.index &&
             next.kind == ExprKind::kOperation &&
             next.op == (rises ? Operator::kAdd : Operator::kSubtract) &&
             next.operands[0].kind == ExprKind::kLocal && next.operands[0].index == counter.index &&
             next.operands[1].kind == ExprKind::kConstant && next.operands[1].number >= 1;
    });
    const Bounds span = hull(bounds(counter), bounds(test.operands[1]));
    return steps && can_walk(std::floor(span.low) + 1, std::ceil(span.high));
  }

  static bool changes_in(const Statement& loop, const Expr& expr) {
    if (expr.kind == ExprKind::kLocal) return assignments_to(expr.index, loop.body) > 0;
    return std::ranges::any_of(expr.operands,
                               [&](const Expr& operand) { return changes_in(loop, operand); });
  }

  // Leaves the slots wide enough for any number of passes, even none.
  template <class Pass>
  void repeat(const Pass& pass) {
    for (;;) {
      visit(1 + slots_.size() / 8);
      const std::vector<Bounds> before = slots_;
      pass();
      std::ranges::transform(before, slots_, slots_.begin(), widened);
      if (slots_ == before) return;
    }
  }

  Bounds elements(const Expr& list) {
    if (list.kind != ExprKind::kRange) {
      bounds(list);
      return {};
    }
    const Bounds low = bounds(list.operands[0]);
    const Bounds high = bounds(list.operands[1]);
    if (!low.whole || !high.whole || !can_walk(low.low, high.high) ||
        !can_walk(low.high, high.low)) {
      risky();
    }
    return {low.low, std::max(low.low, high.high), true};
  }

  Bounds operation(Operator op, const Bounds& a, const Bounds& b) {
    const std::optional<Bounds> result = bounds_of(op, a, b);
    return result ? *result : risky();
  }

  Bounds bounds(const Expr& expr) {
    visit(1);
    const std::vector<Expr>& operands = expr.operands;
    switch (expr.kind) {
      case ExprKind::kConstant: return point(expr.number);
      case ExprKind::kInput: return input(expr.index);
      case ExprKind::kLocal: return slots_[expr.index];
      case ExprKind::kOperation:
        return operation(expr.op, bounds(operands[0]),
                         is_unary(expr.op) ? point(0) : bounds(operands[1]));
      case ExprKind::kAnd:
      case ExprKind::kOr: {
        const Bounds first = bounds(operands[0]);
        if (!first.is_point()) return hull(first, bounds(operands[1]));
        return first.is_zero() == (expr.kind == ExprKind::kAnd) ? first : bounds(operands[1]);
      }
      case ExprKind::kIf: {
        const Bounds condition = bounds(operands[0]);
        if (condition.is_point()) return bounds(operands[condition.is_zero() ? 2 : 1]);
        return hull(bounds(operands[1]), bounds(operands[2]));
      }
      case ExprKind::kMatch: return match(expr);
      case ExprKind::kCall: return call(expr);
      case ExprKind::kSum:
      case ExprKind::kAny:
      case ExprKind::kAll: return fold(expr);
      default: return risky();  // lists are not followed
    }
  }

  Bounds input(std::uint32_t index) {
    if (rule_.inputs[index].is_list()) return risky();
    const auto [seen, is_new] = inputs_seen_.try_emplace(index);
    try {
      if (is_new) seen->second = point(effective_input(rule_, inputs_, index, inputs_read_));
    } catch (const InputError&) {
      return risky();
    }
    return seen->second.is_point() ? seen->second : risky();
  }

  Bounds match(const Expr& expr) {
    const Bounds selector = bounds(expr.operands[0]);
    std::optional<Bounds> result;
    for (std::size_t arm = 0; arm < expr.arms.size(); ++arm) {
      for (const Interval& pattern : expr.arms[arm]) {
        visit(1);
        if (pattern.high < selector.low || pattern.low > selector.high) continue;
        const Bounds value = bounds(expr.operands[1 + arm]);
        result = hull(result.value_or(value), value);
        if (pattern.contains(selector.low) && pattern.contains(selector.high)) return *result;
      }
    }
    return risky();
  }

  Bounds call(const Expr& expr) {
    const Function& function = rule_.functions[expr.index];
    std::vector<Bounds> frame(function.slots);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) frame[i] = bounds(expr.operands[i]);
    std::swap(frame, slots_);
    ++open_calls_;
    run(function.body);
    const Bounds result = bounds(function.result);
    --open_calls_;
    std::swap(frame, slots_);
    return result;
  }

  Bounds fold(const Expr& expr) {
    slots_[expr.index] = elements(expr.operands[0]);
    if (expr.operands.size() > 2) bounds(expr.operands[2]);
    const Bounds term = bounds(expr.operands[1]);
    if (expr.kind != ExprKind::kSum) return kEither;
    // Twice the most terms, to allow for rounding.
    return operation(Operator::kMultiply, term, {0, 2.0 * kMaxLoopLimit, true});
  }

  const Rule& rule_;
  const Inputs& inputs_;
  std::vector<std::uint32_t>* inputs_read_;
  std::map<std::uint32_t, Bounds> inputs_seen_;
  std::vector<Bounds> slots_;  // of the current frame
  std::size_t open_calls_ = 0;
  std::size_t visits_ = 0;
  bool may_fail_ = false;  // since a statement was last blamed
  Risks risks_;
};

}  // namespace

std::optional<Risks> find_risks(const Rule& rule, const Inputs& inputs,
                                std::vector<std::uint32_t>* inputs_read) {
  try {
    return Bounder(rule, inputs, inputs_read).risks();
  } catch (const TooLong&) {
    return std::nullopt;
  }
}

}  // namespace truehit::reference
