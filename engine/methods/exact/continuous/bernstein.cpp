#include "engine/methods/exact/continuous/bernstein.h"

#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "engine/methods/exact/budget.h"

namespace truehit::exact {
namespace {

std::vector<double> binomial_row(std::size_t n) {
  std::vector<double> row(n + 1, 1);
  for (std::size_t i = 1; i <= n / 2; ++i) {
    row[n - i] = row[i] = row[i - 1] * static_cast<double>(n + 1 - i) / static_cast<double>(i);
  }
  return row;
}

// Legendre's polynomial of degree n at x, and its slope there.
std::pair<double, double> legendre(std::size_t n, double x) {
  double lower = 1;
  double value = x;
  for (std::size_t i = 2; i <= n; ++i) {
    const auto k = static_cast<double>(i);
    lower = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * lower) / k);
  }
  return {value, static_cast<double>(n) * (lower - x * value) / ((1 - x) * (1 + x))};
}

}  // namespace

// De Casteljau's algorithm, once for each end.
Bernstein part_of(Bernstein p, double before, double inside, double after) {
  const std::size_t n = p.size() - 1;
  if (after > 0) {
    const double kept = (before + inside) / (before + inside + after);
    const double lost = after / (before + inside + after);
    for (std::size_t round = 1; round <= n; ++round) {
      for (std::size_t i = n; i >= round; --i) p[i] = lost * p[i - 1] + kept * p[i];
    }
  }
  if (before > 0) {
    const double kept = inside / (before + inside);
    const double lost = before / (before + inside);
    for (std::size_t round = 1; round <= n; ++round) {
      for (std::size_t i = 0; i + round <= n; ++i) p[i] = kept * p[i] + lost * p[i + 1];
    }
  }
  return p;
}

Bernstein times(const Bernstein& p, const Bernstein& q) {
  const std::size_t degree = p.size() + q.size() - 2;
  if (degree > kMaxDegree) {
    throw Unsolved("it has a `max`, a `min` or a tested sum of more than " +
                   std::to_string(kMaxDegree) + " continuous draws");
  }
  const std::vector<double> of_p = binomial_row(p.size() - 1);
  const std::vector<double> of_q = binomial_row(q.size() - 1);
  const std::vector<double> of_product = binomial_row(degree);
  Bernstein product(degree + 1);
  for (std::size_t i = 0; i < p.size(); ++i) {
    for (std::size_t j = 0; j < q.size(); ++j) product[i + j] += of_p[i] * p[i] * (of_q[j] * q[j]);
  }
  for (std::size_t i = 0; i <= degree; ++i) product[i] /= of_product[i];
  return product;
}

void add_to(Bernstein& total, const Bernstein& p, double weight) {
  // Coefficients that are all 1 make the constant 1, so multiplying by them only raises the degree.
  const auto raised = [](const Bernstein& low, const Bernstein& high) {
    return times(low, Bernstein(high.size() - low.size() + 1, 1));
  };
  if (total.empty()) total.resize(p.size());
  if (p.size() < total.size()) return add_to(total, raised(p, total), weight);
  if (total.size() < p.size()) total = raised(total, p);
  for (std::size_t i = 0; i < p.size(); ++i) total[i] += weight * p[i];
}

Bernstein antiderivative(const Bernstein& p, double start) {
  Bernstein integral(p.size() + 1, start);
  for (std::size_t i = 0; i < p.size(); ++i) {
    integral[i + 1] = integral[i] + p[i] / static_cast<double>(p.size());
  }
  return integral;
}

double value_at(Bernstein p, double t) {
  return part_of(std::move(p), 0, t, 1 - t).back();
}

// The nodes are the roots of a Legendre polynomial. Newton's method starts within 3% of the gap
// between two roots, and doubles its digits with each step.
std::vector<GaussNode> gauss_nodes(std::size_t degree) {
  constexpr int kNewtonSteps = 4;
  const std::size_t n = degree / 2 + 1;
  std::vector<GaussNode> nodes(n);
  for (std::size_t i = 0; 2 * i < n; ++i) {
    double x = std::cos(std::numbers::pi * (static_cast<double>(i) + 0.75) /
                        (static_cast<double>(n) + 0.5));
    for (int step = 0; step < kNewtonSteps; ++step) {
      const auto [value, slope] = legendre(n, x);
      x -= value / slope;
    }
    const double slope = legendre(n, x).second;
    const double weight = 1 / ((1 - x) * (1 + x) * slope * slope);
    nodes[i] = {(1 - x) / 2, weight};
    nodes[n - 1 - i] = {(1 + x) / 2, weight};
  }
  return nodes;
}

}  // namespace truehit::exact
