// Bounds for the variables of loops, which one pass over the program cannot know.
//
// A variable's range starts as that of its initial value, and is widened round by round to a fixed
// point. Either of two arguments proves an end: no pass can cross it, or `limit` passes cannot get
// that far, given the variable's drift, which bounds its change in one pass.
#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/methods/program/ranges.h"
#include "engine/rule/limits.h"

namespace truehit::program {
namespace {

// The rounds after which an end that still moves is widened to what its drift allows, and then to
// infinity. After kMaxRounds, every variable's range is left open.
constexpr int kRoundsBeforeWidening = 2;
constexpr int kRoundsBeforeOpening = 12;
constexpr int kMaxRounds = 24;

// Instructions that one round may visit to find drifts. Past it, variables just get wider lanes.
constexpr std::size_t kDriftBudget = 2'000'000;

Interval sum_of(const Interval& a, const Interval& b) {
  return {a.low + b.low, a.high + b.high};
}

Interval negated(const Interval& a) {
  return {-a.high, -a.low};
}

Interval intersection(const Interval& a, const Interval& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

Interval enclosing(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// The sum of up to `count` steps.
Interval repeated(const Interval& step, double count) {
  if (count == 0) return {0, 0};
  return {std::min(0.0, step.low) * count, std::max(0.0, step.high) * count};
}

class LoopRanges {
 public:
  LoopRanges(Program& program, std::span<const CountedLoop> counted, bool heeds_branches)
      : program_(program),
        counted_(counted),
        heeds_branches_(heeds_branches),
        drift_(program.code.size()) {}

  void run() {
    infer_all(true);
    for (int rounds = 1; grow(rounds); ++rounds) {
      if (rounds == kMaxRounds) {
        for_each_variable([](const Loop&, const LoopVariable&, Range& range) { range = {}; });
        return infer_all(false);
      }
      infer_all(false);
    }
    // One narrowing step takes back a widening that went too far. It is sound at a fixed point.
    for_each_variable([&](const Loop& loop, const LoopVariable& variable, Range& range) {
      range = implied(loop, variable);
    });
    infer_all(false);
  }

 private:
  template <class Visit>
  void for_each_variable(const Visit& visit) {
    for (const Loop& loop : program_.loops) {
      for (const LoopVariable& variable : loop.variables) {
        visit(loop, variable, program_.code[variable.carried].range);
      }
    }
  }

  const Range& range_of(ValueId id) const { return program_[id].range; }

  void infer_all(bool first) {
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      Instruction& instruction = program_.code[id];
      if (instruction.code == Code::kCarried) {
        const Range& initial = range_of(program_.variable(id).initial);
        instruction.range = first ? initial : hull(instruction.range, initial);
      } else if (instruction.code == Code::kResult) {
        instruction.range =
            hull(range_of(program_.variable(id).initial), range_of(program_.variable(id).next));
      } else {
        infer_range(program_, instruction);
        if (heeds_branches_) narrow_by_branch(instruction);
      }
    }
    for (const CountedLoop& loop : counted_) {
      const double passes = range_of(loop.high).high - range_of(loop.low).low + 1;
      program_.loops[loop.loop].limit =
          static_cast<std::uint32_t>(std::clamp(passes, 1.0, double{kMaxLoopLimit}));
    }
  }

  // `if level > 0 { level -= 1 }` never takes a level below 0.
  void narrow_by_branch(Instruction& instruction) const {
    if (!instruction.range.whole || instruction.may_fail) return;
    const auto [a, b, c] = instruction.operands;
    Range narrowed = instruction.range;
    if (instruction.code == Code::kSelect) {
      narrowed = hull(range_given(b, a, true), range_given(c, a, false));
    } else if (instruction.code == Code::kOperation && !is_comparison(instruction.op)) {
      narrowed = range_of_operation(instruction.op, range_given(a, instruction.guard, true),
                                    range_given(b, instruction.guard, true));
    }
    const Interval both = intersection(instruction.range, narrowed);
    if (both.low <= both.high) instruction.range = {both, true};
  }

  // If the test rules out all of a range, its nearest number stands in, so that a range never
  // shrinks from one round to the next.
  Range range_given(ValueId value, ValueId test, bool holds) const {
    const Range& range = range_of(value);
    const Interval allowed = allowed_by(test, value, holds);
    if (allowed.low > allowed.high) return range;
    return {{std::clamp(range.low, allowed.low, allowed.high),
             std::clamp(range.high, allowed.low, allowed.high)},
            range.whole};
  }

  // Whether any variable's range had to grow.
  bool grow(int rounds) {
    find_drifts();
    bool grew = false;
    for_each_variable([&](const Loop& loop, const LoopVariable& variable, Range& range) {
      Range wider = hull(range, implied(loop, variable));
      if (wider == range) return;
      if (rounds > kRoundsBeforeWidening && !wider.is_bool()) {
        const Interval widened = rounds > kRoundsBeforeOpening ? Interval{} : reach(loop, variable);
        if (wider.low < range.low) wider.low = widened.low;
        if (wider.high > range.high) wider.high = widened.high;
      }
      range = wider;
      grew = true;
    });
    return grew;
  }

  // Where the variable can be when the last pass starts.
  Interval reach(const Loop& loop, const LoopVariable& variable) const {
    return sum_of(range_of(variable.initial),
                  repeated(drift_[variable.carried], loop.most_passes() - 1));
  }

  Range implied(const Loop& loop, const LoopVariable& variable) const {
    const Range& next = range_of(variable.next);
    const Range going_on{intersection(next, allowed_by(loop.again, variable.next)), next.whole};
    const Range& initial = range_of(variable.initial);
    const Range any_pass = going_on.low <= going_on.high ? hull(initial, going_on) : initial;
    return {intersection(any_pass, reach(loop, variable)), any_pass.whole};
  }

  // Where `value` can be if `test` holds, or if it does not, as far as its first few parts show.
  Interval allowed_by(ValueId test, ValueId value, bool holds = true, int depth = 4) const {
    const Instruction& instruction = program_[test];
    const auto [a, b, unused] = instruction.operands;
    const Operator op = instruction.op;
    if (instruction.code == (holds ? Code::kAnd : Code::kOr) && depth > 0) {
      return intersection(allowed_by(a, value, holds, depth - 1),
                          allowed_by(b, value, holds, depth - 1));
    }
    if (instruction.code == Code::kOperation && op == Operator::kNot && depth > 0) {
      return allowed_by(a, value, !holds, depth - 1);
    }
    const bool less = op == Operator::kLess || op == Operator::kLessEqual;
    const bool greater = op == Operator::kGreater || op == Operator::kGreaterEqual;
    // Only whole numbers are bounded so, since a normal draw's range leaves its far tails out.
    if (instruction.code != Code::kOperation || !(less || greater) || (a != value && b != value) ||
        !range_of(a).whole || !range_of(b).whole) {
      return {};
    }
    const double gap = (op == Operator::kLess || op == Operator::kGreater) == holds ? 1 : 0;
    const Range& other = range_of(a == value ? b : a);
    Interval allowed;
    if ((less == holds) == (a == value)) {
      allowed.high = other.high - gap;
    } else {
      allowed.low = other.low + gap;
    }
    return allowed;
  }

  // Inner loops come later in the list, and are needed first.
  void find_drifts() {
    std::size_t spent = 0;
    for (auto loop = program_.loops.rbegin(); loop != program_.loops.rend(); ++loop) {
      spent += loop->variables.size() * (loop->end - loop->begin);
      for (const LoopVariable& variable : loop->variables) {
        drift_[variable.carried] = spent <= kDriftBudget ? drift(*loop, variable) : Interval{};
      }
    }
  }

  // Bounds on next - carried, from bounds on value - carried for each value of the body in turn.
  Interval drift(const Loop& loop, const LoopVariable& variable) const {
    std::vector<Interval> offsets(loop.end - loop.begin);
    const auto offset = [&](ValueId id) {
      const Interval by_range = outward(sum_of(range_of(id), negated(range_of(variable.carried))));
      return id > loop.begin ? intersection(by_range, offsets[id - loop.begin]) : by_range;
    };
    offsets[variable.carried - loop.begin] = {0, 0};
    for (ValueId id = variable.carried + 1; id < loop.end; ++id) {
      const Instruction& instruction = program_[id];
      const auto [a, b, c] = instruction.operands;
      const auto is = [&](Operator op) {
        return instruction.code == Code::kOperation && instruction.op == op;
      };
      Interval& result = offsets[id - loop.begin];
      if (is(Operator::kAdd)) {
        result = intersection(sum_of(offset(a), added(id, b)), sum_of(offset(b), added(id, a)));
      } else if (is(Operator::kSubtract)) {
        result = sum_of(offset(a), negated(added(id, b)));
      } else if (is(Operator::kMin) || is(Operator::kMax)) {
        result = enclosing(offset(a), offset(b));
      } else if (instruction.code == Code::kSelect) {
        result = enclosing(offset(b), offset(c));
      } else if (instruction.code == Code::kResult) {
        const LoopVariable& inner = program_.variable(id);
        const double passes = program_.loops[instruction.index].most_passes();
        result = sum_of(offset(inner.initial), repeated(drift_[inner.carried], passes));
      }
    }
    return offset(variable.next);
  }

  // How far adding `addend` can move a value. A rounded sum is no farther from the true one than
  // the value itself is, so it moves by between nothing and twice the addend.
  Interval added(ValueId sum, ValueId addend) const {
    const Range& range = range_of(sum);
    const bool exact = range.whole && range.low > -kMaxWhole && range.high < kMaxWhole;
    const Interval& step = range_of(addend);
    return exact ? step : repeated(step, 2);
  }

  // Makes up for the rounding of a difference of ends.
  static Interval outward(const Interval& bounds) {
    const auto exact = [](double x) { return x == std::floor(x) && std::abs(x) < kMaxWhole; };
    return exact(bounds.low) && exact(bounds.high) ? bounds : repeated(bounds, 2);
  }

  Program& program_;
  std::span<const CountedLoop> counted_;
  bool heeds_branches_;
  std::vector<Interval> drift_;  // by the id of a kCarried
};

}  // namespace

void narrow_loop_ranges(Program& program, std::span<const CountedLoop> counted) {
  if (!program.loops.empty()) LoopRanges(program, counted, false).run();
}

void narrow_loop_ranges_by_branches(Program& program) {
  LoopRanges(program, {}, true).run();
}

}  // namespace truehit::program
