#include "tests/import/imported.h"

#include <stdexcept>

#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"
#include "engine/text/json_writer.h"

namespace truehit::test {

ohr::Game read_built(const GameBuilder& game) {
  return ohr::read_game(ohr::unlump(game.file()));
}

ImportedScenario import_built(const GameBuilder& game, const ohr::ImportRequest& request) {
  return ohr::scenario_of(read_built(game), request);
}

std::string input_of(const ImportedScenario& scenario, std::size_t index, std::string_view name) {
  const JsonDocument document("imported.json", scenario_text(scenario));
  const JsonValue top = document.root();
  for (const JsonValue layer : {top.at("cases").elements().at(index), top}) {
    const auto inputs = layer.find("inputs");
    if (const auto value = inputs ? inputs->find(name) : std::nullopt) return json_text(*value);
  }
  return "";
}

std::string notes_of(const ImportedScenario& scenario) {
  std::string text;
  for (const std::string& note : scenario.notes) text += note + '\n';
  return text;
}

Results solved(const ImportedScenario& scenario) {
  const Scenario loaded =
      parse_scenario(checked_result(scenario).scenario, "imported.json", {.trials = 0});
  return run({&loaded, 1});
}

double exact_of(const CaseResult& result, std::string_view output) {
  for (const OutputResult& found : result.outputs) {
    if (found.name == output && found.figure.exact) return *found.figure.exact;
  }
  throw std::logic_error(result.id + " has no exact " + std::string(output));
}

}  // namespace truehit::test
