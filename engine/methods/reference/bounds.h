// Interval arithmetic over the statements that no draw reaches, to show that they cannot fail.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::reference {

// Whether a walk for closed forms runs it. What the others set is random, so no formula reads it.
inline bool is_drawless(const Statement& statement) {
  return !statement.value.random && statement.kind != StatementKind::kOutput;
}

// What could refuse a case or fail in it. Whatever is not listed cannot.
struct Risks {
  std::unordered_set<const Statement*> statements;  // of the top-level frame, without their blocks
  std::vector<bool> formulas;                       // for each output
};

// Nothing if the rule is too long to go through. Adds the inputs that it reads to `inputs_read`.
std::optional<Risks> find_risks(const Rule& rule, const Inputs& inputs,
                                std::vector<std::uint32_t>* inputs_read);

}  // namespace truehit::reference
