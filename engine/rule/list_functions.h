// The built-in functions that take or give a list, and the draws that are made of several rolls.
//
// Each is defined here by its faults and its rolls, in order, so that every method makes the same
// rolls and a trial can be replayed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/rule/operators.h"

namespace truehit {

enum class ListFunction : std::uint8_t {
  kLen,
  kHighest,  // ListFault::kBadKeep. Without k, it keeps all.
  kLowest,   // the same
  kCounts,
  // kBadLength and kBadSides, and then randint(1, sides) for each die.
  kPool,
  // kBadExplosion, and then randint(1, sides) until one is below `sides`.
  kExplode,
  // Without weights: kNothingToPick, and then the element at randint(1, len(xs)).
  // With them: kWeightCount, kNothingToPick, kNegativeWeight for each in turn, and kNoWeight. The
  // weights are added from the last to the first, so each element has its own weight w and the sum
  // r of those after it. For each in turn, until one is taken, chance(min(w, r) / (w + r)) says
  // whether the lighter side wins, which is the element if w <= r. Rolling the smaller chance keeps
  // its digits.
  kPick,
  // kBadLength, kBadCopies for each kind in turn, and kTooManyCards. Then each card is the one at
  // randint(1, cards left), among those left in order of kind.
  kDeal,
};

struct ListFunctionTraits {
  std::string_view name;
  std::string_view parameters;
  std::size_t least_arity = 1;
  std::size_t arity = 1;
  bool draws = false;
};

namespace traits_table {

// clang-format off
constexpr ListFunctionTraits row(ListFunction function) {
  using enum ListFunction;
  switch (function) {  //  name       parameters     arity  draws
    case kLen:     return {"len",     "xs",          1, 1,  false};
    case kHighest: return {"highest", "xs, k",       1, 2,  false};
    case kLowest:  return {"lowest",  "xs, k",       1, 2,  false};
    case kCounts:  return {"counts",  "xs",          1, 1,  false};
    case kPool:    return {"pool",    "n, sides",    2, 2,  true};
    case kExplode: return {"explode", "sides",       1, 1,  true};
    case kPick:    return {"pick",    "xs, weights", 1, 2,  true};
    case kDeal:    return {"deal",    "n, copies",   2, 2,  true};
  }
  return {};
}
// clang-format on

}  // namespace traits_table

inline constexpr auto kAllListFunctions = [] {
  std::array<ListFunction, static_cast<std::size_t>(ListFunction::kDeal) + 1> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<ListFunction>(i);
  return all;
}();

constexpr ListFunctionTraits traits(ListFunction function) {
  return traits_table::row(function);
}

}  // namespace truehit
