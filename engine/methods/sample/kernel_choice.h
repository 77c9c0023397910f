// Chooses the kernel and the lanes for one instruction.
#pragma once

#include <array>

#include "engine/methods/program/program.h"
#include "engine/methods/sample/kernels.h"

namespace truehit::sample {

// The narrowest lanes that hold every value of `range`.
Lane lane_for(const Range& range);

// A kernel's operand: a value of the program, or else `number`.
struct Operand {
  static constexpr ValueId kNumber = ~ValueId{0};

  ValueId id = kNumber;
  Lane lane = Lane::kMask;
  double number = 0;
};

Operand operand_for(const Program& program, ValueId id, Lane lane);

struct Recipe {
  KernelName kernel = KernelName::kCopy;
  Lane lane = Lane::kMask;  // what the kernel works in
  Lane result = Lane::kMask;
  std::array<Operand, 3> operands{};
};

// For an operation, a draw, a check, an and, an or or a select. A check's has only operands.
Recipe recipe_for(const Program& program, ValueId id);

}  // namespace truehit::sample
