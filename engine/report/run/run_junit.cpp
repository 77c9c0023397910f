#include "engine/report/run/junit_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "engine/report/document/document.h"
#include "engine/report/run/case_rows.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"

namespace truehit {
namespace {

// The totals come first in the file, so the checks are held, and must be bounded.
class JunitReport final : public ResultSink {
 public:
  JunitReport(std::ostream& out, bool every_row) : out_(out), every_row_(every_row) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    constexpr std::uint64_t kMostOfAnOutcome = 10'000;
    if (result.scenario != scenario_) close_suite();
    scenario_ = result.scenario;
    const JunitCheck::Outcome outcome = result.passed()        ? JunitCheck::Outcome::kPassed
                                        : result.error.empty() ? JunitCheck::Outcome::kFailed
                                                               : JunitCheck::Outcome::kError;
    if (++seen_[outcome] > kMostOfAnOutcome && !every_row_) {
      ++unlisted_[outcome];
      return;
    }
    const std::string& suite = facts_->scenarios[scenario_].name;
    const std::string label = report::case_label(result.id, suite);
    document_.checks.push_back({suite, label.empty() ? suite : label, outcome,
                                fmt::format("{}", fmt::join(failure_reasons(result), "\n"))});
  }

  void end(const RunSummary& summary) override {
    close_suite();
    if (summary.imprecise != 0) {
      document_.checks.push_back({"truehit", "the precision is reached",
                                  JunitCheck::Outcome::kSkipped, imprecise_text(summary)});
    }
    if (summary.interrupted) {
      document_.checks.push_back({"truehit", "the run finishes", JunitCheck::Outcome::kError,
                                  "Interrupted " + run_verdict(summary, facts_->cases).sentence});
    }
    write_junit(out_, document_);
  }

 private:
  void close_suite() {
    for (const auto& [outcome, count] : unlisted_) {
      document_.checks.push_back({facts_->scenarios[scenario_].name, counted(count, "more case"),
                                  outcome, "--all or --out FILE.csv gives each"});
    }
    unlisted_.clear();
  }

  std::ostream& out_;
  bool every_row_;
  const RunFacts* facts_ = nullptr;
  std::size_t scenario_ = 0;
  Document document_{.title = "truehit run"};
  std::map<JunitCheck::Outcome, std::uint64_t> seen_;
  std::map<JunitCheck::Outcome, std::uint64_t> unlisted_;  // of this scenario
};

}  // namespace

std::unique_ptr<ResultSink> junit_report(std::ostream& out, const ReportOptions& options) {
  return std::make_unique<JunitReport>(out, options.every_row);
}

}  // namespace truehit
