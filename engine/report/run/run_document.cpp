// Turns a run's cases into blocks as they come: each scenario, then the failures and the verdict.
#include <fmt/format.h>

#include <optional>

#include "engine/report/run/findings.h"
#include "engine/report/run/folded_scenario.h"
#include "engine/report/run/scenario_charts.h"
#include "engine/report/run/scenario_tables.h"
#include "engine/report/run/sinks.h"
#include "engine/report/run/uncertainty_table.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

// What the run cost, from the fullest wording to the shortest.
std::vector<std::string> cost_wordings(const RunSummary& summary, double alpha) {
  const std::string time = duration_text(summary.seconds) + '.';
  if (summary.trials < 2) return {time};
  const std::string cost = rough_count_text(summary.trials) + " trials in " + time;
  return {fmt::format("{} If all is right, the chance of any false alarm is at most {}.", cost,
                      plain_percent_text(alpha)),
          cost, time};
}

class RunDocument final : public ResultSink {
 public:
  RunDocument(std::unique_ptr<DocumentWriter> writer, const SizeBudget& budget, Spelling spelling)
      : writer_(std::move(writer)), budget_(budget), spelling_(spelling) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    if (result.scenario != scenario_) close_scenario();
    if (!tables_) open_scenario(result.scenario);
    tables_->add(result);
    if (charts_) charts_->add(result);
    if (folded_) folded_->add(result);
    scores_.add(result);
    uncertainty_.add(result);
    count_case(counts_, result);
    if (!result.passed() && counts_.failed <= budget_.failures) {
      for (const std::string& reason : failure_reasons(result)) {
        failures_.rows.push_back(
            {{result.id, {}, Tone::kStrong}, note_cell(first_line(reason), Tone::kPlain)});
      }
    }
    if (tables_->is_complete()) {
      close_scenario();
    } else if (!folded_) {
      write(tables_->take_blocks());
    }
  }

  void end(const RunSummary& summary) override {
    close_scenario();
    if (has_folded_) {
      writer_->write(
          Paragraph{"A scenario that passes shows one figure here. Run it alone, or pass " +
                        spelling_({"all"}) + ", for the rest.",
                    Tone::kFaint});
    }
    write(uncertainty_.blocks(spelling_));
    writer_->finish(conclusion(summary));
  }

 private:
  bool is_batch() const { return facts_->scenarios.size() != 1; }

  void write(const std::vector<Block>& blocks) {
    for (const Block& block : blocks) writer_->write(block);
  }

  void open_scenario(std::size_t index) {
    scenario_ = index;
    const ScenarioFacts& scenario = facts_->scenarios[index];
    tables_.emplace(*facts_, scenario, budget_, spelling_);
    if (budget_.chart_marks > 0) charts_.emplace(scenario, facts_->confidence, marks_left_);
    if (facts_->scenarios.size() > budget_.unfolded_scenarios) folded_.emplace(scenario);
  }

  void close_scenario() {
    if (!tables_) return;
    const bool folds = folded_ && folded_->passed();
    if (folds) {
      write(folded_->blocks(facts_->confidence, !follows_folded_));
    } else {
      write(tables_->take_blocks());
      if (charts_) write(charts_->finish(is_batch() ? std::nullopt : scores_.chart()));
      write(tables_->finish());
    }
    follows_folded_ = folds;
    has_folded_ = has_folded_ || folds;
    tables_.reset();
    charts_.reset();
    folded_.reset();
  }

  Conclusion conclusion(const RunSummary& summary) {
    counts_.interrupted = summary.interrupted;
    const RunVerdict verdict = run_verdict(counts_, facts_->cases);
    Conclusion conclusion{
        is_batch() ? counted(facts_->scenarios.size(), "scenario") : facts_->scenarios.front().name,
        verdict.word, verdict.sentence, cost_wordings(summary, facts_->alpha)};
    if (summary.resumed_trials > 0) {
      conclusion.remarks.push_back(
          {rough_count_text(summary.resumed_trials) + " trials came from the checkpoint.",
           Tone::kFaint});
    }
    if (summary.imprecise > 0)
      conclusion.remarks.push_back({imprecise_text(summary), Tone::kDoubtful});
    if (counts_.failed > budget_.failures) {
      failures_.rows.push_back(
          {note_cell(fmt::format("and {} more: {} or {} gives each",
                                 count_text(counts_.failed - budget_.failures), spelling_({"all"}),
                                 spelling_({"out", "FILE.json"})),
                     Tone::kPlain)});
    }
    if (counts_.failed > 0) {
      conclusion.blocks = {Heading{.text = "Failures", .tone = Tone::kBad}, std::move(failures_)};
    }
    if (auto chart = scores_.chart(); chart && is_batch() && budget_.chart_marks > 0) {
      conclusion.blocks.emplace_back(std::move(*chart));
    }
    return conclusion;
  }

  std::unique_ptr<DocumentWriter> writer_;
  SizeBudget budget_;
  Spelling spelling_;
  const RunFacts* facts_ = nullptr;

  std::size_t scenario_ = 0;
  std::optional<ScenarioTables> tables_;
  std::optional<ScenarioCharts> charts_;
  std::optional<FoldedScenario> folded_;  // while it is there, `tables_` holds its blocks back
  bool follows_folded_ = false;
  bool has_folded_ = false;

  RunSummary counts_;
  std::uint64_t marks_left_ = budget_.chart_marks;
  ZScoreChart scores_;
  UncertaintyTable uncertainty_{budget_.uncertain_rows};
  Table failures_{{{"case"}, {"reason"}}};
};

}  // namespace

std::unique_ptr<ResultSink> document_sink(std::unique_ptr<DocumentWriter> writer,
                                          const SizeBudget& budget, const ReportOptions& options) {
  const SizeBudget lifted{.table_cases = budget.table_cases, .chart_marks = budget.chart_marks};
  return std::make_unique<RunDocument>(std::move(writer), options.every_row ? lifted : budget,
                                       options.spelling);
}

}  // namespace truehit::report
