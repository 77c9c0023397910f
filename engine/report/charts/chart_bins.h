// Gathers both halves of a histogram chart into the same few bins.
#pragma once

#include <vector>

#include "engine/report/charts/charts.h"

namespace truehit::report {

struct ChartBins {
  double start = 0;  // the low edge of the first
  double width = 1;
  std::vector<double> bars;       // a share for each bin
  std::vector<double> reference;  // as many
  bool whole = false;             // whether every value is a whole number
  bool has_tails = false;         // whether an end bin holds values beyond it
};

// Each bin spans equally many whole numbers, or equally many of the chart's own intervals, since
// uneven bins would draw a comb where the distribution is smooth.
ChartBins gather_bins(const HistogramChart& chart);

}  // namespace truehit::report
