// What a scenario says of an output, for a run to judge.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "engine/rule/tree.h"
#include "engine/text/json.h"

namespace truehit {

// A claim that has been checked against its rule.
struct Claim {
  enum class Kind : std::uint8_t { kIs, kAbout, kBounds };

  std::size_t output = 0;  // in Rule::outputs
  // If set, the claim is about the share of trials in which the output has this value: a Symbol
  // for a choice, else a number. A claim about a choice always has one, and about a rate never.
  std::optional<double> value;

  Kind kind = Kind::kIs;
  // kIs: the number, as both ends, unless there is an `expression`.
  // kAbout: all that rounds to the printed figure, ties included.
  // kBounds: `min` and `max`, with an infinite end for one that is left out.
  Interval target;
  std::optional<Query> expression;  // an `is` that is no plain number, to evaluate for each case
  std::string written;              // an `is` or an `about` as the file has it

  bool expect_refuted = false;
  std::string note;
};

using Claims = std::vector<std::shared_ptr<const Claim>>;

// The `claims` of a scenario or a case.
Claims read_claims(const Rule& rule, JsonValue object);

}  // namespace truehit
