// The passes that rewrite a program to run faster in lanes. A rewritten program makes the same
// draws, and computes the same values to the bit.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/methods/program/pools.h"
#include "engine/methods/program/ranges.h"

namespace truehit::sample {

// Replaces arithmetic that depends on only a few bools with selects among its precomputed results.
// Games pick modifiers by a few rolls, and then take roots and floors of them.
Program tabulate(Program program);

// Replaces a floor of arithmetic on doubles with a division of whole numbers.
// For whole x and y, floor(x - 0.6 * y + 0.1) is floor((5 * x - 3 * y) / 5), which takes 16-bit
// lanes and so a quarter of the vectors. A floor is replaced only where no rounding of its doubles
// could tell the two apart: floor(0.7 * x) stays, since 0.7 * 90 falls just short of 63.
Program clear_fractions(Program program);

// In a program with loops, narrows whole numbers by the tests of their branches. A loop with no
// limit allows for 2^53 passes, which takes doubles, but the limit on steps ends a trial while a
// counter still fits in 32 bits.
Program narrow_loops(Program program);

inline Program optimize(Program program) {
  program = narrow_loops(bind_by_place(std::move(program)));
  // A longer program would take longer to optimise than a short run gains.
  constexpr std::size_t kMaxCode = 4096;
  if (program.code.size() > kMaxCode) return program;
  return clear_fractions(tabulate(std::move(program)));
}

// Copies a program for one of the passes, replacing some of its instructions.
class Rewriter {
 public:
  // For each id of `old` in turn, replace(id) may append to program(), and gives the new id of the
  // same value. If replace() gives nothing, the instruction is copied.
  template <class Replace>
  Program rewrite(const Program& old, const Replace& replace) {
    program_ = old;
    program_.code.clear();
    new_ids_.assign(old.code.size(), kFalse);
    new_ids_[kTrue] = kTrue;
    for (ValueId id = 0; id < old.code.size(); ++id) {
      const std::optional<ValueId> replacement = replace(id);
      new_ids_[id] = replacement ? *replacement : program_.append(renamed(old[id]));
    }
    program_.rename([&](ValueId id) { return new_id(id); });
    return program::prune(std::move(program_));
  }

  // The new program so far.
  Program& program() { return program_; }

  ValueId new_id(ValueId old_id) const { return new_ids_[old_id]; }

 private:
  Instruction renamed(Instruction instruction) const {
    instruction.guard = new_id(instruction.guard);
    for (ValueId& operand : instruction.operands) operand = new_id(operand);
    return instruction;
  }

  Program program_;
  std::vector<ValueId> new_ids_;
};

}  // namespace truehit::sample
