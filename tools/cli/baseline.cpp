#include "tools/cli/baseline.h"

#include <unistd.h>

#include <sstream>

#include "engine/commands/run/result_file/read.h"
#include "engine/report/diff/diff_report.h"
#include "engine/text/error.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

bool is_json(const Format& format) {
  return format.name == "json";
}

bool takes_run(const Format& printed) {
  return is_json(printed) || printed.name == "table";
}

std::vector<std::string> json_files(std::vector<std::string> paths) {
  std::erase_if(paths, [](const std::string& path) { return !is_json(format_of_file(path)); });
  return paths;
}

// So that a report of the comparison never passes where the command fails.
void add_own_failures(Document& document, const Results& run) {
  if (run.summary.passed()) return;
  const std::string failures =
      counted(run.summary.failed, "case") + " failed the run's own checks.";
  if (document.verdict.tone == Tone::kGood) document.verdict = {"FAILED", Tone::kBad};
  document.summary += " " + failures;
  for (const CaseResult& result : run.cases) {
    if (result.passed()) continue;
    document.checks.push_back(
        {"run", result.id, JunitCheck::Outcome::kFailed,
         "the case fails its own checks; run it without --baseline to see why"});
  }
}

class BaselineReports final : public RunReports {
 public:
  BaselineReports(const std::string& baseline, Results before, const DiffOptions& options,
                  const ReportRequest& request, const Format& printed, bool every_row)
      : RunReports(takes_run(printed) ? &printed : nullptr, json_files(request.out), every_row),
        baseline_(baseline),
        before_(std::move(before)),
        options_(options),
        printed_(printed),
        every_row_(every_row),
        has_files_(!request.out.empty()) {
    for (const std::string& path : request.out) {
      if (!is_json(format_of_file(path))) comparisons_.emplace_back(path);
    }
  }

  void begin(const RunFacts& facts) override {
    after_.facts = facts;
    RunReports::begin(facts);
  }

  void add(const CaseResult& result) override {
    after_.cases.push_back(result);
    RunReports::add(result);
  }

  void end(const RunSummary& summary) override;

  int exit_status(const RunSummary& summary) const override {
    return std::max(summary.exit_status(), moved_ ? kFailed : kPassed);
  }

 private:
  // A case that ends in an error has no figures, so a later run would have none to be held to.
  bool replaces(const ReportFile& file, const RunSummary& summary) const override {
    std::error_code missing;
    const bool is_baseline = std::filesystem::equivalent(file.path(), baseline_, missing);
    return !summary.interrupted && !(is_baseline && summary.errors > 0);
  }

  std::filesystem::path baseline_;
  Results before_;
  Results after_;
  DiffOptions options_;
  const Format& printed_;
  bool every_row_;
  bool has_files_;
  std::list<ReportFile> comparisons_;
  bool moved_ = false;
};

void BaselineReports::end(const RunSummary& summary) {
  after_.summary = summary;
  RunReports::end(summary);
  if (summary.interrupted) {
    write_standard_error("The run was interrupted, so it was not compared with the baseline.\n");
    return;
  }

  const Diff diff = compare_results(before_, after_, options_);
  moved_ = !diff.passed();
  Document document = diff_document(diff, every_row_);
  add_own_failures(document, after_);
  for (ReportFile& file : comparisons_) {
    file.format().write_document(file.stream(), document, false);
    file.commit(true);
  }
  if (is_json(printed_)) {
    std::ostringstream text;
    write_text(text, document, takes_colour(STDERR_FILENO));
    write_standard_error(text.str());
    return;
  }
  try {
    print_to_stream([&](std::ostream& out) {
      if (takes_run(printed_)) out << '\n';
      printed_.write_document(out, document, takes_colour(STDOUT_FILENO));
    });
  } catch (const ClosedPipe&) {
    if (!has_files_) throw;
  }
}

}  // namespace

Argument tolerance_option(double& tolerance) {
  return {
      "--tolerance", "X", "A drift from the baseline that is accepted, such as 0.001 or 0.1%",
      [&tolerance](const std::string& text) {
        const std::optional<double> number = parse_number(text);
        if (!number || *number < 0) {
          throw InputError("expected a number of 0 or more, but found " + backticked(text) + ".");
        }
        tolerance = *number;
      }};
}

std::unique_ptr<RunReports> baseline_reports(const std::string& baseline,
                                             const DiffOptions& options,
                                             const ReportRequest& request, bool every_row) {
  const std::vector<std::filesystem::path> inputs{baseline};
  for (const std::string& path : request.out) {
    if (!is_json(format_of_file(path))) protect_inputs({&path, 1}, inputs);
  }
  return std::make_unique<BaselineReports>(baseline, read_results(baseline), options, request,
                                           format_named(request.format), every_row);
}

}  // namespace truehit::cli
