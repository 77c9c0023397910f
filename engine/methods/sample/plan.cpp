#include "engine/methods/sample/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/methods/sample/allocate.h"
#include "engine/methods/sample/kernel_choice.h"
#include "engine/rule/limits.h"

namespace truehit::sample {
namespace {

using Kind = Step::Kind;

class Planner {
 public:
  explicit Planner(const Program& program) : program_(program), values_(program.code.size()) {}

  Plan run() {
    plan_.steps.reserve(2 * program_.code.size());
    plan_.loops.resize(program_.loops.size());
    find_wanted_lanes();
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      if (is_needed(id)) add_instruction(id);
    }
    set_guard(kTrue);
    for (std::uint32_t i = 0; i < program_.outputs.size(); ++i) add_output(i);
    return std::move(plan_);
  }

 private:
  // A value is put in every kind of lane that a reader wants, right where it is computed.
  struct Value {
    std::array<bool, kLaneKinds> wanted{};
    std::array<Register, kLaneKinds> registers{};
    std::size_t depth = 0;  // in loops
  };

  struct OpenLoop {
    std::uint32_t index = 0;
    std::map<std::uint32_t, Register> captured;  // by the number of the value's own register
  };

  Lane lane_of(const LoopVariable& variable) const {
    return std::max(lane_for(program_[variable.carried].range),
                    lane_for(program_[variable.result].range));
  }

  Lane lane_of(const ProgramOutput& output) const {
    return program_.is_constant(output.value) ? Lane::kReal
                                              : lane_for(program_[output.value].range);
  }

  void find_wanted_lanes() {
    const auto want = [&](ValueId id, Lane lane) {
      if (id != Operand::kNumber) values_[id].wanted[static_cast<int>(lane)] = true;
    };
    for (const Loop& loop : program_.loops) {
      want(loop.again, Lane::kMask);
      for (const LoopVariable& variable : loop.variables) {
        want(variable.initial, lane_of(variable));
        want(variable.next, lane_of(variable));
      }
    }
    for (const ProgramOutput& output : program_.outputs) {
      want(output.value, lane_of(output));
      want(output.given, Lane::kMask);
    }
    for (auto id = static_cast<ValueId>(program_.code.size()); id-- > 0;) {
      if (!is_needed(id)) continue;
      want(program_[id].guard, Lane::kMask);
      if (program_[id].code >= Code::kLoop) continue;
      for (const Operand& x : recipe_for(program_, id).operands) want(x.id, x.lane);
    }
  }

  // An operation that all its readers have fused into their own is not.
  bool is_needed(ValueId id) const {
    const Instruction& instruction = program_[id];
    if (instruction.code != Code::kOperation) return instruction.code != Code::kConstant;
    return instruction.may_fail || values_[id].wanted != std::array<bool, kLaneKinds>{};
  }

  void add_instruction(ValueId id) {
    const Instruction& instruction = program_[id];
    set_guard(instruction.code >= Code::kLoop ? kTrue : instruction.guard);
    switch (instruction.code) {
      case Code::kLoop: return begin_loop(instruction);
      case Code::kEndLoop: return end_loop(instruction.index);
      case Code::kCarried:
      case Code::kResult: {
        const Loop& loop = program_.loops[instruction.index];
        const auto& link = plan_.loops[instruction.index]
                               .variables[&program_.variable(id) - loop.variables.data()];
        return define(id, instruction.code == Code::kCarried ? link.inside : link.outside);
      }
      default: return add_recipe(id, recipe_for(program_, id));
    }
  }

  void add_recipe(ValueId id, const Recipe& recipe) {
    const Instruction& instruction = program_[id];
    const bool is_draw = instruction.code == Code::kDraw;
    Step step{.kind = is_draw ? Kind::kDraw : Kind::kCompute,
              .op = instruction.op,
              .source = id,
              .kernel = find_kernel(recipe.kernel, recipe.lane),
              .a = read(recipe.operands[0]),
              .b = read(recipe.operands[1]),
              .c = read(recipe.operands[2]),
              .guard = read(instruction.guard, Lane::kMask)};
    const auto add_about_step = [&](Kind kind, Register c) {
      plan_.steps.push_back(
          {.kind = kind, .source = id, .a = step.a, .b = step.b, .c = c, .guard = step.guard});
    };
    if (instruction.may_fail && instruction.code != Code::kOperation) {
      add_about_step(Kind::kCheck, suspect_arguments(instruction, step));
    }
    if (instruction.code == Code::kCheck) return;
    if (is_draw) {
      step.index = draws_++ % kMaxStreams;
      plan_.streams = std::min(draws_, kMaxStreams);
    }
    step.out = new_register(recipe.result);
    plan_.steps.push_back(step);
    if (instruction.may_fail && instruction.code == Code::kOperation) {
      add_about_step(Kind::kCheck,
                     compute(KernelName::kNotFinite, Lane::kReal, Lane::kMask, step.out));
    }
    if (is_draw && program_.draws == Draws::kAll) add_about_step(Kind::kReport, step.out);
    define(id, step.out);
  }

  // A mask of at least the lanes that fail, so that the exact test, a lane at a time, is rare.
  Register suspect_arguments(const Instruction& instruction, const Step& step) {
    const Range& a = program_[instruction.operands[0]].range;
    const Range& b = program_[instruction.operands[1]].range;
    const Lane lane = step.a.lane;
    const auto less = [&](Register x, Register y) {
      return compute(KernelName::kLess, lane, Lane::kMask, x, y);
    };
    const bool modest = std::max({-a.low, a.high, -b.low, b.high}) < kMaxWhole / 2;
    if (instruction.code != Code::kDraw || !modest) return kAllLanes;
    if (instruction.draw == Draw::kNormal) return less(step.b, constant(0, lane));
    if (instruction.draw == Draw::kUniform) return less(step.b, step.a);
    if (instruction.draw == Draw::kRandint && a.whole && b.whole) return less(step.b, step.a);
    return kAllLanes;
  }

  void begin_loop(const Instruction& instruction) {
    const Loop& loop = program_.loops[instruction.index];
    LoopPlan& plan = plan_.loops[instruction.index];
    plan.limit = loop.limit;
    plan.active = new_register(Lane::kMask);
    plan.origins = new_register(Lane::kInt16);
    for (const LoopVariable& variable : loop.variables) {
      const Lane lane = lane_of(variable);
      plan.variables.push_back({new_register(lane), copy(read(variable.initial, lane))});
    }
    plan_.steps.push_back({.kind = Kind::kLoop,
                           .index = instruction.index,
                           .source = loop.begin,
                           .guard = read(instruction.guard, Lane::kMask)});
    open_loops_.push_back({instruction.index});
  }

  void end_loop(std::uint32_t index) {
    const Loop& loop = program_.loops[index];
    LoopPlan& plan = plan_.loops[index];
    // The variables change all at once, so one that is read as it stands is set aside first.
    const auto read_before_changes = [&](ValueId id, Lane lane) {
      return program_[id].code == Code::kCarried ? copy(read(id, lane)) : read(id, lane);
    };
    const Register again = read_before_changes(loop.again, Lane::kMask);
    std::vector<Register> next;
    next.reserve(loop.variables.size());
    for (const LoopVariable& v : loop.variables)
      next.push_back(read_before_changes(v.next, lane_of(v)));
    for (std::size_t i = 0; i < next.size(); ++i) {
      const Register variable = plan.variables[i].inside;
      plan_.steps.push_back({.kernel = find_kernel(KernelName::kSelect, variable.lane),
                             .out = variable,
                             .a = plan.active,
                             .b = next[i],
                             .c = variable});
    }
    plan.end = plan_.steps.size();
    plan_.steps.push_back({.kind = Kind::kEndLoop, .index = index, .a = again});
    open_loops_.pop_back();
  }

  void add_output(std::uint32_t index) {
    const ProgramOutput& output = program_.outputs[index];
    const Register value = read(output.value, lane_of(output));
    const Register given = read(output.given, Lane::kMask);
    const Kernel kernel = value.constant ? find_kernel(KernelName::kCountConstant, Lane::kMask)
                                         : find_kernel(KernelName::kCount, value.lane);
    plan_.steps.push_back(
        {.kind = Kind::kCount, .index = index, .kernel = kernel, .a = value, .guard = given});
    if (program_.draws == Draws::kAll) {
      plan_.steps.push_back({.kind = Kind::kOutput, .index = index, .c = value, .guard = given});
    }
  }

  // Each run of steps under one guard starts with a step that skips it.
  void set_guard(ValueId guard) {
    if (guard == guard_) return;
    if (guard_ != kTrue) {
      plan_.steps[skip_].index = static_cast<std::uint32_t>(plan_.steps.size() - skip_ - 1);
    }
    guard_ = guard;
    skip_ = plan_.steps.size();
    if (guard != kTrue)
      plan_.steps.push_back({.kind = Kind::kSkip, .guard = read(guard, Lane::kMask)});
  }

  void define(ValueId id, Register computed) {
    Value& value = values_[id];
    value.depth = open_loops_.size();
    for (std::size_t lane = 0; lane < kLaneKinds; ++lane) {
      if (value.wanted[lane]) value.registers[lane] = convert(computed, static_cast<Lane>(lane));
    }
  }

  Register convert(Register from, Lane to) {
    if (from.lane == to) return from;
    if (from.lane == Lane::kMask) {
      return compute(KernelName::kSelect, to, to, from, constant(1, to), constant(0, to));
    }
    if (to == Lane::kMask) {
      return compute(KernelName::kNotEqual, from.lane, to, from, constant(0, from.lane));
    }
    constexpr std::array kTo{KernelName::kToInt16, KernelName::kToInt32, KernelName::kToReal};
    return compute(kTo[static_cast<int>(to) - 1], from.lane, to, from);
  }

  Register read(ValueId id, Lane lane) { return read(operand_for(program_, id, lane)); }

  // A value from outside is captured by each loop between it and the reader.
  Register read(const Operand& operand) {
    if (operand.id == Operand::kNumber) return constant(operand.number, operand.lane);
    const Value& value = values_[operand.id];
    const Register own = value.registers[static_cast<int>(operand.lane)];
    Register seen = own;
    for (std::size_t depth = value.depth; depth < open_loops_.size(); ++depth) {
      const auto [capture, is_new] = open_loops_[depth].captured.try_emplace(own.offset);
      if (is_new) {
        capture->second = new_register(own.lane);
        plan_.loops[open_loops_[depth].index].captures.push_back({seen, capture->second});
      }
      seen = capture->second;
    }
    return seen;
  }

  Register constant(double value, Lane lane) {
    if (lane == Lane::kMask) return value == 0 ? kNoLanes : kAllLanes;
    const Register next{static_cast<std::uint32_t>(plan_.constants_bytes), lane};
    const auto [entry, is_new] = constants_.try_emplace({value, lane}, next);
    if (is_new) {
      plan_.constants.push_back({next, value});
      plan_.constants_bytes += kWordLanes * bits_of(lane) / 8;
    }
    return entry->second;
  }

  Register new_register(Lane lane) { return {plan_.variables++, lane, false}; }

  Register copy(Register from) { return compute(KernelName::kCopy, from.lane, from.lane, from); }

  Register compute(KernelName kernel, Lane lane, Lane result, Register a, Register b = {},
                   Register c = {}) {
    plan_.steps.push_back(
        {.kernel = find_kernel(kernel, lane), .out = new_register(result), .a = a, .b = b, .c = c});
    return plan_.steps.back().out;
  }

  const Program& program_;
  Plan plan_;
  std::vector<Value> values_;
  std::vector<OpenLoop> open_loops_;
  std::map<std::pair<double, Lane>, Register> constants_;
  std::uint32_t draws_ = 0;
  ValueId guard_ = kTrue;
  std::size_t skip_ = 0;  // the step that skips what guard_ guards
};

}  // namespace

Plan make_plan(const Program& program) {
  Plan plan = Planner(program).run();
  allocate_registers(plan);
  return plan;
}

}  // namespace truehit::sample
