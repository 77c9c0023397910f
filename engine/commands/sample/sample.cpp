#include "engine/commands/sample/sample.h"

#include <fmt/format.h>

#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {

SampleResult sample_trials(const SampleRequest& request, const Settings& settings,
                           const Control& control) {
  const std::vector<Scenario> scenarios = load_subject(request.subject, settings, control);
  const std::vector<ChosenCase> cases = choose_cases(scenarios, request.case_name);
  const Case& source = cases.front().source;
  if (cases.size() > 1) {
    throw InputError(
        fmt::format("a sample is of one case, but there are {}.", count_text(cases.size())),
        "Pick one, as in " + setting("case", backticked(source.id)) + ".");
  }
  SampleResult result{cases.front().rule, source.id,
                      request.subject.trials.value_or(kDefaultSampleTrials)};
  const std::size_t outputs = result.rule->outputs.size();
  if (result.trials > kMaxSampleValues / outputs) {
    throw InputError(
        setting("trials") + fmt::format(": a sample holds at most 1e9 values, which is {} of {}.",
                                        counted(kMaxSampleValues / outputs, "trial"),
                                        counted(outputs, "output")),
        "Take several samples, each with a seed of its own.");
  }

  ProgressReporter reporter(control);
  std::atomic<std::uint64_t> done = 0;
  const auto rolled = [&](std::uint64_t trials) {
    done += trials;
    reporter.offer([&] { return Progress{"trial", done, result.trials}; });
  };
  Evaluation evaluation(*result.rule, source.inputs);
  with_threads(settings.thread_count(), [&] {
    result.outputs = record_trials(evaluation, stream_key(source.seed, source.id), result.trials,
                                   control.stop_flag(), rolled);
  });
  if (const CutOff cut_off = evaluation.cut_off(); cut_off.biases()) {
    throw InputError(fmt::format("a loop's limit cut off {}, which would bias the sample: {}",
                                 counted(cut_off.count, "trial"), cut_off.advice));
  }
  return result;
}

}  // namespace truehit
