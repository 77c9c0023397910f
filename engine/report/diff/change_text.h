// The words for what changed in a case, which a diff's formats share.
#pragma once

#include <array>
#include <string>

#include "engine/commands/diff/diff.h"

namespace truehit::diffing {

inline constexpr const char* kTitle = "Changes from the baseline";

// "hit", "result = miss", "damage <= 7"
std::string figure_name(const Move& move);

// A move's values before and after, with enough digits to tell them apart, and its change.
std::array<std::string, 3> move_text(const Move& move);

std::string basis_text(const Move& move);
std::string status_text(const StatusChange& status);

// "aim: 20 -> 25; dodge: not set -> 4"
std::string inputs_text(const CaseChange& change);

// Visits the cases that moved, and then those that are only noted.
template <class Visit>
void for_each_change(const DiffResult& diff, const Visit& visit) {
  for (const CaseChange& change : diff.moved) visit(change);
  for (const CaseChange& change : diff.noted) visit(change);
}

}  // namespace truehit::diffing
