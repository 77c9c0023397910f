// Sends a run's results to standard output and to each --out file at once.
#pragma once

#include <exception>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/commands/run/run.h"
#include "engine/report/formats.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/report_file.h"
#include "tools/cli/streams.h"

namespace truehit::cli {

class RunReports : public ResultSink {
 public:
  // Opens the files, so that one that cannot be written is found before any rolling.
  // With a null `printed`, nothing goes to standard output.
  RunReports(const Format* printed, std::span<const std::string> files, bool every_row);

  void show(const Progress& progress) { bar_.show(progress); }

  void begin(const RunFacts& facts) override;
  void add(const CaseResult& result) override;
  void end(const RunSummary& summary) override;

  // After end().
  virtual int exit_status(const RunSummary& summary) const { return summary.exit_status(); }

 private:
  // Whether the results may take the place of an earlier file.
  virtual bool replaces(const ReportFile& /*file*/, const RunSummary& summary) const {
    return !summary.interrupted;
  }

  void print(std::string_view text);

  ProgressBar bar_;
  ForwardingStream out_;
  std::list<ReportFile> files_;
  std::vector<std::unique_ptr<ResultSink>> sinks_;
  std::vector<std::string> errors_;  // the first few of the cases'
  std::exception_ptr print_failure_;
};

}  // namespace truehit::cli
