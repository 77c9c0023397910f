#include "tests/import/imported.h"

#include <stdexcept>

#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"

namespace truehit::test {

ohr::Game read_built(const GameBuilder& game) {
  return ohr::read_game(ohr::unlump(game.file()));
}

Draft import_built(const GameBuilder& game, const ohr::Options& options) {
  return ohr::import_game(read_built(game), "game", options);
}

std::string input_of(const Draft& draft, std::size_t index, std::string_view name) {
  for (const Members* inputs : {&draft.cases.at(index).inputs, &draft.inputs}) {
    for (const Member& input : *inputs) {
      if (input.key == name) return input.json;
    }
  }
  return "";
}

std::string notes_of(const Draft& draft) {
  std::string text;
  for (const std::string& note : draft.notes) text += note + '\n';
  return text;
}

Results solved(const Draft& draft) {
  const Scenario scenario = parse_scenario(scenario_text(draft), "imported.json", {.trials = 0});
  return run({&scenario, 1});
}

double exact_of(const CaseResult& result, std::string_view output) {
  for (const OutputResult& found : result.outputs) {
    if (found.name == output && found.figure.exact) return *found.figure.exact;
  }
  throw std::logic_error(result.id + " has no exact " + std::string(output));
}

}  // namespace truehit::test
