// The block of trials that a step works on, one in each lane, with scalar access to its registers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/counter.h"
#include "engine/methods/sample/plan.h"
#include "engine/methods/sample/stream.h"

namespace truehit::sample {

// A kernel's own room, of a word for each lane.
inline constexpr std::size_t kScratchBytes = kMaxBlockLanes * 8;

// A lane is active if it holds a trial, and live if the step's guard also holds. Other lanes hold
// stale values. Kernels may compute on those, but no live lane or stream may depend on them.
struct Block {
  std::byte* memory = nullptr;
  std::size_t width = 0;   // a multiple of kWordLanes
  std::size_t trials = 0;  // the number of active lanes
  const std::uint64_t* active = nullptr;
  Stream* streams = nullptr;
  Counter* counters = nullptr;
  const Table* tables = nullptr;
  std::byte* scratch = nullptr;
  std::size_t dice = 0;  // the most dice that any lane rolled in the last step

  template <class T>
  T* data(Register where) const {
    return reinterpret_cast<T*>(memory + where.offset);
  }

  // For lanes of up to 32 bits, the scratch has room twice over.
  std::byte* second_scratch() const { return scratch + kScratchBytes / 2; }

  std::size_t words() const { return width / kWordLanes; }

  // Narrows the block to its first `count` lanes, which it marks in `mask`.
  void activate_first(std::size_t count, std::uint64_t* mask) {
    width = (count + kWordLanes - 1) / kWordLanes * kWordLanes;
    std::fill_n(mask, words(), ~std::uint64_t{0});
    mask[words() - 1] >>= width - count;
    active = mask;
    trials = count;
  }

  // One word of the lanes that are active and whose `guard` holds.
  std::uint64_t live(Register guard, std::size_t word) const {
    return active[word] & data<std::uint64_t>(guard)[word];
  }

  bool any_live(Register guard) const {
    std::uint64_t any = 0;
    for (std::size_t word = 0; word < words() && any == 0; ++word) any = live(guard, word);
    return any != 0;
  }

  // Calls visit(lane) for each live lane that the mask `among` has, in order.
  template <class Visit>
  void for_each_live(Register guard, const std::uint64_t* among, const Visit& visit) const {
    for (std::size_t word = 0; word < words(); ++word) {
      for (std::uint64_t bits = live(guard, word) & among[word]; bits != 0; bits &= bits - 1) {
        visit(word * kWordLanes + std::countr_zero(bits));
      }
    }
  }

  template <class Visit>
  void for_each_live(Register guard, const Visit& visit) const {
    for_each_live(guard, active, visit);
  }

  double value(Register where, std::size_t lane) const {
    if (where.constant) lane = 0;
    switch (where.type) {
      case LaneType::kMask: return (data<std::uint8_t>(where)[lane / 8] >> (lane % 8)) & 1;
      case LaneType::kInt16: return data<std::int16_t>(where)[lane];
      case LaneType::kInt32: return data<std::int32_t>(where)[lane];
      case LaneType::kReal: break;
    }
    return data<double>(where)[lane];
  }
};

// Calls visit(T{}) with the C++ type for `type`, which must not be kMask.
template <class Visit>
auto with_number_type(LaneType type, const Visit& visit) {
  if (type == LaneType::kInt16) return visit(std::int16_t{});
  if (type == LaneType::kInt32) return visit(std::int32_t{});
  return visit(double{});
}

}  // namespace truehit::sample
