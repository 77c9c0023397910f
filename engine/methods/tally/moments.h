// The count, sum and sum of squares of some values.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/methods/tally/histogram.h"

namespace truehit {

// The sums of a batch of values, as doubles. They are of distances from one of the values, which
// avoids cancellation in the variance of large, close ones.
struct BatchSums {
  std::uint64_t count = 0;
  double origin = 0;
  double distances = 0;
  double squares = 0;
  int scale = 0;  // the values were divided by 2 to this power
};

// The sums are integers wide enough for any double, so merging rounds nothing. Threads, machines
// and resumed runs can therefore merge in any order and still agree to the bit.
class Moments {
 public:
  // Adds a batch, whose own sums are rounded as doubles. Equal batches always round alike.
  void add(std::span<const double> values);
  void add(const BatchSums& batch);

  // Adds exact values with their counts, and rounds nothing.
  void add(std::span<const Histogram::Bin> bins);

  void merge(const Moments& other);

  std::uint64_t count() const { return count_; }
  double mean() const;      // needs one value
  double variance() const;  // of the sample, over count - 1; needs two values

  // to_text() keeps every bit. from_text() throws an InputError at any other text.
  std::string to_text() const;
  static Moments from_text(std::string_view text);

  bool operator==(const Moments& other) const;

 private:
  struct Sums;

  void add(std::uint64_t count, const Sums& sums);

  std::uint64_t count_ = 0;
  std::shared_ptr<const Sums> sums_;  // null while count_ is 0
};

}  // namespace truehit
