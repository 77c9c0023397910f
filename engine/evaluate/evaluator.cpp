#include "engine/evaluate/evaluator.h"

#include <algorithm>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "engine/evaluate/default_trials.h"
#include "engine/evaluate/tail_evaluation.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {

// Keeps the solver's memory from growing with the threads. Small solves share a quarter of one
// case's budget, and one that outgrows its share waits until it is one of two large ones. Waiting
// changes no result, and three budgets bound the whole command.
std::optional<ExactSolution> Evaluator::solve_in_turn(const Program& program, double budget_share,
                                                      std::optional<std::size_t> only_output) {
  const auto leave = [](Evaluator* self) {
#ifdef __GLIBC__
    malloc_trim(0);  // or each thread's heap would keep what its largest solve took
#endif
    const std::scoped_lock lock(self->mutex_);
    ++self->free_places_;
    self->freed_.notify_one();
  };
  std::unique_ptr<Evaluator, decltype(leave)> place(nullptr, leave);
  const auto enter = [&] {
    if (place) return;
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_places_ > 0; });
    --free_places_;
    place.reset(this);
  };
  return truehit::solve_exactly(program, {budget_.seconds * budget_share, budget_.megabytes},
                                control_.stop_flag(), {budget_.megabytes / 4 / threads_, enter},
                                only_output);
}

// A failure of the solver itself, such as a lack of memory, leaves the other methods standing.
void Evaluator::solve_exactly(Evaluation& evaluation, double budget_share,
                              std::optional<std::size_t> only_output) {
  const Program& program = evaluation.program();
  std::optional<ExactSolution> solution;
  try {
    solution = solve_in_turn(program, budget_share, only_output);
  } catch (const TrialError&) {
    throw;
  } catch (const std::exception& error) {
    const ExactOutput none{.unsolved = std::string("the solver failed: ") + error.what()};
    solution = ExactSolution{.outputs = std::vector(program.outputs.size(), none)};
  }
  if (!solution) throw Interrupted();
  evaluation.set_solution(std::move(*solution));
}

void Evaluator::roll(Evaluation& evaluation, const Methods& methods) const {
  std::uint64_t trials = methods.trials;
  if (trials == 0) return;
  const std::atomic<bool>& stop = control_.stop_flag();
  const std::unique_ptr<Sampler> sampler = evaluation.make_sampler(SamplerKind::kVector);
  if (methods.seconds > 0 && has_unlimited_loop(evaluation.program())) {
    trials = affordable_trials(*sampler, methods.key, trials, methods.seconds, stop);
    if (trials < methods.trials && methods.lowered != nullptr) methods.lowered->add(trials);
  }
  std::optional<Tally> tally =
      roll_in_parallel(*sampler, methods.key, {0, trials}, stop, methods.rolled);
  if (!tally) throw Interrupted();
  evaluation.tally() = std::move(*tally);
}

double Evaluator::rolling_seconds(Evaluation& evaluation, const Methods& methods) const {
  constexpr std::uint64_t kPilotTrials = 1024;
  const std::uint64_t pilot = std::min(kPilotTrials, methods.trials);
  if (pilot == 0) return 0;
  const std::optional<double> work =
      evaluation.make_sampler(SamplerKind::kVector)
          ->counted_seconds(pilot_key(methods.key), pilot, control_.stop_flag());
  if (!work) throw Interrupted();
  return *work * static_cast<double>(methods.trials) / static_cast<double>(pilot);
}

std::vector<Reading> Evaluator::read(const Rule& rule, const Inputs& inputs,
                                     std::span<const Quantity> quantities, const Methods& methods) {
  constexpr double kBriefShare = 0.004;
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
  const auto is_mean = [&](const Quantity& quantity) {
    return rule.outputs[quantity.output].kind == OutputKind::kMean;
  };
  const auto lacks_any = [&] {
    return std::ranges::any_of(quantities, lacks_value) || evaluation.has_unmeasured_cut_off();
  };

  const auto only =
      quantities.size() == 1 ? std::optional(quantities.front().output) : std::nullopt;
  if (methods.exact) {
    // The solver spends its budget on a long loop's table before it settles for the mean. A reading
    // needs no table, so a small budget goes first.
    const bool tries_briefly =
        std::ranges::any_of(quantities, is_mean) && has_unlimited_loop(evaluation.program());
    double share = methods.first_share.value_or(tries_briefly ? kBriefShare : 1);
    solve_exactly(evaluation, share, only);
    while (share < 1 && lacks_any()) {
      share = methods.first_share ? std::min(1.0, 4 * share) : 1;
      solve_exactly(evaluation, share, only);
    }
  }
  if (methods.formula && std::ranges::any_of(quantities, needs_formula)) {
    evaluation.evaluate_formulas(only);
  }
  if (methods.trials > 0 && lacks_any()) roll(evaluation, methods);
  std::vector<Reading> readings(quantities.size());
  std::ranges::transform(quantities, readings.begin(), [&](const Quantity& quantity) {
    Reading reading = best(quantity);
    const bool is_analytic = reading.basis == Basis::kExact || reading.basis == Basis::kFormula;
    if (is_analytic && methods.target && reading.value != methods.target &&
        reading.range().contains(*methods.target)) {
      const Evidence evidence = evaluation.evidence(quantity.output);
      reading.matching = evidence.matching(reading, quantity.choice);
      if (methods.target == 1.0 && reading.matching.contains(1) &&
          fails_far_out(evidence, quantity.output, quantity.choice, *this, 1)) {
        reading.matching.high = reading.value;
      }
    }
    return reading;
  });
  return readings;
}

Chances Evaluator::chances(const Rule& rule, const Inputs& inputs, std::size_t output,
                           bool use_formula) {
  control_.throw_if_stopped();
  Evaluation evaluation(rule, inputs);
  const bool is_rate = rule.outputs[output].kind == OutputKind::kRate;
  if (use_formula && is_rate && rule.outputs[output].formula) {
    evaluation.evaluate_formulas(output);
    const double chance = evaluation.evidence(output).formula.value_or(0);
    // A formula that has left 0..1 lacks a cap that the rule's draw has, so the solver takes over.
    if (chance >= 0 && chance <= 1) {
      return {Basis::kFormula, {{0, 1 - chance}, {1, chance}}, evaluation.inputs_read()};
    }
  }

  solve_exactly(evaluation, 1, output);
  const Evidence evidence = evaluation.evidence(output);
  const auto refusal = [&](const Message& reason, const std::string& hint) {
    return UnsolvedError("the chance of a value of " + backticked(evidence.output.name) +
                             " cannot be worked out: " + reason + ".",
                         hint);
  };
  if (evidence.exact == nullptr) {
    throw refusal(evidence.unsolved, is_rate ? "Give the output a `formula`." : "");
  }
  if (!evidence.has_table() && !evidence.never_occurs()) {
    if (evidence.has_strata()) throw refusal("it is continuous", "Round it as the log does.");
    throw refusal(
        "the solver found its mean, but no table of its values",
        "Round it or cap it with `min`, or fit an output that compares it with a number.");
  }
  if (evidence.cut_off.biases()) {
    throw refusal("a loop's limit cuts trials off: " + evidence.cut_off.advice, "");
  }
  return {Basis::kExact, evidence.exact->table, evaluation.inputs_read()};
}

}  // namespace truehit
