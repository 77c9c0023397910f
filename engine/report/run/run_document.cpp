// Turns a run's cases into blocks as they come: each scenario, then the failures and the verdict.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "engine/report/document/terminal.h"
#include "engine/report/formats.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

// What the run cost, from the fullest wording to the shortest.
std::vector<std::string> cost_wordings(const RunSummary& summary, double alpha, bool has_t_test) {
  const std::string time = duration_text(summary.seconds) + '.';
  if (summary.trials < 2) return {time};
  const std::string cost = rough_count_text(summary.trials) + " trials in " + time;
  return {fmt::format("{} If all is right, the chance of any false alarm is at most {}{}.", cost,
                      plain_percent_text(alpha), has_t_test ? ", t tests (~) aside" : ""),
          cost, time};
}

bool uses_t_test(const CaseResult& result) {
  const auto is_tested = [](const OutputResult& output) {
    return output.figure.comparison && output.figure.comparison->approximate();
  };
  return std::ranges::any_of(result.outputs, is_tested) ||
         std::ranges::any_of(result.claims, &ClaimResult::approximate);
}

Cell count_cell(std::uint64_t count, Tone tone = Tone::kPlain) {
  return {count == 0 ? "" : count_text(count), static_cast<double>(count), tone};
}

// A terminal shows each block at once. A file opens with the verdict, so its blocks are held.
class RunDocument final : public ResultSink {
 public:
  using WriteFile = void (*)(std::ostream& out, const Document& document);

  // Without `write_file`, the document is for a terminal.
  RunDocument(std::ostream& out, const ReportOptions& options, const SizeBudget& budget,
              WriteFile write_file = nullptr)
      : out_(out),
        write_file_(write_file),
        spelling_(options.spelling),
        budget_(options.every_row ? SizeBudget{.table_cases = budget.table_cases,
                                               .chart_marks = budget.chart_marks}
                                  : budget) {
    if (write_file == nullptr) terminal_.emplace(out, options.colour);
  }

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    if (open_ && open_->facts != &facts_->scenarios[result.scenario]) close_scenario();
    if (!open_) open_scenario(facts_->scenarios[result.scenario]);
    for (Section* section : {open_->tables.get(), open_->charts.get(), open_->folded.get(),
                             scores_.get(), uncertainty_.get()}) {
      if (section != nullptr) section->add(result);
    }
    count_case(open_->counts, result);
    count_case(counts_, result);
    has_t_test_ = has_t_test_ || uses_t_test(result);
    list_failures(result);
    if (open_->counts.cases == open_->cases) {
      close_scenario();
    } else if (!open_->folded) {
      write(open_->tables->take_ready());
    }
  }

  void end(const RunSummary& summary) override {
    if (open_) close_scenario();
    if (has_folded_) {
      write({Paragraph{"A scenario that passes shows one figure here. Run it alone, or pass " +
                           spelling_({"all"}) + ", for the rest.",
                       Tone::kFaint}});
    }
    write(uncertainty_->finish());
    add_verdict(summary);
    add_highlights();
    terminal_ ? terminal_->conclude(document_) : write_file_(out_, document_);
  }

 private:
  struct OpenScenario {
    const ScenarioFacts* facts;
    std::uint64_t cases;
    std::unique_ptr<Section> tables;
    std::unique_ptr<Section> charts;  // null in a format without charts
    std::unique_ptr<Section> folded;  // if there is one, it replaces `tables` should all cases pass
    RunSummary counts;
  };

  bool is_batch() const { return facts_->scenarios.size() != 1; }

  void write(std::vector<Block> blocks) {
    for (Block& block : blocks) {
      terminal_ ? terminal_->show(block) : document_.blocks.push_back(std::move(block));
    }
  }

  void open_scenario(const ScenarioFacts& scenario) {
    open_ = OpenScenario{&scenario, case_count(scenario),
                         scenario_tables(*facts_, scenario, budget_, spelling_)};
    if (scores_) open_->charts = scenario_charts(scenario, facts_->confidence, marks_left_);
    if (facts_->scenarios.size() > budget_.unfolded_scenarios) {
      open_->folded = telling_figure(scenario, facts_->confidence, !follows_folded_);
    }
  }

  void close_scenario() {
    const ScenarioFacts& scenario = *open_->facts;
    RunSummary& counts = open_->counts;
    follows_folded_ = open_->folded && counts.passed();
    if (follows_folded_) {
      has_folded_ = true;
      write({Heading{scenario.name, fmt::format("({}: {})", counted(counts.cases, "case"),
                                                summary_counts(counts))}});
      if (!scenario.description.empty()) write({Paragraph{scenario.description}});
      write(open_->folded->finish());
    } else {
      write(open_->tables->take_ready());
      if (open_->charts) write(open_->charts->finish());
      if (scores_ && !is_batch()) write(scores_->finish());
      write(open_->tables->finish());
    }
    counts.interrupted = counts.cases < open_->cases;
    const StyledText verdict = run_verdict(counts, open_->cases).word;
    overview_.rows.push_back({{scenario.name},
                              {scenario.rule_name, {}, Tone::kFaint},
                              count_cell(counts.cases),
                              count_cell(counts.agree),
                              count_cell(counts.differ, Tone::kBad),
                              count_cell(counts.unchecked, Tone::kDoubtful),
                              count_cell(counts.claims),
                              {verdict.text, {}, verdict.tone}});
    open_.reset();
  }

  void list_failures(const CaseResult& result) {
    // A lone case's error is all that its table says, so it is not said again.
    if (counts_.failed > budget_.failures || (facts_->cases == 1 && !result.error.empty())) return;
    for (const std::string& reason : failure_reasons(result)) {
      failures_.rows.push_back(
          {{result.id, {}, Tone::kStrong}, note_cell(first_line(reason), Tone::kPlain)});
    }
  }

  void add_verdict(const RunSummary& summary) {
    counts_.interrupted = summary.interrupted;
    const RunVerdict verdict = run_verdict(counts_, facts_->cases);
    document_.title =
        is_batch() ? counted(facts_->scenarios.size(), "scenario") : facts_->scenarios.front().name;
    document_.verdict = verdict.word;
    document_.summary = verdict.sentence;
    document_.aside = cost_wordings(summary, facts_->alpha, has_t_test_);
    if (counts_.without_figure > 0) {
      document_.remarks.push_back(
          {without_figure_text(counts_.without_figure).spelled(spelling_), Tone::kDoubtful});
    }
    if (summary.resumed_trials > 0) {
      document_.remarks.push_back(
          {rough_count_text(summary.resumed_trials) + " trials came from the checkpoint.",
           Tone::kFaint});
    }
    if (summary.trials_lowered > 0) {
      const Message text = lowered_trials_text("in " + counted(summary.trials_lowered, "case"));
      document_.remarks.push_back({text.spelled(spelling_), Tone::kDoubtful});
    }
    if (summary.imprecise > 0)
      document_.remarks.push_back({imprecise_text(summary), Tone::kDoubtful});
  }

  void add_highlights() {
    std::vector<Block>& blocks = document_.highlights;
    if (counts_.failed > budget_.failures) {
      failures_.rows.push_back(
          {note_cell(fmt::format("and {} more: {} or {} gives each",
                                 count_text(counts_.failed - budget_.failures), spelling_({"all"}),
                                 spelling_({"out", "FILE.json"})),
                     Tone::kPlain)});
    }
    if (!failures_.rows.empty()) {
      blocks = {Heading{.text = "Failures", .tone = Tone::kBad}, std::move(failures_)};
    }
    // A terminal needs no overview, since it folds a long batch.
    if (!is_batch() || terminal_) return;
    blocks.insert(blocks.end(), {Heading{"Scenarios"}, std::move(overview_)});
    if (scores_) std::ranges::move(scores_->finish(), std::back_inserter(blocks));
  }

  std::ostream& out_;
  WriteFile write_file_;
  Spelling spelling_;
  SizeBudget budget_;
  std::optional<Terminal> terminal_;
  Document document_;
  const RunFacts* facts_ = nullptr;

  std::optional<OpenScenario> open_;
  bool follows_folded_ = false;
  bool has_folded_ = false;
  bool has_t_test_ = false;

  RunSummary counts_;
  std::uint64_t marks_left_ = budget_.chart_marks;
  std::unique_ptr<Section> scores_ = marks_left_ > 0 ? z_score_chart() : nullptr;
  std::unique_ptr<Section> uncertainty_ = uncertainty_table(budget_.uncertain_rows, spelling_);
  Table failures_{{{"case"}, {"reason"}}};
  Table overview_{{{"scenario"},
                   {"rule"},
                   {"cases", Align::kRight},
                   {"agree", Align::kRight},
                   {"differ", Align::kRight},
                   {"unchecked", Align::kRight},
                   {"claims", Align::kRight},
                   {"verdict"}}};
};

}  // namespace

std::unique_ptr<ResultSink> terminal_sink(std::ostream& out, const ReportOptions& options) {
  constexpr SizeBudget kBudget{.sweep_cases = 40,
                               .scenario_cases = 200,
                               .thinned_cases = 11,
                               .two_input_cases = 12,
                               .unfolded_scenarios = 5,
                               .failures = 20,
                               .uncertain_rows = 200,
                               .table_cases = 1000};
  return std::make_unique<RunDocument>(out, options, kBudget);
}

std::unique_ptr<ResultSink> markdown_sink(std::ostream& out, const ReportOptions& options) {
  constexpr SizeBudget kBudget{.rows = 400, .failures = 50, .uncertain_rows = 200};
  return std::make_unique<RunDocument>(out, options, kBudget, write_markdown);
}

std::unique_ptr<ResultSink> html_sink(std::ostream& out, const ReportOptions& options) {
  constexpr SizeBudget kBudget{
      .rows = 20'000, .failures = 1000, .uncertain_rows = 200, .chart_marks = 50'000};
  return std::make_unique<RunDocument>(out, options, kBudget, write_html);
}

}  // namespace truehit::report
