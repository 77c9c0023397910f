// truehit diff: says what changed between two results.
#include "engine/commands/diff/diff.h"

#include <memory>

#include "engine/commands/run/result_file/read.h"
#include "engine/report/diff/diff_report.h"
#include "tools/cli/baseline.h"
#include "tools/cli/command.h"
#include "tools/cli/reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct DiffRequest {
  std::string before;
  std::string after;
  DiffOptions options;
  ReportRequest report;
  bool every_row = false;
};

int report_changes(const DiffRequest& request) {
  const Results before = read_results(request.before);
  const Results after = read_results(request.after);
  const std::vector<std::filesystem::path> inputs{request.before, request.after};
  Reports reports(request.report, inputs);
  const Diff diff = compare_results(before, after, request.options);
  reports.write(diff_document(diff, request.every_row),
                [&](std::ostream& out) { write_diff_json(out, diff); });
  return diff.passed() ? kPassed : kFailed;
}

}  // namespace

Command diff_command() {
  const auto request = std::make_shared<DiffRequest>();
  return {
      .name = "diff",
      .summary = "Say which cases moved between two results, and what changed in their making",
      .details =
          "Exits with 0 if nothing moved, 1 if a case moved or is gone, and 2 on bad input. Added "
          "cases pass.",
      .arguments = {{.name = "OLD",
                     .help = "Give the earlier result, from `truehit run --out FILE.json`",
                     .target = into(request->before),
                     .required = true},
                    {.name = "NEW",
                     .help = "Give the later result",
                     .target = into(request->after),
                     .required = true},
                    tolerance_option(request->options.tolerance),
                    {"--alpha", "P", "The chance of any false alarm from samples (default: 0.001)",
                     proper_fraction(request->options.alpha)},
                    format_option(request->report),
                    out_option(request->report),
                    {"--all", "", "List every change, where a long list would be cut short",
                     switch_to(request->every_row)}},
      .examples = {{"Keep a result", "truehit run scenarios/basics --trials 1e5 --out old.json"},
                   {"And another",
                    "truehit run scenarios/basics --trials 1e5 --seed 2 --out new.json"},
                   {"Compare the two", "truehit diff old.json new.json"}},
      .run = [request] { return report_changes(*request); }};
}

}  // namespace truehit::cli
