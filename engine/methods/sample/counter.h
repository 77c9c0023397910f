// Gathers one output's values in the form that is quickest to add to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/methods/sample/real_counter.h"

namespace truehit::sample {

class Counter {
 public:
  // Whole numbers up to this size are counted in an array. Other values go to reals().
  static constexpr std::int32_t kMaxDense = 1 << 16;

  explicit Counter(std::size_t most_listed) : reals_(most_listed) {}

  // The counts of the whole numbers from `low` to `high`, to add to.
  std::uint64_t* dense_counts(std::int32_t low, std::int32_t high);

  RealCounter& reals() { return reals_; }

  // Counts an output that is the same in every trial.
  void add_constant(double value, std::uint64_t count) {
    constant_ = {value, constant_.count + count};
  }

  OutputTally finish();

 private:
  std::vector<std::uint64_t> counts_;
  std::int32_t first_ = 0;  // the number that counts_[0] is for
  Histogram::Bin constant_;
  RealCounter reals_;
};

}  // namespace truehit::sample
