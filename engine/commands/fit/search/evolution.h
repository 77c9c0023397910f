// Differential evolution: Storn and Price, Journal of Global Optimization 11, 1997.
//
// A population steps by the differences between its own members. These take the size and the
// direction of the ridge that it sits on, and reach over the steps that stop a line search.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/fit/search/axis.h"
#include "engine/commands/fit/search/likelihood.h"

namespace truehit::fitting {

constexpr std::size_t population_for(std::size_t free_unknowns) {
  return 6 + 7 * free_unknowns;
}

struct Goal {
  std::size_t free_unknowns = 0;
  double tolerance = 0;  // in log-likelihood
  // A maximum over more unknowns, if one is known. To reach it is enough, and far below it the
  // tolerance is wider.
  std::optional<double> ceiling;
};

// Evolves the fittest of `members` until all score within the tolerance or the best stops rising,
// and leaves the best first. An unknown in which all are alike stays as it is. Returns false if it
// ran out of generations first.
bool evolve(Likelihood& likelihood, std::span<const Dimension> dimensions, const Goal& goal,
            Random& random, std::vector<Point>& members);

}  // namespace truehit::fitting
