#include "engine/methods/sample/plan.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "engine/methods/sample/compared_uniforms.h"
#include "engine/methods/sample/kernel_choice.h"
#include "engine/methods/sample/lookups.h"
#include "engine/rule/limits.h"

namespace truehit::sample {
namespace {

using Kind = Step::Kind;

class Planner {
 public:
  explicit Planner(const Program& program)
      : program_(program),
        values_(program.code.size()),
        compared_(find_compared_uniforms(program)),
        lookups_(program) {}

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
    std::size_t first_step = 0;
    std::map<std::uint32_t, Register> captured;  // by the number of the value's own register
  };

  LaneType type_of(const LoopVariable& variable) const {
    return std::max(lane_type_for(program_[variable.carried].range),
                    lane_type_for(program_[variable.result].range));
  }

  LaneType type_of(const ProgramOutput& output) const {
    return program_.is_constant(output.value) ? kReal : lane_type_for(program_[output.value].range);
  }

  bool compares_uniforms(ValueId id) const {
    return compared_[program_[id].operands[0]] || compared_[program_[id].operands[1]];
  }

  KernelChoice choice_for(ValueId id) const {
    if (compares_uniforms(id)) return choose_for_compared_uniforms(program_, id);
    if (const std::optional<KernelChoice> lookup = lookups_.choose(id)) return *lookup;
    return choose_kernel(program_, id);
  }

  // An observer is told a draw's chance, and not its index in a table.
  bool reports_looked_up_chance(const KernelChoice& choice) const {
    return choice.kernel == KernelName::kChanceFromTable && program_.draws == Draws::kAll;
  }

  // How a pass ends for a variable: it takes its next value in the lanes that are still active. A
  // counter is simply added to there.
  KernelChoice update_of(const LoopVariable& variable) const {
    const LaneType type = type_of(variable);
    const auto counting = choose_change_where(program_, variable.next, variable.carried, type);
    if (counting && counting->operands[1].id == Operand::kNumber) return *counting;
    return {
        KernelName::kSelect, type, type, {Operand{}, operand_for(program_, variable.next, type)}};
  }

  void find_wanted_types() {
    const auto want = [&](ValueId id, LaneType type) {
      if (id != Operand::kNumber) values_[id].wanted[static_cast<int>(type)] = true;
    };
    for (const Loop& loop : program_.loops) {
      want(loop.again, kMask);
      for (const LoopVariable& variable : loop.variables) {
        want(variable.initial, type_of(variable));
        want(update_of(variable).operands[1].id, type_of(variable));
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
      const KernelChoice choice = choice_for(id);
      for (const Operand& x : choice.operands) want(x.id, x.type);
      if (reports_looked_up_chance(choice)) want(program_[id].operands[0], kReal);
    }
  }

  // A value is dead if all its readers have fused it into their own kernels.
  bool is_needed(ValueId id) const {
    const Instruction& instruction = program_[id];
    if (instruction.code == Code::kConstant || compared_[id]) return false;
    const bool has_effect = instruction.may_fail || is_draw(instruction.code) ||
                            is_loop_part(instruction.code) || instruction.code == Code::kCheck;
    return has_effect || values_[id].wanted != std::array<bool, kLaneTypes>{};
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
      default: return add_kernel(id, choice_for(id));
    }
  }

  void add_kernel(ValueId id, const KernelChoice& choice) {
    const Instruction& instruction = program_[id];
    const bool draws = is_draw(instruction.code) || compares_uniforms(id);
    Step step{.kind = draws ? Kind::kDraw : Kind::kCompute,
              .op = instruction.op,
              .source = id,
              .kernel = find_kernel(choice.kernel, choice.type),
              .a = read(choice.operands[0]),
              .b = read(choice.operands[1]),
              .c = read(choice.operands[2]),
              .guard = read(instruction.guard, kMask)};
    const auto add_with_operands = [&](Kind kind, Register c) {
      skip_pays_ = true;
      plan_.steps.push_back(
          {.kind = kind, .source = id, .a = step.a, .b = step.b, .c = c, .guard = step.guard});
    };
    if (instruction.may_fail && instruction.code != Code::kOperation) {
      add_with_operands(Kind::kCheck, suspect_arguments(instruction, step));
    }
    if (instruction.code == Code::kCheck) return;
    if (Lookups::has_table(choice.kernel)) {
      step.table = static_cast<std::uint32_t>(plan_.tables.size());
      plan_.tables.push_back(lookups_.table_for(id));
    }
    if (draws) {
      step.index = draws_++ % kMaxStreams;
      plan_.streams = std::min(draws_, kMaxStreams);
    }
    step.out = new_register(choice.result);
    plan_.steps.push_back(step);
    if (draws || choice.kernel == KernelName::kScalarOperator) skip_pays_ = true;
    if (instruction.may_fail && instruction.code == Code::kOperation) {
      add_with_operands(Kind::kCheck, compute(KernelName::kNotFinite, kReal, kMask, step.out));
    }
    if (is_draw(instruction.code) && program_.draws == Draws::kAll) {
      if (reports_looked_up_chance(choice)) step.a = read(instruction.operands[0], kReal);
      add_with_operands(Kind::kReport, step.out);
    }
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
                           .kernel = find_kernel(KernelName::kKeepActive, kMask),
                           .out = plan.active,
                           .a = read(instruction.guard, kMask)});
    open_loops_.push_back({instruction.index, plan_.steps.size()});
  }

  void end_loop(std::uint32_t index) {
    const Loop& loop = program_.loops[index];
    LoopPlan& plan = plan_.loops[index];
    // The variables are assigned in parallel, so one that is itself a source is copied first.
    const auto read_source = [&](const Operand& source) {
      const bool is_variable =
          source.id != Operand::kNumber && program_[source.id].code == Code::kCarried;
      return is_variable ? copy(read(source)) : read(source);
    };
    const Register again = read_source(operand_for(program_, loop.again, kMask));
    std::vector<Step> updates;
    updates.reserve(loop.variables.size());
    for (std::size_t i = 0; i < loop.variables.size(); ++i) {
      const KernelChoice update = update_of(loop.variables[i]);
      updates.push_back({.kernel = find_kernel(update.kernel, update.type),
                         .out = plan.variables[i].inside,
                         .a = plan.active,
                         .b = read_source(update.operands[1]),
                         .c = plan.variables[i].inside});
    }
    plan_.steps.insert(plan_.steps.end(), updates.begin(), updates.end());
    plan.end = plan_.steps.size();
    plan.pass_bits = bits_written(open_loops_.back().first_step);
    plan_.steps.push_back({.kind = Kind::kEndLoop,
                           .index = index,
                           .kernel = find_kernel(KernelName::kKeepActive, kMask),
                           .out = plan.active,
                           .a = again});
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

  // About what the steps from `first` on cost for each lane.
  std::size_t bits_written(std::size_t first) const {
    constexpr std::size_t kDrawCost = 3;
    std::size_t bits = 0;
    for (const Step& step : std::span(plan_.steps).subspan(first)) {
      if (!step.has_kernel()) continue;
      const LaneType type = std::max(step.out.type, step.a.constant ? kMask : step.a.type);
      bits +=
          step.kind == Kind::kDraw ? kDrawCost * bits_of(std::max(type, kInt16)) : bits_of(type);
    }
    return bits;
  }

  // Starts a run of steps under one guard with a kSkip, which passes over them if no trial is live.
  // A run of a little arithmetic does without, since it costs hardly more than the test.
  void set_guard(ValueId guard) {
    if (guard == guard_) return;
    if (guard_ != kTrue && (skip_pays_ || bits_written(skip_) > 2 * bits_of(kInt16))) {
      plan_.steps[skip_].index = static_cast<std::uint32_t>(plan_.steps.size() - skip_ - 1);
    } else if (guard_ != kTrue) {
      plan_.steps.erase(plan_.steps.begin() + static_cast<std::ptrdiff_t>(skip_));
    }
    skip_pays_ = false;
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
  std::vector<bool> compared_;
  Lookups lookups_;
  std::vector<OpenLoop> open_loops_;
  std::map<std::pair<double, LaneType>, Register> constants_;
  std::uint32_t draws_ = 0;
  ValueId guard_ = kTrue;
  std::size_t skip_ = 0;    // the kSkip before the steps under guard_
  bool skip_pays_ = false;  // whether one of those steps draws, checks or goes lane by lane
};

}  // namespace

Plan make_plan(const Program& program) {
  Plan plan = Planner(program).run();
  allocate_registers(plan);
  return plan;
}

}  // namespace truehit::sample
