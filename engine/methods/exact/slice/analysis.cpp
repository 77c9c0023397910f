#include "engine/methods/exact/slice/analysis.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace truehit::exact {
namespace {

// The passes after which `test` must fail, if it compares a counter with a bounded value.
double passes_allowed(const Program& program, const Loop& loop, const Instruction& test) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  const bool strict = test.op == Operator::kLess || test.op == Operator::kGreater;
  const bool mirrored = test.op == Operator::kGreater || test.op == Operator::kGreaterEqual;
  const bool is_inequality = strict || mirrored || test.op == Operator::kLessEqual;
  if (test.code != Code::kOperation || !is_inequality) return kAny;
  const ValueId counter = test.operands[mirrored ? 1 : 0];
  const double end = program[test.operands[mirrored ? 0 : 1]].range.high;
  for (const LoopVariable& variable : loop.variables) {
    if (counter != variable.carried && counter != variable.next) continue;
    const Range& start = program[variable.initial].range;
    // Past 2^53, adding 1 changes nothing.
    if (!counts_up(program, variable) || !start.whole || start.low < -0x1p52 || end > 0x1p52) break;
    const double first_too_high = strict ? std::ceil(end) : std::floor(end) + 1;
    return std::max(1.0, first_too_high - start.low + (counter == variable.carried ? 1 : 0));
  }
  return kAny;
}

double passes_allowed(const Program& program, const Loop& loop) {
  constexpr int kMaxConjuncts = 32;
  double passes = std::numeric_limits<double>::infinity();
  std::vector<ValueId> conjuncts{loop.again};
  for (int seen = 0; seen < kMaxConjuncts && !conjuncts.empty(); ++seen) {
    const Instruction& test = program[conjuncts.back()];
    conjuncts.pop_back();
    const auto [a, b, unused] = test.operands;
    if (test.code == Code::kAnd) conjuncts.insert(conjuncts.end(), {a, b});
    passes = std::min(passes, passes_allowed(program, loop, test));
  }
  return passes;
}

bool gives_continuous(const Instruction& instruction, const std::vector<ValueFacts>& values) {
  if (instruction.code == Code::kDraw) return traits(instruction.draw).continuous();
  const auto continuous = [&](ValueId operand) { return values[operand].continuous; };
  const bool passes_on =
      instruction.code == Code::kSelect ||
      (instruction.code == Code::kOperation && traits(instruction.op).continuous());
  return passes_on && std::ranges::any_of(instruction.operands, continuous);
}

// Iterates to a fixed point, since a loop's variable can get a continuous value from the end of the
// body. Long chains of those are rare, so after a few rounds every variable counts as continuous.
void find_continuous(const Program& program, std::vector<ValueFacts>& values) {
  constexpr int kRounds = 4;
  bool changed = true;
  for (int round = 0; changed; ++round) {
    changed = false;
    for (ValueId id = 0; id < program.code.size(); ++id) {
      const LoopVariable* variable = values[id].owner != kFalse ? &program.variable(id) : nullptr;
      const bool continuous = variable ? values[variable->initial].continuous ||
                                             values[variable->next].continuous || round > kRounds
                                       : gives_continuous(program[id], values);
      if (continuous && !values[id].continuous) {
        values[id].continuous = true;
        changed = !program.loops.empty();
      }
    }
  }
}

}  // namespace

bool counts_up(const Program& program, const LoopVariable& variable) {
  const Instruction& sum = program[variable.next];
  return sum.code == Code::kOperation && sum.op == Operator::kAdd &&
         std::min(sum.operands[0], sum.operands[1]) == kTrue &&
         std::max(sum.operands[0], sum.operands[1]) == variable.carried;
}

Analysis::Analysis(const Program& analysed)
    : program(analysed),
      values(program.code.size() + program.loops.size() + 1),
      loops(program.loops.size()),
      origin(static_cast<ValueId>(values.size() - 1)) {
  ValueId open = kFalse;
  for (ValueId id = 0; id < program.code.size(); ++id) {
    const Instruction& instruction = program[id];
    ValueFacts& value = values[id];
    if (instruction.code == Code::kEndLoop) open = values[open].loop;
    value.loop = open;
    if (instruction.code == Code::kCarried || instruction.code == Code::kResult) {
      value.owner = program.loops[instruction.index].begin;
    }
    value.last_source = is_draw(instruction.code) ? id : value.owner;
    for (const ValueId operand : instruction.operands) {
      value.last_source = std::max(value.last_source, values[operand].last_source);
    }
    if (instruction.code == Code::kLoop) {
      open = loops[instruction.index].cut_in_body = id;
    } else if (instruction.code == Code::kEndLoop) {
      const Loop& loop = program.loops[instruction.index];
      LoopFacts& facts = loops[instruction.index];
      const double passes = passes_allowed(program, loop);
      facts.max_passes = std::min(passes, loop.most_passes());
      facts.can_cut =
          (loop.limit != kNoLimit && passes > loop.limit) || facts.cut_in_body != loop.begin;
      if (!facts.can_cut) continue;
      ValueId& chain = open == kFalse ? cut_off : loops[program[open].index].cut_in_body;
      facts.cut_before = chain;
      chain = facts.cut_after = static_cast<ValueId>(program.code.size() + instruction.index);
      values[chain].last_source = loop.begin;
      inner_loop_can_cut = inner_loop_can_cut || open != kFalse;
    }
  }
  find_continuous(program, values);
}

}  // namespace truehit::exact
