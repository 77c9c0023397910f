// The lanes of a running loop. Its unfinished trials are packed into the first of them, so that
// finished ones cost nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/block.h"

namespace truehit::sample {

class LoopLanes {
 public:
  // The active lanes of `block` are those in the loop, now and later.
  LoopLanes(const LoopPlan& loop, Block& block);

  // For each lane, its lane outside the loop, or null until the first packing.
  const std::int16_t* origins() const {
    return packed_ == 0 ? nullptr : block_.data<std::int16_t>(loop_.origins);
  }

  // Called before each pass. It packs once idle lanes have cost as much as packing would. Both
  // costs are counted, so the lanes are the same on any CPU.
  void pack_if_worth_it() {
    const std::size_t idle = (block_.width - block_.trials) / kWordLanes * kWordLanes;
    if (idle == 0) return;
    wasted_bits_ += idle * loop_.pass_bits;
    if (wasted_bits_ >= packing_bits()) pack();
  }

  // Copies the variables out to the lanes that they came from.
  void copy_out() const;

 private:
  std::size_t packing_bits() const;
  void pack();

  const LoopPlan& loop_;
  Block& block_;
  std::size_t packed_ = 0;       // the lanes in use since the last packing, if there was one
  std::size_t wasted_bits_ = 0;  // on idle lanes since then
};

}  // namespace truehit::sample
