#include "engine/rule/list_faults.h"

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

struct Wording {
  std::string message;
  std::string hint;
};

Wording bad_index(double index, double length) {
  const std::string missing = fmt::format("there is no element {}", number_text(index));
  if (index != std::floor(index)) {
    return {missing + ", since an index is a whole number.", "Round it with floor() or round()."};
  }
  if (length == 0) return {missing + " in an empty list.", "Test len() first."};
  const std::string message = fmt::format("{} in a list of {}.", missing, number_text(length));
  if (index < 1) {
    return {message,
            "Lists are counted from 1, like dice: xs[1] is the first, and xs[len(xs)] the last."};
  }
  return {message, "If its length can vary, test len() first, as in `len(xs) >= 2 and xs[2] > 0`."};
}

Wording wording(ListFault fault, double a, double b) {
  const std::string first = number_text(a);
  const std::string second = number_text(b);
  const auto whole = [&](std::string_view what, std::string_view range) {
    return Wording{fmt::format("{} must be a whole number {}, but is {}.", what, range, first),
                   a == std::floor(a) ? "Keep it in range with min() or max()."
                                      : "Round it with floor() or round()."};
  };
  const auto from = [](int low, std::size_t high) {
    return fmt::format("from {} to the limit of {}", low, high);
  };
  switch (fault) {
    case ListFault::kBadIndex: return bad_index(a, b);
    case ListFault::kNoExtreme:
      return {"an empty list has no least or greatest element.",
              "Test for that first, as in `if len(xs) > 0 then max(xs) else 0`."};
    case ListFault::kBadKeep: return whole("the number to keep", "of 0 or more");
    case ListFault::kBadLength:
      return whole("the number of dice or cards", from(0, kMaxListLength));
    case ListFault::kBadSides: return whole("the number of sides", from(1, kMaxSides));
    case ListFault::kBadExplosion:
      if (a == 1) return {"a die of one side would explode for ever.", "Give it 2 sides or more."};
      return whole("the number of sides", from(2, kMaxSides));
    case ListFault::kNothingToPick:
      return {"there is nothing to pick, since the list is empty.",
              "Test for that first, as in `if len(xs) > 0 { ... }`."};
    case ListFault::kWeightCount:
      return {fmt::format("the list has a length of {}, but its weights have a length of {}.",
                          first, second),
              "Give one weight for each element."};
    case ListFault::kNegativeWeight:
      return {
          fmt::format("weight number {} is {}, but a weight cannot be negative.", second, first),
          "A weight of 0 means never: write max(0, w)."};
    case ListFault::kNoWeight:
      return {"there is nothing to pick, since every weight is 0.",
              "Test for that first, as in `if sum(weights) > 0 { ... }`."};
    case ListFault::kBadCopies:
      return whole("the number of copies of kind " + second, from(0, kMaxSides));
    case ListFault::kTooManyCards:
      return {
          fmt::format("this deals {}, but the deck has only {}.", first, second),
          "The list gives the copies of each kind of card, so [24, 36] is a deck of 60. To deal "
          "all that there are, write min(n, sum(copies))."};
  }
  return {};
}

}  // namespace

TrialError list_error(const Rule& rule, Position at, ListFault fault, double a, double b) {
  const Wording words = wording(fault, a, b);
  return {place_of(rule, at), words.message, words.hint};
}

InputError list_too_long_error(const Rule& rule, Position at) {
  return {place_of(rule, at),
          fmt::format("this list is past the limit of {} elements.", kMaxListLength),
          "To add up or count its terms, write sum(E for x in LIST), which makes no list."};
}

InputError unbounded_length_error(const Rule& rule, Position at) {
  return {place_of(rule, at),
          fmt::format("a draw decides the length of this list, and no bound within the limit of {} "
                      "elements can be found for it.",
                      kMaxDrawnLength),
          "Give it one, as in pool(min(n, 50), 6). To add up or count its terms, write "
          "sum(E for i in 1..n), which needs no bound."};
}

InputError bad_default_error(const Rule& rule, const Field& field, double value) {
  return bad_default_error(
      rule, Input{.name = field.name, .type = field.type, .default_value = field.default_formula},
      value);
}

}  // namespace truehit
