#include "engine/methods/sample/compared_uniforms.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace truehit::sample {
namespace {

std::vector<std::uint32_t> count_readers(const Program& program) {
  std::vector<std::uint32_t> readers(program.code.size());
  for (const Instruction& instruction : program.code) {
    for (const ValueId operand : instruction.operands) ++readers[operand];
  }
  for (const Loop& loop : program.loops) {
    for (const LoopVariable& variable : loop.variables) {
      ++readers[variable.initial];
      ++readers[variable.next];
    }
  }
  for (const ProgramOutput& output : program.outputs) ++readers[output.value];
  return readers;
}

// Whether it is a uniform draw between constants, with so many doubles between them that their
// grid could not show in the comparison. Its size leaves room to add two.
bool is_smooth_uniform(const Program& program, const Instruction& draw) {
  const auto [low, high, unused] = draw.operands;
  if (draw.code != Code::kDraw || draw.draw != Draw::kUniform || !program.is_constant(low) ||
      !program.is_constant(high)) {
    return false;
  }
  const double width = program.constant(high) - program.constant(low);
  return 1e-100 < width && width < 1e100 && width > std::abs(program.constant(low)) * 0x1p-16;
}

Interval ends_of(const Program& program, ValueId side) {
  if (program.is_constant(side)) return {program.constant(side), program.constant(side)};
  return {program.constant(program[side].operands[0]), program.constant(program[side].operands[1])};
}

}  // namespace

std::vector<bool> find_compared_uniforms(const Program& program) {
  std::vector<bool> compared(program.code.size());
  if (program.draws == Draws::kAll) return compared;
  std::vector<std::uint32_t> readers;
  // A draw from before a loop is read again in each pass, though by one instruction.
  ValueId last_loop = kFalse;
  for (ValueId id = 0; id < program.code.size(); ++id) {
    const Instruction& test = program[id];
    if (test.code == Code::kLoop) last_loop = id;
    if (test.code != Code::kOperation) continue;
    const OperatorTraits& row = traits(test.op);
    if (row.notation != OperatorTraits::kComparison || !row.monotonic) continue;

    const auto serves_only_this = [&](ValueId side) {
      if (program.is_constant(side)) return true;
      if (side < last_loop || !is_smooth_uniform(program, program[side])) return false;
      if (readers.empty()) readers = count_readers(program);
      return readers[side] == 1;
    };
    const ValueId a = test.operands[0];
    const ValueId b = test.operands[1];
    if (serves_only_this(a) && serves_only_this(b)) {
      for (const ValueId side : {a, b}) compared[side] = !program.is_constant(side);
    }
  }
  return compared;
}

// Counted up from the low end of x and down from the high end of y, x < y says that two uniform
// distances add up to less than the way between those ends. A tie has no chance.
KernelChoice choose_for_compared_uniforms(const Program& program, ValueId comparison) {
  const Instruction& test = program[comparison];
  const bool is_less = test.op == Operator::kLess || test.op == Operator::kLessEqual;
  const Interval x = ends_of(program, test.operands[is_less ? 0 : 1]);
  const Interval y = ends_of(program, test.operands[is_less ? 1 : 0]);
  const double x_width = x.high - x.low;
  const double y_width = y.high - y.low;
  const double way = std::clamp(y.high - x.low, 0.0, x_width + y_width);
  const auto real = [](double number) {
    return Operand{.type = LaneType::kReal, .number = number};
  };
  if (x_width == 0 || y_width == 0) {
    return {KernelName::kFixedChance,
            LaneType::kReal,
            LaneType::kMask,
            {real(way / (x_width + y_width))}};
  }
  return {KernelName::kUniformsBelow,
          LaneType::kReal,
          LaneType::kMask,
          {real(x_width), real(y_width), real(way)}};
}

}  // namespace truehit::sample
