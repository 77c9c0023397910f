#include "engine/methods/sample/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/methods/sample/coarse_uniforms.h"
#include "engine/methods/sample/kernel_choice.h"
#include "engine/rule/limits.h"

namespace truehit::sample {
namespace {

using Kind = Step::Kind;

class Planner {
 public:
  explicit Planner(const Program& program)
      : program_(program), values_(program.code.size()), coarse_(find_coarse_uniforms(program)) {}

  Plan run() {
    plan_.steps.reserve(2 * program_.code.size());
    plan_.loops.resize(program_.loops.size());
    find_wanted_types();
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      if (is_needed(id)) add_instruction(id);
    }
    set_guard(kTrue);
    for (std::uint32_t i = 0; i < program_.outputs.size(); ++i) add_output(i);
    return std::move(plan_);
  }

 private:
  using enum LaneType;

  // A value is converted, where it is computed, to every lane type that a reader wants.
  struct Value {
    std::array<bool, kLaneTypes> wanted{};
    std::array<Register, kLaneTypes> registers{};
    std::size_t depth = 0;  // the number of loops around it
  };

  struct OpenLoop {
    std::uint32_t index = 0;
    std::map<std::uint32_t, Register> captured;  // by the number of the value's own register
  };

  LaneType type_of(const LoopVariable& variable) const {
    return std::max(lane_type_for(program_[variable.carried].range),
                    lane_type_for(program_[variable.result].range));
  }

  LaneType type_of(const ProgramOutput& output) const {
    return program_.is_constant(output.value) ? kReal : lane_type_for(program_[output.value].range);
  }

  void find_wanted_types() {
    const auto want = [&](ValueId id, LaneType type) {
      if (id != Operand::kNumber) values_[id].wanted[static_cast<int>(type)] = true;
    };
    for (const Loop& loop : program_.loops) {
      want(loop.again, kMask);
      for (const LoopVariable& variable : loop.variables) {
        want(variable.initial, type_of(variable));
        want(variable.next, type_of(variable));
      }
    }
    for (const ProgramOutput& output : program_.outputs) {
      want(output.value, type_of(output));
      want(output.given, kMask);
    }
    for (auto id = static_cast<ValueId>(program_.code.size()); id-- > 0;) {
      if (!is_needed(id)) continue;
      want(program_[id].guard, kMask);
      if (is_loop_part(program_[id].code)) continue;
      for (const Operand& x : choose_kernel(program_, id).operands) want(x.id, x.type);
    }
  }

  // An operation is dead if all its readers have fused it into their own kernels.
  bool is_needed(ValueId id) const {
    const Instruction& instruction = program_[id];
    if (instruction.code != Code::kOperation) return instruction.code != Code::kConstant;
    return instruction.may_fail || values_[id].wanted != std::array<bool, kLaneTypes>{};
  }

  void add_instruction(ValueId id) {
    const Instruction& instruction = program_[id];
    set_guard(is_loop_part(instruction.code) ? kTrue : instruction.guard);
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
      default: return add_kernel(id, choose_kernel(program_, id));
    }
  }

  void add_kernel(ValueId id, const KernelChoice& choice) {
    const Instruction& instruction = program_[id];
    const KernelName kernel = coarse_[id] ? KernelName::kCoarseUniform : choice.kernel;
    Step step{.kind = is_draw(instruction.code) ? Kind::kDraw : Kind::kCompute,
              .op = instruction.op,
              .source = id,
              .kernel = find_kernel(kernel, choice.type),
              .a = read(choice.operands[0]),
              .b = read(choice.operands[1]),
              .c = read(choice.operands[2]),
              .guard = read(instruction.guard, kMask)};
    const auto add_with_operands = [&](Kind kind, Register c) {
      plan_.steps.push_back(
          {.kind = kind, .source = id, .a = step.a, .b = step.b, .c = c, .guard = step.guard});
    };
    if (instruction.may_fail && instruction.code != Code::kOperation) {
      add_with_operands(Kind::kCheck, suspect_arguments(instruction, step));
    }
    if (instruction.code == Code::kCheck) return;
    if (is_draw(instruction.code)) {
      step.index = draws_++ % kMaxStreams;
      plan_.streams = std::min(draws_, kMaxStreams);
    }
    step.out = new_register(choice.result);
    plan_.steps.push_back(step);
    if (instruction.may_fail && instruction.code == Code::kOperation) {
      add_with_operands(Kind::kCheck, compute(KernelName::kNotFinite, kReal, kMask, step.out));
    }
    if (is_draw(instruction.code) && program_.draws == Draws::kAll)
      add_with_operands(Kind::kReport, step.out);
    define(id, step.out);
  }

  // A cheap mask that includes every lane that fails, so that the scalar check is seldom run.
  Register suspect_arguments(const Instruction& instruction, const Step& step) {
    const Range& a = program_[instruction.operands[0]].range;
    const Range& b = program_[instruction.operands[1]].range;
    const LaneType type = step.a.type;
    const auto less = [&](Register x, Register y) {
      return compute(KernelName::kLess, type, kMask, x, y);
    };
    const bool modest = std::max({-a.low, a.high, -b.low, b.high}) < kMaxWhole / 2;
    if (instruction.code != Code::kDraw || !modest) return kAllLanes;
    if (instruction.draw == Draw::kNormal) return less(step.b, constant(0, type));
    if (instruction.draw == Draw::kUniform) return less(step.b, step.a);
    if (instruction.draw == Draw::kRandint && a.whole && b.whole) return less(step.b, step.a);
    return kAllLanes;
  }

  void begin_loop(const Instruction& instruction) {
    const Loop& loop = program_.loops[instruction.index];
    LoopPlan& plan = plan_.loops[instruction.index];
    plan.limit = loop.limit;
    plan.pass_steps = std::max<std::size_t>(
        1, std::count_if(&program_[loop.begin], &program_[loop.end], [](const Instruction& step) {
          return step.code != Code::kConstant && !is_loop_part(step.code);
        }));
    plan.active = new_register(kMask);
    plan.origins = new_register(kInt16);
    for (const LoopVariable& variable : loop.variables) {
      const LaneType type = type_of(variable);
      plan.variables.push_back({new_register(type), copy(read(variable.initial, type))});
    }
    plan_.steps.push_back({.kind = Kind::kLoop,
                           .index = instruction.index,
                           .source = loop.begin,
                           .guard = read(instruction.guard, kMask)});
    open_loops_.push_back({instruction.index});
  }

  void end_loop(std::uint32_t index) {
    const Loop& loop = program_.loops[index];
    LoopPlan& plan = plan_.loops[index];
    // The variables are assigned in parallel, so one that is itself a source is copied first.
    const auto read_source = [&](ValueId id, LaneType type) {
      return program_[id].code == Code::kCarried ? copy(read(id, type)) : read(id, type);
    };
    const Register again = read_source(loop.again, kMask);
    std::vector<Register> next;
    next.reserve(loop.variables.size());
    for (const LoopVariable& v : loop.variables) next.push_back(read_source(v.next, type_of(v)));
    for (std::size_t i = 0; i < next.size(); ++i) {
      const Register variable = plan.variables[i].inside;
      plan_.steps.push_back({.kernel = find_kernel(KernelName::kSelect, variable.type),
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
    const Register value = read(output.value, type_of(output));
    const Register given = read(output.given, kMask);
    const Kernel kernel = value.constant ? find_kernel(KernelName::kCountConstant, kMask)
                                         : find_kernel(KernelName::kCount, value.type);
    plan_.steps.push_back(
        {.kind = Kind::kCount, .index = index, .kernel = kernel, .a = value, .guard = given});
    if (program_.draws == Draws::kAll) {
      plan_.steps.push_back({.kind = Kind::kOutput, .index = index, .c = value, .guard = given});
    }
  }

  // Starts a run of steps under one guard with a kSkip, which passes over them if no trial is live.
  void set_guard(ValueId guard) {
    if (guard == guard_) return;
    if (guard_ != kTrue) {
      plan_.steps[skip_].index = static_cast<std::uint32_t>(plan_.steps.size() - skip_ - 1);
    }
    guard_ = guard;
    skip_ = plan_.steps.size();
    if (guard != kTrue) plan_.steps.push_back({.kind = Kind::kSkip, .guard = read(guard, kMask)});
  }

  void define(ValueId id, Register computed) {
    Value& value = values_[id];
    value.depth = open_loops_.size();
    for (std::size_t i = 0; i < kLaneTypes; ++i) {
      if (value.wanted[i]) value.registers[i] = convert(computed, static_cast<LaneType>(i));
    }
  }

  Register convert(Register from, LaneType to) {
    if (from.type == to) return from;
    if (from.type == kMask) {
      return compute(KernelName::kSelect, to, to, from, constant(1, to), constant(0, to));
    }
    if (to == kMask) {
      return compute(KernelName::kNotEqual, from.type, to, from, constant(0, from.type));
    }
    const KernelName kernel = to == kInt16   ? KernelName::kToInt16
                              : to == kInt32 ? KernelName::kToInt32
                                             : KernelName::kToReal;
    return compute(kernel, from.type, to, from);
  }

  Register read(ValueId id, LaneType type) { return read(operand_for(program_, id, type)); }

  // A value defined outside a loop is captured by every loop between its definition and the reader.
  Register read(const Operand& operand) {
    if (operand.id == Operand::kNumber) return constant(operand.number, operand.type);
    const Value& value = values_[operand.id];
    const Register own = value.registers[static_cast<int>(operand.type)];
    Register seen = own;
    for (std::size_t depth = value.depth; depth < open_loops_.size(); ++depth) {
      const auto [capture, is_new] = open_loops_[depth].captured.try_emplace(own.offset);
      if (is_new) {
        capture->second = new_register(own.type);
        plan_.loops[open_loops_[depth].index].captures.push_back({seen, capture->second});
      }
      seen = capture->second;
    }
    return seen;
  }

  Register constant(double value, LaneType type) {
    if (type == kMask) return value == 0 ? kNoLanes : kAllLanes;
    const Register next{static_cast<std::uint32_t>(plan_.constants_bytes), type};
    const auto [entry, is_new] = constants_.try_emplace({value, type}, next);
    if (is_new) {
      plan_.constants.push_back({next, value});
      plan_.constants_bytes += kWordLanes * bits_of(type) / 8;
    }
    return entry->second;
  }

  Register new_register(LaneType type) { return {plan_.variables++, type, false}; }

  Register copy(Register from) { return compute(KernelName::kCopy, from.type, from.type, from); }

  Register compute(KernelName kernel, LaneType type, LaneType result, Register a, Register b = {},
                   Register c = {}) {
    plan_.steps.push_back(
        {.kernel = find_kernel(kernel, type), .out = new_register(result), .a = a, .b = b, .c = c});
    return plan_.steps.back().out;
  }

  const Program& program_;
  Plan plan_;
  std::vector<Value> values_;
  std::vector<bool> coarse_;
  std::vector<OpenLoop> open_loops_;
  std::map<std::pair<double, LaneType>, Register> constants_;
  std::uint32_t draws_ = 0;
  ValueId guard_ = kTrue;
  std::size_t skip_ = 0;  // the kSkip before the steps under guard_
};

}  // namespace

Plan make_plan(const Program& program) {
  Plan plan = Planner(program).run();
  allocate_registers(plan);
  return plan;
}

}  // namespace truehit::sample
