// A part of a continuous distribution, known by its chance, its range and its first two moments.
#pragma once

#include "engine/text/interval.h"

namespace truehit {

struct Stratum {
  double chance = 0;
  double mean = 0;       // given that a value is in this part
  double deviation = 0;  // likewise
  Interval range;        // of its values. It may overlap those of other parts.
};

}  // namespace truehit
