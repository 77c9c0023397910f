// One scenario at a time, from JSON or from a bare rule, with the caller's changes.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "engine/scenario/load.h"
#include "engine/text/json.h"

namespace truehit {

bool is_built_in_rule(std::string_view name);

// Scenarios that one reader reads share their rules.
class ScenarioReader {
 public:
  ScenarioReader(const Overrides& overrides, const Loader& loader);

  Scenario from_json(std::string text, const std::filesystem::path& path);
  Scenario from_rule(const std::filesystem::path& name_or_path);

  // Refuses an assignment to an input that none of the rules read so far has.
  void check_assignments_were_used() const;

 private:
  void use_rule(Scenario& scenario, std::shared_ptr<const Rule> rule);
  std::shared_ptr<const Rule> rule_of(JsonValue top, const Scenario& scenario);
  std::shared_ptr<const Rule> named_rule(std::string_view name,
                                         const std::filesystem::path& folder);

  const Overrides& overrides_;
  const Loader& loader_;
  std::shared_ptr<const Rule> replacement_;  // from Overrides::rule
  std::map<std::filesystem::path, std::shared_ptr<const Rule>> named_rules_;
  std::set<std::string> input_names_;
};

}  // namespace truehit
