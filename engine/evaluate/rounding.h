// How far the rounding of doubles may have moved a formula's value.
//
// 1 - 0.5^60 comes out as 1 and is no certainty, while min(1, 1.2) is one. To tell them apart, the
// formula is worked out again with every operation rounded down, and again rounded up. A value that
// no rounding touched stays put. This is an estimate, not a bound.
#pragma once

#include <cstddef>

#include "engine/rule/compile.h"
#include "engine/rule/tree.h"
#include "engine/text/interval.h"

namespace truehit {

// The lowest and highest that an output's formula, or a claim's expression, comes to. `value` is
// what it comes to as usual.
Interval reach_of_formula(const Rule& rule, const Inputs& inputs, std::size_t output, double value);
Interval reach_of_query(const Rule& rule, const Inputs& inputs, const Query& query, double value);

// Whether rounding has moved a value with this reach. A longer move comes from a step, such as that
// of a `floor`, and there the usual rounding is what the rule means.
inline bool is_rounded(Interval reach) {
  return reach.low < reach.high && reach.high - reach.low < 1e-6;
}

}  // namespace truehit
