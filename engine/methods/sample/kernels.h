// The vector kernels, compiled for each instruction set and chosen for the CPU at run time.
// A kernel gives the same bits on every instruction set.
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
  kKeepActive,     // in a loop, the lanes of a
  // On numbers. A comparison gives a mask.
  kAdd,
  kSubtract,
  kAddWhere,  // c + b where the mask a holds, else c
  kSubtractWhere,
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
  kScale,        // a * b + c as a real, for the constant reals b and c
  kMultiplyAdd,  // a * b + c of whole numbers, for a constant b
  kRandint,
  kDice,
  // On 16-bit lanes.
  kFloorOfQuotient,  // of a by the constant b, which is 2 or more
  kFromTable,
  kRealFromTable,
  kChanceFromTable,
  // On reals.
  kChance,
  kFixedChance,
  kUniformsBelow,  // a U + b V < c, for constants and two uniform numbers
  kF32,
  kDivide,
  kSqrt,
  kFloor,
  kFloorToInt16,  // of a + b, for a constant b
  kFloorToInt32,
  kCeil,
  kTrunc,
  kRound,
  kRoundEven,
  kModOfWholes,  // of whole numbers below 2^52 in size
  kNotFinite,
  kScalarOperator,  // Step::op by evaluate(), one live lane at a time
  kUniform,
  kNormal,
};

// The kernel for operands of this lane type, or null if there is none.
Kernel find_kernel(KernelName name, LaneType type);

// Writes the stream's next words to aligned memory. `count` is a multiple of Stream::kGenerators.
void generate_words(Stream& stream, std::uint64_t* words, std::size_t count);

// The number of set bits. It is a kernel because the baseline CPU has no popcount instruction.
std::size_t count_bits(const std::uint64_t* words, std::size_t count);

}  // namespace truehit::sample
