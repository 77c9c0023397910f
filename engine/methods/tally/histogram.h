// How often each value came up, in a form that merges exactly and stays small.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/tally/outcome.h"

namespace truehit {

// Every distinct value has a bin of its own while there are few. Past that, bins are the intervals
// [k * width, (k + 1) * width) for the smallest power of two that leaves few of them occupied.
// The result depends only on the values added, not on their order or on how they were merged.
class Histogram {
 public:
  static constexpr std::size_t kMaxWholeValues = 16384;  // if every value is a whole number
  static constexpr std::size_t kMaxBins = 1024;          // otherwise

  struct Bin {
    double value = 0;  // the value itself, or the low edge of an interval
    std::uint64_t count = 0;

    bool operator==(const Bin&) const = default;
  };

  Histogram() = default;

  // `bins` must ascend, without repeats. They are widened if there are too many.
  explicit Histogram(std::vector<Bin> bins, double width = 0);

  // The low edge of the interval of this width that holds `value`; `value` itself at width 0.
  static double edge(double value, double width);

  void add(std::span<const double> values);
  void merge(const Histogram& other);

  // The occupied bins, ascending.
  const std::vector<Bin>& bins() const { return bins_; }

  // The width of every bin, which is 0 while each holds one exact value.
  double width() const { return width_; }

  // The count of the bin that holds `value`.
  std::uint64_t count(double value) const;
  std::uint64_t total() const;

  // For each bin, its value (the low edge, if it is an interval) and its share of the total.
  std::vector<Outcome> shares() const;

  bool operator==(const Histogram&) const = default;

 private:
  void widen(double width);
  void coarsen_to_fit();

  std::vector<Bin> bins_;
  double width_ = 0;
};

}  // namespace truehit
