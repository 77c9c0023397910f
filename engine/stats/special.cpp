#include "engine/stats/special.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/log1p.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace truehit::stats {
namespace {

namespace math = boost::math;

// By default Boost works in long double, which is several times slower and differs between CPUs.
using InDouble = math::policies::policy<math::policies::promote_double<false>>;
using Normal = math::normal_distribution<double, InDouble>;
using Student = math::students_t_distribution<double, InDouble>;

// Past this many degrees of freedom, t equals the normal to six digits, and Boost's t is worse.
constexpr double kNormalDegrees = 1e9;

// Given whole a and b, Boost 1.74 sums binomial terms. With a near 2e9 that overflows and throws,
// and with b near 1e9 it loses seven digits. The next double takes its general method instead.
double nudge_off_whole(double count) {
  return count > 1e4 ? std::nextafter(count, 2 * count) : count;
}

// Whether a quantile has the chance asked for. Boost 1.74's inverse of the incomplete beta function
// now and then stops far from the root: at a = 2144 and b = 3.2e12, twice too high.
bool is_accurate(double found, double wanted) {
  return std::abs(found - wanted) <= 1e-8 * wanted;
}

}  // namespace

double normal_tail(double z) {
  return math::cdf(math::complement(Normal(), z));
}

double normal_quantile(double tail) {
  return math::quantile(math::complement(Normal(), tail));
}

double student_tail(double t, double degrees) {
  if (degrees > kNormalDegrees) return normal_tail(t);
  return math::cdf(math::complement(Student(degrees), t));
}

double student_quantile(double tail, double degrees) {
  if (degrees > kNormalDegrees) return normal_quantile(tail);
  return math::quantile(math::complement(Student(degrees), tail));
}

double beta_tail(double x, double a, double b) {
  return math::ibetac(nudge_off_whole(a), nudge_off_whole(b), x, InDouble());
}

double beta_quantile(double tail, double a, double b) {
  const double guess = math::ibetac_inv(nudge_off_whole(a), nudge_off_whole(b), tail, InDouble());
  if (is_accurate(beta_tail(guess, a, b), tail)) return guess;
  return find_crossing([=](double x) { return tail - beta_tail(x, a, b); }, {0, 1}, 53).high;
}

double beta_lower_tail(double x, double a, double b) {
  return math::ibeta(nudge_off_whole(a), nudge_off_whole(b), x, InDouble());
}

double beta_lower_quantile(double lower_tail, double a, double b) {
  const double guess =
      math::ibeta_inv(nudge_off_whole(a), nudge_off_whole(b), lower_tail, InDouble());
  if (is_accurate(beta_lower_tail(guess, a, b), lower_tail)) return guess;
  return find_crossing([=](double x) { return beta_lower_tail(x, a, b) - lower_tail; }, {0, 1}, 53)
      .low;
}

double log1p_minus_x(double x) {
  return math::log1pmx(x, InDouble());
}

Interval find_crossing(const std::function<double(double)>& increasing, Interval range, int bits) {
  const double at_low = increasing(range.low);
  if (at_low >= 0) return {range.low, range.low};
  const double at_high = increasing(range.high);
  if (at_high <= 0) return {range.high, range.high};
  std::uintmax_t steps = 500;
  const auto [low, high] =
      math::tools::toms748_solve(increasing, range.low, range.high, at_low, at_high,
                                 math::tools::eps_tolerance<double>(bits), steps, InDouble());
  return {low, high};
}

}  // namespace truehit::stats
