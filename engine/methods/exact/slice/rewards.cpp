// Finds the variables that their loops only add to.
//
// Call a value an offset of a variable if it is the variable plus something that does not depend on
// it. The variable is a reward if it ends each pass as an offset, and no offset is put to any use
// but making another: in a sum, in both arms of a select, or as a variable of an inner loop.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "engine/methods/exact/slice/value_uses.h"

namespace truehit::exact {
namespace {

class RewardFinder {
 public:
  RewardFinder(const Steps& steps, Budget& budget) : budget_(budget) { list_readers(steps, false); }

  const std::vector<const LoopVariable*>& variables() const { return variables_; }

  bool is_reward(const LoopVariable& variable) {
    if (variable.carried == kFalse || variable.next == variable.carried) return false;
    offsets_ = {variable.carried};
    std::vector<ValueId> open{variable.carried};
    std::vector<Reader> met;
    const auto add = [&](ValueId id) {
      if (id != kFalse && offsets_.insert(id).second) open.push_back(id);
    };
    while (!open.empty()) {
      const ValueId id = open.back();
      open.pop_back();
      for (const Reader& reader : readers_[id]) {
        budget_.spend(100);
        met.push_back(reader);
        if (reader.variable == &variable) continue;
        if (reader.variable != nullptr && reader.variable->initial == id) {
          add(reader.variable->carried);
          add(reader.variable->result);
        } else if (reader.variable == nullptr) {
          if (reader.step == nullptr || !can_pass_on(reader.step->instruction, id)) return false;
          add(reader.step->value);
        }
      }
    }
    return is_offset(variable.next) && std::ranges::all_of(met, [&](const Reader& reader) {
             return reader.variable == &variable || gives_offset(reader);
           });
  }

 private:
  // An instruction, or a variable that starts or goes on as the value, or else a loop's test.
  struct Reader {
    const Step* step = nullptr;
    const LoopVariable* variable = nullptr;
  };

  void list_readers(const Steps& steps, bool in_loop) {
    for (const Step& step : steps) {
      list_readers(step.body, in_loop || step.loop != nullptr);
      if (step.kind == Step::Kind::kInstruction && in_loop) {
        budget_.spend(50 * step.reads.size());
        for (const ValueId id : step.reads) readers_[id].push_back({.step = &step});
      }
      if (!step.loop) continue;
      for (const ValueId id : {step.instruction.guard, step.loop->again})
        readers_[id].emplace_back();
      for (const LoopVariable& variable : step.loop->variables) {
        variables_.push_back(&variable);
        for (const ValueId id : {variable.initial, variable.next}) {
          readers_[id].push_back({.variable = &variable});
        }
      }
    }
  }

  static bool can_pass_on(const Instruction& instruction, ValueId id) {
    if (instruction.guard == id) return false;
    if (instruction.code == Code::kSelect) return instruction.operands[0] != id;
    return instruction.code == Code::kOperation &&
           (instruction.op == Operator::kAdd ||
            (instruction.op == Operator::kSubtract && instruction.operands[1] != id));
  }

  bool is_offset(ValueId id) const { return offsets_.contains(id); }

  bool gives_offset(const Reader& reader) const {
    if (reader.variable != nullptr) {
      return is_offset(reader.variable->initial) && is_offset(reader.variable->next);
    }
    const auto [a, b, c] = reader.step->instruction.operands;
    return reader.step->instruction.code == Code::kSelect ? is_offset(b) && is_offset(c)
                                                          : is_offset(a) != is_offset(b);
  }

  Budget& budget_;
  std::vector<const LoopVariable*> variables_;
  std::unordered_map<ValueId, std::vector<Reader>> readers_;
  std::unordered_set<ValueId> offsets_;
};

}  // namespace

std::vector<bool> find_rewards(const Analysis& analysis, const Steps& steps, Budget& budget) {
  std::vector<bool> rewards(analysis.values.size());
  RewardFinder finder(steps, budget);
  for (const LoopVariable* variable : finder.variables()) {
    if (finder.is_reward(*variable)) rewards[variable->carried] = true;
  }
  return rewards;
}

}  // namespace truehit::exact
