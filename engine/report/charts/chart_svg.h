// Draws charts.
#pragma once

#include <string>

#include "engine/report/charts/charts.h"

namespace truehit::report {

// A <figure> with a caption, a legend and an inline SVG.
std::string chart_figure(const Chart& chart);

}  // namespace truehit::report
