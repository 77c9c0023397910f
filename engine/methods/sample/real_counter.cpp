#include "engine/methods/sample/real_counter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace truehit::sample {
namespace {

constexpr std::size_t kFirstListed = 4096;

// Fibonacci hashing. The high half is folded in, since round numbers differ only there.
std::uint64_t scrambled(std::uint64_t bits) {
  return ((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> 40;
}

}  // namespace

RealCounter::RealCounter(std::size_t most_listed)
    : list_room_(std::min(kFirstListed, most_listed)), most_listed_(most_listed) {}

template <class SlotOf>
void RealCounter::count_in_slots(std::span<const double> values, const SlotOf& slot_of) {
  Slot* const slots = cache_.data();
  const std::size_t size = values.size();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < size; ++i) {
    const auto bits = std::bit_cast<std::uint64_t>(values[i]);
    Slot& slot = slots[slot_of(i, bits)];
    if (bits - slot.first <= slot.span) [[likely]] {
      ++slot.count;
    } else {
      count_elsewhere(values[i], slot);
    }
  }
}

void RealCounter::count(std::span<const double> values, const std::uint32_t* slots) {
  if (cache_.empty()) {
    listed_.insert(listed_.end(), values.begin(), values.end());
  } else if (half_bins_per_unit_ > 0) {
    count_in_slots(values, [=](std::size_t i, std::uint64_t) { return slots[i]; });
  } else {
    const std::size_t last = cache_.size() / 2 - 1;
    count_in_slots(values, [=](std::size_t, std::uint64_t bits) { return scrambled(bits) & last; });
  }
  const bool needs_wider_cells =
      half_bins_per_unit_ == 0 && slots_taken_ > Histogram::kMaxWholeValues;
  if (listed_.size() < list_room_ && !needs_wider_cells) return;
  empty_into_histogram();
  renew_cache();
  list_room_ = std::min(4 * list_room_, most_listed_);
}

[[gnu::noinline]] void RealCounter::count_elsewhere(double value, Slot& home) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::int64_t key = grid_.key(value);
  const auto joins = [&](Slot& slot) {
    if (slot.count == 0) {
      slot = {bits, 0, 1};
      ++slots_taken_;
      return true;
    }
    const bool same_sign = (bits ^ slot.first) >> 63 == 0;  // 0 and -0 share a cell
    if (!same_sign || grid_.key(std::bit_cast<double>(slot.first)) != key) return false;
    const std::uint64_t first = std::min(bits, slot.first);
    slot = {first, std::max(bits, slot.first + slot.span) - first, slot.count + 1};
    return true;
  };
  if (joins(home)) return;
  const std::size_t half = cache_.size() / 2;
  if (!joins(cache_[half + (scrambled(~key) & (half - 1))])) listed_.push_back(value);
}

void RealCounter::empty_into_histogram() {
  if (slots_taken_ > 0) {
    std::vector<FineCell> cells;
    cells.reserve(std::exchange(slots_taken_, 0));
    for (const Slot& slot : cache_) {
      if (slot.count == 0) continue;
      // Adding 0 turns -0 into 0.
      const double inner = std::bit_cast<double>(slot.first) + 0.0;
      const double outer = std::bit_cast<double>(slot.first + slot.span) + 0.0;
      cells.push_back({std::min(inner, outer), std::max(inner, outer), slot.count});
    }
    std::ranges::sort(cells, {}, &FineCell::lowest);
    grid_.join(cells);
    tally_.histogram.merge(Histogram({}, tally_.histogram.width(), std::move(cells)));
  }
  tally_.histogram.add(listed_);
  listed_.clear();
}

void RealCounter::renew_cache() {
  const double width = tally_.histogram.width();
  grid_ = CellGrid(width);
  half_bins_per_unit_ = width > 0 ? 2 / width : 0;
  if (width > 0) return cache_.assign(2 * std::size_t{kSlots}, {});
  // Whole numbers that have seldom repeated will soon need wider bins, and a cache of another kind.
  const std::size_t values = tally_.histogram.cells().size();
  if (4 * values > 3 * tally_.histogram.total()) return cache_.clear();
  // Hashed values seldom meet in a cache that is mostly empty.
  const std::size_t most_slots = std::max<std::size_t>(kSlots, most_listed_);
  cache_.assign(2 * std::clamp<std::size_t>(std::bit_ceil(8 * values), 2048, most_slots), {});
}

void RealCounter::end_batch() {
  tally_.moments.add(std::exchange(sums_, {}));
}

OutputTally RealCounter::finish() {
  empty_into_histogram();
  if (tally_.n() > 0) {
    tally_.lowest = tally_.histogram.cells().front().lowest;
    tally_.highest = tally_.histogram.cells().back().highest;
  }
  return std::move(tally_);
}

}  // namespace truehit::sample
