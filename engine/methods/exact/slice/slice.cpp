#include "engine/methods/exact/slice/slice.h"

#include <utility>

namespace truehit::exact {
namespace {

// Goes through the program backwards, so that a value's readers are known before it is reached.
class Slicer {
 public:
  Slicer(const Analysis& analysis, std::span<const Goal> goals, Budget& budget)
      : analysis_(analysis),
        program_(analysis.program),
        goals_(goals),
        budget_(budget),
        marks_(analysis.values.size()),
        subproblems_{analysis, budget},
        orderer_{analysis, budget} {}

  Slice slice() {
    for (const Goal& goal : goals_) {
      want(goal.value);
      want(goal.given);
      if (goal.kind != Goal::Kind::kFailure) continue;
      for (ValueId id = goal.value; id != kFalse; id = analysis_.values[id].loop) {
        marks_[id].forced = true;
      }
    }
    force_list_checks();
    for (std::uint32_t i = 0; i < goals_.size(); ++i) {
      if (goals_[i].kind == Goal::Kind::kFailure) continue;
      records_.push_back(
          step_for(kFalse, {.operands = {goals_[i].value, goals_[i].given, kFalse}, .index = i}));
      records_.back().kind = Step::Kind::kRecord;
    }
    Steps steps = lower(0, static_cast<ValueId>(program_.code.size()), 1);
    steps = subproblems_.split(with_records(std::move(steps)), {}, false);
    orderer_.reorder(steps, {}, false);
    find_drops(steps, {});
    return {std::move(steps), std::move(checked_)};
  }

 private:
  struct Marks {
    std::uint32_t readers = 0;
    std::uint32_t read_later_in = 0;  // the last block in which find_drops() met a reader
    bool wanted = false;              // a goal may depend on the value
    bool forced = false;              // the instruction runs even if nothing reads it
  };

  bool is_constant(ValueId id) const {
    return id < program_.code.size() && program_.is_constant(id);
  }

  // Marks all that `first` depends on. A loop's variables read one another, so one backward pass
  // could not tell which of them matter.
  void want(ValueId first) {
    std::vector<ValueId> open{first};
    while (!open.empty()) {
      const ValueId id = open.back();
      open.pop_back();
      if (std::exchange(marks_[id].wanted, true) || is_constant(id)) continue;
      if (id >= program_.code.size()) {
        const std::size_t index = id - program_.code.size();
        const LoopFacts& facts = analysis_.loops[index];
        open.insert(open.end(), {program_.loops[index].begin, facts.cut_before, facts.cut_in_body});
        continue;
      }
      const Instruction& instruction = program_[id];
      const ValueFacts& facts = analysis_.values[id];
      open.insert(open.end(), instruction.operands.begin(), instruction.operands.end());
      open.insert(open.end(), {instruction.guard, facts.loop, facts.owner});
      if (instruction.code == Code::kLoop) open.push_back(program_.loops[instruction.index].again);
      if (facts.owner == kFalse) continue;
      open.insert(open.end(), {program_.variable(id).initial, program_.variable(id).next});
    }
  }

  // The check of an index or a pick needs little that the slice lacks. Run here, it saves the
  // search for faults a second pass over the same states.
  void force_list_checks() {
    if (program_.checks.empty()) return;
    std::vector<bool> at_hand(program_.code.size());
    const auto is_at_hand = [&](ValueId id) -> bool { return at_hand[id]; };
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      const Instruction& instruction = program_[id];
      at_hand[id] =
          marks_[id].wanted || is_constant(id) ||
          (!is_draw(instruction.code) && !is_loop_part(instruction.code) &&
           at_hand[instruction.guard] && std::ranges::all_of(instruction.operands, is_at_hand));
      if (at_hand[id] && instruction.code == Code::kCheck &&
          program_.checks[instruction.index].kind == Check::Kind::kList) {
        marks_[id].forced = true;
      }
    }
  }

  void add_read(Step& step, ValueId id) {
    if (is_constant(id) || std::ranges::find(step.reads, id) != step.reads.end()) return;
    budget_.spend(step.reads.size());
    step.reads.push_back(id);
    ++marks_[id].readers;
  }

  Step step_for(ValueId id, const Instruction& instruction) {
    budget_.spend(400);
    budget_.hold(3 * sizeof(Step));
    Step step{.value = id, .instruction = instruction};
    for (const ValueId operand : instruction.operands) add_read(step, operand);
    add_read(step, instruction.guard);
    return step;
  }

  // A guard matters where it prevents a failure, a large draw from meaningless arguments, or a
  // continuous form that cannot be solved. It also matters for a value with several readers, which
  // stays in a factor for a while: set to 0 where the guard is false, it adds its states to those
  // of other branches and does not multiply them.
  bool needs_guard(ValueId id) const {
    const Instruction& instruction = program_[id];
    const ValueId a = instruction.operands[0];
    const ValueId b = instruction.operands[1];
    if (instruction.may_fail || analysis_.values[a].continuous || analysis_.values[b].continuous) {
      return true;
    }
    if (is_face_count(instruction.code)) return true;
    if (instruction.code == Code::kDraw && !(is_constant(a) && is_constant(b))) return true;
    return marks_[id].readers > 1 && analysis_.values[id].last_source > instruction.guard;
  }

  // The steps for the instructions from `begin` up to `end`, which a trial runs up to `runs` times.
  Steps lower(ValueId begin, ValueId end, double runs) {
    Steps steps;
    for (ValueId id = end; id-- > begin;) {
      Instruction instruction = program_[id];
      if (instruction.code == Code::kEndLoop) {
        lower_loop(instruction.index, runs, steps);
        id = program_.loops[instruction.index].begin;
      } else if ((marks_[id].readers > 0 || marks_[id].forced) &&
                 analysis_.values[id].owner == kFalse && instruction.code != Code::kConstant) {
        if (instruction.may_fail) checked_.push_back(id);
        if (!needs_guard(id)) instruction.guard = kTrue;
        steps.push_back(step_for(id, instruction));
      }
    }
    std::ranges::reverse(steps);
    return steps;
  }

  std::vector<LoopVariable> wanted_variables(const Loop& loop) const {
    std::vector<LoopVariable> variables;
    for (LoopVariable variable : loop.variables) {
      if (marks_[variable.result].readers == 0) variable.result = kFalse;
      if (variable.result != kFalse || marks_[variable.carried].wanted) {
        variables.push_back(variable);
      }
    }
    return variables;
  }

  void lower_loop(std::uint32_t index, double runs, Steps& reversed) {
    const Loop& loop = program_.loops[index];
    const LoopFacts& facts = analysis_.loops[index];
    LoopSlice slice{.index = index,
                    .variables = wanted_variables(loop),
                    .again = loop.again,
                    .limit = loop.limit,
                    .max_passes = facts.max_passes,
                    .max_runs = runs};
    if (facts.can_cut && marks_[facts.cut_after].readers > 0) {
      reversed.push_back(step_for(
          facts.cut_after, {.code = Code::kOr, .operands = {facts.cut_before, loop.end, kFalse}}));
      slice.variables.push_back({kFalse, loop.begin, facts.cut_in_body, loop.end});
      slice.cut = loop.end;
    }
    std::vector<ValueId> results;
    std::vector<ValueId> kept{loop.again};
    for (const LoopVariable& variable : slice.variables) {
      if (variable.result != kFalse) results.push_back(variable.result);
      kept.push_back(variable.next);
    }
    if (results.empty() && !marks_[loop.begin].forced) return;

    for (const ValueId id : kept) ++marks_[id].readers;
    Steps body = lower(loop.begin + 1, loop.end, runs * facts.max_passes);
    Step step = step_for(results.size() == 1 ? results.front() : kFalse,
                         {.code = Code::kLoop, .guard = program_[loop.begin].guard});
    step.kind = Step::Kind::kLoop;
    slice.invariants = read_from_before(loop.begin, body, kept);
    for (const ValueId id : slice.invariants) add_read(step, id);
    for (LoopVariable& variable : slice.variables) {
      add_read(step, variable.initial);
      if (marks_[variable.carried].readers == 0) variable.carried = kFalse;
    }
    step.body = subproblems_.split(std::move(body), kept, true);
    kept.insert(kept.end(), slice.invariants.begin(), slice.invariants.end());
    orderer_.reorder(step.body, kept, true);
    find_drops(step.body, kept);
    step.loop = std::make_unique<LoopSlice>(std::move(slice));
    reversed.push_back(std::move(step));
  }

  std::vector<ValueId> read_from_before(ValueId begin, const Steps& body,
                                        std::vector<ValueId> ids) const {
    for (const Step& step : body) ids.insert(ids.end(), step.reads.begin(), step.reads.end());
    std::erase_if(ids, [&](ValueId id) { return id >= begin || is_constant(id); });
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
  }

  // Puts each kRecord step straight after the last value that it needs, which can then be dropped.
  Steps with_records(Steps steps) {
    Steps reversed;
    reversed.reserve(steps.size() + records_.size());
    for (std::size_t i = steps.size(); i-- > 0;) {
      budget_.spend(4 * records_.size());
      const auto waits = [&](const Step& record) {
        bool reads_it = false;
        for_each_result(steps[i], [&](ValueId id) {
          reads_it = reads_it || std::ranges::count(record.reads, id) > 0;
        });
        return !reads_it;
      };
      const auto ready = std::partition(records_.begin(), records_.end(), waits);
      std::move(ready, records_.end(), std::back_inserter(reversed));
      records_.erase(ready, records_.end());
      reversed.push_back(std::move(steps[i]));
    }
    std::ranges::move(records_, std::back_inserter(reversed));
    std::ranges::reverse(reversed);
    return reversed;
  }

  // Liveness analysis, which fills Step::drops. `kept` are read after the block.
  void find_drops(Steps& steps, std::span<const ValueId> kept) {
    const std::uint32_t block = ++blocks_;
    for (const ValueId id : kept) marks_[id].read_later_in = block;
    for (std::size_t i = steps.size(); i-- > 0;) {
      const auto drop_if_last = [&](ValueId id) {
        if (std::exchange(marks_[id].read_later_in, block) != block) steps[i].drops.push_back(id);
      };
      for_each_result(steps[i], drop_if_last);
      std::ranges::for_each(steps[i].reads, drop_if_last);
    }
    for (Step& step : steps) {
      if (step.kind == Step::Kind::kSubproblem) find_drops(step.body, {&step.value, 1});
    }
  }

  const Analysis& analysis_;
  const Program& program_;
  std::span<const Goal> goals_;
  Budget& budget_;
  std::vector<Marks> marks_;
  SubproblemFinder subproblems_;
  StepOrderer orderer_;
  Steps records_;
  std::vector<ValueId> checked_;
  std::uint32_t blocks_ = 0;
};

}  // namespace

Slice make_slice(const Analysis& analysis, std::span<const Goal> goals, Budget& budget) {
  budget.spend(1000 + 20 * analysis.values.size());
  return Slicer(analysis, goals, budget).slice();
}

}  // namespace truehit::exact
