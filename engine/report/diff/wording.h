// The words for what changed, which every format shares.
#pragma once

#include <string>
#include <string_view>

#include "engine/commands/diff/diff.h"

namespace truehit::diffing {

// The words that JSON and CSV use.
std::string_view key_of(Move::Kind kind);
std::string_view key_of(StatusChange::Kind kind);

// "hit", "result = miss", "damage <= 7"
std::string figure_name(const Move& move);

// A move's values, with enough digits to tell them apart.
struct MoveText {
  std::string before;
  std::string after;
  std::string change;
};
MoveText move_text(const Move& move);

// "exact", "simulation", "exact to simulation"
std::string basis_text(const Move& move);

std::string status_text(const StatusChange& status);

// "aim: 20 -> 25; dodge: not set -> 4"
std::string inputs_text(const CaseChange& change);

}  // namespace truehit::diffing
