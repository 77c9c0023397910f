// Seeded random rules, for testing the engines against one another.
#pragma once

#include <cstdint>
#include <string>

#include "engine/rule/tree.h"

namespace truehit::test {

// The most sequences of draws that an enumerable rule can make, counting each die on its own.
inline constexpr double kMaxEnumerablePaths = 20'000;
inline constexpr double kLeastEnumerableChance = 1e-15;

struct RuleShape {
  // No continuous draws, and few enough of the others to try every sequence.
  bool enumerable = false;

  // Whether an enumerable rule has one exploding die or one loop that may go on for ever. Only its
  // sequences with a chance above kLeastEnumerableChance are few.
  bool unending = false;

  // Whether the rule starts with a pool, a deal or a list of like draws, and mostly reads that.
  bool pooled = false;

  // Whether the rule of every twelfth seed has a fault that some of its trials meet. Any rule may
  // have faults in branches that are not taken, and loops that their limit cuts off.
  bool may_fail = true;

  int statements = 6;  // at the top level, besides the first draws and the outputs
};

// The text of a valid rule. A seed gives the same text everywhere.
std::string generate_rule(std::uint64_t seed, const RuleShape& shape = {});

// How many rules a test generates: `usual`, unless TRUEHIT_GENERATED_RULES asks for another number.
std::uint64_t rules_to_try(std::uint64_t usual);

// The case to try it on: a list of records, which no default can give, and otherwise the defaults.
// For any other rule, it is just the defaults.
Inputs generated_inputs(const Rule& rule);

}  // namespace truehit::test
