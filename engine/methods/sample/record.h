// Copies an output from a block's lanes to its column.
#pragma once

#include <cstdint>

#include "engine/methods/sample/block.h"
#include "engine/methods/tally/column.h"

namespace truehit::sample {

// `step` is a kRecord, and the block's first lane holds the trial `first`.
void record(const Step& step, const Block& block, const TrialColumn& column, std::uint64_t first);

}  // namespace truehit::sample
