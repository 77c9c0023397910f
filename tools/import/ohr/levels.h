// One pairing at several levels, as one case that sweeps the level.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/imported_scenario.h"

namespace truehit::ohr {

inline constexpr std::string_view kLevelInput = "level";

struct CaseAtLevel {
  int level = 0;
  ImportedCase found;
  std::string uncounted_harm;  // as in Chains
};

// The inputs that differ move with the level. `cases` is not empty.
ImportedCase swept_over_levels(std::span<const CaseAtLevel> cases);

// Each note that any of `cases` has, once.
std::vector<std::string> distinct_notes(std::span<const CaseAtLevel> cases);

// "level 5", or "levels 1, 5, 10".
std::string levels_text(const std::vector<int>& levels);

// `note`, led by `levels` unless those are all that `entry` has.
std::string at_levels(const ImportedCase& entry, const std::vector<int>& levels,
                      const std::string& note);

}  // namespace truehit::ohr
