#include "tests/support/run_scenario.h"

#include <span>
#include <string>

#include "engine/scenario/load.h"

namespace truehit::test {

Scenario make_scenario(std::string_view rule, std::string_view members) {
  std::string json = R"({"rule": [")";
  for (const char c : rule) {
    if (c == '"') json += '\\';
    json += c == '\n' ? std::string(R"(", ")") : std::string(1, c);
  }
  json += members.empty() ? "\"]" : "\"], ";
  return parse_scenario(json.append(members) + "}");
}

Results run_scenario(std::string_view rule, std::string_view members, const RunOptions& options,
                     const Settings& settings) {
  const Scenario scenario = make_scenario(rule, members);
  return run(std::span(&scenario, 1), options, settings);
}

}  // namespace truehit::test
