#include "engine/methods/sample/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "engine/methods/program/evaluate.h"
#include "engine/methods/sample/block.h"
#include "engine/methods/sample/instruction_sets.h"
#include "engine/methods/sample/stream.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/methods/sample/kernels.cpp"
#include <hwy/foreach_target.h>  // includes this file again for each instruction set

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace truehit::sample::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "engine/methods/sample/lanes-inl.h"

#include "engine/methods/sample/arithmetic-inl.h"
#include "engine/methods/sample/counts-inl.h"
#include "engine/methods/sample/generator-inl.h"
#include "engine/methods/sample/tables-inl.h"

#include "engine/methods/sample/chances-inl.h"
#include "engine/methods/sample/real_counts-inl.h"
#include "engine/methods/sample/real_draws-inl.h"
#include "engine/methods/sample/whole_counts-inl.h"
#include "engine/methods/sample/whole_draws-inl.h"

using enum KernelName;

Kernel mask_kernel(KernelName name) {
  switch (name) {
    case kCopy: return on_masks<kCopy>;
    case kSelect: return on_masks<kSelect>;
    case kAnd: return on_masks<kAnd>;
    case kOr: return on_masks<kOr>;
    case kNot: return on_masks<kNot>;
    case kCount: return count_mask;
    case kCountConstant: return count_constant;
    case kKeepActive: return keep_active;
    default: return nullptr;
  }
}

template <class T>
Kernel number_kernel(KernelName name) {
  switch (name) {
    case kCopy: return unary<kCopy, T>;
    case kAbs: return unary<kAbs, T>;
    case kSelect: return select<T>;
    case kAdd: return binary<kAdd, T>;
    case kSubtract: return binary<kSubtract, T>;
    case kAddWhere: return change_where<kAddWhere, T>;
    case kSubtractWhere: return change_where<kSubtractWhere, T>;
    case kMultiply: return binary<kMultiply, T>;
    case kMin: return binary<kMin, T>;
    case kMax: return binary<kMax, T>;
    case kEqual: return binary<kEqual, T>;
    case kNotEqual: return binary<kNotEqual, T>;
    case kLess: return binary<kLess, T>;
    case kLessEqual: return binary<kLessEqual, T>;
    case kToInt16: return convert<std::int16_t, T>;
    case kToInt32: return convert<std::int32_t, T>;
    case kToReal: return convert<double, T>;
    case kScale: return scale<T>;
    default: return nullptr;
  }
}

template <class T>
Kernel whole_kernel(KernelName name) {
  switch (name) {
    case kCount: return count_wholes<T>;
    case kMultiplyAdd: return multiply_add<T>;
    case kRandint: return randint<T>;
    case kDice: return dice<T>;
    case kFromTable: return from_table;
    case kRealFromTable: return real_from_table;
    case kChanceFromTable: return chance_from_table;
    case kFloorOfQuotient: return floor_of_quotient;
    default: return number_kernel<T>(name);
  }
}

Kernel real_kernel(KernelName name) {
  switch (name) {
    case kCount: return count_reals<double>;
    case kRandint: return wide_randint;
    case kDice: return lone_dice<double>;
    case kChance: return chance;
    case kUniform: return uniform;
    case kFixedChance: return fixed_chance;
    case kUniformsBelow: return uniforms_below;
    case kF32: return unary<kF32, double>;
    case kNormal: return normal;
    case kDivide: return binary<kDivide, double>;
    case kModOfWholes: return binary<kModOfWholes, double>;
    case kSqrt: return unary<kSqrt, double>;
    case kFloor: return unary<kFloor, double>;
    case kFloorToInt16: return floor_to<std::int16_t>;
    case kFloorToInt32: return floor_to<std::int32_t>;
    case kCeil: return unary<kCeil, double>;
    case kTrunc: return unary<kTrunc, double>;
    case kRound: return unary<kRound, double>;
    case kRoundEven: return unary<kRoundEven, double>;
    case kNotFinite: return not_finite;
    case kScalarOperator: return scalar_operator;
    default: return number_kernel<double>(name);
  }
}

Kernel find(KernelName name, LaneType type) {
  if (type == LaneType::kMask) return mask_kernel(name);
  if (type == LaneType::kInt16) return whole_kernel<std::int16_t>(name);
  if (type == LaneType::kInt32) return whole_kernel<std::int32_t>(name);
  return real_kernel(name);
}

}  // namespace
}  // namespace truehit::sample::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace truehit::sample {

HWY_EXPORT(find);
HWY_EXPORT(generate);
HWY_EXPORT(popcount);

Kernel find_kernel(KernelName name, LaneType type) {
  return HWY_DYNAMIC_DISPATCH(find)(name, type);
}

void generate_words(Stream& stream, std::uint64_t* words, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(generate)(stream, words, count);
}

std::size_t count_bits(const std::uint64_t* words, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(popcount)(words, count);
}

}  // namespace truehit::sample
#endif
