// A run as JUnit XML.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "engine/report/document/document.h"
#include "engine/report/formats.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

// The totals come first in the file, so the checks are held, and must be bounded.
class RunJunit final : public ResultSink {
 public:
  RunJunit(std::ostream& out, const ReportOptions& options) : out_(out), options_(options) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    constexpr std::uint64_t kMostOfAnOutcome = 10'000;
    if (result.scenario != scenario_) close_suite();
    scenario_ = result.scenario;
    const JunitCheck::Outcome outcome = result.passed()        ? JunitCheck::Outcome::kPassed
                                        : result.error.empty() ? JunitCheck::Outcome::kFailed
                                                               : JunitCheck::Outcome::kError;
    count_case(counts_, result);
    if (++seen_[outcome] > kMostOfAnOutcome && !options_.every_row) {
      ++unlisted_[outcome];
      return;
    }
    const std::string& suite = facts_->scenarios[scenario_].name;
    const std::string label = case_label(result.id, suite);
    document_.checks.push_back({suite, label.empty() ? suite : label, outcome,
                                fmt::to_string(fmt::join(failure_reasons(result), "\n"))});
  }

  void end(const RunSummary& summary) override {
    close_suite();
    if (summary.imprecise != 0) {
      document_.checks.push_back({"truehit", "the precision is reached",
                                  JunitCheck::Outcome::kSkipped, imprecise_text(summary)});
    }
    if (summary.interrupted) {
      counts_.interrupted = true;
      document_.checks.push_back({"truehit", "the run finishes", JunitCheck::Outcome::kError,
                                  "Interrupted " + run_verdict(counts_, facts_->cases).sentence});
    }
    write_junit(out_, document_);
  }

 private:
  void close_suite() {
    for (const auto& [outcome, count] : unlisted_) {
      document_.checks.push_back({facts_->scenarios[scenario_].name, counted(count, "more case"),
                                  outcome,
                                  fmt::format("{} or {} gives each", options_.spelling({"all"}),
                                              options_.spelling({"out", "FILE.csv"}))});
    }
    unlisted_.clear();
  }

  std::ostream& out_;
  ReportOptions options_;
  const RunFacts* facts_ = nullptr;
  std::size_t scenario_ = 0;
  RunSummary counts_;
  Document document_{.title = "truehit run"};
  std::map<JunitCheck::Outcome, std::uint64_t> seen_;
  std::map<JunitCheck::Outcome, std::uint64_t> unlisted_;  // of this scenario
};

}  // namespace

std::unique_ptr<ResultSink> junit_sink(std::ostream& out, const ReportOptions& options) {
  return std::make_unique<RunJunit>(out, options);
}

}  // namespace truehit::report
