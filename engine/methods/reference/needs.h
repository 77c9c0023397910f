// The part of a rule that a case's closed forms need: what they read, and what could fail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::reference {

// Leaving these out changes neither a formula that is wanted, nor the error that a case gets.
struct Needless {
  std::unordered_set<const Statement*> statements;  // of the top-level frame
  std::unordered_set<const Statement*> passes;      // each `for` whose list alone is needed
  std::unordered_set<std::size_t> formulas;         // by their outputs
};

// Adds the inputs that it reads to `inputs_read`, if that is given.
Needless find_needless(const Rule& rule, const Inputs& inputs,
                       std::optional<std::size_t> only_output,
                       std::vector<std::uint32_t>* inputs_read);

}  // namespace truehit::reference
