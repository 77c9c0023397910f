#include "engine/methods/sample/packing.h"

#include <array>
#include <cstring>

#include "engine/methods/sample/kernels.h"

namespace truehit::sample {
namespace {

// Packing costs a few passes of a small body, so it must narrow the block by at least this factor.
constexpr std::size_t kPackingGain = 6;

void copy_lanes(const Block& block, Register from, Register to) {
  std::memcpy(block.data<std::byte>(to), block.data<std::byte>(from),
              block.width * bits_of(from.type) / 8);
}

// Sets lane to_lane(i) of `to` to lane from_lane(i) of `from`, for each i below `count` in turn.
template <class FromLane, class ToLane>
void move_lanes(const Block& block, Register from, Register to, std::size_t count,
                const FromLane& from_lane, const ToLane& to_lane) {
  if (from.type != LaneType::kMask) {
    return with_number_type(from.type, [&]<class T>(T) {
      const T* const source = block.data<T>(from);
      T* const target = block.data<T>(to);
      for (std::size_t i = 0; i < count; ++i) target[to_lane(i)] = source[from_lane(i)];
    });
  }
  const auto* const source = block.data<std::uint64_t>(from);
  auto* const target = block.data<std::uint64_t>(to);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bit =
        (source[from_lane(i) / kWordLanes] >> (from_lane(i) % kWordLanes)) & 1;
    std::uint64_t& word = target[to_lane(i) / kWordLanes];
    const std::size_t shift = to_lane(i) % kWordLanes;
    word = (word & ~(std::uint64_t{1} << shift)) | (bit << shift);
  }
}

constexpr auto kSameLane = [](std::size_t lane) { return lane; };

}  // namespace

LoopLanes::LoopLanes(const LoopPlan& loop, Register guard, Block& block)
    : loop_(loop), block_(block) {
  keep(guard);
  if (block_.trials == 0) return;
  for (const LoopPlan::Link& link : loop.captures) copy_lanes(block, link.outside, link.inside);
}

const std::int16_t* LoopLanes::origins() const {
  return packed_ == 0 ? nullptr : block_.data<std::int16_t>(loop_.origins);
}

void LoopLanes::keep(Register again) {
  auto* const active = block_.data<std::uint64_t>(loop_.active);
  const std::size_t words = block_.words();
  for (std::size_t word = 0; word < words; ++word) active[word] = block_.live(again, word);
  block_.active = active;
  block_.trials = count_bits(active, words);
}

void LoopLanes::pack_if_sparse() {
  if (block_.width == kWordLanes || block_.trials * kPackingGain > block_.width) return;
  copy_out();
  std::array<std::uint16_t, kMaxBlockLanes / kPackingGain> kept;
  std::size_t count = 0;
  block_.for_each_live(kAllLanes,
                       [&](std::size_t lane) { kept[count++] = static_cast<std::uint16_t>(lane); });
  // Lanes only move down, so packing in place overwrites nothing that is still needed.
  const auto pack = [&](Register where) {
    move_lanes(
        block_, where, where, count, [&](std::size_t i) -> std::size_t { return kept[i]; },
        kSameLane);
  };
  for (const LoopPlan::Link& link : loop_.variables) pack(link.inside);
  for (const LoopPlan::Link& link : loop_.captures) pack(link.inside);
  if (packed_ == 0) {
    std::memcpy(block_.data<std::byte>(loop_.origins), kept.data(), count * sizeof(kept[0]));
  } else {
    pack(loop_.origins);
  }
  packed_ = count;
  block_.activate_first(count, block_.data<std::uint64_t>(loop_.active));
}

void LoopLanes::copy_out() const {
  const std::int16_t* const lanes = origins();
  for (const LoopPlan::Link& link : loop_.variables) {
    if (lanes == nullptr) {
      copy_lanes(block_, link.inside, link.outside);
    } else {
      move_lanes(block_, link.inside, link.outside, packed_, kSameLane,
                 [&](std::size_t i) -> std::size_t { return lanes[i]; });
    }
  }
}

}  // namespace truehit::sample
