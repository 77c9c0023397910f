// What a scenario says of an output, for a run to judge.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/compile.h"
#include "engine/rule/tree.h"
#include "engine/scenario/measure.h"
#include "engine/text/json.h"

namespace truehit {

// A claim that has been checked against its rule. One about a choice is always about a share.
struct Claim : Measure {
  enum class Kind : std::uint8_t { kIs, kAbout, kBounds, kAbove, kBelow };

  Kind kind = Kind::kIs;
  // kIs: the number, as both ends, unless there is an `expression`.
  // kAbout: all that rounds to the printed figure, ties included.
  // kBounds: `min` and `max`, with an infinite end for one that is left out or is an expression.
  Interval target;
  // An `is`, a `min` or a `max` that is no plain number, to evaluate for each case.
  std::optional<Query> expression;
  std::optional<Query> min_expression;
  std::optional<Query> max_expression;
  std::string written;  // an `is`, an `about` or the other case's name, as the file has it

  bool expect_refuted = false;
  std::string note;

  bool is_between_cases() const { return kind == Kind::kAbove || kind == Kind::kBelow; }
};

using Claims = std::vector<std::shared_ptr<const Claim>>;

// The `claims` of a scenario or a case. `cases` are the sorted names of the scenario's cases, and
// `own` is that of `object`, if it is one of them.
Claims read_claims(const Rule& rule, JsonValue object, std::span<const std::string> cases,
                   std::string_view own = {});

}  // namespace truehit
