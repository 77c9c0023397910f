// The pass clear_fractions().
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "engine/methods/program/ranges.h"
#include "engine/methods/sample/optimize.h"

namespace truehit::sample {
namespace {

// A rounding moves a sum by at most 2^-53 of its size. The program rounds once in each operation,
// and working out the sum here rounds about twice more, so 128 roundings are ample.
constexpr int kMaxSumOperations = 16;
constexpr double kRoundingError = 0x1p-46;

// With factors in this range, no product of them underflows.
constexpr double kMinFactor = 1e-6;
constexpr double kMaxFactor = 1e6;

constexpr int kMaxDenominator = 1000;

// A linear combination of whole values, plus a constant.
struct LinearSum {
  struct Summand {
    ValueId value;
    double factor;
    double largest;  // bounds the absolute value
  };

  std::vector<Summand> summands;
  double constant = 0;
  double size = 0;  // bounds the sum of the absolute values of all summands and constants
  int operations = 0;

  // Adds factor * id. Returns false unless `id` is itself a linear combination.
  bool add(const Program& program, ValueId id, double factor) {
    const Instruction& instruction = program[id];
    if (program.is_constant(id)) {
      constant += factor * program.constant(id);
      size += std::abs(factor * program.constant(id));
      return true;
    }
    if (instruction.range.whole) {
      summands.push_back({id, factor, std::max(-instruction.range.low, instruction.range.high)});
      size += std::abs(factor) * summands.back().largest;
      return true;
    }
    if (instruction.code != Code::kOperation || ++operations > kMaxSumOperations) return false;
    const auto is_factor = [&](ValueId operand) {
      const double magnitude = std::abs(program.constant(operand));
      return program.is_constant(operand) && kMinFactor <= magnitude && magnitude <= kMaxFactor;
    };
    auto [a, b, unused] = instruction.operands;
    const Operator op = instruction.op;
    if (op == Operator::kNegate) return add(program, a, -factor);
    if (op == Operator::kAdd) return add(program, a, factor) && add(program, b, factor);
    if (op == Operator::kSubtract) return add(program, a, factor) && add(program, b, -factor);
    if (op == Operator::kMultiply && program.is_constant(a)) std::swap(a, b);
    if (!is_factor(b)) return false;
    if (op == Operator::kMultiply) return add(program, a, factor * program.constant(b));
    return op == Operator::kDivide && add(program, a, factor / program.constant(b));
  }
};

// A sum whose factors and constant are whole, to be divided and floored.
struct Fraction {
  LinearSum numerator;
  double denominator = 1;
};

// The sum times `denominator` is n + c + e, where n is whole, c is a constant and e is at most
// `error`. If c - error and c + error have one floor, that floor can stand for c + e.
std::optional<Fraction> with_denominator(const LinearSum& sum, double denominator) {
  const auto rounded = [&](const LinearSum::Summand& t) {
    return std::round(t.factor * denominator);
  };
  double error = kRoundingError * sum.size * denominator;
  for (const LinearSum::Summand& summand : sum.summands) {
    error += std::abs(summand.factor * denominator - rounded(summand)) * summand.largest;
  }
  const double constant = std::floor(sum.constant * denominator - error);
  if (constant != std::floor(sum.constant * denominator + error)) return std::nullopt;
  Fraction fraction{{sum.summands, constant}, denominator};
  for (LinearSum::Summand& summand : fraction.numerator.summands) summand.factor = rounded(summand);
  return fraction;
}

std::optional<Fraction> fraction_for(const Program& program, const Instruction& floor) {
  if (floor.code != Code::kOperation || floor.op != Operator::kFloor) return std::nullopt;
  LinearSum sum;
  if (!sum.add(program, floor.operands[0], 1)) return std::nullopt;
  const double most =
      std::min<double>(kMaxDenominator, std::numeric_limits<std::int16_t>::max() / sum.size);
  for (int denominator = 1; denominator <= most; ++denominator) {
    if (auto fraction = with_denominator(sum, denominator)) return fraction;
  }
  return std::nullopt;
}

ValueId append_floor(Rewriter& rewriter, const Fraction& fraction, ValueId guard) {
  Program& code = rewriter.program();
  const auto number = [&](double x) { return code.append({.range = program::exactly(x)}); };
  const auto operation = [&](Operator op, ValueId a, ValueId b = kFalse) {
    Instruction instruction{.code = Code::kOperation, .op = op, .operands = {a, b}, .guard = guard};
    program::infer_range(code, instruction);
    return code.append(instruction);
  };
  ValueId total = number(fraction.numerator.constant);
  for (const LinearSum::Summand& summand : fraction.numerator.summands) {
    const ValueId value = rewriter.new_id(summand.value);
    const ValueId product =
        summand.factor == 1 ? value : operation(Operator::kMultiply, value, number(summand.factor));
    const bool is_zero = code.is_constant(total) && code.constant(total) == 0;
    total = is_zero ? product : operation(Operator::kAdd, total, product);
  }
  if (fraction.denominator == 1) return total;
  return operation(Operator::kFloor,
                   operation(Operator::kDivide, total, number(fraction.denominator)));
}

}  // namespace

Program clear_fractions(Program program) {
  const auto has_fraction = [&](const Instruction& x) {
    return fraction_for(program, x).has_value();
  };
  if (std::ranges::none_of(program.code, has_fraction)) return program;
  Rewriter rewriter;
  return rewriter.rewrite(program, [&](ValueId id) -> std::optional<ValueId> {
    const auto fraction = fraction_for(program, program[id]);
    if (!fraction) return std::nullopt;
    return append_floor(rewriter, *fraction, rewriter.new_id(program[id].guard));
  });
}

}  // namespace truehit::sample
