#include "engine/methods/sample/kernel_choice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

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

KernelChoice binary_choice(const Program& program, KernelName kernel, LaneType type, ValueId a,
                           ValueId b) {
  return {kernel, type, type, {operand_for(program, a, type), operand_for(program, b, type)}};
}

KernelChoice choose_comparison(const Program& program, KernelName kernel, ValueId a, ValueId b) {
  const bool strict = kernel == KernelName::kLess;
  const bool ordered = strict || kernel == KernelName::kLessEqual;
  // Against a whole number, a constant can be rounded: n < 2.5 is n < 3, and 2.5 < n is 2 < n.
  std::array ranges{program[a].range, program[b].range};
  for (const int side : {0, 1}) {
    if (!ordered || !program.is_constant(side == 0 ? a : b) || !ranges[1 - side].whole) continue;
    const double value = ranges[side].low;
    const double rounded = strict == (side == 1) ? std::ceil(value) : std::floor(value);
    ranges[side] = {{rounded, rounded}, true};
  }
  KernelChoice choice = binary_choice(program, kernel, number_type(ranges[0], ranges[1]), a, b);
  choice.operands[0].number = ranges[0].low;
  choice.operands[1].number = ranges[1].low;
  choice.result = LaneType::kMask;
  return choice;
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

// floor(x / d) of 16-bit numbers can be an integer division, since their quotient as a double is
// never rounded onto a whole number.
std::optional<KernelChoice> choose_quotient(const Program& program, const Instruction& floor) {
  const Instruction& quotient = program[floor.operands[0]];
  const auto [x, d, unused] = quotient.operands;
  const bool fits = quotient.code == Code::kOperation && quotient.op == Operator::kDivide &&
                    !program.is_constant(x) && program.is_constant(d) && program.constant(d) >= 2 &&
                    number_type(program[x].range, program[d].range) == LaneType::kInt16;
  if (!fits) return std::nullopt;
  return binary_choice(program, KernelName::kFloorOfQuotient, LaneType::kInt16, x, d);
}

// A step on reals is bound by its loads and stores, so two common sequences are fused: x * b + c,
// and floor(x + b) into whole lanes. A fused kernel rounds just as its parts would.
std::optional<KernelChoice> choose_fused(const Program& program, ValueId id) {
  const Instruction& instruction = program[id];
  const LaneType result = std::max(LaneType::kInt16, lane_type_for(instruction.range));
  const auto real = [](double number) {
    return Operand{.type = LaneType::kReal, .number = number};
  };
  if (instruction.op == Operator::kFloor && result != LaneType::kReal) {
    if (const auto quotient = choose_quotient(program, instruction)) return quotient;
    const auto [x, offset] = split(program, instruction.operands[0], Operator::kAdd, 0);
    return KernelChoice{
        result == LaneType::kInt16 ? KernelName::kFloorToInt16 : KernelName::kFloorToInt32,
        LaneType::kReal,
        result,
        {operand_for(program, x, LaneType::kReal), real(offset)}};
  }
  const auto [product, offset] = split(program, id, Operator::kAdd, 0);
  const auto [x, factor] = split(program, product, Operator::kMultiply, 1);
  if (result != LaneType::kReal || x == id) return std::nullopt;
  const LaneType type = number_type(program[x].range);
  return KernelChoice{
      KernelName::kScale, type, result, {Operand{x, type}, real(factor), real(offset)}};
}

KernelChoice choose_operation(const Program& program, const Instruction& instruction) {
  using enum KernelName;
  const ValueId a = instruction.operands[0];
  const ValueId b = instruction.operands[1];
  const LaneType operands = number_type(program[a].range, program[b].range);
  const LaneType narrowest = std::max(operands, lane_type_for(instruction.range));
  const auto on_numbers = [&](KernelName name) {
    return binary_choice(program, name, narrowest, a, b);
  };
  const auto on_reals = [&](KernelName name) {
    return binary_choice(program, name, LaneType::kReal, a, b);
  };
  switch (instruction.op) {
    case Operator::kNot: return binary_choice(program, kNot, LaneType::kMask, a, b);
    case Operator::kEqual: return choose_comparison(program, kEqual, a, b);
    case Operator::kNotEqual: return choose_comparison(program, kNotEqual, a, b);
    case Operator::kLess: return choose_comparison(program, kLess, a, b);
    case Operator::kLessEqual: return choose_comparison(program, kLessEqual, a, b);
    case Operator::kGreater: return choose_comparison(program, kLess, b, a);
    case Operator::kGreaterEqual: return choose_comparison(program, kLessEqual, b, a);
    case Operator::kNegate: return binary_choice(program, kSubtract, narrowest, kFalse, a);
    case Operator::kAbs: return on_numbers(kAbs);
    case Operator::kAdd: return on_numbers(kAdd);
    case Operator::kSubtract: return on_numbers(kSubtract);
    case Operator::kMultiply: return on_numbers(kMultiply);
    case Operator::kMin: return on_numbers(kMin);
    case Operator::kMax: return on_numbers(kMax);
    case Operator::kDivide: return on_reals(kDivide);
    case Operator::kMod:
      return on_reals(operands == LaneType::kReal ? kScalarOperator : kModOfWholes);
    case Operator::kFloor: return on_reals(kFloor);
    case Operator::kCeil: return on_reals(kCeil);
    case Operator::kTrunc: return on_reals(kTrunc);
    case Operator::kRound: return on_reals(kRound);
    case Operator::kRoundEven: return on_reals(kRoundEven);
    case Operator::kSqrt: return on_reals(kSqrt);
    // A function with no vector kernel needs only to be listed here.
    case Operator::kExp:
    case Operator::kLog:
    case Operator::kErf:
    case Operator::kF32:
    case Operator::kPow: break;
  }
  return on_reals(kScalarOperator);
}

// Narrow lanes use fewer random bits, but are chosen only if at most 1 draw in 256 is rejected.
LaneType whole_draw_type(const Program& program, const Instruction& instruction) {
  const Range& a = program[instruction.operands[0]].range;
  const Range& b = program[instruction.operands[1]].range;
  const bool is_dice = instruction.draw == Draw::kDice;
  const double count = is_dice ? b.high : b.high - a.low + 1;
  const bool fixed = b.low == b.high && (is_dice || a.low == a.high);
  const LaneType narrowest = number_type(a, b, instruction.range);
  for (const LaneType type : {LaneType::kInt16, LaneType::kInt32}) {
    const double patterns = std::ldexp(1.0, static_cast<int>(bits_of(type)));
    if (type < narrowest || count < 1 || count >= patterns) continue;
    if ((fixed ? std::fmod(patterns, count) : count) <= patterns / 256) return type;
  }
  return LaneType::kReal;
}

KernelChoice choose_draw(const Program& program, const Instruction& instruction) {
  const auto [a, b, unused] = instruction.operands;
  switch (instruction.draw) {
    case Draw::kChance: {
      const bool fixed =
          program.is_constant(a) && 0 <= program.constant(a) && program.constant(a) < 1;
      return {KernelName::kChance,
              fixed ? LaneType::kInt16 : LaneType::kReal,
              LaneType::kMask,
              {operand_for(program, a, LaneType::kReal)}};
    }
    case Draw::kRandint:
      return binary_choice(program, KernelName::kRandint, whole_draw_type(program, instruction), a,
                           b);
    case Draw::kDice: {
      KernelChoice choice =
          binary_choice(program, KernelName::kDice, whole_draw_type(program, instruction), a, b);
      choice.operands[2] = {.type = choice.type, .number = 1};
      return choice;
    }
    case Draw::kUniform: return binary_choice(program, KernelName::kUniform, LaneType::kReal, a, b);
    case Draw::kNormal: break;
  }
  return binary_choice(program, KernelName::kNormal, LaneType::kReal, a, b);
}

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

KernelChoice choose_kernel(const Program& program, ValueId id) {
  const Instruction& instruction = program[id];
  const auto [a, b, c] = instruction.operands;
  switch (instruction.code) {
    case Code::kOperation:
      // A failure's message needs the operation's own operands.
      if (const auto fused = instruction.may_fail ? std::nullopt : choose_fused(program, id)) {
        return *fused;
      }
      return choose_operation(program, instruction);
    case Code::kDraw: return choose_draw(program, instruction);
    case Code::kAnd: return binary_choice(program, KernelName::kAnd, LaneType::kMask, a, b);
    case Code::kOr: return binary_choice(program, KernelName::kOr, LaneType::kMask, a, b);
    case Code::kSelect: {
      const LaneType type =
          std::max(lane_type_for(program[b].range), lane_type_for(program[c].range));
      return {KernelName::kSelect,
              type,
              type,
              {operand_for(program, a, LaneType::kMask), operand_for(program, b, type),
               operand_for(program, c, type)}};
    }
    default:
      return binary_choice(program, KernelName::kCopy,
                           number_type(program[a].range, program[b].range), a, b);
  }
}

}  // namespace truehit::sample
