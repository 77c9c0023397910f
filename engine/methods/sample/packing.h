// Moves a loop's unfinished trials into its first lanes, so that finished ones cost nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/methods/sample/block.h"

namespace truehit::sample {

class LoopLanes {
 public:
  // Starts the loop with the live lanes of `block`, which it then keeps up to date.
  LoopLanes(const LoopPlan& loop, Register guard, Block& block);

  // For each lane, its lane outside the loop, or null until the first packing.
  const std::int16_t* origins() const;

  // Takes out of the loop the trials for which `again` is false.
  void keep(Register again);

  // Packs the active lanes, if few enough are left to repay the cost.
  void pack_if_sparse();

  // Copies the variables out to the lanes that they came from.
  void copy_out() const;

 private:
  const LoopPlan& loop_;
  Block& block_;
  std::size_t packed_ = 0;  // the lanes in use since the last packing, if there was one
};

}  // namespace truehit::sample
