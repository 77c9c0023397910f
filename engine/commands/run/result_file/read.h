// Reads back what `truehit run` wrote as JSON.
#pragma once

#include <filesystem>
#include <string>

#include "engine/commands/run/results.h"
#include "engine/text/files.h"

namespace truehit {

// Gives what was measured, and from which inputs and rule text. Claims, verdicts and timings are
// passed over, as is any field that a later release adds. Throws an InputError unless the file is
// the whole result of a finished run, in a known format.
Results read_results(const std::filesystem::path& path, const Loader& loader = {});

// Reads a result from UTF-8 text, which errors call `name`.
Results parse_results(const std::string& name, std::string text);

}  // namespace truehit
