// How often each value came up, in a form that merges exactly and stays small.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/tally/cells.h"
#include "engine/methods/tally/outcome.h"

namespace truehit {

// Every distinct value has a bin of its own while there are few. Past that, bins are the intervals
// [k * width, (k + 1) * width) for the smallest power of two that leaves few of them occupied.
// Even bins can hold nearly all of a skewed sample in one, so the counts are kept in finer cells.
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

  // `bins` must ascend, without repeats. They are widened if there are too many. If they are
  // intervals, `cells` may give further values, on that width's grid unless they are abridged.
  explicit Histogram(std::vector<Bin> bins, double width = 0, std::vector<FineCell> cells = {});

  // The low edge of the interval of this width that holds `value`; `value` itself at width 0.
  static double edge(double value, double width);

  void add(std::span<const double> values);
  void merge(const Histogram& other);

  // The occupied bins, ascending.
  std::vector<Bin> bins() const;

  // Each value is counted in one of these two, which ascend. A value is in a bare bin if nothing
  // more is known of it, as when it comes from a stored result or from an old checkpoint.
  const std::vector<FineCell>& cells() const { return cells_; }
  const std::vector<Bin>& bare_bins() const { return bare_bins_; }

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

  std::vector<FineCell> cells_;
  std::vector<Bin> bare_bins_;  // none at width 0
  double width_ = 0;
};

}  // namespace truehit
