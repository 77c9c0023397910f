// What a command is asked about: scenarios or rules, and the caller's changes to them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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

// The scenarios with only the cases that `name` picks: by their id, with or without the scenario's
// name and the swept values, or else by a part that just one name has. Throws an InputError if
// there are none.
std::vector<Scenario> cases_named(std::span<const Scenario> scenarios, const std::string& name);

// A case that `solve` or `explain` is asked about.
struct ChosenCase {
  std::shared_ptr<const Rule> rule;
  Case source;
};

// Every case, or those of cases_named(). A sweep of the input `unswept` is dropped, since its cases
// would all be one. Throws an InputError if there are too many to answer one by one.
std::vector<ChosenCase> choose_cases(std::vector<Scenario> scenarios,
                                     const std::optional<std::string>& name,
                                     std::string_view unswept = {});

}  // namespace truehit
