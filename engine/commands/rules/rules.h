// The `rules` command: lists the built-in rules, or describes one rule or gives its text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/rule/tree.h"

namespace truehit {

struct RulesRequest {
  std::optional<std::string> name;  // a built-in rule or a rule file
  bool source = false;              // whether that rule's text is wanted, as one file
};

struct RulesResult {
  std::optional<Rule> rule;           // the one that was named
  std::optional<std::string> source;  // one file with its inputs, outputs, help and values
  std::vector<Rule> built_in;         // if none was named
};

// Throws an InputError with the reason if a source is wanted that no single file can hold.
RulesResult rules(const RulesRequest& request, const Settings& settings, const Control& control);

}  // namespace truehit
