// The words for what changed, which every format shares.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/commands/diff/diff.h"

namespace truehit {

// For name_of(). Each list is in the order of its enumeration.
constexpr auto names_of(Move::What /*unused*/) {
  return std::to_array<std::string_view>(
      {"rate", "mean", "share", "formula", "distribution", "sd", "given"});
}
constexpr auto names_of(Event::What /*unused*/) {
  return std::to_array<std::string_view>({"error", "cut_off", "output_removed", "kind_changed",
                                          "value_lost", "output_added", "error_gone"});
}

namespace diff {

// "hit", "result = miss", "damage <= 7"
std::string figure_name(const Move& move);

// With enough digits to tell the two apart.
struct MoveText {
  std::string before;
  std::string after;
  std::string change;
};
MoveText move_text(const Move& move);

// "exact", "simulation", "exact to simulation"
std::string basis_text(const Move& move);

std::string event_text(const Event& event);

// "aim: 20 -> 25; dodge: not set -> 4"
std::string inputs_text(const CaseChange& change);

}  // namespace diff
}  // namespace truehit
