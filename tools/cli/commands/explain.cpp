// truehit explain: shows how a case's result comes about.
#include "engine/commands/explain/explain.h"

#include <memory>

#include "engine/commands/chosen_cases.h"
#include "engine/report/explain_report.h"
#include "engine/scenario/load.h"
#include "tools/cli/command.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct ExplainArguments {
  std::string path;
  Overrides overrides{.trials = kExplainTrials};
  std::optional<std::string> chosen;
  unsigned traced = 0;
  ReportRequest report;
};

int carry_out(const ExplainArguments& request) {
  const std::vector<Scenario> scenarios = load_scenarios({&request.path, 1}, request.overrides);
  Reports reports(request.report, input_files(scenarios));
  const Overrides& changes = request.overrides;
  reports.write(explain(
      {{{request.path}, changes.assignments, changes.trials}, request.chosen, request.traced},
      {.seed = changes.seed}, {}));
  return kPassed;
}

}  // namespace

Command explain_command() {
  const auto request = std::make_shared<ExplainArguments>();
  Overrides& overrides = request->overrides;
  return {
      .name = "explain",
      .summary = "Show the defaults that a case uses, and each named term's value or distribution",
      .arguments = {subject_operand(request->path),
                    set_option(overrides.assignments),
                    case_option(request->chosen),
                    {"--trace", "N", "Also show N trials, step by step",
                     whole_number(request->traced, 0, kMaxTraces)},
                    {"--trials", "N", "Trials for what cannot be solved (default: 1e6)",
                     [&](const std::string& text) { overrides.trials = parse_trials(text); }},
                    seed_option(overrides.seed),
                    format_option(request->report),
                    out_option(request->report)},
      .examples = {{"One case, and two of its trials",
                    "truehit explain ohr-engine --set aim=20 --set dodge=16 --trace 2"},
                   {"One case of a scenario",
                    "truehit explain scenarios/kancolle/study-cut-ins.json --case torpedo"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
