// Tallies an output's values when they are not small whole numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/tally/tally.h"

namespace truehit::sample {

// The first values are listed, and show how wide the histogram's cells are. From then on a cache
// has a slot for each cell, and most values only add 1 to a slot whose range already holds them.
// A value that finds no slot is listed. So the tally is the same whichever slots the caller picks.
class RealCounter {
 public:
  // The number of slots that values of a histogram with wide bins are counted in.
  static constexpr std::uint32_t kSlots = 8192;

  // The list is tallied before it grows much past `most_listed` values, a power of two.
  explicit RealCounter(std::size_t most_listed);

  // How many half bins make 1. While this is 0, count() takes no slots.
  double half_bins_per_unit() const { return half_bins_per_unit_; }

  // Adds to the histogram. It is quick if each cell's values have one slot, and no others have it.
  void count(std::span<const double> values, const std::uint32_t* slots);

  // Each value must also be added to one of these two.
  BatchSums& sums() { return sums_; }
  Moments& moments() { return tally_.moments; }

  // Sums are rounded once for each batch, so batches must end at fixed trials.
  void end_batch();

  OutputTally finish();

 private:
  // The values of one cell and sign whose bits lie from `first` to `first + span`.
  struct Slot {
    std::uint64_t first = ~std::uint64_t{0};
    std::uint64_t span = 0;
    std::uint64_t count = 0;
  };

  template <class SlotOf>
  void count_in_slots(std::span<const double> values, const SlotOf& slot_of);
  void count_elsewhere(double value, Slot& home);
  void empty_into_histogram();
  void renew_cache();

  std::vector<Slot> cache_;  // the second half is for cells whose own slot is taken
  std::size_t slots_taken_ = 0;
  double half_bins_per_unit_ = 0;
  CellGrid grid_{0};
  std::vector<double> listed_;
  std::size_t list_room_;
  std::size_t most_listed_;
  BatchSums sums_;
  OutputTally tally_;
};

}  // namespace truehit::sample
