// The vector kernels, compiled for each instruction set and chosen for the CPU at run time.
// They give the same bits on every one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/plan.h"
#include "engine/methods/sample/stream.h"

namespace truehit::sample {

enum class KernelName : std::uint8_t {
  // On any lanes.
  kCopy,
  kSelect,  // b where the mask a holds, else c
  kCount,
  // On masks.
  kAnd,
  kOr,
  kNot,
  kCountConstant,  // of the real a
  // On numbers. A comparison gives a mask.
  kAdd,
  kSubtract,
  kMultiply,
  kMin,
  kMax,
  kAbs,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kToInt16,
  kToInt32,
  kToReal,
  kScale,  // a * b + c as a real, for the constant reals b and c
  kRandint,
  kDice,
  // On 16-bit lanes.
  kFloorOfQuotient,  // of a by the constant b, which is 2 or more
  // On reals, and with a constant p also on 16-bit lanes.
  kChance,
  // On reals.
  kDivide,
  kSqrt,
  kFloor,
  kFloorToInt16,  // of a + b, for a constant b
  kFloorToInt32,
  kCeil,
  kTrunc,
  kRound,
  kRoundEven,
  kModOfWholes,  // of 32-bit whole numbers
  kNotFinite,
  kAnyOperator,  // Step::op, a live lane at a time
  kUniform,
  kNormal,
};

// The kernel whose operands are in such lanes.
Kernel find_kernel(KernelName name, Lane lane);

// The stream's next words, a multiple of Stream::kGenerators of them, into aligned memory.
void generate_words(Stream& stream, std::uint64_t* words, std::size_t count);

// Here because only a kernel may use the CPU's instruction for it.
std::size_t count_bits(const std::uint64_t* words, std::size_t count);

}  // namespace truehit::sample
