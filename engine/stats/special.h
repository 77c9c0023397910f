// The distributions and the root finder of Boost.Math, behind a header that is quick to compile.
#pragma once

#include <functional>

#include "engine/text/interval.h"

namespace truehit::stats {

// Each `tail` is the chance of exceeding a value, and each `quantile` is its inverse.
double normal_tail(double z);
double normal_quantile(double tail);
double student_tail(double t, double degrees);
double student_quantile(double tail, double degrees);
double beta_tail(double x, double a, double b);
double beta_quantile(double tail, double a, double b);

// The same for the chance of falling short.
double beta_head(double x, double a, double b);
double beta_head_quantile(double head, double a, double b);

// log(1 + x) - x, without cancellation.
double log1p_minus_x(double x);

// Narrows the place where an increasing function crosses 0 to `bits` bits. The function is at most
// 0 at the result's low end and at least 0 at its high end. If it does not cross 0 within `range`,
// both are the nearer end of that.
Interval find_crossing(const std::function<double(double)>& increasing, Interval range, int bits);

}  // namespace truehit::stats
