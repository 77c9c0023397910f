// Scenario files, folders and rules, with the command line's changes, to checked scenarios.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/scenario/scenario.h"
#include "engine/text/loader.h"

namespace truehit {

// What the command line changes in every scenario.
struct Overrides {
  // Each as typed after --set: aim=20, aim=10..50, aim=10..50:5, dodge=0,8,16, gear=[{"type": 5}].
  // It applies to the scenarios whose rule has that input, and at least one must.
  std::vector<std::string> assignments;
  std::optional<std::uint64_t> trials;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> rule;  // a built-in name or a file, in place of each scenario's own
};

// Each path is a scenario file, a folder to search for *.json, `-` for standard input, a .rule file
// or a built-in rule's name. All are checked before one InputError reports every bad one, with an
// empty line between them.
std::vector<Scenario> load_scenarios(std::span<const std::string> paths,
                                     const Overrides& overrides = {}, const Loader& loader = {});

// A scenario from UTF-8 text, as if it had been read from `path`.
Scenario parse_scenario(std::string text, const std::filesystem::path& path = "scenario.json",
                        const Overrides& overrides = {}, const Loader& loader = {});

// "1e9", "10000000" or "10_000_000". Each throws an InputError that says what it expected.
std::uint64_t parse_trials(std::string_view text);
std::uint64_t parse_seed(std::string_view text);

}  // namespace truehit
