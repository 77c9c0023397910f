// Runs a scenario written in a test.
#pragma once

#include <string_view>

#include "engine/commands/run/run.h"

namespace truehit::test {

// `rule` is plain rule text, and `members` are any further members of the scenario's JSON object.
Scenario make_scenario(std::string_view rule, std::string_view members = {});

Results run_scenario(std::string_view rule, std::string_view members = {},
                     const RunOptions& options = {}, const Settings& settings = {});

}  // namespace truehit::test
