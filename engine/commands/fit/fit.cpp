#include "engine/commands/fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/commands/fit/comparison.h"
#include "engine/commands/fit/count_tests.h"
#include "engine/commands/fit/profiles.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

void fit_each(std::span<const Hypothesis> hypotheses, const fitting::Observations& seen,
              const FitOptions& options, FitResult& result) {
  std::uint64_t passes = 0;
  const auto before_pass = [&] {
    if (options.progress) options.progress(passes++);
  };
  SolverGate solver({}, threads_at_work());
  std::vector<fitting::Predictor>
      predictors;  // all first, so that a bad cell is found before any work
  predictors.reserve(hypotheses.size());
  for (const Hypothesis& each : hypotheses) {
    predictors.emplace_back(each, seen, solver, options.exact);
  }

  std::vector<fitting::Event> events;
  std::optional<fitting::Forecast> first;
  for (const fitting::Predictor& predictor : predictors) {
    fitting::FittedUnknowns fitted =
        fitting::fit_unknowns(predictor, options.confidence, before_pass);
    if (!first) events = fitting::events_of(predictor, fitted.point);
    fitting::Forecast forecast(predictor, fitted.point, events);
    HypothesisFit found{.name = predictor.hypothesis().name,
                        .unknowns = std::move(fitted.estimates),
                        .log_likelihood = forecast.impossible_attempts > 0
                                              ? -std::numeric_limits<double>::infinity()
                                              : forecast.log_likelihood,
                        .impossible_attempts = forecast.impossible_attempts,
                        .impossible = forecast.impossible,
                        .filled = forecast.filled,
                        .mismatch = predictor.cross_check(fitted.point),
                        .refusal = std::move(fitted.refusal)};
    fitting::test_counts(seen, events, forecast, options.alpha, found);
    if (!first) {
      first = std::move(forecast);
      result.fit = std::move(found);
      continue;
    }
    const double spare_unknowns = static_cast<double>(result.fit.unknowns.size()) -
                                  static_cast<double>(found.unknowns.size());
    result.against.push_back(
        fitting::compare(seen, *first, forecast, spare_unknowns, options.alpha));
    result.against.back().rival = std::move(found);
  }
}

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

LogRequest::Pairs pairs_in(const std::string& name, std::span<const std::string> texts) {
  LogRequest::Pairs pairs;
  for (const std::string& text : texts) {
    const std::size_t equals = name == "column" ? text.rfind('=') : text.find('=');
    if (equals == std::string::npos) {
      throw InputError(setting(name) + ": expected a column, then `=` and a value, but got " +
                       backticked(text) + ".");
    }
    pairs.emplace_back(trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1)));
  }
  return pairs;
}

void warn_of_idle_assignments(const Scenario& scenario, const Log& log, const Control& control) {
  for (const Assignment& assignment : scenario.overrides) {
    const std::string& name = scenario.rule->inputs[assignment.input].name;
    const auto column = std::ranges::find(log.columns, name, &LogColumn::input);
    if (column == log.columns.end() ||
        std::ranges::count(column->cells, "", &LogColumn::Cell::text) > 0)
      continue;
    control.warn(
        setting("set", name) +
        " has no effect, since every row of the log has its own. To ignore that column, add " +
        setting("column", fmt::format("'{}='", printable(column->header))));
  }
}

}  // namespace

FitResult fit(const FitRequest& request, const Settings& settings, const Control& control) {
  const Scenario scenario = scenario_to_fit(request, settings, control);
  const std::vector<Hypothesis> hypotheses = make_hypotheses(
      scenario, {request.outcome, request.unknown, request.against}, control.loader(settings));
  LogRequest wanted{.renamed = pairs_in("column", request.column),
                    .where = pairs_in("where", request.where),
                    .by = request.by,
                    .decimal_mark = request.decimal};
  ask_for_columns(hypotheses, wanted);
  const Log log =
      read_log(request.log == "-" ? "standard input" : request.log,
               control.loader(settings).read_text(request.log, {kMaxLogBytes, "a log"}), wanted);
  if (control.warn) warn_of_idle_assignments(scenario, log, control);
  ProgressReporter progress(control);
  return fit_log(hypotheses, log,
                 {settings.thread_count(), settings.alpha, settings.confidence, request.exact,
                  [&](std::uint64_t passes) {
                    control.throw_if_stopped();
                    progress.offer([&] { return Progress{"value", passes}; });
                  }});
}

FitResult fit_log(std::span<const Hypothesis> hypotheses, const Log& log,
                  const FitOptions& options) {
  const fitting::Observations seen(log, hypotheses);
  const Hypothesis& first = hypotheses.front();
  FitResult result{.version = TRUEHIT_VERSION,
                   .log = log.facts,
                   .outcome = first.rule->outputs[first.output].name,
                   .is_rate = seen.kind == OutputKind::kRate,
                   .alpha = options.alpha,
                   .confidence = options.confidence,
                   .attempts = seen.attempts,
                   .rows_without_outcome = seen.rows_without_outcome};
  with_threads(options.threads == 0 ? default_threads() : std::min(options.threads, max_threads()),
               [&] { fit_each(hypotheses, seen, options, result); });
  return result;
}

}  // namespace truehit
