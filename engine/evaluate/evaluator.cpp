#include "engine/evaluate/evaluator.h"

#include <cmath>

#include "engine/evaluate/estimate.h"
#include "engine/evaluate/scheduler.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/vector_sampler.h"

namespace truehit {
namespace {

GaugeReading analytic_reading(Basis basis, double value, double slack) {
  return {basis, value, {value - slack, value + slack}};
}

GaugeReading formula_reading(double value) {
  return analytic_reading(Basis::kFormula, value, analytic_slack(std::abs(value)));
}

GaugeReading exact_reading(const Quantity& quantity, const ExactOutput& exact) {
  if (exact.given == 0) return {};
  if (quantity.choice) {
    const double share = exact.probability(*quantity.choice);
    return analytic_reading(Basis::kExact, share, analytic_slack(share));
  }
  if (!exact.mean) return {};
  return analytic_reading(Basis::kExact, *exact.mean, exact_slack(exact));
}

GaugeReading sampled_reading(const Program& program, const Quantity& quantity, const Tally& tally,
                             double level) {
  const OutputTally& sample = tally.outputs[quantity.output];
  const Range& range = program[program.outputs[quantity.output].value].range;
  const Evidence evidence{.output = program.rule->outputs[quantity.output],
                          .tally = sample,
                          .bounds = {range.low, range.high},
                          .loose_bounds = has_loose_bounds(program)};
  const auto estimate = quantity.choice
                            ? estimate_share(sample.histogram.count(*quantity.choice), sample.n())
                            : estimate_output(evidence);
  const std::optional<Interval> interval = estimate ? estimate->interval(level) : std::nullopt;
  if (!interval) return {};
  return {Basis::kSimulation, estimate->value(), *interval};
}

}  // namespace

std::vector<GaugeReading> Gauge::read(const Inputs& inputs) const {
  const std::atomic<bool> never = false;
  const std::atomic<bool>& stopped = stop != nullptr ? *stop : never;
  std::optional<Program> program;  // closed forms alone need none
  std::optional<ExactSolution> solution;
  if (exact) solution = solver.solve(program.emplace(bind_case(rule, inputs)), stopped);

  std::vector<std::optional<double>> forms;
  std::optional<Tally> tally;
  std::vector<GaugeReading> readings;
  for (const Quantity& quantity : quantities) {
    GaugeReading& reading = readings.emplace_back();
    if (solution && solution->outputs[quantity.output].solved()) {
      reading = exact_reading(quantity, solution->outputs[quantity.output]);
    } else if (formula && rule.outputs[quantity.output].formula) {
      if (forms.empty()) forms = closed_forms(rule, inputs);
      reading = formula_reading(forms[quantity.output].value_or(0));
    } else if (trials > 0) {
      if (!program) program = bind_case(rule, inputs);
      if (!tally) {
        tally = roll_in_parallel(*make_vector_sampler(*program), key, {0, trials}, stopped,
                                 [](std::uint64_t) {});
      }
      if (tally) reading = sampled_reading(*program, quantity, *tally, level);
    }
  }
  return readings;
}

}  // namespace truehit
