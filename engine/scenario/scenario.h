// A rule with the cases to run it on. Cases are made as they are needed, never all held at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/rule/tree.h"
#include "engine/scenario/claim.h"
#include "engine/scenario/sweep.h"
#include "engine/text/error.h"

namespace truehit {

inline constexpr std::uint64_t kDefaultTrials = 10'000'000;
inline constexpr std::uint64_t kDefaultSeed = 1;

inline constexpr std::size_t kMaxScenarioBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxCases = 1'000'000;  // in a whole run
inline constexpr std::uint64_t kMaxTrials = 1'000'000'000'000'000;

// Throws an InputError at `place` if `count` is more than kMaxCases. A double cannot wrap round.
void check_case_count(double count, const Place& place = {});

struct Case {
  std::string id;
  std::size_t entry = 0;  // in Scenario::entries
  Inputs inputs;
  std::uint64_t trials = kDefaultTrials;
  bool trials_are_default = false;  // if nobody set them, a run may lower them
  double budget_share = 1;          // of the solver's time, in a run
  std::uint64_t seed = kDefaultSeed;
  std::string note;
  Claims claims;  // the scenario's, then the entry's
};

struct Assignment {
  std::size_t input = 0;  // in Rule::inputs
  InputValue value;
};

// One element of a file's `cases`, or the whole of a file that has none: a case for each
// combination of the axes' values.
struct CaseEntry {
  std::string name;  // its name, else its number from 1; empty if the file has no `cases`
  std::string note;  // its `description` and its `note`
  std::vector<Assignment> assignments;
  std::vector<Axis> axes;               // in the order written. The last changes fastest.
  std::optional<std::uint64_t> trials;  // if the user or the file sets them
  double budget_share = 1;
  Claims claims;
  std::size_t first_case = 0;  // the index of its first case in the scenario
  std::size_t case_count = 1;
};

// A scenario does not change once it is loaded, so any number of threads may make cases at once.
struct Scenario {
  std::string name;
  std::string description;  // its `description` and its `note`
  std::string path;         // as the user gave it
  std::shared_ptr<const Rule> rule;
  std::uint64_t seed = kDefaultSeed;
  std::vector<Assignment> assignments;  // for every case, unless its entry says otherwise
  std::vector<Assignment> overrides;    // for every case, whatever its entry says
  Claims claims;                        // for every case
  std::vector<CaseEntry> entries;       // at least one
  // The entries that claims are held against, by name. They stay when `entries` are narrowed down.
  std::map<std::string, CaseEntry> compared;

  std::size_t case_count() const { return entries.back().first_case + entries.back().case_count; }

  // `index` is below case_count().
  Case make_case(std::size_t index) const;
  std::string case_id(std::size_t index) const;

  // The id of an entry's cases, without their swept values.
  std::string entry_id(const CaseEntry& entry) const {
    return entry.name.empty() ? name : name + '/' + entry.name;
  }

  // The case of compared[entry_name] whose swept inputs have the values that they have in `own`.
  // Throws an InputError if `own` does not set one of them, or the entry has no such case.
  Case counterpart(const Case& own, const std::string& entry_name) const;

  // Keeps only this case of its entry.
  CaseEntry entry_of_one_case(std::size_t index) const;

  // Numbers the cases anew, after a change to `entries`.
  void renumber();
};

}  // namespace truehit
