#include "engine/methods/program/ranges.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "engine/methods/program/evaluate.h"
#include "engine/rule/faults.h"

namespace truehit::program {
namespace {

constexpr double kLargestDouble = std::numeric_limits<double>::max();
constexpr Range kEitherBool{{0, 1}, true};

struct Inferred {
  Range range;
  bool may_fail = false;
};

// Clamps open ends to the largest double, since a value that has not failed is finite.
Range finite(const Range& range) {
  return {{std::clamp(range.low, -kLargestDouble, kLargestDouble),
           std::clamp(range.high, -kLargestDouble, kLargestDouble)},
          range.whole};
}

// IEEE arithmetic rounds monotonically, so an operation that is monotonic in each operand has its
// extremes at the corners, rounding included.
Inferred corners(Operator op, const Range& a, const Range& b, bool whole) {
  const std::initializer_list<double> results = {
      evaluate(op, a.low, b.low), evaluate(op, a.low, b.high), evaluate(op, a.high, b.low),
      evaluate(op, a.high, b.high)};
  if (std::ranges::any_of(results, [](double x) { return std::isnan(x); })) return {{}, true};
  const auto [low, high] = std::minmax(results);
  return {{{low, high}, whole}, !std::isfinite(low) || !std::isfinite(high)};
}

// The C library's functions can be a last bit off, and so not quite monotonic.
Inferred padded(Inferred inferred) {
  constexpr double kSlack = 1e-12;
  Range& range = inferred.range = finite(inferred.range);
  range.whole = false;
  range.low -= kSlack * std::abs(range.low);
  range.high += kSlack * std::abs(range.high);
  inferred.may_fail |= !std::isfinite(range.low) || !std::isfinite(range.high);
  return inferred;
}

Range magnitude(const Range& a) {
  return {{std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)}, a.whole};
}

Inferred of_power(const Range& base, const Range& exponent) {
  const Range size = magnitude(base);
  if ((base.low < 0 && !exponent.whole) || (size.low == 0 && exponent.low < 0)) return {{}, true};
  Inferred power = padded(corners(Operator::kPow, size, exponent, false));
  if (base.low < 0) power.range.low = -power.range.high;
  return power;
}

Inferred of_mod(const Range& a, const Range& divisor) {
  const bool whole = a.whole && divisor.whole;
  const double gap = whole ? 1 : 0;
  return {{{std::min(0.0, divisor.low + gap), std::max(0.0, divisor.high - gap)}, whole},
          divisor.contains(0)};
}

// The range that an operator's traits guarantee. If it is not monotonic, it may give anything.
Inferred from_traits(Operator op, const Range& a, const Range& b) {
  const OperatorTraits& row = traits(op);
  const bool whole = row.whole == OperatorTraits::kAlwaysWhole ||
                     (row.whole == OperatorTraits::kKeepsWhole && a.whole && b.whole);
  if (!row.monotonic) return {{{}, whole}, true};
  const Inferred inferred = corners(op, a, b, whole);
  return row.cost == OperatorTraits::kLibraryCall ? padded(inferred) : inferred;
}

Inferred of_operation(Operator op, const Range& a, const Range& b) {
  if (a.low == a.high && b.low == b.high) {
    const double value = evaluate(op, a.low, b.low);
    return std::isfinite(value) ? Inferred{exactly(value)} : Inferred{{}, true};
  }
  // The operators for which more is known than their traits say.
  if (op == Operator::kNot) return {a.contains(0) ? kEitherBool : exactly(0)};
  if (op == Operator::kAbs) return {magnitude(a)};
  if (op == Operator::kMod) return of_mod(a, b);
  if (op == Operator::kPow) return of_power(a, b);
  if (op == Operator::kDivide && !b.contains(0)) return corners(op, a, b, false);
  if (op == Operator::kSqrt) {
    return {{{std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0))}}, a.low < 0};
  }
  if (op == Operator::kLog && a.low <= 0) return {{}, true};
  if (op == Operator::kEqual || op == Operator::kNotEqual) {
    return {a.high < b.low || b.high < a.low ? exactly(op == Operator::kNotEqual) : kEitherBool};
  }
  return from_traits(op, a, b);
}

Inferred of_draw(Draw draw, const Range& a, const Range& b) {
  const bool defined_at_corners = can_draw(draw, a.low, b.low) && can_draw(draw, a.low, b.high) &&
                                  can_draw(draw, a.high, b.low) && can_draw(draw, a.high, b.high);
  const bool whole_arguments = a.whole && b.whole;
  switch (draw) {
    case Draw::kChance: return {{{a.low >= 1 ? 1.0 : 0.0, a.high > 0 ? 1.0 : 0.0}, true}};
    case Draw::kRandint:
      return {{{std::ceil(a.low), std::floor(b.high)}, true},
              !defined_at_corners || !whole_arguments};
    case Draw::kDice:
      return {{{std::max(0.0, std::ceil(a.low)), std::floor(a.high) * std::floor(b.high)}, true},
              !defined_at_corners || !whole_arguments};
    case Draw::kUniform: return {{{a.low, b.high}}, !defined_at_corners};
    case Draw::kNormal:
      // Past 40 standard deviations the chance is below the smallest double.
      return {{{a.low - 40 * b.high, a.high + 40 * b.high}}, !defined_at_corners};
  }
  return {};
}

bool check_may_fail(const Check& check, const Range& low, const Range& high) {
  return check.kind != Check::Kind::kRange || !low.whole || !high.whole ||
         !can_walk(low.low, high.high) || !can_walk(low.high, high.low);
}

Range of_logic(Operator op, const Range& a, const Range& b) {
  const auto truth = [](const Range& x) { return x.is_bool() ? x : kEitherBool; };
  return corners(op, truth(a), truth(b), true).range;
}

Range normalised(Range range) {
  // An empty range belongs to an instruction that always fails, and any other will do for it.
  if (!(range.low <= range.high)) return {};
  if (range.low == range.high) return std::isfinite(range.low) ? exactly(range.low) : Range{};
  // An end past kOpen is taken as open, since arithmetic on an open end is what gives such numbers.
  constexpr double kOpen = 1e150;
  if (range.low < -kOpen) range.low = Interval{}.low;
  if (range.high > kOpen) range.high = Interval{}.high;
  return range;
}

// Whether the instruction is floor(x) != x, as in the check of an index.
bool tests_for_fraction(const Program& program, const Instruction& instruction) {
  const Instruction& first = program[instruction.operands[0]];
  return instruction.op == Operator::kNotEqual && first.code == Code::kOperation &&
         first.op == Operator::kFloor && first.operands[0] == instruction.operands[1];
}

// Empty for a constant, and for the instructions that make up a loop.
std::optional<Inferred> of_instruction(const Program& program, const Instruction& instruction,
                                       Range a, Range b, Range c) {
  a = finite(a);
  b = finite(b);
  c = finite(c);
  switch (instruction.code) {
    case Code::kOperation:
      if (b.whole && tests_for_fraction(program, instruction)) return Inferred{exactly(0)};
      return of_operation(instruction.op, a, b);
    case Code::kBinomial: return Inferred{{{0, std::max(0.0, a.high)}, true}};
    case Code::kHypergeometric:
      return Inferred{{{0, std::max(0.0, std::min(a.high, b.high))}, true}};
    case Code::kDraw: return of_draw(instruction.draw, a, b);
    case Code::kAnd: return Inferred{of_logic(Operator::kMin, a, b)};
    case Code::kOr: return Inferred{of_logic(Operator::kMax, a, b)};
    case Code::kSelect: return Inferred{a == exactly(0) ? c : a.contains(0) ? hull(b, c) : b};
    case Code::kCheck:
      return Inferred{.may_fail = check_may_fail(program.checks[instruction.index], a, b)};
    default: return std::nullopt;
  }
}

// Ranges in which a normal draw can be any number. A whole number keeps its usual range, since the
// solver too cuts the tails of a rounded normal.
class UncutRanges {
 public:
  explicit UncutRanges(const Program& program) : program_(program) {}

  Range of_result(const Instruction& instruction) {
    const Range a = of(instruction.operands[0]);
    const Range b = of(instruction.operands[1]);
    const Range c = of(instruction.operands[2]);
    if (instruction.code == Code::kDraw && instruction.draw == Draw::kNormal && b.high > 0) {
      return {};
    }
    return of_instruction(program_, instruction, a, b, c).value_or(Inferred{}).range;
  }

 private:
  Range of(ValueId id) {
    const Instruction& instruction = program_[id];
    const Range& usual = instruction.range;
    if (usual.whole || usual.low == usual.high || usual == Range{} || --visits_left_ < 0) {
      return usual;
    }
    const bool is_variable =
        instruction.code == Code::kCarried || instruction.code == Code::kResult;
    return is_variable ? of_variable(id) : hull(usual, normalised(of_result(instruction)));
  }

  // A loop's variable is open on each side that a tail reaches.
  Range of_variable(ValueId id) {
    Range range = program_[id].range;
    if (std::ranges::count(entered_, id) > 0) return range;
    entered_.push_back(id);
    for (const ValueId source : {program_.variable(id).initial, program_.variable(id).next}) {
      const Range uncut = of(source);
      if (uncut.low < program_[source].range.low) range.low = Interval{}.low;
      if (uncut.high > program_[source].range.high) range.high = Interval{}.high;
    }
    entered_.pop_back();
    return range;
  }

  const Program& program_;
  std::vector<ValueId> entered_;
  int visits_left_ = 500;  // bounds the time and the depth of the recursion
};

}  // namespace

Range exactly(double value) {
  return {{value + 0.0, value + 0.0}, value == std::floor(value)};
}

Range hull(const Range& a, const Range& b) {
  return {{std::min(a.low, b.low), std::max(a.high, b.high)}, a.whole && b.whole};
}

Range range_of_operation(Operator op, const Range& a, const Range& b) {
  const Inferred inferred = of_operation(op, finite(a), finite(b));
  return inferred.may_fail ? Range{} : inferred.range;
}

void infer_range(const Program& program, Instruction& instruction) {
  const auto [a, b, c] = instruction.operands;
  const std::optional<Inferred> usual =
      of_instruction(program, instruction, program[a].range, program[b].range, program[c].range);
  if (!usual) return;
  Inferred inferred = *usual;
  // A comparison that becomes a constant calls its opposite impossible, which must not rest on
  // where a normal's tails were cut. A min or max may: the solver gets further with a constant.
  if (inferred.range.low == inferred.range.high && instruction.code == Code::kOperation &&
      is_comparison(instruction.op)) {
    inferred.range = UncutRanges(program).of_result(instruction);
  }
  instruction.range = normalised(inferred.range);
  instruction.may_fail = inferred.may_fail;
}

}  // namespace truehit::program
