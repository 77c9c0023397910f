// The distribution of one discrete value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/rule/operators.h"

namespace truehit::exact {

// Products of chances stop here instead of underflowing, so a possible event never has chance 0.
inline constexpr double kMinChance = 1e-300;

inline double chance_of_both(double p, double q) {
  return std::max(p * q, kMinChance);
}

class Distribution {
 public:
  // The chances of being below, at and above some value, each summed directly.
  struct Sides {
    double below = 0;
    double at = 0;
    double above = 0;
  };

  // Values may repeat and come in any order. Weights are positive, and are scaled to add up to 1.
  Distribution(std::vector<double> values, std::vector<double> weights, Budget& budget);

  // The distribution of a discrete draw, for arguments that can_draw() accepts.
  static Distribution of_draw(Draw draw, double a, double b, Budget& budget);

  std::uint64_t size() const { return size_; }
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

  // Whether all values are whole, and small enough that sums of two are exact.
  bool whole() const { return whole_; }

  Sides sides(double value, Budget& budget);

  // Fills values() and weights(), which the functions below need. A `randint` starts without them,
  // since a comparison takes constant time however wide its range.
  void list(Budget& budget);

  const std::vector<double>& values() const { return values_; }  // ascending
  const std::vector<double>& weights() const { return weights_; }

  // The distribution of the maximum of two independent values, or of the minimum if not `greater`.
  static Distribution extreme(Distribution& a, Distribution& b, bool greater, Budget& budget);

  Distribution negated(Budget& budget) const;

  // Adds `weight` times the chance of each whole value v to sums[v - lowest()].
  void add_to(double* sums, double weight) const;

  // The cost of add_to().
  std::size_t ticks() const { return size_ / 2 + 5 * run_ends_.size(); }

  // The memory used, including the cumulative sums that sides() keeps.
  std::size_t bytes() const { return 200 + 32 * values_.size(); }

 private:
  Distribution(double low, double high);

  void sort_and_merge(Budget& budget);

  std::uint64_t size_ = 0;  // a `randint` may have more values than could be listed
  double lowest_ = 0;
  double highest_ = 0;
  bool whole_ = true;
  bool uniform_ = false;  // every whole number from lowest_ to highest_, with equal chances
  std::vector<double> values_;
  std::vector<double> weights_;
  std::vector<std::size_t> run_ends_;  // where each run of consecutive numbers ends
  std::vector<double> before_;         // before_[i] is the sum of the weights before i
  std::vector<double> from_;           // from_[i] is the sum of the weights from i on
};

// Whether `value` is whole, and small enough that the sum of two such values is exact.
inline bool is_small_whole(double value) {
  constexpr double kLimit = 0x1p52;
  return value > -kLimit && value < kLimit &&
         static_cast<double>(static_cast<long long>(value)) == value;
}

// Pairwise summation, which keeps the rounding error small however long the list.
double pairwise_sum(std::span<const double> x);

// Scales positive weights to add up to 1, within rounding, and returns their old sum.
double normalise(std::span<double> weights);

}  // namespace truehit::exact
