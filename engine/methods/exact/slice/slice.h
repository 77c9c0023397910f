// The backward slice of a program: only the steps that some of its results depend on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/methods/exact/slice/analysis.h"

namespace truehit::exact {

// One question for the solver.
struct Goal {
  enum class Kind : std::uint8_t {
    kOutput,   // the distribution of `value` where `given` holds, for the output `index`
    kCutOff,   // the distribution of `value`, which is Analysis::cut_off
    kFailure,  // whether the instruction `value` can fail
  };
  Kind kind = Kind::kOutput;
  ValueId value = kFalse;
  ValueId given = kTrue;
  std::size_t index = 0;
};

struct Step;
using Steps = std::vector<Step>;

struct LoopSlice {
  std::uint32_t index = 0;  // in Program::loops
  // The variables in the slice. A `carried` or a `result` that nothing reads is kFalse.
  std::vector<LoopVariable> variables;
  std::vector<ValueId> invariants;  // what the body reads from before the loop
  ValueId again = kFalse;
  ValueId cut = kFalse;  // the result that a cut-off sets, if any
  std::uint32_t limit = 0;
  double max_passes = 0;
  double max_runs = 1;  // how often one trial can start the loop
};

// A guess, from the ranges of values, at the table that a step leaves its result in.
struct TableGuess {
  double bits = 0;                // log2 of its rows. It is seldom too low, and often far too high.
  std::uint32_t next_reader = 0;  // how many steps on it is next read, or 0 if never
};

struct Step {
  enum class Kind : std::uint8_t {
    kInstruction,
    kSubproblem,  // `body` gives `value`, from `reads` and from draws of its own
    kLoop,        // repeats `body` as `loop` says; `value` is the result, if there is only one
    kRecord,      // goal number `instruction.index` is operands[0] given operands[1]
  };
  Kind kind = Kind::kInstruction;
  ValueId value = kFalse;
  // The guard is replaced by kTrue wherever that does no harm, which keeps values independent.
  Instruction instruction;
  std::vector<ValueId> reads;  // each once, and no constants
  std::vector<ValueId> drops;  // the values that no later step reads
  Steps body;
  std::unique_ptr<LoopSlice> loop;
  TableGuess table;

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

struct Slice {
  Steps steps;
  std::vector<ValueId> checked;  // the slice's instructions that may fail
};

Slice make_slice(const Analysis& analysis, std::span<const Goal> goals, Budget& budget);

inline constexpr std::uint32_t kNoStep = ~std::uint32_t{0};

// subproblems.cpp: the stage of make_slice() that nests steps in kSubproblem steps.
struct SubproblemFinder {
  const Analysis& analysis;
  Budget& budget;
  // For each value, the step of its block that defines it, once that block has been split.
  std::vector<std::uint32_t> step_of = std::vector(analysis.values.size(), kNoStep);

  // `kept` are read after the block. A loop's body must be split before the block around it.
  Steps split(Steps steps, std::span<const ValueId> kept, bool is_loop_body);
};

// order.cpp: the stage after that, which orders steps so that few values are alive together.
struct StepOrderer {
  const Analysis& analysis;
  Budget& budget;
  std::vector<std::uint32_t> node_of = std::vector(analysis.values.size(), kNoStep);

  // Orders the block and its subproblems, but not the bodies of its loops.
  void reorder(Steps& steps, std::span<const ValueId> kept, bool is_loop_body);
};

}  // namespace truehit::exact
