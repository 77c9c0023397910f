#include "tools/cli/run_reports.h"

#include <unistd.h>

#include <system_error>
#include <utility>

#include "engine/report/diff/diff_report.h"
#include "engine/text/number_format.h"
#include "tools/cli/interrupt.h"

namespace truehit::cli {

RunReports::RunReports(Console& console, std::optional<std::string> baseline)
    : console_(console), baseline_(std::move(baseline)) {
  console.outlasts_printing = !console.files.empty();
  if (!baseline_ || console.format.name == "json" || console.format.name == "table") {
    sinks_.push_back(console.format.run_report(console.printed, console.printed_options));
  }
  for (auto next = console.files.begin(); next != console.files.end();) {
    const auto out = next++;
    const Format& format = format_of_file(out->path);
    if (baseline_ && format.name != "json") continue;
    // The baseline is the one input that a result may replace.
    if (is_baseline(out->path)) std::erase(console.inputs.outputs, out->path.string());
    sinks_.push_back(format.run_report(out->stream, console.file_options));
    files_.splice(files_.end(), console.files, out);
  }
}

bool RunReports::is_baseline(const std::filesystem::path& path) const {
  std::error_code missing;
  return baseline_ && std::filesystem::equivalent(path, *baseline_, missing);
}

void RunReports::begin(const RunFacts& facts) {
  allow_slow_stop();
  for (const auto& sink : sinks_) sink->begin(facts);
}

void RunReports::add(const CaseResult& result) {
  constexpr std::size_t kMostErrors = 5;
  if (!result.error.empty() && first_errors_.size() < kMostErrors) {
    first_errors_.push_back("in the case " + result.id + ":\n" + result.error);
  }
  for (const auto& sink : sinks_) sink->add(result);
}

void RunReports::end(const RunSummary& summary) {
  console_.bar.erase();
  for (const std::string& error : first_errors_) print_error(error);
  if (summary.errors > first_errors_.size()) {
    print_error("and so on, in " + counted(summary.errors - first_errors_.size(), "more case") +
                ".");
  }
  for (const auto& sink : sinks_) sink->end(summary);
  console_.printed.flush();
  for (OutFile& out : files_) {
    out.commit(is_baseline(out.path) ? RunResult{summary}.may_replace_baseline()
                                     : !summary.interrupted);
  }
  if (baseline_ && summary.interrupted) {
    write_standard_error("The run was interrupted, so it was not compared with the baseline.\n");
  }
}

void RunReports::add_comparison(const DiffResult& comparison) {
  if (console_.format.name != "json") {
    if (console_.format.name == "table") console_.printed << '\n';
    console_.report(comparison);
    return;
  }
  console_.write_files(comparison);
  ForwardingStream err(write_standard_error);
  write_text(err, document_of(comparison, console_.printed_options), takes_colour(STDERR_FILENO));
  err.flush();
}

}  // namespace truehit::cli
