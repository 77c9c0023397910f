// truehit run: rolls, solves and judges scenarios.
#include "engine/commands/run/run.h"

#include <algorithm>
#include <memory>

#include "engine/commands/names.h"
#include "engine/report/formats.h"
#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "tools/cli/baseline.h"
#include "tools/cli/command.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/ranks.h"
#include "tools/cli/reports.h"
#include "tools/cli/run_reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct RunArguments {
  std::vector<std::string> paths;
  Overrides overrides;
  RunOptions options;
  Settings settings;
  ReportRequest report;
  bool every_row = false;
  std::optional<std::string> checkpoint;
  std::optional<std::string> baseline;
  double tolerance = 0;
};

void protect_checkpoint(const RunArguments& request) {
  const auto place = [](const std::string& path) {
    std::error_code unusable;  // which opening it will report
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unusable), unusable);
  };
  for (const std::string& out : request.report.out) {
    if (request.checkpoint && place(out) == place(*request.checkpoint)) {
      throw InputError(out + ": --out and --checkpoint name the same file. Give each its own.");
    }
  }
}

std::unique_ptr<RunReports> open_reports(const RunArguments& request) {
  if (request.baseline) {
    return baseline_reports(*request.baseline, {request.settings.alpha, request.tolerance},
                            request.report, request.every_row);
  }
  if (request.tolerance > 0) throw InputError("--tolerance needs a --baseline to compare with.");
  return std::make_unique<RunReports>(&format_named(request.report.format), request.report.out,
                                      request.every_row);
}

int carry_out(const RunArguments& request) {
  const Ranks& ranks = Ranks::of_process();
  if (ranks.are_several() && std::ranges::count(request.paths, "-") > 0) {
    throw InputError("standard input reaches only one rank. Save the scenario to a file.");
  }
  const std::vector<Scenario> scenarios = load_scenarios(request.paths, request.overrides);
  if (Worker* worker = ranks.worker()) {
    serve(scenarios, request.options, request.settings, *worker);
    return kPassed;
  }
  protect_checkpoint(request);
  protect_inputs(request.report.out, input_files(scenarios));
  const std::unique_ptr<RunReports> opened = open_reports(request);
  RunReports& reports = *opened;
  const Control control{
      .stop = &catch_interrupts(),
      .progress = [&](const Progress& progress) { reports.show(progress); },
      .warn = [](const Message& text) { print_warning(text.spelled(flag_spelling)); }};
  RunOptions options = request.options;
  options.checkpoint = request.checkpoint;
  options.leader = ranks.leader();
  return reports.exit_status(run(scenarios, options, request.settings, control, reports));
}

std::vector<Argument> run_arguments(RunArguments& request) {
  Overrides& overrides = request.overrides;
  RunOptions& options = request.options;
  const auto engines = names_of(SamplerKind{});
  return {
      {.name = "PATH",
       .help = "Give a scenario file, a folder of them, a rule (a built-in name or a .rule file), "
               "or - for standard input",
       .target = into(request.paths),
       .repeatable = true,
       .required = true},
      set_option(overrides.assignments),
      {"--rule", "FILE", "Run the same cases under this rule instead", into(overrides.rule)},
      {"--trials", "N", "Trials for each case, such as 1e9; 0 for analytic values only",
       [&](const std::string& text) {
         overrides.trials = options.most_trials = parse_trials(text);
       }},
      {"--precision", "X",
       "Roll each case until its intervals are within X either side; only --trials caps it",
       positive_number(options.precision)},
      {"--checkpoint", "FILE", "Save progress to FILE, and go on from it if it exists",
       into(request.checkpoint)},
      seed_option(overrides.seed),
      threads_option(request.settings.threads),
      {.name = "--engine",
       .value = "NAME",
       .help = "The sampler, fast or plain",
       .target =
           [&](const std::string& name) {
             options.sampler_kind = name == name_of(SamplerKind::kVector) ? SamplerKind::kVector
                                                                          : SamplerKind::kReference;
           },
       .choices = {engines.begin(), engines.end()}},
      {"--no-exact", "", "Do not work out exact values", switch_to(options.exact, false)},
      {"--exact-budget", "SECONDS", "The work allowed for a case's exact values (default: 1)",
       positive_number(request.settings.budget.seconds)},
      {"--exact-memory", "MB", "The memory allowed for them (default: 256)",
       positive_number(request.settings.budget.megabytes)},
      {"--uncertainty", "", "Show how far results move within the ranges of uncertain constants",
       switch_to(options.uncertainty)},
      {"--alpha", "P", "The chance of any false alarm in the whole run (default: 0.001)",
       proper_fraction(request.settings.alpha)},
      confidence_option(request.settings.confidence),
      {"--baseline", "FILE", "Say which cases moved since this earlier JSON result",
       into(request.baseline)},
      tolerance_option(request.tolerance),
      format_option(request.report),
      out_option(request.report),
      {"--all", "", "List every case, where a long sweep or a large batch would be summed up",
       switch_to(request.every_row)},
  };
}

}  // namespace

Command run_command() {
  const auto request = std::make_shared<RunArguments>();
  return {
      .name = "run",
      .summary = "Roll scenarios, work out their exact values, and check that the two agree",
      .details =
          "Exits with 0 if every check passed, 1 if one failed, 2 on bad input and 130 if "
          "interrupted.",
      .arguments = run_arguments(*request),
      .examples = {{"One case of a built-in rule",
                    "truehit run ohr-engine --set aim=20 --set dodge=16"},
                   {"A grid of cases, without rolling",
                    "truehit run ohr-engine --set aim=10..50:10 --set dodge=0,20,40 --trials 0"},
                   {"A folder of scenarios, with the results kept",
                    "truehit run scenarios/basics --trials 1e5 --out results.json"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
