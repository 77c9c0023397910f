#include "engine/methods/sample/coarse_uniforms.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace truehit::sample {
namespace {

constexpr double kRarestSide = 0x1p-16;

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

// Whether it is a uniform draw between constants, whose 2^32 parts are each many doubles wide.
bool has_wide_parts(const Program& program, const Instruction& draw) {
  const auto [low, high, unused] = draw.operands;
  if (draw.code != Code::kDraw || draw.draw != Draw::kUniform || !program.is_constant(low) ||
      !program.is_constant(high)) {
    return false;
  }
  const double part = (program.constant(high) - program.constant(low)) * 0x1p-32;
  return std::isnormal(part) && part > std::abs(program.constant(low)) * 0x1p-48;
}

// A lower bound on the chance that a value drawn evenly from `a` is below one from `b`. For any
// point, it is at least the chance that the first is below that point and the second above it.
double least_chance_below(const Interval& a, const Interval& b) {
  const double point = std::clamp(a.low / 2 + b.high / 2, b.low, std::max(b.low, a.high));
  const auto share = [](double part, const Interval& whole) {
    if (whole.low == whole.high) return part >= 0 ? 1.0 : 0.0;
    return std::clamp(part / (whole.high - whole.low), 0.0, 1.0);
  };
  return share(point - a.low, a) * share(b.high - point, b);
}

}  // namespace

std::vector<bool> find_coarse_uniforms(const Program& program) {
  std::vector<bool> coarse(program.code.size());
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
      if (side < last_loop || !has_wide_parts(program, program[side])) return false;
      if (readers.empty()) readers = count_readers(program);
      return readers[side] == 1;
    };
    const auto ends = [&](ValueId side) -> Interval {
      const auto [low, high, unused] = program[side].operands;
      if (program.is_constant(side)) return {program.constant(side), program.constant(side)};
      return {program.constant(low), program.constant(high)};
    };
    const ValueId a = test.operands[0];
    const ValueId b = test.operands[1];
    if (serves_only_this(a) && serves_only_this(b) &&
        least_chance_below(ends(a), ends(b)) >= kRarestSide &&
        least_chance_below(ends(b), ends(a)) >= kRarestSide) {
      for (const ValueId side : {a, b}) coarse[side] = !program.is_constant(side);
    }
  }
  return coarse;
}

}  // namespace truehit::sample
