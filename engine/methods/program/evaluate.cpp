#include "engine/methods/program/evaluate.h"

#include <algorithm>
#include <cmath>

#include "engine/rule/faults.h"

namespace truehit {
namespace {

double mod_with_divisors_sign(double a, double b) {
  const double remainder = std::fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

}  // namespace

double evaluate(Operator op, double a, double b) {
  switch (op) {
    case Operator::kNegate: return -a;
    case Operator::kNot: return a == 0;
    case Operator::kFloor: return std::floor(a);
    case Operator::kCeil: return std::ceil(a);
    case Operator::kTrunc: return std::trunc(a);
    case Operator::kRound: return std::round(a);
    case Operator::kRoundEven: return std::nearbyint(a);
    case Operator::kAbs: return std::abs(a);
    case Operator::kSqrt: return std::sqrt(a);
    case Operator::kExp: return std::exp(a);
    case Operator::kLog: return std::log(a);
    case Operator::kErf: return std::erf(a);
    case Operator::kF32: return static_cast<float>(a);
    case Operator::kAdd: return a + b;
    case Operator::kSubtract: return a - b;
    case Operator::kMultiply: return a * b;
    case Operator::kDivide: return a / b;
    case Operator::kMod: return mod_with_divisors_sign(a, b);
    case Operator::kPow: return b == 2 ? a * a : std::pow(a, b);
    case Operator::kMin: return std::min(a, b);
    case Operator::kMax: return std::max(a, b);
    case Operator::kEqual: return a == b;
    case Operator::kNotEqual: return a != b;
    case Operator::kLess: return a < b;
    case Operator::kLessEqual: return a <= b;
    case Operator::kGreater: return a > b;
    case Operator::kGreaterEqual: return a >= b;
  }
  return 0;
}

bool fails(const Program& program, const Instruction& instruction, double a, double b) {
  switch (instruction.code) {
    case Code::kOperation: return !std::isfinite(evaluate(instruction.op, a, b));
    case Code::kDraw: return !can_draw(instruction.draw, a, b);
    case Code::kCheck:
      return program.checks[instruction.index].kind != Check::Kind::kRange || !can_walk(a, b);
    default: return false;
  }
}

TrialError trial_error(const Program& program, const Instruction& instruction, double a, double b) {
  const Rule& rule = *program.rule;
  const Position at = instruction.at;
  if (instruction.code == Code::kOperation) return not_finite_error(rule, at, instruction.op, a, b);
  if (instruction.code == Code::kDraw) return bad_draw_error(rule, at, instruction.draw, a, b);
  const Check& check = program.checks[instruction.index];
  if (check.kind == Check::Kind::kList) return list_error(rule, at, check.fault, a, b);
  return check.kind == Check::Kind::kRange ? bad_range_error(rule, at, a, b)
                                           : no_arm_error(rule, at, a);
}

}  // namespace truehit
