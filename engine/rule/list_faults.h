// What can go wrong with a list once a rule meets a case, worded once so that every method says the
// same. Each method tests for a fault in its own way.
#pragma once

#include <cstdint>

#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit {

// Each comment gives the numbers a and b that the message quotes, and when they are at fault.
enum class ListFault : std::uint8_t {
  kBadIndex,        // the index and the length: a is not a whole number from 1 to b
  kNoExtreme,       // `min` or `max` has no terms
  kBadKeep,         // k: not a whole number of 0 or more
  kBadLength,       // the n of a pool or a deal: not a whole number from 0 to kMaxListLength
  kBadSides,        // the sides of a pool: not a whole number from 1 to kMaxSides
  kBadExplosion,    // the sides of an exploding die: not a whole number from 2 to kMaxSides
  kNothingToPick,   // the list is empty
  kWeightCount,     // the numbers of elements and of weights: they differ
  kNegativeWeight,  // a weight and its position: a is below 0
  kNoWeight,        // every weight is 0
  kBadCopies,       // a kind's copies and its position: a is not a whole number from 0 to kMaxSides
  kTooManyCards,    // the cards dealt and those in the deck: a is more than b
};

// `at` is the whole call, or the whole of `xs[i]`.
TrialError list_error(const Rule& rule, Position at, ListFault fault, double a = 0, double b = 0);

// Errors that refuse the case.
InputError list_too_long_error(const Rule& rule, Position at);
InputError unbounded_length_error(const Rule& rule, Position at);
InputError bad_default_error(const Rule& rule, const Field& field, double value);

}  // namespace truehit
