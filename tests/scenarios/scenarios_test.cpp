#include <filesystem>
#include <string>
#include <vector>

#include "engine/commands/run/run.h"
#include "engine/rule/compile.h"
#include "engine/scenario/load.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit {

TEST_CASE("every shipped scenario passes, with every output checked", "[long]") {
  const std::vector<std::string> paths{(test::source_dir() / "scenarios").string()};
  Overrides overrides;
  RunOptions options;
  SECTION("on the vector sampler") {
    overrides.trials = 100'000;
  }
  SECTION("on the reference sampler") {
    overrides.trials = 2'000;
    options.sampler_kind = SamplerKind::kReference;
  }
  std::vector<Scenario> scenarios = load_scenarios(paths, overrides);
  // Some of the cookbook's trials are very long, so it has tests of its own.
  std::erase_if(scenarios, [](const Scenario& scenario) {
    return std::filesystem::path(scenario.path).parent_path().filename() == "cookbook";
  });
  for (const Scenario& scenario : scenarios) {
    INFO(scenario.path);
    CHECK_FALSE(scenario.description.empty());
  }

  const Results results = run(scenarios, options);
  for (const CaseResult& result : results.cases) {
    INFO(result.id << " " << result.error);
    CHECK(result.passed());
  }
  CHECK(results.summary.cases > 0);
  CHECK(results.summary.unchecked == 0);
}

TEST_CASE("every built-in rule explains itself, its inputs and its outputs") {
  for (const BuiltInRule& built_in : built_in_rules()) {
    const Rule rule = load_rule(built_in.name);
    INFO(rule.name);
    CHECK_FALSE(rule.help.empty());
    for (const Input& input : rule.inputs) {
      INFO(input.name);
      CHECK_FALSE(input.help.empty());
    }
    for (const Output& output : rule.outputs) {
      INFO(output.name);
      CHECK_FALSE(output.help.empty());
    }
  }
}

}  // namespace truehit
