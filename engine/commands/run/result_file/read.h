// Reads back what `truehit run` wrote as JSON.
#pragma once

#include <filesystem>
#include <string>

#include "engine/commands/run/result_file/store.h"
#include "engine/evaluate/control.h"
#include "engine/text/files.h"

namespace truehit {

// Gives what was measured, and from which inputs and rule text. Claims, verdicts and timings are
// passed over, as is any field that a later release adds. Throws an InputError unless the file is
// the whole result of a finished run, in a known format.
ResultStore read_result_store(const std::filesystem::path& path, const Loader& loader = {},
                              const Control& control = {});

// The same, for a result that fits in memory.
Results read_results(const std::filesystem::path& path, const Loader& loader = {});

// Reads a result from UTF-8 text, which errors call `name`.
Results parse_results(const std::string& name, std::string text);

}  // namespace truehit
