#include "engine/methods/exact/slice/value_uses.h"

#include <algorithm>
#include <cmath>

#include "engine/methods/exact/tables/distribution.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {
namespace {

constexpr double kNoCap = std::numeric_limits<double>::infinity();

// The rounds after which a cap that still rises is lifted, and then every variable's.
constexpr int kRoundsBeforeLifting = 4;
constexpr int kRoundsBeforeGivingUp = 8;

// The operands in which an instruction is linear, if the others are held still.
bool is_linear_in(const Instruction& instruction, std::size_t operand) {
  if (instruction.code == Code::kSelect) return operand > 0;
  if (instruction.code != Code::kOperation) return false;
  const Operator op = instruction.op;
  if (op == Operator::kNegate || op == Operator::kDivide) return operand == 0;
  return operand < 2 &&
         (op == Operator::kAdd || op == Operator::kSubtract || op == Operator::kMultiply);
}

}  // namespace

// Needs flow backwards from the goals, and round each loop until nothing changes.
ValueUses::ValueUses(const Analysis& analysis, const Steps& steps, std::span<const Goal> goals,
                     Budget& budget)
    : program_(analysis.program),
      goals_(goals),
      budget_(budget),
      rewards_(find_rewards(analysis, steps, budget)),
      uses_(analysis.values.size()) {
  follow_rewards(steps);
  for (; changed_; ++round_) {
    changed_ = false;
    sweep(steps);
  }
}

Range ValueUses::range_of(ValueId id) const {
  return id < program_.code.size() ? program_[id].range : Range{};
}

// Gains are found by starting from 0. A cap on those is one on the total only if that is no less.
// And a total that starts out vast would lose small gains to rounding.
bool ValueUses::is_reward(ValueId carried) const {
  constexpr double kVast = 1e12;
  if (!rewards_[carried]) return false;
  const Range start = range_of(program_.variable(carried).initial);
  return start.low < kVast && start.high > -kVast &&
         (uses_[carried].cap == kNoCap || range_of(carried).low >= 0);
}

double ValueUses::cap(ValueId id) const {
  const Range range = range_of(id);
  const double cap = std::max(uses_[id].cap, range.low);
  return cap < range.high && is_small_whole(std::floor(cap)) ? cap : kNoCap;
}

void ValueUses::follow_rewards(const Steps& steps) {
  const auto from_reward = [&](ValueId id) { return id != kFalse && uses_[id].from_reward; };
  for (const Step& step : steps) {
    if (!step.loop) {
      follow_rewards(step.body);
      for (std::size_t i = 0; i < 3 && step.kind == Step::Kind::kInstruction; ++i) {
        if (is_linear_in(step.instruction, i) && from_reward(step.instruction.operands[i])) {
          uses_[step.value].from_reward = true;
        }
      }
      continue;
    }
    for (const LoopVariable& v : step.loop->variables) {
      if (v.carried != kFalse) {
        uses_[v.carried].from_reward = rewards_[v.carried] || from_reward(v.initial);
      }
    }
    follow_rewards(step.body);
    for (const LoopVariable& v : step.loop->variables) {
      if (v.result != kFalse) {
        uses_[v.result].from_reward = from_reward(v.initial) || from_reward(v.next);
      }
    }
  }
}

void ValueUses::need(ValueId id, double cap, bool nonlinear) {
  Use& use = uses_[id];
  if (cap <= use.cap && (use.nonlinear || !nonlinear)) return;
  if (cap > use.cap) use.cap = round_ < kRoundsBeforeLifting ? cap : kNoCap;
  use.nonlinear = use.nonlinear || nonlinear;
  changed_ = true;
}

void ValueUses::need_all(ValueId id) {
  need(id, kNoCap, true);
}

void ValueUses::sweep(const Steps& steps) {
  budget_.spend(40 * steps.size());
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    switch (step->kind) {
      case Step::Kind::kInstruction: sweep_instruction(*step); break;
      case Step::Kind::kSubproblem: sweep(step->body); break;
      case Step::Kind::kLoop: sweep_loop(*step); break;
      case Step::Kind::kRecord: {
        const Goal& goal = goals_[step->instruction.index];
        need(goal.value, kNoCap,
             goal.kind != Goal::Kind::kOutput ||
                 program_.rule->outputs[goal.index].kind != OutputKind::kMean);
        need_all(goal.given);
        break;
      }
    }
  }
}

void ValueUses::sweep_loop(const Step& step) {
  const auto pass_back = [&](ValueId LoopVariable::*from) {
    for (const LoopVariable& variable : step.loop->variables) {
      if (variable.*from == kFalse) continue;
      if (round_ >= kRoundsBeforeGivingUp) need_all(variable.*from);
      const Use use = uses_[variable.*from];
      need(variable.initial, use.cap, use.nonlinear);
      need(variable.next, use.cap, use.nonlinear);
    }
  };
  need_all(step.instruction.guard);
  need_all(step.loop->again);
  pass_back(&LoopVariable::result);
  sweep(step.body);
  pass_back(&LoopVariable::carried);
}

void ValueUses::sweep_instruction(const Step& step) {
  const Instruction& instruction = step.instruction;
  const Use result = uses_[step.value];
  need_all(instruction.guard);
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    need(instruction.operands[i],
         instruction.may_fail ? kNoCap : cap_through(instruction, i, result.cap),
         result.nonlinear || !passes_linearly(instruction, i));
  }
}

// A product is linear in one factor only, and the other must be known in full.
bool ValueUses::passes_linearly(const Instruction& instruction, std::size_t operand) const {
  if (!is_linear_in(instruction, operand)) return false;
  return instruction.code == Code::kSelect || instruction.op != Operator::kMultiply ||
         (uses_[instruction.operands[operand]].from_reward &&
          !uses_[instruction.operands[1 - operand]].from_reward);
}

// The cap of an operand, given that of the result.
double ValueUses::cap_through(const Instruction& instruction, std::size_t operand,
                              double cap) const {
  if (instruction.code == Code::kSelect) return operand > 0 ? cap : kNoCap;
  if (instruction.code != Code::kOperation || operand > 1) return kNoCap;
  const Operator op = instruction.op;
  const Range other = range_of(instruction.operands[1 - operand]);
  if (is_comparison(op)) {
    const bool tie_counts_as_above = operand == 0
                                         ? op == Operator::kLess || op == Operator::kGreaterEqual
                                         : op == Operator::kGreater || op == Operator::kLessEqual;
    return tie_counts_as_above ? std::ceil(other.high) : std::floor(other.high) + 1;
  }
  if (op == Operator::kMin) return std::min(cap, std::ceil(other.high));
  if (op == Operator::kMax || (op == Operator::kAdd && other.low >= 0)) return cap;
  if (operand == 0 && traits(op).step_offset) return cap;

  // These rise with the operand, so any number that is seen to reach the cap will do.
  double guess = kNoCap;
  if (op == Operator::kAdd) guess = cap - other.low;
  if (op == Operator::kSubtract && operand == 0) guess = cap + other.high;
  if (op == Operator::kMultiply && other.low > 0) guess = cap / other.low;
  if (op == Operator::kDivide && operand == 0 && other.low > 0) guess = cap * other.high;
  guess = std::floor(guess) + 1;
  const bool reaches =
      evaluate(op, guess, other.low) >= cap && evaluate(op, guess, other.high) >= cap;
  return std::isfinite(guess) && reaches ? guess : kNoCap;
}

}  // namespace truehit::exact
