// A run as JUnit XML.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "engine/report/document/document.h"
#include "engine/report/formats.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/ranking_text.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

JunitCheck::Outcome outcome_of(const CaseResult& result) {
  if (!result.error.empty()) return JunitCheck::Outcome::kError;
  if (!result.passed()) return JunitCheck::Outcome::kFailed;
  const auto is_blank = [&](const OutputResult& output) { return lacks_figure(output, result); };
  const bool has_none = !result.outputs.empty() && std::ranges::all_of(result.outputs, is_blank);
  return has_none ? JunitCheck::Outcome::kSkipped : JunitCheck::Outcome::kPassed;
}

// The totals come first in the file, so the checks are held, and must be bounded.
class RunJunit final : public ResultSink {
 public:
  RunJunit(std::ostream& out, const ReportOptions& options) : out_(out), options_(options) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    constexpr std::uint64_t kMostOfAnOutcome = 10'000;
    if (result.scenario != scenario_) close_suite();
    scenario_ = result.scenario;
    const JunitCheck::Outcome outcome = outcome_of(result);
    count_case(counts_, result);
    if (++seen_[outcome] > kMostOfAnOutcome && !options_.every_row) {
      ++unlisted_[outcome];
      return;
    }
    const std::string& suite = facts_->scenarios[scenario_].name;
    const std::string label = case_label(result.id, suite);
    const std::string message =
        outcome == JunitCheck::Outcome::kSkipped
            ? without_figure_text(result.outputs.size()).spelled(options_.spelling)
            : fmt::to_string(fmt::join(failure_reasons(result), "\n"));
    document_.checks.push_back(
        {suite, label.empty() ? suite : label, outcome, message, tables_of(result)});
    if (!facts_->sorted_by.empty()) checks_[counts_.cases - 1] = document_.checks.size() - 1;
  }

  void end(const RunSummary& summary) override {
    close_suite();
    for (std::size_t index = 0; index < summary.ranking.size(); ++index) {
      const auto check = checks_.find(summary.ranking[index].place);
      if (check == checks_.end()) continue;
      document_.checks[check->second].output.insert(
          0, rank_text(*facts_, summary.ranking, index) + '\n');
    }
    if (summary.imprecise != 0) {
      document_.checks.push_back({"truehit", "the precision is reached",
                                  JunitCheck::Outcome::kSkipped, imprecise_text(summary)});
    }
    if (summary.trials_lowered != 0) {
      const Message text = lowered_trials_text("in " + counted(summary.trials_lowered, "case"));
      document_.checks.push_back({"truehit", "the default trials are rolled",
                                  JunitCheck::Outcome::kSkipped, text.spelled(options_.spelling)});
    }
    if (summary.interrupted) {
      counts_.interrupted = true;
      document_.checks.push_back({"truehit", "the run finishes", JunitCheck::Outcome::kError,
                                  "Interrupted " + run_verdict(counts_, facts_->cases).sentence});
    }
    write_junit(out_, document_);
  }

 private:
  std::string tables_of(const CaseResult& result) const {
    constexpr std::uint64_t kMostRows = 60;
    if (!facts_->with_distributions) return {};
    Document tables;
    for (const OutputResult& output : result.outputs) {
      if (output.kind != OutputKind::kMean) continue;
      tables.blocks.push_back(distribution_block(
          "", output, result, options_.every_row ? kNoLimit : kMostRows, options_.spelling));
    }
    std::ostringstream text;
    write_text(text, tables);
    return text.str();
  }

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
  std::map<std::uint64_t, std::size_t> checks_;  // of a sorted run's listed cases, by their places
};

}  // namespace

std::unique_ptr<ResultSink> junit_sink(std::ostream& out, const ReportOptions& options) {
  return std::make_unique<RunJunit>(out, options);
}

}  // namespace truehit::report
