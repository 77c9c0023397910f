// What an import covers of a game, so that "nothing moved" is not read as "nothing changed".
#pragma once

#include <string>
#include <vector>

#include "tools/import/ohr/import.h"

namespace truehit::ohr {

// A line on what is covered, and one on what is not, with the settings that would add it.
std::vector<std::string> coverage_of(const ImportRequest& request);

}  // namespace truehit::ohr
