// Results as they come back from a file.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/result_file/read.h"
#include "engine/commands/run/result_file/write.h"
#include "tests/support/run_scenario.h"

namespace truehit::test {

inline std::string result_json(std::string_view rule, std::string_view members, bool exact = true) {
  std::ostringstream out;
  run(std::vector{make_scenario(rule, members)}, {.exact = exact}, {.threads = 1}, {},
      *json_report(out));
  return out.str();
}

inline Results stored_run(std::string_view rule, std::string_view members, bool exact = true) {
  return parse_results("r.json", result_json(rule, members, exact));
}

}  // namespace truehit::test
