// Gathers a distribution into a few bins, for a chart or a sparkline.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/methods/tally/histogram.h"
#include "engine/methods/tally/outcome.h"
#include "engine/text/interval.h"

namespace truehit::report {

struct Bins {
  std::size_t count = 0;  // 0 if there is nothing that can be drawn
  Interval bulk{0, 0};    // the values without the far tails, which count in the end bins
  double step = 0;        // between neighbouring values; 0 unless they are evenly spaced
  double start = 0;       // the low edge of the first bin
  double width = 1;

  double edge(std::size_t bin) const { return start + width * static_cast<double>(bin); }
  std::vector<double> gather(std::span<const Outcome> outcomes) const;
};

// The outcomes ascend, and their chances may have any sum. Each bin spans equally many of their
// steps, or of the intervals of `source_width` that they were counted in, since uneven bins would
// draw a comb where the distribution is smooth.
Bins choose_bins(std::span<const Outcome> outcomes, double most, double source_width = 0);

struct EvenShares {
  std::vector<Outcome> shares;  // ascending
  double width = 0;             // if not 0, each value is the low edge of an interval this wide
};

// A sample in intervals narrow enough to draw its bulk, which a long tail can leave within one of
// the histogram's own bins. Beyond the bulk, values are placed only within 1%.
EvenShares shares_to_draw(const Histogram& histogram);

}  // namespace truehit::report
