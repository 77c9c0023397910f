// A fit of a rule's text to a log's text, without files.
#pragma once

#include <fmt/format.h>

#include <sstream>
#include <string>

#include "engine/commands/fit/fit.h"
#include "engine/commands/simulate/simulate.h"
#include "engine/scenario/load.h"
#include "engine/text/json.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

inline Scenario scenario_of(const std::string& rule,
                            const std::vector<std::string>& assignments = {}) {
  std::string lines;
  std::istringstream text(rule);
  for (std::string line; std::getline(text, line);) lines += json_string(line) + ",";
  return parse_scenario(fmt::format(R"({{"rule": [{}]}})", lines), "test.json", {assignments});
}

inline std::string simulated(const Scenario& scenario, std::uint64_t rows) {
  std::ostringstream log;
  write_simulated_log(log, scenario, rows);
  return log.str();
}

inline FitResult fitted(const Scenario& scenario, const std::string& log, FitRequest request = {},
                        const Settings& settings = {.threads = 1}, Control control = {}) {
  const MemoryFiles files({{"log.csv", log}});
  request.log = "log.csv";
  control.files = &files;
  return fit_scenario(scenario, request, settings, control);
}

inline const CountTest& total_of(const FitResult& result) {
  return result.fit.events.front().total;
}

}  // namespace truehit::test
