#include "engine/commands/solve/prober.h"

#include <algorithm>

#include "engine/text/error.h"

namespace truehit {
namespace {

double distance_to_certainty(const Goal& goal) {
  return std::min(goal.target, 1 - goal.target);
}

}  // namespace

Side side_of(const Goal& goal, const Reading& reading) {
  if (!reading.is_sound()) return Side::kNone;
  if (reading.admits(goal.target)) return Side::kOn;
  return reading.value < goal.target ? Side::kBelow : Side::kAbove;
}

// As with a claim, a simulation must clear a bound, and need only not reject an equality.
bool is_undecided(const Goal& goal, const Reading& reading) {
  return reading.basis == Basis::kSimulation && side_of(goal, reading) == Side::kOn &&
         !goal.is_equality();
}

bool meets(const Goal& goal, const Reading& reading) {
  switch (side_of(goal, reading)) {
    case Side::kBelow: return goal.wants_less;
    case Side::kAbove: return goal.wants_more;
    case Side::kOn: return !goal.is_strict && !is_undecided(goal, reading);
    case Side::kNone: break;
  }
  return false;
}

bool is_about_certainty(const Goal& goal) {
  return goal.kind != OutputKind::kMean && distance_to_certainty(goal) < 1e-12;
}

double effort(const Settings& settings) {
  return std::max(1.0, settings.budget.seconds / ExactBudget{}.seconds);
}

Inputs Prober::inputs_at(double at) const {
  Inputs inputs = source.inputs;
  inputs[domain.input] = InputValue{domain.value(at)};
  return inputs;
}

bool Prober::is_settled(double at, double budget_share) const {
  const Inputs inputs = inputs_at(at);
  Evaluation evaluation(*goal.rule, inputs);
  try {
    evaluator.solve_exactly(evaluation, budget_share, goal.quantity.output);
  } catch (const InputError&) {
    return true;
  }
  return evaluation.evidence(goal.quantity.output).exact != nullptr;
}

Reading Prober::read(const Methods& methods, double at, Message* refusal) const {
  const Inputs inputs = inputs_at(at);
  try {
    return evaluator.read(*goal.rule, inputs, {&goal.quantity, 1}, methods).front();
  } catch (const InputError& error) {
    if (refusal != nullptr) *refusal = error.text();
    return {};
  }
}

}  // namespace truehit
