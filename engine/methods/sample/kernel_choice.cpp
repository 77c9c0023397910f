#include "engine/methods/sample/kernel_choice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace truehit::sample {
namespace {

template <class T>
bool fits_in(const Range& range) {
  return range.low >= std::numeric_limits<T>::min() && range.high <= std::numeric_limits<T>::max();
}

// The narrowest lanes of numbers that hold all these ranges.
template <class... Ranges>
Lane number_lane(const Ranges&... ranges) {
  return std::max({Lane::kInt16, lane_for(ranges)...});
}

Recipe on_two(const Program& program, KernelName kernel, Lane lane, ValueId a, ValueId b) {
  return {kernel, lane, lane, {operand_for(program, a, lane), operand_for(program, b, lane)}};
}

Recipe comparison_recipe(const Program& program, const Instruction& instruction) {
  const Operator op = instruction.op;
  auto [a, b, unused] = instruction.operands;
  if (op == Operator::kGreater || op == Operator::kGreaterEqual) std::swap(a, b);
  const bool strict = op == Operator::kLess || op == Operator::kGreater;
  const bool ordered = op != Operator::kEqual && op != Operator::kNotEqual;
  const KernelName kernel = ordered ? (strict ? KernelName::kLess : KernelName::kLessEqual)
                            : op == Operator::kEqual ? KernelName::kEqual
                                                     : KernelName::kNotEqual;
  // Against a whole number, a constant can be rounded: n < 2.5 is n < 3, and 2.5 < n is 2 < n.
  std::array ranges{program[a].range, program[b].range};
  for (const int side : {0, 1}) {
    if (!ordered || !program.is_constant(side == 0 ? a : b) || !ranges[1 - side].whole) continue;
    const double value = ranges[side].low;
    const double rounded = strict == (side == 1) ? std::ceil(value) : std::floor(value);
    ranges[side] = {{rounded, rounded}, true};
  }
  Recipe recipe = on_two(program, kernel, number_lane(ranges[0], ranges[1]), a, b);
  recipe.operands[0].number = ranges[0].low;
  recipe.operands[1].number = ranges[1].low;
  recipe.result = Lane::kMask;
  return recipe;
}

std::optional<KernelName> kernel_for_any_numbers(Operator op) {
  switch (op) {
    case Operator::kAbs: return KernelName::kAbs;
    case Operator::kAdd: return KernelName::kAdd;
    case Operator::kSubtract: return KernelName::kSubtract;
    case Operator::kMultiply: return KernelName::kMultiply;
    case Operator::kMin: return KernelName::kMin;
    case Operator::kMax: return KernelName::kMax;
    default: return std::nullopt;
  }
}

KernelName kernel_for_reals(Operator op, Lane operands) {
  switch (op) {
    case Operator::kFloor: return KernelName::kFloor;
    case Operator::kCeil: return KernelName::kCeil;
    case Operator::kTrunc: return KernelName::kTrunc;
    case Operator::kRound: return KernelName::kRound;
    case Operator::kRoundEven: return KernelName::kRoundEven;
    case Operator::kSqrt: return KernelName::kSqrt;
    case Operator::kDivide: return KernelName::kDivide;
    case Operator::kMod:
      return operands == Lane::kReal ? KernelName::kAnyOperator : KernelName::kModOfWholes;
    default: return KernelName::kAnyOperator;
  }
}

// `id` as `rest` op `constant`. Where it is no such operation, it is itself op `identity`.
struct WithConstant {
  ValueId rest;
  double constant;
};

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

// floor(x / d) for a 16-bit x needs no reals, whose quotient would never round onto a whole number.
std::optional<Recipe> quotient_recipe(const Program& program, const Instruction& floor) {
  const Instruction& quotient = program[floor.operands[0]];
  const auto [x, d, unused] = quotient.operands;
  const bool fits = quotient.code == Code::kOperation && quotient.op == Operator::kDivide &&
                    !program.is_constant(x) && program.is_constant(d) && program.constant(d) >= 2 &&
                    number_lane(program[x].range, program[d].range) == Lane::kInt16;
  if (!fits) return std::nullopt;
  return on_two(program, KernelName::kFloorOfQuotient, Lane::kInt16, x, d);
}

// A step on reals costs what it loads and stores, so the commonest runs of steps are made one:
// x * b + c from any lanes, and floor(x + b) into whole ones. Each rounds just as its parts would.
std::optional<Recipe> fused_recipe(const Program& program, ValueId id) {
  const Instruction& instruction = program[id];
  const Lane result = std::max(Lane::kInt16, lane_for(instruction.range));
  const auto real = [](double number) { return Operand{.lane = Lane::kReal, .number = number}; };
  if (instruction.op == Operator::kFloor && result != Lane::kReal) {
    if (const auto quotient = quotient_recipe(program, instruction)) return quotient;
    const auto [x, offset] = split(program, instruction.operands[0], Operator::kAdd, 0);
    return Recipe{result == Lane::kInt16 ? KernelName::kFloorToInt16 : KernelName::kFloorToInt32,
                  Lane::kReal,
                  result,
                  {operand_for(program, x, Lane::kReal), real(offset)}};
  }
  const auto [product, offset] = split(program, id, Operator::kAdd, 0);
  const auto [x, factor] = split(program, product, Operator::kMultiply, 1);
  if (result != Lane::kReal || x == id) return std::nullopt;
  const Lane lane = number_lane(program[x].range);
  return Recipe{KernelName::kScale, lane, result, {Operand{x, lane}, real(factor), real(offset)}};
}

Recipe operation_recipe(const Program& program, const Instruction& instruction) {
  const Operator op = instruction.op;
  const auto [a, b, unused] = instruction.operands;
  if (is_comparison(op)) return comparison_recipe(program, instruction);
  if (op == Operator::kNot) return on_two(program, KernelName::kNot, Lane::kMask, a, b);
  const Lane operands = number_lane(program[a].range, program[b].range);
  const Lane lane = std::max(operands, lane_for(instruction.range));
  if (op == Operator::kNegate) return on_two(program, KernelName::kSubtract, lane, kFalse, a);
  if (const auto kernel = kernel_for_any_numbers(op)) return on_two(program, *kernel, lane, a, b);
  return on_two(program, kernel_for_reals(op, operands), Lane::kReal, a, b);
}

// Narrow lanes spend fewer random bits, but only while few of them have to draw again.
Lane whole_draw_lane(const Program& program, const Instruction& instruction) {
  const Range& a = program[instruction.operands[0]].range;
  const Range& b = program[instruction.operands[1]].range;
  const bool is_dice = instruction.draw == Draw::kDice;
  const double count = is_dice ? b.high : b.high - a.low + 1;
  const bool fixed = b.low == b.high && (is_dice || a.low == a.high);
  const Lane narrowest = number_lane(a, b, instruction.range);
  for (const Lane lane : {Lane::kInt16, Lane::kInt32}) {
    const double patterns = std::ldexp(1.0, static_cast<int>(bits_of(lane)));
    if (lane < narrowest || count < 1 || count >= patterns) continue;
    if ((fixed ? std::fmod(patterns, count) : count) <= patterns / 256) return lane;
  }
  return Lane::kReal;
}

Recipe draw_recipe(const Program& program, const Instruction& instruction) {
  const auto [a, b, unused] = instruction.operands;
  switch (instruction.draw) {
    case Draw::kChance: {
      const bool fixed =
          program.is_constant(a) && 0 <= program.constant(a) && program.constant(a) < 1;
      return {KernelName::kChance,
              fixed ? Lane::kInt16 : Lane::kReal,
              Lane::kMask,
              {operand_for(program, a, Lane::kReal)}};
    }
    case Draw::kRandint:
      return on_two(program, KernelName::kRandint, whole_draw_lane(program, instruction), a, b);
    case Draw::kDice: {
      Recipe recipe =
          on_two(program, KernelName::kDice, whole_draw_lane(program, instruction), a, b);
      recipe.operands[2] = {.lane = recipe.lane, .number = 1};
      return recipe;
    }
    case Draw::kUniform: return on_two(program, KernelName::kUniform, Lane::kReal, a, b);
    case Draw::kNormal: break;
  }
  return on_two(program, KernelName::kNormal, Lane::kReal, a, b);
}

}  // namespace

Lane lane_for(const Range& range) {
  if (range.is_bool()) return Lane::kMask;
  if (range.whole && fits_in<std::int16_t>(range)) return Lane::kInt16;
  if (range.whole && fits_in<std::int32_t>(range)) return Lane::kInt32;
  return Lane::kReal;
}

Operand operand_for(const Program& program, ValueId id, Lane lane) {
  if (program.is_constant(id)) return {.lane = lane, .number = program.constant(id)};
  return {id, lane};
}

Recipe recipe_for(const Program& program, ValueId id) {
  const Instruction& instruction = program[id];
  const auto [a, b, c] = instruction.operands;
  switch (instruction.code) {
    case Code::kOperation:
      // A failure's message needs the operation's own operands.
      if (const auto fused = instruction.may_fail ? std::nullopt : fused_recipe(program, id)) {
        return *fused;
      }
      return operation_recipe(program, instruction);
    case Code::kDraw: return draw_recipe(program, instruction);
    case Code::kAnd: return on_two(program, KernelName::kAnd, Lane::kMask, a, b);
    case Code::kOr: return on_two(program, KernelName::kOr, Lane::kMask, a, b);
    case Code::kSelect: {
      const Lane lane = std::max(lane_for(program[b].range), lane_for(program[c].range));
      return {KernelName::kSelect,
              lane,
              lane,
              {operand_for(program, a, Lane::kMask), operand_for(program, b, lane),
               operand_for(program, c, lane)}};
    }
    default:
      return on_two(program, KernelName::kCopy, number_lane(program[a].range, program[b].range), a,
                    b);
  }
}

}  // namespace truehit::sample
