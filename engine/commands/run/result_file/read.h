// Reads back what `truehit run` wrote as JSON.
#pragma once

#include <filesystem>
#include <string>

#include "engine/commands/run/results.h"

namespace truehit {

// Both give what was measured, and from which inputs and rule text. Claims, verdicts and timings
// are passed over, as is any field that a later release adds. They throw an InputError unless this
// is the whole result of a finished run, in a known format. `name` is what errors call the bytes.
Results parse_results(const std::string& name, std::string bytes);
Results read_results(const std::filesystem::path& path);

}  // namespace truehit
