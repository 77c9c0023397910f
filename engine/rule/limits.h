// The sizes past which a rule is refused, so that no rule can exhaust the stack, memory or time.
#pragma once

#include <cstddef>

namespace truehit {

inline constexpr std::size_t kMaxRuleBytes = std::size_t{1} << 20;

// Brackets and blocks inside one another.
inline constexpr std::size_t kMaxNesting = 200;

// The height of the checked tree, followed through calls and defaults. It bounds every recursion.
inline constexpr std::size_t kMaxTreeHeight = 1000;

// The operations of one trial, once calls are inlined and loops of a known length are unrolled.
inline constexpr std::size_t kMaxOperations = 1'000'000;

// The nodes that the checker visits. It checks a function once for each combination of argument
// types, so this also bounds the number of those instances.
inline constexpr std::size_t kMaxCheckSteps = 2'000'000;

// The nodes that a plain walk visits for one trial, or for a case's closed forms. Also the
// steps that the vector sampler takes for one block of trials, with each die counted as one.
inline constexpr std::size_t kMaxWalkSteps = 50'000'000;

// A `while` loop's limit, the length of a range, and the number of dice in one draw.
inline constexpr std::size_t kMaxLoopLimit = 1'000'000;

// The length of a list that a rule makes. Every trial pays for the greatest length that a draw can
// give a list, so that has a lower limit.
inline constexpr std::size_t kMaxListLength = 100'000;
inline constexpr std::size_t kMaxDrawnLength = 10'000;

// Lists inside one another.
inline constexpr std::size_t kMaxListDepth = 8;

// The sides of a pool's die or of an exploding one, and the copies of one kind of card.
inline constexpr std::size_t kMaxSides = 1'000'000'000;

// The outputs that are numbers. Counting one can take a megabyte on each thread.
inline constexpr std::size_t kMaxNumberOutputs = 1000;

// Up to here a double holds every whole number. The ends of a range or a `randint` stay inside.
inline constexpr double kMaxWhole = 9007199254740992.0;

}  // namespace truehit
