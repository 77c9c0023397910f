// What a step costs, by count and not by the clock, so that it can decide a number of trials.
#pragma once

#include <cstdint>

#include "engine/methods/sample/block.h"

namespace truehit::sample {

// For a step with a kernel that has just run on `block`. It is within a factor of about three of
// the time on a core with 256-bit vectors.
std::uint64_t counted_picoseconds(const Program& program, const Step& step, const Block& block);

}  // namespace truehit::sample
