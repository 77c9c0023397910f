// The reference walk's arithmetic. The other methods share none of it, so it can contradict them.
#pragma once

#include <cmath>

#include "engine/rule/operators.h"

namespace truehit::reference {

inline double apply(Operator op, double a, double b) {
  switch (op) {
    case Operator::kNegate: return -a;
    case Operator::kNot: return a == 0 ? 1 : 0;
    case Operator::kFloor: return std::floor(a);
    case Operator::kCeil: return std::ceil(a);
    case Operator::kTrunc: return std::trunc(a);
    case Operator::kRound: return std::round(a);
    case Operator::kRoundEven: return std::copysign(a - std::remainder(a, 1), a);
    case Operator::kAbs: return std::fabs(a);
    case Operator::kSqrt: return std::sqrt(a);
    case Operator::kExp: return std::exp(a);
    case Operator::kLog: return std::log(a);
    case Operator::kErf: return std::erf(a);
    case Operator::kF32: return static_cast<float>(a);
    case Operator::kAdd: return a + b;
    case Operator::kSubtract: return a - b;
    case Operator::kMultiply: return a * b;
    case Operator::kDivide: return a / b;
    case Operator::kMod: {
      const double rest = std::fmod(a, b);
      return (rest < 0 && b > 0) || (rest > 0 && b < 0) ? rest + b : rest;
    }
    case Operator::kPow: return b == 2 ? a * a : std::pow(a, b);
    case Operator::kMin: return b < a ? b : a;
    case Operator::kMax: return b > a ? b : a;
    case Operator::kEqual: return a == b ? 1 : 0;
    case Operator::kNotEqual: return a != b ? 1 : 0;
    case Operator::kLess: return a < b ? 1 : 0;
    case Operator::kLessEqual: return a <= b ? 1 : 0;
    case Operator::kGreater: return a > b ? 1 : 0;
    case Operator::kGreaterEqual: return a >= b ? 1 : 0;
  }
  return 0;
}

}  // namespace truehit::reference
