// Stand-ins: a few points that have the same means and covariances as a whole distribution.
//
// A linear function of the points has the same mean and variance as that function of the true
// values. So where an output is linear in some values, their stand-ins can go through the rest of
// the program as ordinary rows. They are no possible values, and give no table.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/methods/exact/tables/factor.h"

namespace truehit::exact {

// How the moments of some mass lie in an array: its chance, its sum of each of `values` values,
// and its sum of each product of two.
struct MomentLayout {
  std::size_t values = 0;

  std::size_t size() const { return 1 + values + values * values; }
  std::size_t product(std::size_t i, std::size_t j) const { return 1 + values + i * values + j; }

  // Adds mass that sits at one point, with its values measured from `origin`.
  void add_point(double chance, const double* point, const double* origin, double* to) const;

  // Adds a share of the mass `from`, with `gains` added to its values.
  void add_moved(const double* from, double share, const double* gains, double* to) const {
    to[0] += chance_of_both(from[0], share);
    for (std::size_t i = 0; i < values; ++i) {
      const double sum = from[1 + i] + from[0] * gains[i];
      to[1 + i] += share * sum;
      for (std::size_t j = 0; j < values; ++j) {
        to[product(i, j)] +=
            share * (from[product(i, j)] + from[1 + j] * gains[i] + sum * gains[j]);
      }
    }
  }
};

// The origin for the moments of these points, which have `values` numbers each: for each value, the
// one nearest to 0. A variance then keeps its digits far from 0, and so does a mean near it.
std::vector<double> origin_for(std::span<const double> points, std::size_t values);

// Calls `emit` with the chance and the values of each stand-in: at most two for each value.
void make_stand_ins(MomentLayout layout, const double* moments, std::span<const double> origin,
                    const std::function<void(double, std::span<const double>)>& emit);

// Replaces each large set of rows that differ only in the columns `linear` by its stand-ins.
// Returns whether there was any.
bool condense(Factor& factor, std::span<const ValueId> linear, Budget& budget);

}  // namespace truehit::exact
