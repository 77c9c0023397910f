// What a command is asked about: scenarios or rules, and the caller's changes to them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/scenario/scenario.h"

namespace truehit {

struct Subject {
  std::vector<std::string> paths;  // scenario files, folders of them, rule files or built-in rules
  std::vector<std::string> set;    // "aim=20", or a sweep such as "dodge=0,8,16"
  std::optional<std::uint64_t> trials;
  std::optional<std::string> rule;  // in place of each scenario's own
};

// The first step of a command. It also checks the settings.
std::vector<Scenario> load_subject(const Subject& subject, const Settings& settings,
                                   const Control& control);

// For a command that cannot take a batch. Throws an InputError for a folder of several scenarios.
Scenario load_one_scenario(const Subject& subject, const Settings& settings,
                           const Control& control);

}  // namespace truehit
