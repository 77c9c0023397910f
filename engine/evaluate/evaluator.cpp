#include "engine/evaluate/evaluator.h"

#include <algorithm>

#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {

std::vector<Reading> Evaluator::read(const Rule& rule, const Inputs& inputs,
                                     std::span<const Quantity> quantities, const Methods& methods) {
  control_.throw_if_stopped();
  Evaluation evaluation(rule, inputs);
  const auto best = [&](const Quantity& quantity) {
    return evaluation.evidence(quantity.output).best(quantity.choice, methods.level);
  };
  const auto lacks_value = [&](const Quantity& quantity) {
    return !evaluation.evidence(quantity.output).never_occurs() &&
           best(quantity).basis == Basis::kNothing;
  };
  const auto needs_formula = [&](const Quantity& quantity) {
    return rule.outputs[quantity.output].formula && lacks_value(quantity);
  };

  if (methods.exact) solve_exactly(evaluation);
  if (methods.formula && std::ranges::any_of(quantities, needs_formula)) {
    evaluation.evaluate_formulas();
  }
  if (methods.trials > 0 &&
      (std::ranges::any_of(quantities, lacks_value) || evaluation.has_unmeasured_cut_off())) {
    roll(evaluation, methods.key, methods.trials, methods.rolled);
  }
  std::vector<Reading> readings(quantities.size());
  std::ranges::transform(quantities, readings.begin(), best);
  return readings;
}

Chances Evaluator::chances(const Rule& rule, const Inputs& inputs, std::size_t output,
                           bool use_formula) {
  control_.throw_if_stopped();
  Evaluation evaluation(rule, inputs);
  const bool is_rate = rule.outputs[output].kind == OutputKind::kRate;
  if (use_formula && is_rate && rule.outputs[output].formula) {
    evaluation.evaluate_formulas();
    const double chance = evaluation.evidence(output).formula.value_or(0);
    // A formula that has left 0..1 lacks a cap that the rule's draw has, so the solver takes over.
    if (chance >= 0 && chance <= 1) {
      return {Basis::kFormula, {{0, 1 - chance}, {1, chance}}, evaluation.inputs_read()};
    }
  }

  solve_exactly(evaluation);
  const Evidence evidence = evaluation.evidence(output);
  const auto refusal = [&](const Message& reason, const char* hint) {
    return InputError("the chance of a value of " + backticked(evidence.output.name) +
                          " cannot be worked out: " + reason + ".",
                      hint);
  };
  if (evidence.exact == nullptr) {
    throw refusal(evaluation.why_unsolved(output), is_rate ? "Give the output a `formula`." : "");
  }
  if (!evidence.has_table() && !evidence.never_occurs()) {
    throw refusal("it is continuous", "Round it as the log does.");
  }
  if (evidence.cut_off.biases()) {
    throw refusal("a loop's limit cuts trials off", "Raise the limit.");
  }
  return {Basis::kExact, evidence.exact->table, evaluation.inputs_read()};
}

}  // namespace truehit
