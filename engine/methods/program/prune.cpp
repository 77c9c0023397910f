// Removes the instructions that no trial needs.
#include <numeric>
#include <utility>
#include <vector>

#include "engine/methods/program/ranges.h"

namespace truehit::program {
namespace {

class Pruner {
 public:
  explicit Pruner(Program program)
      : old_(std::move(program)), alias_(old_.code.size()), live_(old_.code.size()) {
    std::iota(alias_.begin(), alias_.end(), 0);
  }

  Program run() {
    pending_ = {kFalse, kTrue};
    for (ValueId id = kTrue + 1; id < old_.code.size(); ++id) id = simplify(id);
    for (const ProgramOutput& output : old_.outputs) {
      pending_.insert(pending_.end(), {alias_[output.value], alias_[output.given]});
    }
    while (!pending_.empty()) {
      const ValueId id = pending_.back();
      pending_.pop_back();
      if (!live_[id]) keep(id);
    }
    return renumbered();
  }

 private:
  // Points the readers of `id` at a simpler value, if there is one. Returns the last id that it
  // covers.
  ValueId simplify(ValueId id) {
    Instruction& instruction = old_.code[id];
    instruction.guard = alias_[instruction.guard];
    for (ValueId& operand : instruction.operands) operand = alias_[operand];
    if (instruction.code == Code::kLoop && instruction.guard == kFalse) return skip_loop(id);
    const auto [a, b, c] = instruction.operands;
    if (instruction.guard == kFalse) {
      alias_[id] = kFalse;
    } else if (old_.has_effect(instruction)) {
      pending_.push_back(id);
    } else if (!is_loop_part(instruction.code) && instruction.range.low == instruction.range.high) {
      make_constant(id);
    } else if (instruction.code == Code::kSelect && old_.is_constant(a)) {
      alias_[id] = a == kFalse ? c : b;
    }
    return id;
  }

  void make_constant(ValueId id) {
    const double value = old_[id].range.low;
    old_.code[id] = {.code = Code::kConstant, .range = exactly(value)};
    if (value == 0) alias_[id] = kFalse;
    if (value == 1) alias_[id] = kTrue;
  }

  ValueId skip_loop(ValueId begin) {
    const Loop& loop = old_.loops[old_[begin].index];
    for (const LoopVariable& variable : loop.variables) {
      alias_[variable.result] = alias_[variable.initial];
    }
    return loop.end + static_cast<ValueId>(loop.variables.size());
  }

  void keep(ValueId id) {
    live_[id] = true;
    const Instruction& instruction = old_[id];
    pending_.push_back(instruction.guard);
    pending_.insert(pending_.end(), instruction.operands.begin(), instruction.operands.end());
    if (instruction.code == Code::kLoop) {
      const Loop& loop = old_.loops[instruction.index];
      pending_.insert(pending_.end(), {loop.end, alias_[loop.again]});
    } else if (instruction.code == Code::kCarried || instruction.code == Code::kResult) {
      const LoopVariable& variable = old_.variable(id);
      pending_.insert(pending_.end(), {alias_[variable.initial], variable.carried,
                                       alias_[variable.next], variable.result});
    }
  }

  Program renumbered() {
    Program program{
        .rule = old_.rule, .draws = old_.draws, .inputs_read = std::move(old_.inputs_read)};
    std::vector<ValueId> new_id(old_.code.size());
    std::vector<std::uint32_t> new_loop(old_.loops.size());
    for (ValueId id = 0; id < old_.code.size(); ++id) {
      if (!live_[id]) continue;
      new_id[id] = program.append(old_[id]);
      Instruction& instruction = program.code.back();
      instruction.guard = id <= kTrue ? kTrue : new_id[instruction.guard];
      for (ValueId& operand : instruction.operands) operand = new_id[operand];
      if (instruction.code == Code::kCheck) {
        program.checks.push_back(old_.checks[instruction.index]);
        instruction.index = static_cast<std::uint32_t>(program.checks.size() - 1);
      } else if (instruction.code == Code::kLoop) {
        new_loop[instruction.index] = static_cast<std::uint32_t>(program.loops.size());
        program.loops.push_back(old_.loops[instruction.index]);
      }
      if (is_loop_part(instruction.code)) instruction.index = new_loop[instruction.index];
    }
    for (Loop& loop : program.loops) {
      std::erase_if(loop.variables, [&](const LoopVariable& v) { return !live_[v.carried]; });
    }
    program.outputs = std::move(old_.outputs);
    program.rename([&](ValueId id) { return new_id[alias_[id]]; });
    return program;
  }

  Program old_;
  std::vector<ValueId> alias_;
  std::vector<bool> live_;
  std::vector<ValueId> pending_;
};

}  // namespace

Program prune(Program program) {
  return Pruner(std::move(program)).run();
}

}  // namespace truehit::program
