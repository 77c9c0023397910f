// A fit of a rule's text to a log's text, without files.
#pragma once

#include <fmt/format.h>

#include <sstream>
#include <string>
#include <vector>

#include "engine/commands/fit/fit.h"
#include "engine/commands/simulate/simulate.h"
#include "engine/text/json.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

// A scenario file, with the inputs and the seed that a user sets for it.
struct ScenarioText {
  std::string json;
  std::vector<std::string> set;
  std::uint64_t seed = kDefaultSeed;
};

inline ScenarioText scenario_of(const std::string& rule,
                                const std::vector<std::string>& assignments = {}) {
  std::string lines;
  std::istringstream text(rule);
  for (std::string line; std::getline(text, line);) lines += json_string(line) + ",";
  return {fmt::format(R"({{"rule": [{}]}})", lines), assignments};
}

inline std::string simulated(const ScenarioText& scenario, std::uint64_t rows) {
  const MemoryFiles files({{"test.json", scenario.json}});
  std::ostringstream log;
  simulate({{{"test.json"}, scenario.set}, rows}, {.seed = scenario.seed}, {.files = &files}, log);
  return log.str();
}

inline FitResult fitted(const ScenarioText& scenario, const std::string& log,
                        FitRequest request = {}, const Settings& settings = {.threads = 1},
                        Control control = {}) {
  const MemoryFiles files({{"test.json", scenario.json}, {"log.csv", log}});
  request.subject = {{"test.json"}, scenario.set};
  request.log = "log.csv";
  control.files = &files;
  return fit(request, settings, control);
}

inline ScenarioText rate_of(const std::string& inputs, const std::string& rate,
                            const std::vector<std::string>& assignments = {}) {
  return scenario_of(
      fmt::format("{}\nlet rate = clamp({}, 0, 1)\noutput hit = chance(rate)\nformula hit = rate",
                  inputs, rate),
      assignments);
}

inline double estimate_of(const FittedUnknown& unknown) {
  return std::get<double>(unknown.value.value());
}

inline const CountTest& total_of(const FitResult& result) {
  return result.fit.events.front().total;
}

}  // namespace truehit::test
