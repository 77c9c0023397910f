// Which figure of an output a claim, a target or a ranking is about.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "engine/rule/compile.h"
#include "engine/rule/tree.h"

namespace truehit {

// The values of an output that meet a comparison.
struct Tail {
  Operator comparison = Operator::kLessEqual;
  double threshold = 0;             // a Symbol, for a choice
  std::optional<Query> expression;  // in place of `threshold`, if that is no plain number
  std::string text;                 // as in "<= 8"
};

// An output's rate or mean, unless it has one of the two members that make it a share of trials.
struct Measure {
  std::size_t output = 0;       // in Rule::outputs
  std::optional<double> value;  // a Symbol for a choice, else a number
  std::optional<Tail> tail;

  bool is_chance(const Rule& rule) const {
    return value || tail || rule.outputs[output].kind == OutputKind::kRate;
  }
};

// A comparison as it was written.
struct Sign {
  std::string_view text;
  Operator comparison;
};

std::optional<Sign> leading_sign(std::string_view text);

// The parsers throw an InputError that says what they expected.

// A threshold or a bound that is an expression over the inputs, and gives a number.
Query compile_amount(const Rule& rule, Source source);

// Whether the text has one of the signs < > =.
bool has_comparison(std::string_view text);

// "rounds <= 8", "damage >= hp" or "kind != miss".
Measure parse_comparison(const Rule& rule, std::string_view text);

// "hit", "kind.torpedo", a comparison, or "chance(rounds <= 8)".
Measure parse_measure(const Rule& rule, std::string_view text);

// As parse_measure() reads it.
std::string measure_name(const Rule& rule, const Measure& measure);

// A copy of the rule in which the output is a rate: whether it has the value, or lies in the tail.
// Every method can then give that share, as it does any other.
Rule rule_of_share(Rule rule, const Measure& share);

}  // namespace truehit
