// Generated continuous values, against distribution functions that are integrated numerically.
#include <fmt/format.h>

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <functional>
#include <random>
#include <vector>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

struct Modelled {
  std::string text;
  std::function<double(double)> below;
  bool is_polynomial = true;  // of degree 4 at most, between kinks
  std::vector<double> kinks;  // `below` is smooth between them, and flat outside
};

template <unsigned Points>
double integral_of(const std::function<double(double)>& f, double low, double high,
                   std::vector<double> kinks) {
  kinks.push_back(high);
  std::ranges::sort(kinks);
  double sum = 0;
  for (const double kink : kinks) {
    if (kink <= low || kink > high) continue;
    sum += boost::math::quadrature::gauss<double, Points>::integrate(f, low, kink);
    low = kink;
  }
  return sum;
}

// x with a new draw u from `low` to `high`, by the operator `op`: one of + * / and < for min, > for
// max.
Modelled combined(const Modelled& x, char op, double low, double high, bool swapped) {
  const std::string u = fmt::format("uniform({}, {})", low, high);
  const std::string& left = swapped && op != '/' ? u : x.text;
  const std::string& right = swapped && op != '/' ? x.text : u;
  Modelled z{.kinks = x.kinks};
  if (op == '<' || op == '>') {
    z.text = fmt::format("{}({}, {})", op == '<' ? "min" : "max", left, right);
    z.kinks.insert(z.kinks.end(), {low, high});
    z.below = [=](double t) {
      const double p = x.below(t);
      const double q = std::clamp((t - low) / (high - low), 0.0, 1.0);
      return op == '>' ? p * q : p + q - p * q;
    };
    return z;
  }
  z.text = fmt::format("({} {} {})", left, op, right);
  z.kinks.clear();
  z.is_polynomial = op == '+';
  for (const double kink : x.kinks) {
    for (const double end : {low, high}) {
      z.kinks.push_back(op == '+' ? kink + end : op == '*' ? kink * end : kink / end);
    }
  }
  z.below = [=](double t) {
    std::vector<double> kinks = x.kinks;
    for (double& kink : kinks) {
      kink = op == '+' ? t - kink : op == '*' ? t / kink : kink / t;
      if (std::isnan(kink)) kink = 0;
    }
    const auto given = [&](double at) {
      if (op == '+') return x.below(t - at);
      const double p = x.below(op == '*' ? t / at : t * at);
      return at > 0 ? p : 1 - p;
    };
    return (op == '+' ? integral_of<3>(given, low, high, kinks)
                      : integral_of<15>(given, low, high, kinks)) /
           (high - low);
  };
  return z;
}

Modelled generate_value(std::mt19937_64& random) {
  const auto tenths = [&](int from, int to) {
    return (from + static_cast<int>(random() % static_cast<unsigned>(to - from + 1))) / 10.0;
  };
  const double start = tenths(-20, 10);
  const double end = start + tenths(1, 30);
  Modelled x{fmt::format("uniform({}, {})", start, end),
             [=](double t) { return std::clamp((t - start) / (end - start), 0.0, 1.0); },
             true,
             {start, end}};
  const bool ends_in_product = random() % 2 == 0;
  for (int i = ends_in_product ? 1 : 0; i < 3; ++i) {
    const char op = "<>+"[random() % 3];
    const double low = tenths(-20, 10);
    const double high = low + tenths(1, 30);
    x = combined(x, op, low, high, random() % 2 == 0);
  }
  if (!ends_in_product) return x;
  const char op = "**/"[random() % 3];
  const double low = random() % 2 == 0 ? tenths(6, 15) : tenths(-30, -21);
  const double high = low + tenths(1, 15);
  return combined(x, op, low, high, random() % 2 == 0);
}

TEST_CASE("generated sums, maxima, minima, products and quotients match numerical integration",
          "[long]") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    std::mt19937_64 random(seed);
    const Modelled z = generate_value(random);
    const double low = std::ranges::min(z.kinks);
    const double high = std::ranges::max(z.kinks);
    // The mean and variance of min(z, cap), by parts.
    const auto moments = [&](double cap) {
      const auto integral = z.is_polynomial ? integral_of<3> : integral_of<15>;
      const double first = integral(z.below, low, cap, z.kinks);
      const double second =
          integral([&](double t) { return 2 * (cap - t) * z.below(t); }, low, cap, z.kinks);
      return std::pair{cap - first, second - first * first};
    };
    const auto [mean, variance] = moments(high);
    const double cap = mean + std::sqrt(variance) * (static_cast<double>(seed % 5) - 2) / 2;
    const auto [capped_mean, capped_variance] = moments(cap);
    const std::string rule = fmt::format(
        "let z = {0}\noutput z = z\noutput below = z < {1}\noutput capped = min(z, {1})", z.text,
        cap);
    INFO(rule);
    const std::vector<ExactOutput> outputs = solve_text(rule).outputs;
    CHECK_THAT(outputs[0].mean.value(), WithinAbs(mean, 1e-11));
    CHECK_THAT(outputs[0].variance.value(), WithinRel(variance, 1e-10));
    CHECK_THAT(outputs[1].mean.value(), WithinRel(z.below(cap), 1e-11));
    CHECK_THAT(outputs[2].mean.value(), WithinAbs(capped_mean, 1e-11));
    CHECK_THAT(outputs[2].variance.value(), WithinRel(capped_variance, 1e-10));
  }
}

}  // namespace
}  // namespace truehit::test
