#include "tests/support/replay.h"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"
#include "engine/text/error.h"
#include "tests/support/rule_generator.h"

namespace truehit::test {
namespace {

template <class... Arguments>
[[noreturn]] void disagree(fmt::format_string<Arguments...> how, Arguments&&... arguments) {
  throw std::logic_error(fmt::format(how, std::forward<Arguments>(arguments)...));
}

// One trial as the vector sampler rolled it, which then serves the walk its draws.
struct RecordedTrial : DrawSource {
  struct Drawn {
    Position site;
    double a, b, value;
  };

  double draw(const Expr& site, double a, double b) override {
    if (served == draws.size()) disagree("the walk makes a draw that the sampler did not");
    const Drawn& next = draws[served++];
    if (next.site.offset != site.at.offset || next.a != a || next.b != b) {
      disagree("the walk draws with {}, {} at byte {}, and the sampler with {}, {} at byte {}", a,
               b, site.at.offset, next.a, next.b, next.site.offset);
    }
    return next.value;
  }

  std::vector<Drawn> draws;
  std::size_t served = 0;
  Trial result;
};

struct Recorder : sample::Observer {
  void drew(std::uint64_t trial, Position site, double a, double b, double value) override {
    trials[trial].draws.push_back({site, a, b, value});
  }
  void output(std::uint64_t trial, std::uint32_t index, double value) override {
    trials[trial].result.outputs[index] = value;
  }
  void cut_off(std::uint64_t trial) override { trials[trial].result.cut_off = true; }
  void failed(std::uint64_t trial) override { failed_trial = trial; }

  std::vector<RecordedTrial> trials;
  std::optional<std::uint64_t> failed_trial;
};

// The message of the walk's failure. Without one, the trial must be as the sampler had it.
std::string walk_again(const Rule& rule, const Inputs& inputs, RecordedTrial& trial) {
  Trial walked;
  try {
    walked = walk_trial(rule, inputs, trial);
  } catch (const TrialError& error) {
    return error.what();
  }
  if (trial.served != trial.draws.size()) disagree("only the sampler made its last draw");
  if (walked.cut_off != trial.result.cut_off) disagree("only one of them was cut off");
  for (std::size_t i = 0; i < walked.outputs.size(); ++i) {
    if (walked.outputs[i] == trial.result.outputs[i]) continue;
    disagree("{} is {} in the walk and {} in the sampler", rule.outputs[i].name,
             walked.outputs[i].value_or(NAN), trial.result.outputs[i].value_or(NAN));
  }
  return "";
}

void check_counts(const Program& program, const std::vector<RecordedTrial>& trials,
                  const Tally& tally) {
  std::uint64_t cut_off = 0;
  for (const RecordedTrial& trial : trials) cut_off += trial.result.cut_off;
  if (tally.cut_off != cut_off) disagree("{} cut-offs count as {}", cut_off, tally.cut_off);

  for (std::size_t i = 0; i < program.outputs.size(); ++i) {
    const std::string& name = program.rule->outputs[i].name;
    std::vector<double> values;
    for (const RecordedTrial& trial : trials) {
      if (trial.result.outputs[i]) values.push_back(*trial.result.outputs[i]);
    }
    OutputTally expected;
    expected.add(values);
    if (tally.outputs[i].histogram != expected.histogram) disagree("{} is miscounted", name);
    if (values.empty()) continue;
    const Range& range = program[program.outputs[i].value].range;
    if (!range.contains(expected.lowest) || !range.contains(expected.highest)) {
      disagree("{} has left its range {}..{}", name, range.low, range.high);
    }
    const double mean = tally.outputs[i].moments.mean();
    if (!(std::abs(mean - expected.moments.mean()) <=
          1e-12 * (expected.highest - expected.lowest))) {
      disagree("the mean of {} is {}, not {}", name, mean, expected.moments.mean());
    }
    if (values.size() < 2) continue;
    const double variance = tally.outputs[i].moments.variance();
    if (std::abs(variance - expected.moments.variance()) > 1e-9 * variance) {
      disagree("the variance of {} is {}, not {}", name, variance, expected.moments.variance());
    }
  }
}

}  // namespace

bool replay_trials(const Rule& rule, std::uint64_t trials, const std::atomic<bool>& stop) {
  const Inputs inputs = generated_inputs(rule);
  const Program program = sample::optimize(bind_case(rule, inputs, Draws::kAll));
  Recorder recorder;
  recorder.trials.resize(trials);
  for (RecordedTrial& trial : recorder.trials) trial.result.outputs.resize(rule.outputs.size());
  std::optional<Tally> tally;
  try {
    tally =
        sample::Machine(program, sample::make_plan(program), stop, &recorder).roll({}, {0, trials});
  } catch (const TrialError& error) {
    if (!recorder.failed_trial) throw;  // the limit on steps, which each counts in its own way
    if (walk_again(rule, inputs, recorder.trials[*recorder.failed_trial]) != error.what()) {
      disagree("only the sampler fails with {}", error.what());
    }
    return false;
  }
  for (RecordedTrial& trial : recorder.trials) {
    if (stop) return false;
    const std::string failure = walk_again(rule, inputs, trial);
    if (!failure.empty()) disagree("only the walk fails with {}", failure);
  }
  check_counts(program, recorder.trials, tally.value());
  return true;
}

}  // namespace truehit::test
