// truehit solve: finds the values of an input at which a target is met.
#include <memory>
#include <utility>

#include "engine/commands/chosen_cases.h"
#include "engine/report/solve_report.h"
#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "tools/cli/command.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct SolveArguments {
  std::string path;
  Overrides overrides;
  std::optional<std::string> chosen;
  std::string domain;
  std::string want;
  SearchOptions options;
  Settings settings;
  ReportRequest report;
};

int carry_out(const SolveArguments& request) {
  const std::vector<Scenario> scenarios = load_scenarios({&request.path, 1}, request.overrides);
  Reports reports(request.report, input_files(scenarios));
  const SolveResult solved =
      solve({{{request.path}, request.overrides.assignments, request.overrides.trials},
             request.chosen,
             request.domain,
             request.want,
             request.options.formula},
            request.settings, {});
  reports.write(solved);
  return solved.passed() ? kPassed : kFailed;
}

}  // namespace

Command solve_command() {
  const auto request = std::make_shared<SolveArguments>();
  Overrides& overrides = request->overrides;
  SearchOptions& options = request->options;
  return {
      .name = "solve",
      .summary = "Find the values of an input at which an output meets a target",
      .details = "Exits with 1 if no value does, or if the rule's formula is wrong at the answer.",
      .arguments =
          {subject_operand(request->path),
           {.name = "--for",
            .value = "NAME[=LOW..HIGH]",
            .help = "Name the input to vary, by default over its declared range",
            .target = into(request->domain),
            .required = true},
           {.name = "--want",
            .value = "TARGET",
            .help = R"(Give the target in quotes, such as "hit >= 90%" or "kind.torpedo > 0.5")",
            .target = into(request->want),
            .required = true},
           set_option(request->overrides.assignments),
           case_option(request->chosen),
           {"--no-formula", "", "Search on exact values, even where there is a formula",
            switch_to(options.formula, false)},
           {"--exact-budget", "SECONDS", "The work allowed for each exact value (default: 1)",
            positive_number(request->settings.budget.seconds)},
           {"--trials", "N", "Trials at each value that cannot be solved (default: 1e5)",
            [&](const std::string& text) { overrides.trials = parse_trials(text); }},
           format_option(request->report),
           out_option(request->report)},
      .examples =
          {{"The Aim that hits nine times in ten",
            R"(truehit solve ohr-engine --set dodge=40 --for aim=0..999 --want "hit >= 90%")"},
           {"The chance at which a wager breaks even",
            R"(truehit solve wager --set gain=3 --set risk=1 --for p --want "value = 0")"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
