// Finds the parts of a block that can be solved on their own.
//
// If some draws reach the rest of the block only through one value, such as the damage of one blow,
// they and the steps between form a part. It is solved once for each set of values that it reads,
// in small tables of its own, and only the distribution of its result meets the caller's states.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/slice.h"

namespace truehit::exact {

class PartFinder {
 public:
  PartFinder(const Survey& survey, Meter& meter);

  // Gathers steps into kPart steps. `kept` are read after the block. A loop's body must be split
  // before the block around it.
  Block split(Block steps, std::span<const ValueId> kept, bool is_loop_body);

 private:
  const Survey& survey_;
  Meter& meter_;
  std::vector<std::uint32_t> step_of_;  // for each value, the step of its block that defines it
};

}  // namespace truehit::exact
