#include "engine/methods/sample/fractions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "engine/methods/program/ranges.h"
#include "engine/methods/sample/rewriter.h"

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

// Whole values, each times a factor, plus a constant.
struct LinearSum {
  struct Term {
    ValueId value;
    double factor;
    double largest;  // of the value, without its sign
  };

  std::vector<Term> terms;
  double constant = 0;
  double size = 0;  // the most that all parts add up to without their signs
  int operations = 0;

  // Adds factor * id. Returns false if that is no such sum.
  bool add(const Program& program, ValueId id, double factor) {
    const Instruction& instruction = program[id];
    if (program.is_constant(id)) {
      constant += factor * program.constant(id);
      size += std::abs(factor * program.constant(id));
      return true;
    }
    if (instruction.range.whole) {
      terms.push_back({id, factor, std::max(-instruction.range.low, instruction.range.high)});
      size += std::abs(factor) * terms.back().largest;
      return true;
    }
    if (instruction.code != Code::kOperation || ++operations > kMaxSumOperations) return false;
    const auto is_factor = [&](ValueId operand) {
      const double magnitude = std::abs(program.constant(operand));
      return program.is_constant(operand) && kMinFactor <= magnitude && magnitude <= kMaxFactor;
    };
    auto [a, b, unused] = instruction.operands;
    switch (instruction.op) {
      case Operator::kNegate: return add(program, a, -factor);
      case Operator::kAdd: return add(program, a, factor) && add(program, b, factor);
      case Operator::kSubtract: return add(program, a, factor) && add(program, b, -factor);
      case Operator::kDivide: return is_factor(b) && add(program, a, factor / program.constant(b));
      case Operator::kMultiply:
        if (program.is_constant(a)) std::swap(a, b);
        return is_factor(b) && add(program, a, factor * program.constant(b));
      default: return false;
    }
  }
};

// A sum whose factors and constant are whole, to be divided and floored.
struct Fraction {
  LinearSum numerator;
  double denominator = 1;
};

// The sum times `denominator` is n + c + e, where n is whole, c is a constant and e is at most
// `error`. If c - error and c + error have one floor, that floor can stand for c + e.
std::optional<Fraction> over(const LinearSum& sum, double denominator) {
  const auto rounded = [&](const LinearSum::Term& t) { return std::round(t.factor * denominator); };
  double error = kRoundingError * sum.size * denominator;
  for (const LinearSum::Term& term : sum.terms) {
    error += std::abs(term.factor * denominator - rounded(term)) * term.largest;
  }
  const double constant = std::floor(sum.constant * denominator - error);
  if (constant != std::floor(sum.constant * denominator + error)) return std::nullopt;
  Fraction fraction{{sum.terms, constant}, denominator};
  for (LinearSum::Term& term : fraction.numerator.terms) term.factor = rounded(term);
  return fraction;
}

std::optional<Fraction> fraction_for(const Program& program, const Instruction& floor) {
  if (floor.code != Code::kOperation || floor.op != Operator::kFloor) return std::nullopt;
  LinearSum sum;
  if (!sum.add(program, floor.operands[0], 1)) return std::nullopt;
  const double most =
      std::min<double>(kMaxDenominator, std::numeric_limits<std::int16_t>::max() / sum.size);
  for (int denominator = 1; denominator <= most; ++denominator) {
    if (auto fraction = over(sum, denominator)) return fraction;
  }
  return std::nullopt;
}

ValueId append_floor(Rewriter& rewriter, const Fraction& fraction, ValueId guard) {
  const auto number = [&](double x) { return rewriter.append({.range = program::exactly(x)}); };
  const auto operation = [&](Operator op, ValueId a, ValueId b = kFalse) {
    Instruction instruction{.code = Code::kOperation, .op = op, .operands = {a, b}, .guard = guard};
    program::infer_range(rewriter.program(), instruction);
    return rewriter.append(instruction);
  };
  ValueId total = number(fraction.numerator.constant);
  for (const LinearSum::Term& term : fraction.numerator.terms) {
    const ValueId product =
        operation(Operator::kMultiply, rewriter.new_id(term.value), number(term.factor));
    total = operation(Operator::kAdd, total, product);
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
