// The inputs that an output depends on in one case. A rule may read more, for its other outputs or
// for a `let` that the case's branches never use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::fitting {

// Works backwards from the output, through the branches that the case's inputs choose. Where a
// draw, a `var` or a list chooses the branch, all of them count, so it may name too many but never
// too few.
class Dependence {
 public:
  // `rule` must outlive it.
  Dependence(const Rule& rule, std::size_t output);

  // For each input, whether it bears on the output's rolls, or with `of_formula` on its formula.
  std::vector<bool> inputs_used(const Inputs& inputs, bool of_formula) const;

 private:
  // An `if`, a `for` or a `while` around a statement.
  struct Guard {
    const Statement* statement = nullptr;
    bool is_else = false;
  };

  struct Definition {
    const Statement* statement = nullptr;
    std::vector<Guard> guards;
  };

  using Definitions = std::vector<std::vector<Definition>>;  // for each slot of a frame

  class Slice;

  static void gather(const std::vector<Statement>& block, std::vector<Guard>& guards,
                     Definitions& found);

  const Rule& rule_;
  const Statement* output_ = nullptr;
  Definitions top_level_;
  std::vector<Definitions> functions_;
};

}  // namespace truehit::fitting
