// The steps that lead to some of a program's results, and to nothing else.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/methods/exact/analysis.h"
#include "engine/methods/exact/budget.h"

namespace truehit::exact {

// Something to find out.
struct Goal {
  enum class Kind : std::uint8_t {
    kOutput,   // the distribution of `value` where `given` holds, for the output `index`
    kCutOff,   // the same, for Survey::cut_off
    kFailure,  // whether the instruction `value` can fail
  };
  Kind kind = Kind::kOutput;
  ValueId value = kFalse;
  ValueId given = kTrue;
  std::size_t index = 0;
};

struct Step;
using Block = std::vector<Step>;

struct LoopPlan {
  // Only those that matter. `carried` or `result` is kFalse if nothing reads it.
  std::vector<LoopVariable> variables;
  std::vector<ValueId> invariants;  // what the body reads from before the loop
  ValueId again = kFalse;
  ValueId cut = kFalse;  // the result that a cut-off sets, if any
  std::uint32_t limit = 0;
  std::uint32_t most_passes = 0;
  double most_runs = 1;  // how often one trial can start the loop
};

struct Step {
  enum class Kind : std::uint8_t {
    kInstruction,
    kPart,    // `body` gives `value`, from `reads` and from draws that nothing else depends on
    kLoop,    // runs `body` as `loop` says. `value` is its result, if it has just one.
    kReport,  // goal number `instruction.index` is operands[0] given operands[1]
  };
  Kind kind = Kind::kInstruction;
  ValueId value = kFalse;
  // Its guard is kTrue wherever ignoring the guard does no harm, since that keeps values apart.
  Instruction instruction;
  std::vector<ValueId> reads;  // each once, and no constants
  std::vector<ValueId> drops;  // the values that no later step reads
  Block body;
  std::unique_ptr<LoopPlan> loop;

  bool is_last_to_read(ValueId id) const { return std::ranges::find(drops, id) != drops.end(); }
};

// Calls `visit` with each value that a step defines.
template <typename Visit>
void for_each_result(const Step& step, const Visit& visit) {
  if (step.loop) {
    for (const LoopVariable& variable : step.loop->variables) {
      if (variable.result != kFalse) visit(variable.result);
    }
  } else if (step.value != kFalse) {
    visit(step.value);
  }
}

struct Plan {
  Block steps;
  std::vector<ValueId> checked;  // the instructions in it that may fail
};

Plan make_plan(const Survey& survey, std::span<const Goal> goals, Meter& meter);

}  // namespace truehit::exact
