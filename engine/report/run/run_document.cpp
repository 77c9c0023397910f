// Turns a run's cases into blocks as they come: each scenario, then the failures and the verdict.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "engine/report/document/terminal.h"
#include "engine/report/formats.h"
#include "engine/report/run/case_grid.h"
#include "engine/report/run/extremes.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/ranking_text.h"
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
         std::ranges::any_of(result.claims, [](const ClaimResult& claim) {
           return claim.approximate || (claim.other && claim.other->standing.approximate);
         });
}

Cell count_cell(std::uint64_t count, Tone tone = Tone::kPlain) {
  return {count == 0 ? "" : count_text(count), static_cast<double>(count), tone};
}

constexpr std::uint64_t kFewCases = 25;

void append(std::vector<Block>& blocks, std::vector<Block> more) {
  std::ranges::move(more, std::back_inserter(blocks));
}

// The reasons of the first cases that fail.
class FailureList {
 public:
  void add(const CaseResult& result, std::uint64_t most) {
    if (result.passed() || ++cases_ > most) return;
    for (const std::string& reason : failure_reasons(result)) {
      table_.rows.push_back(
          {{result.id, {}, Tone::kStrong}, note_cell(first_line(reason), Tone::kPlain)});
    }
  }

  std::vector<Block> finish(std::uint64_t most, Spelling spelling) {
    if (cases_ == 0) return {};
    if (cases_ > most) {
      table_.rows.push_back(
          {note_cell(fmt::format("and {} more: {} or {} gives each", count_text(cases_ - most),
                                 spelling({"all"}), spelling({"out", "FILE.json"})),
                     Tone::kPlain)});
    }
    return {Heading{.text = "Failures", .tone = Tone::kBad}, std::move(table_)};
  }

 private:
  Table table_{{{"case"}, {"reason"}}};
  std::uint64_t cases_ = 0;
};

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

  void begin(const RunFacts& facts) override {
    facts_ = &facts;
    misses_.emplace(facts, budget_.extreme_rows, spelling_);
    if (facts.with_distributions) distributions_ = distribution_tables(facts, budget_, spelling_);
  }

  void add(const CaseResult& result) override {
    if (open_ && open_->facts != &facts_->scenarios[result.scenario]) close_scenario();
    if (!open_) open_scenario(facts_->scenarios[result.scenario]);
    for (Section* section : {open_->tables.get(), open_->histograms.get(), open_->folded.get(),
                             scores_.get(), uncertainty_.get(), distributions_.get()}) {
      if (section != nullptr) section->add(result);
    }
    for (const auto& section : open_->answers) section->add(result);
    if (open_->extremes) open_->extremes->add_figure(result);
    count_case(open_->counts, result);
    count_case(counts_, result);
    has_t_test_ = has_t_test_ || uses_t_test(result);
    list_failures(result);
    if (open_->counts.cases == open_->cases) {
      close_scenario();
    } else if (!open_->folded && terminal_) {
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
    add_highlights(summary);
    terminal_ ? terminal_->conclude(document_) : write_file_(out_, document_);
  }

 private:
  struct OpenScenario {
    const ScenarioFacts* facts;
    std::uint64_t cases;
    std::unique_ptr<Section> tables;
    std::optional<Extremes> extremes;
    std::vector<std::unique_ptr<Section>> answers;  // none in a format without charts
    std::unique_ptr<Section> histograms;            // likewise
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
    open_.emplace(OpenScenario{&scenario, case_count(scenario),
                               scenario_tables(*facts_, scenario, budget_, spelling_)});
    const bool has_matchups = is_of_matchups(scenario);
    if (has_matchups && open_->cases > kFewCases && facts_->sorted_by.empty()) {
      open_->extremes.emplace(*facts_, std::min(budget_.extreme_rows, kFewCases), spelling_);
    }
    if (scores_) {
      auto& answers = open_->answers;
      answers.push_back(line_charts(scenario, facts_->confidence, marks_left_));
      if (has_matchups) answers.push_back(matchup_maps(scenario, marks_left_));
      answers.push_back(sweep_maps(scenario, marks_left_));
      const bool is_swept = open_->cases > scenario.groups.size();  // and so has charts
      if (open_->cases <= (is_swept ? kFewCases / 2 : kFewCases))
        answers.push_back(answer_table(scenario));
      answers.push_back(at_least_charts(scenario, marks_left_));
      open_->histograms = histograms(scenario, marks_left_);
    }
    if (facts_->scenarios.size() > budget_.unfolded_scenarios) {
      open_->folded = telling_figure(scenario, facts_->confidence, !follows_folded_);
    }
  }

  // A file has the answers under the scenario's heading, and the checks after them. A terminal has
  // the answers last, since the end is what stays in view.
  void write_answers_and_checks() {
    std::vector<Block> blocks = open_->tables->finish();
    std::vector<Block> answers;
    if (open_->extremes && !has_many_misses()) answers = open_->extremes->finish();
    for (const auto& section : open_->answers) append(answers, section->finish());
    if (open_->histograms) append(blocks, open_->histograms->finish());
    if (scores_ && !is_batch()) append(blocks, scores_->finish());
    auto place = blocks.end();
    if (!terminal_ && !answers.empty()) {
      answers.emplace_back(Heading{.text = "Checks",
                                   .remark = "each figure by every method that gave one",
                                   .level = Heading::Level::kPart});
      place = std::ranges::find_if(
          blocks, [](const Block& block) { return std::holds_alternative<Table>(block); });
    }
    blocks.insert(place, answers.begin(), answers.end());
    write(std::move(blocks));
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
      write_answers_and_checks();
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
    if (result.passed() || (facts_->cases == 1 && !result.error.empty())) return;
    failures_.add(result, budget_.failures);
    other_failures_.add(misses_->add_misses(result), budget_.failures);
  }

  // If so, the targets that are missed are ranked, and are not listed among the failures.
  bool has_many_misses() const {
    constexpr std::uint64_t kFewMisses = 3;
    return misses_->misses() > kFewMisses;
  }

  void add_verdict(const RunSummary& summary) {
    counts_.interrupted = summary.interrupted;
    const RunVerdict verdict = run_verdict(counts_, facts_->cases);
    document_.title =
        is_batch() ? counted(facts_->scenarios.size(), "scenario") : facts_->scenarios.front().name;
    document_.verdict = verdict.word;
    document_.summary = verdict.sentence;
    document_.scope = scope_text(counts_);
    // Green would say of a game that it is as it should be, which nothing has claimed.
    if (!terminal_ && counts_.claims == 0 && verdict.word.tone == Tone::kGood) {
      document_.verdict.tone = Tone::kStrong;
    }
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

  // The user's own question goes where it is seen first: at the top of a file, and at the end in a
  // terminal.
  void add_highlights(const RunSummary& summary) {
    std::vector<std::vector<Block>> parts;
    parts.push_back(ranking_blocks(*facts_, summary.ranking, budget_.ranked_rows, spelling_));
    if (has_many_misses()) parts.push_back(misses_->finish());
    parts.push_back(
        (has_many_misses() ? other_failures_ : failures_).finish(budget_.failures, spelling_));
    if (distributions_) parts.push_back(distributions_->finish());
    if (terminal_) std::ranges::reverse(parts);
    for (std::vector<Block>& part : parts) append(document_.highlights, std::move(part));

    // A terminal needs no overview, since it folds a long batch.
    if (!is_batch() || terminal_) return;
    append(document_.highlights, {Heading{"Scenarios"}, std::move(overview_)});
    if (std::vector<Block> scores = scores_ ? scores_->finish() : std::vector<Block>();
        !scores.empty()) {
      write({Heading{"Errors of the whole run"}});
      write(std::move(scores));
    }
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
  std::unique_ptr<Section> distributions_;
  std::optional<Extremes> misses_;
  FailureList failures_;
  FailureList other_failures_;  // than those that `misses_` has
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
                               .ranked_rows = 40,
                               .extreme_rows = 5,
                               .distributions = 20,
                               .distribution_rows = 60,
                               .table_cases = 1000};
  return std::make_unique<RunDocument>(out, options, kBudget);
}

std::unique_ptr<ResultSink> markdown_sink(std::ostream& out, const ReportOptions& options) {
  constexpr SizeBudget kBudget{.rows = 400,
                               .failures = 50,
                               .uncertain_rows = 200,
                               .ranked_rows = 100,
                               .extreme_rows = 10,
                               .distributions = 20,
                               .distribution_rows = 100};
  return std::make_unique<RunDocument>(out, options, kBudget, write_markdown);
}

std::unique_ptr<ResultSink> html_sink(std::ostream& out, const ReportOptions& options) {
  constexpr SizeBudget kBudget{.rows = 20'000,
                               .failures = 1000,
                               .uncertain_rows = 200,
                               .ranked_rows = 2000,
                               .extreme_rows = 500,
                               .distributions = 40,
                               .distribution_rows = 500,
                               .chart_marks = 50'000};
  return std::make_unique<RunDocument>(out, options, kBudget, write_html);
}

}  // namespace truehit::report
