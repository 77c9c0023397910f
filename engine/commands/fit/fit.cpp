#include "engine/commands/fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "engine/commands/fit/conditioning.h"
#include "engine/commands/fit/forecast.h"
#include "engine/commands/fit/search/estimate.h"
#include "engine/evaluate/scheduler.h"
#include "engine/rule/tree.h"
#include "engine/text/gzip.h"
#include "engine/text/strings.h"

namespace truehit {
namespace fitting {
namespace {

bool names_scenario(const std::string& path, const Control& control) {
  try {
    return path != "-" && !load_subject({{path}}, {}, {.files = control.files}).empty();
  } catch (const InputError&) {
    return false;
  }
}

Scenario scenario_to_fit(const FitRequest& request, const Settings& settings,
                         const Control& control) {
  try {
    return load_one_scenario(request.subject, settings, control);
  } catch (const InputError&) {
    const std::vector<std::string>& paths = request.subject.paths;
    if (paths.size() != 1 || !names_scenario(request.log, control) ||
        names_scenario(paths[0], control))
      throw;
    throw InputError(
        "the rule or scenario comes before the log.",
        fmt::format("Try: truehit fit {} {}", printable(request.log), printable(paths[0])));
  }
}

// A header may hold `=`, and so may a value, but an input's name cannot: hence `at_last`.
LogRequest::Pairs split_pairs(std::span<const std::string> texts, bool at_last) {
  LogRequest::Pairs pairs;
  for (const std::string& text : texts) {
    const std::size_t equals = at_last ? text.rfind('=') : text.find('=');
    if (equals == std::string::npos) {
      throw InputError(
          fmt::format("expected a column, then `=` and a value, but got {}.", backticked(text)));
    }
    pairs.emplace_back(trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1)));
  }
  return pairs;
}

LogRequest log_request(const FitRequest& request, std::span<const Hypothesis> hypotheses) {
  std::set<std::string> inputs;
  std::set<std::string> choices;
  for (const Hypothesis& hypothesis : hypotheses) {
    choices.insert(hypothesis.rule->symbols.begin(), hypothesis.rule->symbols.end());
    for (const Input& input : hypothesis.rule->inputs) inputs.insert(input.name);
  }
  const Hypothesis& first = hypotheses.front();
  for (const Unknown& unknown : first.unknowns)
    inputs.erase(first.rule->inputs[unknown.input].name);
  return {.name = printable(file_name(request.log)),
          .outcome = first.outcome().name,
          .outcome_words = first.outcome().kind == OutputKind::kRate
                               ? std::vector<std::string>{"hit", "miss"}
                               : choice_names(*first.rule, first.outcome().choices),
          .is_rate = first.outcome().kind == OutputKind::kRate,
          .inputs = {inputs.begin(), inputs.end()},
          .outputs = other_random_outputs(hypotheses),
          .choices = {choices.begin(), choices.end()},
          .renamed = reading_setting("column", [&] { return split_pairs(request.column, true); }),
          .where = reading_setting("where", [&] { return split_pairs(request.where, false); }),
          .by = request.by,
          .decimal_mark = request.decimal};
}

std::string log_text(const std::string& path, const Loader& loader) {
  return loader.decode(file_name(path),
                       gunzip_if_compressed(loader.files->read(path, kLogLimit), path, kLogLimit));
}

void warn_of_idle_assignments(const Scenario& scenario, const Log& log, const Control& control) {
  for (const Assignment& assignment : scenario.overrides) {
    const std::string& name = scenario.rule->inputs[assignment.input].name;
    const auto column = std::ranges::find(log.columns, name, &LogColumn::input);
    if (column == log.columns.end()) continue;
    if (std::ranges::count(column->cells, "", &LogColumn::Cell::text) > 0) continue;
    control.warn(
        setting("set", name) +
        " has no effect, since every row of the log has its own. To ignore that column, add " +
        setting("column", fmt::format("'{}='", printable(column->header))));
  }
}

// The first predictor's hypothesis is the one under test, and the others are its rivals.
void fit_each(const std::deque<Predictor>& predictors, const Control& control, FitResult& result) {
  std::vector<Event> events;
  const auto test = [&](const Predictor& predictor, HypothesisFit& found) {
    found.name = predictor.hypothesis().name;
    const auto fails = [&](const Point& point) {
      HypothesisFit trial;
      const std::vector<Event> own = events.empty() ? events_of(predictor, point) : events;
      const Forecast forecast(predictor, point, own, trial);
      test_counts(predictor.seen(), own, forecast, result.alpha, control, trial);
      return trial.failed;
    };
    const Point point = estimate_unknowns(predictor, result.confidence, fails, found);
    if (events.empty()) events = events_of(predictor, point);
    Forecast forecast(predictor, point, events, found);
    found.mismatch = predictor.cross_check(point);
    test_counts(predictor.seen(), events, forecast, result.alpha, control, found);
    return forecast;
  };
  const Forecast first = test(predictors.front(), result.fit);
  for (std::size_t i = 1; i < predictors.size(); ++i) {
    RivalFit& comparison = result.against.emplace_back();
    compare(predictors[i].seen(), first, test(predictors[i], comparison.rival), result, comparison);
  }
}

}  // namespace
}  // namespace fitting

FitResult fit(const FitRequest& request, const Settings& settings, const Control& control) {
  using namespace fitting;
  const Scenario scenario = scenario_to_fit(request, settings, control);
  const Loader loader = control.loader(settings);
  std::vector<Hypothesis> hypotheses = make_hypotheses(scenario, request, loader);
  const LogRequest wanted = log_request(request, hypotheses);
  const Log log = read_log(log_text(request.log, loader), wanted, control);
  if (control.warn) warn_of_idle_assignments(scenario, log, control);
  for (Hypothesis& each : hypotheses) condition_on_outputs(each, log, control);
  const Observations seen(log, hypotheses);

  // Every predictor is made first, so that a bad cell is found before any long work.
  std::deque<Predictor> predictors;
  for (const Hypothesis& each : hypotheses)
    predictors.emplace_back(each, seen, settings, control, request.exact);
  for (const BlindSpot& spot : request.blind_spots) {
    if (control.warn) warn_of_blind_spot(spot, predictors.front(), control);
  }
  FitResult result{.version = TRUEHIT_VERSION,
                   .log = log.facts,
                   .outcome = wanted.outcome,
                   .is_rate = seen.kind == OutputKind::kRate,
                   .alpha = settings.alpha,
                   .confidence = settings.confidence,
                   .attempts = seen.attempts,
                   .rows_without_outcome = seen.rows_without_outcome};
  with_threads(settings.thread_count(), [&] { fit_each(predictors, control, result); });
  return result;
}

}  // namespace truehit
