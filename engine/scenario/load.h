// Scenario files, folders and rules, with the caller's changes, to checked scenarios.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/scenario/scenario.h"
#include "engine/text/files.h"

namespace truehit {

// What the caller changes in every scenario.
struct Overrides {
  // The setting `set`: aim=20, aim=10..50, aim=10..50:5, dodge=0,8,16 or gear=[{"type": 5}].
  // An assignment applies to the scenarios whose rule has that input, and at least one rule must.
  std::vector<std::string> assignments;
  std::optional<std::uint64_t> trials;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> rule;  // a built-in name or a file, in place of each scenario's own
};

// A path is a scenario file, a folder to search for *.json, `-` for standard input, a .rule file or
// a built-in rule's name. All paths are read before one InputError reports every bad one.
std::vector<Scenario> load_scenarios(std::span<const std::string> paths,
                                     const Overrides& overrides = {}, const Loader& loader = {});

// A scenario from UTF-8 text, as if it had been read from `path`.
Scenario parse_scenario(std::string text, const std::filesystem::path& path = "scenario.json",
                        const Overrides& overrides = {}, const Loader& loader = {});

// A count such as "1e9" or "10_000_000". Any other text is an InputError.
std::uint64_t parse_trials(std::string_view text);
std::uint64_t parse_seed(std::string_view text);

}  // namespace truehit
