// Polynomials on 0..1 in Bernstein's basis, where coefficient i of n + 1 weighs
// C(n, i) t^i (1 - t)^(n - i).
//
// Nothing here subtracts. So if no coefficient is negative, none of a result is, and each is right
// to nearly all its digits however small it is.
#pragma once

#include <cstddef>
#include <vector>

namespace truehit::exact {

using Bernstein = std::vector<double>;

// Past this degree, binomial coefficients overflow.
inline constexpr std::size_t kMaxDegree = 1000;

// The part of `p` that is `inside` long, between parts `before` and `after` long, stretched to
// 0..1. The three lengths are in any one unit.
Bernstein part_of(Bernstein p, double before, double inside, double after);

Bernstein times(const Bernstein& p, const Bernstein& q);

// Adds `weight` times `p` to `total`, which may be empty or of another degree.
void add_to(Bernstein& total, const Bernstein& p, double weight = 1);

// `start` plus the integral of `p` from 0 to t.
Bernstein antiderivative(const Bernstein& p, double start);

double value_at(Bernstein p, double t);

struct GaussNode {
  double at = 0;
  double weight = 0;
};

// Gauss and Legendre's rule, whose weighted sum is the integral over 0..1 of any polynomial up to
// this degree.
std::vector<GaussNode> gauss_nodes(std::size_t degree);

}  // namespace truehit::exact
