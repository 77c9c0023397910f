// Chooses the kernel and the lane types for one instruction.
#pragma once

#include <array>
#include <optional>

#include "engine/methods/program/program.h"
#include "engine/methods/sample/kernels.h"

namespace truehit::sample {

// The narrowest lane type that holds every value of `range`.
LaneType lane_type_for(const Range& range);

// A kernel's operand: a value of the program, or else `number`.
struct Operand {
  static constexpr ValueId kNumber = ~ValueId{0};

  ValueId id = kNumber;
  LaneType type = LaneType::kMask;
  double number = 0;
};

Operand operand_for(const Program& program, ValueId id, LaneType type);

struct KernelChoice {
  KernelName kernel = KernelName::kCopy;
  LaneType type = LaneType::kMask;  // the type that the kernel computes in
  LaneType result = LaneType::kMask;
  std::array<Operand, 3> operands{};
};

// If `changed` is `before` plus or minus something, the kernel that gives the first where a mask
// holds and the second elsewhere. The caller supplies the mask, as the first operand.
std::optional<KernelChoice> choose_change_where(const Program& program, ValueId changed,
                                                ValueId before, LaneType type);

// `id` must be neither a constant nor is_loop_part(). For a kCheck, only the operands are used.
KernelChoice choose_kernel(const Program& program, ValueId id);

}  // namespace truehit::sample
