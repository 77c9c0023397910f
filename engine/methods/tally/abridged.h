// As much of a histogram as a stored result keeps.
#pragma once

#include "engine/methods/tally/histogram.h"

namespace truehit {

// The same bins, all bare but those that hold over 1/64 of the values. In these, cells are joined
// into spans of at most that share, so there are about a hundred. Spans are cut by halving, so two
// samples of much the same shape have most of their cuts in common. Abridging again changes
// nothing.
Histogram abridged(const Histogram& histogram);

}  // namespace truehit
