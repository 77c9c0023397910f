// Holds the first output of a rule to a derived mean and variance.
#pragma once

#include <string>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {

inline void check_mean(const std::string& rule, double expected) {
  INFO(rule);
  CHECK_THAT(exact_mean(rule), WithinRel(expected, 1e-12));
}

// `square` is the mean of the square.
inline void check_moments(const std::string& rule, double mean, double square) {
  INFO(rule);
  const ExactOutput output = solve_output(rule);
  REQUIRE(output.unsolved.spelled().empty());
  CHECK_THAT(output.mean.value(), WithinRel(mean, 1e-12));
  CHECK_THAT(output.variance.value(), WithinRel(square - mean * mean, 1e-10));
}

}  // namespace truehit::test
