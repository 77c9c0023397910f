// A run on the command line, whose results are written as they come.
#include "engine/commands/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <list>

#include "engine/report/reports.h"
#include "engine/text/number_format.h"
#include "tools/cli/console.h"
#include "tools/cli/interrupt.h"

namespace truehit::cli {
namespace {

// Sends the results, as they come, to standard output and to each --out file.
// With a baseline, a file takes either the results or the comparison, never both.
class RunReports final : public ResultSink {
 public:
  RunReports(Console& console, std::optional<std::string> baseline)
      : console_(console), baseline_(std::move(baseline)) {
    console.outlasts_printing = !console.files.empty();
    if (!baseline_ || console.format.takes_results()) {
      sinks_.push_back(console.format.run_report(console.printed, console.printed_options));
    }
    for (auto next = console.files.begin(); next != console.files.end();) {
      const auto out = next++;
      const Format& format = format_of_file(out->path);
      if (baseline_ && format.takes_comparison()) continue;
      // The baseline is the one input that a result may replace.
      if (is_baseline(out->path)) std::erase(console.inputs.outputs, out->path.string());
      sinks_.push_back(format.run_report(out->stream, console.file_options));
      files_.splice(files_.end(), console.files, out);
    }
  }

  void begin(const RunFacts& facts) override {
    allow_slow_stop();
    for (const auto& sink : sinks_) sink->begin(facts);
  }

  void add(const CaseResult& result) override {
    constexpr std::size_t kMostErrors = 5;
    if (!result.error.empty() && first_errors_.size() < kMostErrors) {
      first_errors_.push_back("in the case " + result.id + ":\n" + result.error);
    }
    for (const auto& sink : sinks_) sink->add(result);
  }

  void end(const RunSummary& summary) override {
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

  void add_comparison(DiffResult comparison) {
    if (console_.format.takes_comparison()) {
      if (console_.format.takes_results()) console_.printed << '\n';
      console_.report(std::move(comparison));
      return;
    }
    console_.write_files(
        [&](std::ostream& out, const Format& format, const ReportOptions& options) {
          write_report(out, comparison, format, options);
        });
    ForwardingStream err(write_standard_error);
    write_text(err, document_of(comparison, console_.printed_options), takes_colour(STDERR_FILENO));
    err.flush();
  }

 private:
  bool is_baseline(const std::filesystem::path& path) const {
    std::error_code missing;
    return baseline_ && std::filesystem::equivalent(path, *baseline_, missing);
  }

  Console& console_;
  std::optional<std::string> baseline_;
  std::list<OutFile> files_;  // those that take the results; the console keeps the others
  std::vector<std::unique_ptr<ResultSink>> sinks_;
  std::vector<std::string> first_errors_;
};

// Neither file need exist yet, so their paths are compared.
void refuse_output_on_checkpoint(const std::filesystem::path& checkpoint, const Console& console) {
  const auto place = [](const std::filesystem::path& path) {
    std::error_code unusable;  // which opening it will report
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unusable), unusable);
  };
  for (const OutFile& out : console.files) {
    if (place(out.path) != place(checkpoint)) continue;
    throw InputError({out.path}, "--out and --checkpoint name the same file.",
                     "Give each its own.");
  }
}

}  // namespace

int Console::run(RunRequest& request) {
  if (ranks.are_several() && std::ranges::count(request.subject.paths, "-") > 0) {
    throw InputError("standard input reaches only one rank.", "Save the scenario to a file.");
  }
  if (Worker* worker = ranks.worker()) {
    serve(request, settings, control, *worker);
    return kPassed;
  }
  if (request.options.checkpoint) refuse_output_on_checkpoint(*request.options.checkpoint, *this);
  request.options.leader = ranks.leader();
  RunReports reports(*this, request.baseline);
  RunResult result = truehit::run(request, settings, control, reports);
  const int status = result.exit_status();
  if (result.comparison) reports.add_comparison(std::move(*result.comparison));
  flush();
  return status;
}

}  // namespace truehit::cli
