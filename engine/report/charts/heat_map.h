// Draws a heat map: as a picture, or as a table where its names need the room.
#pragma once

#include <string>

#include "engine/report/charts/charts.h"

namespace truehit::report {

std::string heat_map_figure(const HeatMap& chart);

}  // namespace truehit::report
