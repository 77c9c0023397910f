// A scenario as an importer builds it, and its text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "engine/evaluate/control.h"

namespace truehit {

struct Member;
using Members = std::vector<Member>;  // a JSON object

// A value that the user typed, once the engine has checked it and written it as JSON.
struct JsonText {
  std::string json;

  bool operator==(const JsonText&) const = default;
};

struct Member {
  using Value = std::variant<bool, int, double, std::string, std::vector<Members>, JsonText>;

  std::string key;
  Value value;

  bool operator==(const Member&) const = default;
};

// Null if there is no such member.
const Member::Value* find_member(const Members& members, std::string_view key);
void erase_member(Members& members, std::string_view key);

struct SweptInput {
  std::string name;
  std::vector<Member::Value> values;
};

struct ImportedCase {
  std::string name;
  Members inputs;
  std::vector<std::string> notes;       // what the rule leaves out of this case
  std::optional<std::uint64_t> trials;  // in place of the scenario's
  std::optional<double> budget_share;
  std::vector<SweptInput> together;  // one swept input, and then those that move with it
};

struct ImportedScenario {
  std::string name;
  std::vector<std::string> description;  // what it covers
  std::vector<std::string> rule;         // a built-in name, or the lines of a rule
  std::vector<std::string> notes;        // what was assumed and skipped, a line each
  std::uint64_t trials = 0;
  Members inputs;
  std::vector<SweptInput> sweep;
  std::vector<Members> claims;
  std::vector<ImportedCase> cases;
};

// What each importer's one function gives.
struct ImportResult {
  std::string scenario;  // strict JSON, laid out for editing
  std::vector<std::string> notes;
  std::size_t cases = 0;
};

// Counts how often each remark comes up, in the order of their first use.
class RemarkCounts {
 public:
  void add(std::string_view remark);

  // Adds a line for each remark to `notes`, as in "Skipped 3 pairings: REMARK".
  void write(std::string_view verb, std::string_view noun, std::vector<std::string>& notes) const;

 private:
  std::vector<std::pair<std::string, std::size_t>> counts_;
};

// The name of a scenario made from `path`: its stem, also of "game.rpgdir/" and of ".".
std::string scenario_name(const std::filesystem::path& path, const Loader& loader);

// Puts each NAME=VALUE at the top of the scenario, in place of what the importer found.
void apply_assignments(ImportedScenario& imported, std::span<const std::string> assignments);

// Throws an InputError if the text would pass the limit on a scenario's size.
std::string scenario_text(const ImportedScenario& imported);

// Throws an InputError rather than give a scenario that `run` would refuse.
ImportResult checked_result(const ImportedScenario& imported, const Settings& settings = {},
                            const Control& control = {});

}  // namespace truehit
