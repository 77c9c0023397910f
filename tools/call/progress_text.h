// How far a command has come, as one line with a bar and the time left.
#pragma once

#include <string>

#include "engine/evaluate/control.h"

namespace truehit::call {

inline constexpr double kQuietSeconds = 0.3;  // a quicker command needs no bar

// `seconds` have passed since the command began.
std::string progress_text(const Progress& progress, double seconds);

}  // namespace truehit::call
