// What `solve` is asked: an input to vary, and a target for a figure.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/evaluate/evaluator.h"

namespace truehit {

enum class Relation : std::uint8_t { kLess, kAtMost, kEqual, kAtLeast, kGreater };

struct Goal {
  Quantity quantity;
  Relation relation = Relation::kAtLeast;
  double target = 0;

  bool wants_less() const { return relation == Relation::kLess || relation == Relation::kAtMost; }
  bool wants_more() const {
    return relation == Relation::kGreater || relation == Relation::kAtLeast;
  }
};

struct Domain {
  std::size_t input = 0;  // in Rule::inputs
  Interval bounds;        // finite. Of a choice, places in its type's list.
};

// These parsers throw an InputError that says what they expected.
Goal parse_goal(const Rule& rule, std::string_view text);      // "hit >= 90%", "kind.torpedo > 0.5"
Domain parse_domain(const Rule& rule, std::string_view text);  // "aim", "aim=0..200", "aim=0.."

// The input's name in a domain's text.
std::string_view domain_name(std::string_view text);

}  // namespace truehit
