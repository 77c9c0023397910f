#include "engine/methods/sample/counter.h"

#include <utility>

namespace truehit::sample {

std::uint64_t* Counter::dense_counts(std::int32_t low, std::int32_t high) {
  if (counts_.empty()) first_ = low;
  if (low < first_) {
    counts_.insert(counts_.begin(), first_ - low, 0);
    first_ = low;
  }
  if (high - first_ >= std::ssize(counts_)) counts_.resize(high - first_ + 1);
  return &counts_[low - first_];
}

OutputTally Counter::finish() {
  std::vector<Histogram::Bin> bins;
  if (constant_.count > 0) bins.push_back(constant_);
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] > 0) bins.push_back({first_ + static_cast<double>(i), counts_[i]});
  }
  OutputTally tally = reals_.finish();
  tally.add(std::move(bins));
  return tally;
}

}  // namespace truehit::sample
