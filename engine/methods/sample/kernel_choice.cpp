#include "engine/methods/sample/kernel_choice.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace truehit::sample {
namespace {

template <class T>
bool fits_in(const Range& range) {
  return range.low >= std::numeric_limits<T>::min() && range.high <= std::numeric_limits<T>::max();
}

// The narrowest lane type, other than a mask, that holds all these ranges.
template <class... Ranges>
LaneType number_type(const Ranges&... ranges) {
  return std::max({LaneType::kInt16, lane_type_for(ranges)...});
}

// A value written as `rest` op `constant`.
struct WithConstant {
  ValueId rest;
  double constant;
};

// Gives {id, identity} unless `id` applies `op` to one constant and one other value.
WithConstant split(const Program& program, ValueId id, Operator op, double identity) {
  const Instruction& instruction = program[id];
  const auto [a, b, unused] = instruction.operands;
  if (instruction.code != Code::kOperation || program.is_constant(a) == program.is_constant(b)) {
    return {id, identity};
  }
  if (op == Operator::kAdd && instruction.op == Operator::kSubtract && program.is_constant(b)) {
    return {a, -program.constant(b)};
  }
  if (instruction.op != op) return {id, identity};
  return program.is_constant(b) ? WithConstant{a, program.constant(b)}
                                : WithConstant{b, program.constant(a)};
}

class KernelChooser {
 public:
  KernelChooser(const Program& program, ValueId id)
      : program_(program),
        id_(id),
        instruction_(program[id]),
        a_(instruction_.operands[0]),
        b_(instruction_.operands[1]) {}

  KernelChoice choose() const {
    switch (instruction_.code) {
      // A failure's message needs the operation's own operands.
      case Code::kOperation: return instruction_.may_fail ? operation() : fused_operation();
      case Code::kDraw: return draw();
      case Code::kAnd: return binary(kAnd, kMask);
      case Code::kOr: return binary(kOr, kMask);
      case Code::kSelect: return select();
      default: return binary(kCopy, number_type(range(a_), range(b_)));
    }
  }

 private:
  using enum KernelName;
  using enum LaneType;

  const Range& range(ValueId id) const { return program_[id].range; }
  Operand operand(ValueId id, LaneType type) const { return operand_for(program_, id, type); }

  KernelChoice binary(KernelName kernel, LaneType type, ValueId a, ValueId b) const {
    return {kernel, type, type, {operand(a, type), operand(b, type)}};
  }
  KernelChoice binary(KernelName kernel, LaneType type) const {
    return binary(kernel, type, a_, b_);
  }

  KernelChoice operation() const {
    const LaneType operands = number_type(range(a_), range(b_));
    const LaneType narrowest = std::max(operands, lane_type_for(instruction_.range));
    switch (instruction_.op) {
      case Operator::kNot: return binary(kNot, kMask);
      case Operator::kEqual: return comparison(kEqual, a_, b_);
      case Operator::kNotEqual: return comparison(kNotEqual, a_, b_);
      case Operator::kLess: return comparison(kLess, a_, b_);
      case Operator::kLessEqual: return comparison(kLessEqual, a_, b_);
      case Operator::kGreater: return comparison(kLess, b_, a_);
      case Operator::kGreaterEqual: return comparison(kLessEqual, b_, a_);
      case Operator::kNegate: return binary(kSubtract, narrowest, kFalse, a_);
      case Operator::kAbs: return binary(kAbs, narrowest);
      case Operator::kAdd: return binary(kAdd, narrowest);
      case Operator::kSubtract: return binary(kSubtract, narrowest);
      case Operator::kMultiply: return binary(kMultiply, narrowest);
      case Operator::kMin: return binary(kMin, narrowest);
      case Operator::kMax: return binary(kMax, narrowest);
      case Operator::kDivide: return binary(kDivide, kReal);
      case Operator::kMod:
        return binary(has_exact_quotient() ? kModOfWholes : kScalarOperator, kReal);
      case Operator::kFloor: return binary(kFloor, kReal);
      case Operator::kCeil: return binary(kCeil, kReal);
      case Operator::kTrunc: return binary(kTrunc, kReal);
      case Operator::kRound: return binary(kRound, kReal);
      case Operator::kRoundEven: return binary(kRoundEven, kReal);
      case Operator::kSqrt: return binary(kSqrt, kReal);
      case Operator::kF32: return binary(kF32, kReal);
      case Operator::kPow:
        // A failure's message needs the operation's own operands.
        if (instruction_.may_fail || !program_.is_constant(b_) || program_.constant(b_) != 2) break;
        return binary(kMultiply, kReal, a_, a_);
      // A function with no vector kernel needs only to be listed here.
      case Operator::kExp:
      case Operator::kLog:
      case Operator::kErf: break;
    }
    return binary(kScalarOperator, kReal);
  }

  // A quotient x / y that is not whole lies 1 / y or more from a whole number. While the sizes of x
  // and y add up to less than 2^53, that is more than its rounding, so its floor is exact.
  bool has_exact_quotient() const {
    const auto is_modest = [](const Range& x) {
      return x.whole && std::max(-x.low, x.high) < 0x1p52;
    };
    return is_modest(range(a_)) && is_modest(range(b_));
  }

  KernelChoice comparison(KernelName kernel, ValueId a, ValueId b) const {
    const bool strict = kernel == kLess;
    const bool ordered = strict || kernel == kLessEqual;
    // Against a whole number, a constant can be rounded: n < 2.5 is n < 3, and 2.5 < n is 2 < n.
    std::array ranges{range(a), range(b)};
    for (const int side : {0, 1}) {
      if (!ordered || !program_.is_constant(side == 0 ? a : b) || !ranges[1 - side].whole) continue;
      const double value = ranges[side].low;
      const double rounded = strict == (side == 1) ? std::ceil(value) : std::floor(value);
      ranges[side] = {{rounded, rounded}, true};
    }
    KernelChoice choice = binary(kernel, number_type(ranges[0], ranges[1]), a, b);
    choice.operands[0].number = ranges[0].low;
    choice.operands[1].number = ranges[1].low;
    choice.result = kMask;
    return choice;
  }

  // A step is bound by its loads and stores, so two common sequences are fused: x * b + c,
  // and floor(x + b) into whole lanes. A fused kernel rounds just as its parts would.
  KernelChoice fused_operation() const {
    const LaneType result = number_type(instruction_.range);
    const auto real = [](double number) { return Operand{.type = kReal, .number = number}; };
    if (instruction_.op == Operator::kFloor && result != kReal) {
      const auto [n, d, unused] = program_[a_].operands;
      if (is_small_quotient(program_[a_])) return binary(kFloorOfQuotient, kInt16, n, d);
      const auto [x, offset] = split(program_, a_, Operator::kAdd, 0);
      const KernelName kernel = result == kInt16 ? kFloorToInt16 : kFloorToInt32;
      return {kernel, kReal, result, {operand(x, kReal), real(offset)}};
    }
    if (const std::optional<KernelChoice> counting = count_of_bool()) return *counting;
    if (const std::optional<KernelChoice> fused = whole_multiply_add()) return *fused;
    const auto [product, offset] = split(program_, id_, Operator::kAdd, 0);
    const auto [x, factor] = split(program_, product, Operator::kMultiply, 1);
    if (result != kReal || x == id_) return operation();
    const LaneType type = number_type(range(x));
    return {kScale, type, result, {Operand{x, type}, real(factor), real(offset)}};
  }

  std::optional<KernelChoice> whole_multiply_add() const {
    const LaneType type = number_type(range(a_), range(b_), instruction_.range);
    if (instruction_.op != Operator::kAdd || type == kReal) return std::nullopt;
    for (const auto& [product, rest] : {std::pair(b_, a_), std::pair(a_, b_)}) {
      const auto [x, factor] = split(program_, product, Operator::kMultiply, 1);
      const Range factors{{factor, factor}, factor == std::floor(factor)};
      if (x == product || range(x).is_bool() || type < number_type(range(x), factors)) continue;
      return KernelChoice{
          kMultiplyAdd,
          type,
          type,
          {operand(x, type), Operand{.type = type, .number = factor}, operand(rest, type)}};
    }
    return std::nullopt;
  }

  // A bool that is added or subtracted stays a mask.
  std::optional<KernelChoice> count_of_bool() const {
    const auto is_mask = [&](ValueId id) {
      return !program_.is_constant(id) && range(id).is_bool();
    };
    const bool adds = instruction_.op == Operator::kAdd;
    const bool subtracts = instruction_.op == Operator::kSubtract;
    if (!((adds || subtracts) && is_mask(b_)) && !(adds && is_mask(a_))) return std::nullopt;
    const auto [x, mask] = is_mask(b_) ? std::pair(a_, b_) : std::pair(b_, a_);
    const LaneType type = number_type(range(x), instruction_.range);
    return KernelChoice{adds ? kAddWhere : kSubtractWhere,
                        type,
                        type,
                        {operand(mask, kMask), operand(kTrue, type), operand(x, type)}};
  }

  // floor(x / d) of 16-bit numbers can be an integer division, since their quotient as a double is
  // never rounded onto a whole number.
  bool is_small_quotient(const Instruction& quotient) const {
    const auto [x, d, unused] = quotient.operands;
    return quotient.code == Code::kOperation && quotient.op == Operator::kDivide &&
           !program_.is_constant(x) && program_.is_constant(d) && program_.constant(d) >= 2 &&
           number_type(range(x), range(d)) == kInt16;
  }

  KernelChoice select() const {
    const ValueId c = instruction_.operands[2];
    const LaneType type = std::max(lane_type_for(range(b_)), lane_type_for(range(c)));
    if (std::optional<KernelChoice> change = choose_change_where(program_, b_, c, type)) {
      change->operands[0] = operand(a_, kMask);
      return *change;
    }
    return {kSelect, type, type, {operand(a_, kMask), operand(b_, type), operand(c, type)}};
  }

  KernelChoice draw() const {
    switch (instruction_.draw) {
      case Draw::kChance:
        return {
            program_.is_constant(a_) ? kFixedChance : kChance, kReal, kMask, {operand(a_, kReal)}};
      case Draw::kRandint: return binary(kRandint, whole_draw_type(range(a_), range(b_)));
      case Draw::kDice: {
        KernelChoice choice = binary(kDice, whole_draw_type({1, 1}, range(b_)));
        choice.operands[2] = {.type = choice.type, .number = 1};
        return choice;
      }
      case Draw::kUniform: return binary(kUniform, kReal);
      case Draw::kNormal: break;
    }
    return binary(kNormal, kReal);
  }

  // The lane type for rolls from `low` to `high`. Narrow lanes use fewer random bits, but are
  // chosen only if at most 1 roll in 256 is rejected.
  LaneType whole_draw_type(const Interval& low, const Interval& high) const {
    const double count = high.high - low.low + 1;
    const bool fixed = low.low == low.high && high.low == high.high;
    const LaneType narrowest = number_type(range(a_), range(b_), instruction_.range);
    for (const LaneType type : {kInt16, kInt32}) {
      const double patterns = std::ldexp(1.0, static_cast<int>(bits_of(type)));
      if (type < narrowest || count < 1 || count >= patterns) continue;
      if ((fixed ? std::fmod(patterns, count) : count) <= patterns / 256) return type;
    }
    return kReal;
  }

  const Program& program_;
  ValueId id_;
  const Instruction& instruction_;
  ValueId a_;
  ValueId b_;
};

}  // namespace

LaneType lane_type_for(const Range& range) {
  if (range.is_bool()) return LaneType::kMask;
  if (range.whole && fits_in<std::int16_t>(range)) return LaneType::kInt16;
  if (range.whole && fits_in<std::int32_t>(range)) return LaneType::kInt32;
  return LaneType::kReal;
}

Operand operand_for(const Program& program, ValueId id, LaneType type) {
  if (program.is_constant(id)) return {.type = type, .number = program.constant(id)};
  return {id, type};
}

std::optional<KernelChoice> choose_change_where(const Program& program, ValueId changed,
                                                ValueId before, LaneType type) {
  const Instruction& sum = program[changed];
  const auto [a, b, unused] = sum.operands;
  const bool adds = sum.op == Operator::kAdd && (a == before || b == before);
  const bool subtracts = sum.op == Operator::kSubtract && a == before;
  const ValueId change = a == before ? b : a;
  if (sum.code != Code::kOperation || sum.may_fail || !(adds || subtracts) ||
      type < number_type(program[change].range)) {
    return std::nullopt;
  }
  return KernelChoice{
      adds ? KernelName::kAddWhere : KernelName::kSubtractWhere,
      type,
      type,
      {Operand{}, operand_for(program, change, type), operand_for(program, before, type)}};
}

KernelChoice choose_kernel(const Program& program, ValueId id) {
  return KernelChooser(program, id).choose();
}

}  // namespace truehit::sample
