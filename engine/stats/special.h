// The distributions and the root finder of Boost.Math, behind a header that is quick to compile.
#pragma once

#include <functional>

#include "engine/text/interval.h"

namespace truehit::stats {

// A `tail` function gives the chance of exceeding a value, and its `quantile` is the inverse.
double normal_tail(double z);
double normal_quantile(double tail);
double student_tail(double t, double degrees);
double student_quantile(double tail, double degrees);
double beta_tail(double x, double a, double b);
double beta_quantile(double tail, double a, double b);

// The beta distribution's chance of being below x, and the inverse.
double beta_lower_tail(double x, double a, double b);
double beta_lower_quantile(double lower_tail, double a, double b);

// log(1 + x) - x, without cancellation.
double log1p_minus_x(double x);

// Brackets the root of an increasing function to `bits` bits. The function is at most 0 at the
// result's low end and at least 0 at its high end. With no root in `range`, both ends of the result
// are the end of `range` that is nearer to the root.
Interval find_crossing(const std::function<double(double)>& increasing, Interval range, int bits);

}  // namespace truehit::stats
