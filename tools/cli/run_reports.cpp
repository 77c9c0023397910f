#include "tools/cli/run_reports.h"

#include <unistd.h>

#include "engine/text/error.h"
#include "engine/text/number_format.h"

namespace truehit::cli {

RunReports::RunReports(const Format* printed, std::span<const std::string> files, bool every_row)
    : out_([this](std::string_view text) { print(text); }) {
  if (printed != nullptr) {
    sinks_.push_back(
        printed->run_report(out_, {takes_colour(STDOUT_FILENO), every_row, flag_spelling}));
  }
  for (const std::string& path : files) {
    ReportFile& file = files_.emplace_back(path);
    sinks_.push_back(file.format().run_report(file.stream(), {false, every_row, flag_spelling}));
  }
}

// While there are files to finish, the loss of standard output does not stop the run.
void RunReports::print(std::string_view text) {
  bar_.make_way_for(text);
  try {
    if (!print_failure_) write_standard_output(text);
  } catch (const ClosedPipe&) {
    if (files_.empty()) throw;
  } catch (const InputError&) {
    if (files_.empty()) throw;
    print_failure_ = std::current_exception();
  }
}

void RunReports::begin(const RunFacts& facts) {
  for (const auto& sink : sinks_) sink->begin(facts);
}

void RunReports::add(const CaseResult& result) {
  constexpr std::size_t kMostErrors = 5;
  if (!result.error.empty() && errors_.size() < kMostErrors) {
    errors_.push_back("in the case " + result.id + ":\n" + result.error);
  }
  for (const auto& sink : sinks_) sink->add(result);
}

void RunReports::end(const RunSummary& summary) {
  bar_.erase();
  for (const std::string& error : errors_) print_error(error);
  if (summary.errors > errors_.size()) {
    print_error("and so on, in " + counted(summary.errors - errors_.size(), "more case") + ".");
  }
  for (const auto& sink : sinks_) sink->end(summary);
  out_.flush();
  for (ReportFile& file : files_) file.commit(replaces(file, summary));
  if (print_failure_) std::rethrow_exception(print_failure_);
}

}  // namespace truehit::cli
