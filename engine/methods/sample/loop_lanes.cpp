#include "engine/methods/sample/loop_lanes.h"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace truehit::sample {
namespace {

// Moving one value of one trial takes about as long as writing this many bits in vectors.
constexpr std::size_t kMoveBits = 1000;
constexpr std::size_t kMovesToStart = 100;

// Some lanes of a block, ascending.
class LaneList {
 public:
  // Those from `first` to before `end` in which the mask is `wanted`.
  LaneList(const std::uint64_t* mask, bool wanted, std::size_t first, std::size_t end) {
    for (std::size_t start = first / kWordLanes * kWordLanes; start < end; start += kWordLanes) {
      std::uint64_t bits = wanted ? mask[start / kWordLanes] : ~mask[start / kWordLanes];
      if (start < first) bits &= ~std::uint64_t{0} << (first - start);
      if (end - start < kWordLanes) bits &= ~(~std::uint64_t{0} << (end - start));
      for (; bits != 0; bits &= bits - 1) {
        lanes_[size_++] = static_cast<std::uint16_t>(start + std::countr_zero(bits));
      }
    }
  }

  std::size_t size() const { return size_; }
  std::size_t operator()(std::size_t i) const { return lanes_[i]; }

 private:
  std::size_t size_ = 0;
  std::array<std::uint16_t, kMaxBlockLanes> lanes_;
};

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

constexpr auto kOwnNumbers = [] {
  std::array<std::int16_t, kMaxBlockLanes> numbers{};
  std::iota(numbers.begin(), numbers.end(), std::int16_t{0});
  return numbers;
}();

}  // namespace

LoopLanes::LoopLanes(const LoopPlan& loop, Block& block) : loop_(loop), block_(block) {
  if (block.trials == 0) return;
  for (const LoopPlan::Link& link : loop.captures) copy_lanes(block, link.outside, link.inside);
}

std::size_t LoopLanes::packing_bits() const {
  const std::size_t holes = block_.trials * (block_.width - block_.trials) / block_.width;
  const std::size_t finished = packed_ == 0 ? 0 : packed_ - block_.trials;
  // Listing a lane costs a move too.
  const std::size_t moves = holes * (loop_.variables.size() + loop_.captures.size() + 3) +
                            finished * (loop_.variables.size() + 1);
  return (kMovesToStart + moves) * kMoveBits;
}

// The last trials move into the holes that finished ones have left, and all others stay.
void LoopLanes::pack() {
  auto* const origins = block_.data<std::int16_t>(loop_.origins);
  if (packed_ == 0) {
    copy_out();
    std::memcpy(origins, kOwnNumbers.data(), block_.width * sizeof(*origins));
  } else {
    const LaneList finished(block_.active, false, 0, packed_);
    for (const LoopPlan::Link& link : loop_.variables) {
      move_lanes(block_, link.inside, link.outside, finished.size(), finished,
                 [&](std::size_t i) -> std::size_t { return origins[finished(i)]; });
    }
  }
  const LaneList holes(block_.active, false, 0, block_.trials);
  const LaneList last(block_.active, true, block_.trials, block_.width);
  const auto fill = [&](Register where) {
    move_lanes(block_, where, where, holes.size(), last, holes);
  };
  for (const LoopPlan::Link& link : loop_.variables) fill(link.inside);
  for (const LoopPlan::Link& link : loop_.captures) fill(link.inside);
  fill(loop_.origins);
  packed_ = block_.trials;
  wasted_bits_ = 0;
  block_.activate_first(packed_, block_.data<std::uint64_t>(loop_.active));
}

void LoopLanes::copy_out() const {
  const std::int16_t* const lanes = origins();
  for (const LoopPlan::Link& link : loop_.variables) {
    if (lanes == nullptr) {
      copy_lanes(block_, link.inside, link.outside);
    } else {
      move_lanes(
          block_, link.inside, link.outside, packed_, [](std::size_t i) { return i; },
          [&](std::size_t i) -> std::size_t { return lanes[i]; });
    }
  }
}

}  // namespace truehit::sample
