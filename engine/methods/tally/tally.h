// The results of some trials of one case. Tallies merge exactly, in any order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/tally/histogram.h"
#include "engine/methods/tally/moments.h"

namespace truehit {

// One output over the trials in which its `given` held. A rate's hits are histogram.count(1), and
// a choice's count is histogram.count(symbol).
struct OutputTally {
  Histogram histogram;
  Moments moments;
  double lowest = 0;  // the extremes seen, once n() is not 0
  double highest = 0;

  std::uint64_t n() const { return moments.count(); }

  // Adds a batch of values. See Moments::add.
  void add(std::span<const double> values);

  // Adds exact values with their counts. The values must ascend, and no count may be 0.
  void add(std::vector<Histogram::Bin> bins);

  void merge(const OutputTally& other);

  bool operator==(const OutputTally&) const = default;
};

struct Tally {
  std::uint64_t trials = 0;
  std::uint64_t cut_off = 0;         // trials that a loop's limit stopped. They count in outputs.
  std::vector<OutputTally> outputs;  // one for each of Rule::outputs, or none before any trial

  void merge(const Tally& other);

  bool operator==(const Tally&) const = default;
};

}  // namespace truehit
