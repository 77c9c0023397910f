// The cases that `solve` or `explain` is asked about.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/scenario/scenario.h"

namespace truehit {

struct ChosenCase {
  std::shared_ptr<const Rule> rule;
  Case source;
};

// Every case, or those that `name` picks: by their id, with or without the scenario's name and the
// swept values. A sweep of the input `unswept` is dropped, since its cases would all be one.
// Throws an InputError if there are none, or too many to answer one by one.
std::vector<ChosenCase> choose_cases(std::span<const Scenario> scenarios,
                                     const std::optional<std::string>& name,
                                     std::string_view unswept = {});

}  // namespace truehit
