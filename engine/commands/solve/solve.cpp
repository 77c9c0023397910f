#include "engine/commands/solve/solve.h"

#include <algorithm>

#include "engine/commands/chosen_cases.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {

bool SolveResult::passed() const {
  return std::ranges::all_of(answers, &Answer::passed);
}

SolveResult solve(const SolveRequest& request, const Settings& settings, const Control& control) {
  const std::vector<ChosenCase> cases =
      choose_cases(load_subject(request.subject, settings, control), request.case_name,
                   domain_name(request.vary));
  const Rule& rule = *cases.front().rule;
  for (const ChosenCase& chosen : cases) {
    if (chosen.rule->sources.front().text == rule.sources.front().text) continue;
    throw InputError("these cases have different rules.",
                     "Give one scenario, or pick with " + setting("case") + ".");
  }
  SolveResult result{cases.front().rule, request.want,
                     reading_setting("for", [&] { return parse_domain(rule, request.vary); }),
                     reading_setting("want", [&] { return parse_goal(rule, request.want); })};

  Evaluator evaluator(settings, control);
  ProgressReporter reporter(control);
  const auto progress = [&](std::uint64_t done, std::uint64_t values) {
    reporter.offer([&] {
      return Progress{"value", result.answers.size() * values + done, cases.size() * values};
    });
  };
  const SearchOptions options{request.formula, request.subject.trials.value_or(kSearchTrials),
                              settings.alpha, progress};
  with_threads(settings.thread_count(), [&] {
    for (const ChosenCase& chosen : cases) {
      result.answers.push_back(
          search(evaluator, *chosen.rule, chosen.source, result.domain, result.goal, options));
    }
  });
  return result;
}

}  // namespace truehit
