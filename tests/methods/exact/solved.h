// Short ways for the solver's tests to get from rule text to figures.
#pragma once

#include <stdexcept>
#include <string>

#include "engine/methods/exact/solver.h"
#include "engine/methods/program/bind.h"
#include "engine/rule/compile.h"
#include "tests/support/rule_generator.h"

namespace truehit::test {

// The inputs are its generated_inputs().
inline ExactSolution solve_text(const std::string& text, const ExactBudget& budget = {}) {
  const Rule rule = compile_rule({"test.rule", text});
  return solve_exactly(bind_case(rule, generated_inputs(rule)), budget);
}

// The first output.
inline ExactOutput solve_output(const std::string& text, const ExactBudget& budget = {}) {
  return solve_text(text, budget).outputs.front();
}

// Throws if the output was not solved.
inline double exact_mean(const std::string& text, const ExactBudget& budget = {}) {
  const ExactOutput output = solve_output(text, budget);
  if (!output.solved()) throw std::runtime_error(output.unsolved.spelled());
  return output.mean.value();
}

}  // namespace truehit::test
