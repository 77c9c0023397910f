// Gathers one output's values in the form that is quickest to add to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/methods/tally/tally.h"

namespace truehit::sample {

class Counter {
 public:
  // Whole numbers up to this size are counted in an array. Other values are listed, then tallied.
  static constexpr std::int32_t kMaxDense = 1 << 16;

  // The counts of the whole numbers from `low` to `high`, to add to.
  std::uint64_t* dense_counts(std::int32_t low, std::int32_t high);

  // Room for `count` more values in the list.
  double* append(std::size_t count);

  // Counts an output that is the same in every trial.
  void add_constant(double value, std::uint64_t count) {
    constant_ = {value, constant_.count + count};
  }

  // Tallies the list. Sums are rounded once for each batch, so batches must end at fixed trials.
  void end_batch();

  OutputTally finish();

 private:
  std::vector<std::uint64_t> counts_;
  std::int32_t first_ = 0;  // the number that counts_[0] is for
  std::vector<double> listed_;
  Histogram::Bin constant_;
  OutputTally tally_;
};

}  // namespace truehit::sample
