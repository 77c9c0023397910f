// What the importers' tests ask of a scenario.
#pragma once

#include <string>
#include <string_view>

#include "engine/commands/run/results.h"
#include "tests/support/game_builder.h"
#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/import.h"

namespace truehit::test {

ohr::Game read_built(const GameBuilder& game);
ImportedScenario import_built(const GameBuilder& game, const ohr::ImportRequest& request = {});

// The compact JSON of an input, from the case or else from the top. Empty if neither has it.
std::string input_of(const ImportedScenario& scenario, std::size_t index, std::string_view name);

std::string notes_of(const ImportedScenario& scenario);

// Through its text, as a user would, and without trials.
Results solved(const ImportedScenario& scenario);
double exact_of(const CaseResult& result, std::string_view output);

}  // namespace truehit::test
