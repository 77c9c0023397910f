// Sends a run's results, as they come, to standard output and to each --out file.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/diff/diff.h"
#include "engine/commands/run/run.h"
#include "tools/cli/console.h"

namespace truehit::cli {

// With a baseline, JSON takes the run's results, so that they can be the next baseline, and every
// other format takes the comparison. A terminal's table gets both.
class RunReports final : public ResultSink {
 public:
  RunReports(Console& console, std::optional<std::string> baseline);

  void begin(const RunFacts& facts) override;
  void add(const CaseResult& result) override;
  void end(const RunSummary& summary) override;

  void add_comparison(const DiffResult& comparison);

 private:
  bool is_baseline(const std::filesystem::path& path) const;

  Console& console_;
  std::optional<std::string> baseline_;
  std::list<OutFile> files_;  // those that take the results; the console keeps the others
  std::vector<std::unique_ptr<ResultSink>> sinks_;
  std::vector<std::string> first_errors_;
};

}  // namespace truehit::cli
