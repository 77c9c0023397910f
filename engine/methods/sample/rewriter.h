// Copies a program, replacing some of its instructions.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/methods/program/prune.h"

namespace truehit::sample {

class Rewriter {
 public:
  // For each id of `old` in turn, replace(id) may append instructions, and gives the new id of the
  // same value. If replace() gives nothing, the instruction is copied.
  template <class Replace>
  Program rewrite(const Program& old, const Replace& replace) {
    program_ = old;
    program_.code.clear();
    new_ids_.assign(old.code.size(), kFalse);
    new_ids_[kTrue] = kTrue;
    for (ValueId id = 0; id < old.code.size(); ++id) {
      const std::optional<ValueId> replacement = replace(id);
      new_ids_[id] = replacement ? *replacement : append(renamed(old[id]));
    }
    program_.rename([&](ValueId id) { return new_id(id); });
    return program::prune(std::move(program_));
  }

  // The new program so far.
  const Program& program() const { return program_; }

  ValueId new_id(ValueId old_id) const { return new_ids_[old_id]; }

  ValueId append(const Instruction& instruction) {
    program_.code.push_back(instruction);
    return static_cast<ValueId>(program_.code.size() - 1);
  }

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
