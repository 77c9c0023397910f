#include "engine/report/run/document_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "engine/report/run/findings.h"
#include "engine/report/run/scenario_charts.h"
#include "engine/report/run/uncertainty_table.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

struct DocumentKind {
  void (*write)(std::ostream&, const Document&);
  std::uint64_t rows;      // of figures
  std::uint64_t failures;  // cases, in the list at the top
  std::uint64_t marks;     // of charts
};

Cell count_cell(std::uint64_t count, Tone tone = Tone::kPlain) {
  return {count == 0 ? "" : count_text(count), static_cast<double>(count), tone};
}

class DocumentReport final : public ResultSink {
 public:
  DocumentReport(std::ostream& out, const DocumentKind& kind, bool every_row)
      : out_(out),
        kind_(kind),
        every_row_(every_row),
        room_{kind.rows / 4, kind.marks},
        uncertainty_(every_row) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    const ScenarioFacts& scenario = facts_->scenarios[result.scenario];
    if (section_ && &section_->scenario() != &scenario) close_section();
    if (!section_) section_.emplace(scenario, facts_->confidence, most_rows(scenario), room_);
    section_->add(result);
    scores_.add(result);
    uncertainty_.add(result);
    if (result.passed() || (failures_listed_ == kind_.failures && !every_row_)) return;
    ++failures_listed_;
    for (const std::string& reason : failure_reasons(result)) {
      failures_.rows.push_back({{result.id}, {first_line(reason)}});
    }
  }

  void end(const RunSummary& summary) override {
    close_section();
    const RunVerdict verdict = run_verdict(summary, facts_->cases);
    Document document{.title = is_batch() ? counted(facts_->scenarios.size(), "scenario")
                                          : facts_->scenarios.front().name,
                      .verdict = verdict.word,
                      .summary = verdict.sentence};
    std::vector<Block>& blocks = document.blocks;
    blocks.emplace_back(Paragraph{method_text(summary), Tone::kFaint});
    if (summary.imprecise != 0) {
      blocks.emplace_back(Paragraph{imprecise_text(summary), Tone::kDoubtful});
    }
    if (summary.failed != 0) {
      blocks.emplace_back(
          Heading{"Failures", failures_listed_ == summary.failed
                                  ? ""
                                  : fmt::format("the first {} of {}", count_text(failures_listed_),
                                                counted(summary.failed, "case"))});
      blocks.emplace_back(std::move(failures_));
      blocks.emplace_back(Heading{is_batch() ? "Scenarios" : "Results"});
    }
    if (is_batch()) {
      blocks.emplace_back(std::move(overview_));
      if (auto chart = scores_.chart()) blocks.emplace_back(std::move(*chart));
    }
    std::ranges::move(sections_, std::back_inserter(blocks));
    std::ranges::move(uncertainty_.blocks(), std::back_inserter(blocks));
    kind_.write(out_, document);
  }

 private:
  bool is_batch() const { return facts_->scenarios.size() != 1; }

  // An equal share, or one in proportion to its cases if that is more, so that a small scenario
  // stays whole beside a huge one.
  std::uint64_t most_rows(const ScenarioFacts& scenario) const {
    if (every_row_) return std::numeric_limits<std::uint64_t>::max();
    return std::max<std::uint64_t>(kind_.rows / facts_->scenarios.size(),
                                   kind_.rows * report::case_count(scenario) / facts_->cases);
  }

  std::string method_text(const RunSummary& summary) const {
    if (summary.trials == 0) return "No trials were rolled: the values are analytic.";
    return fmt::format(
        "{} trials in {}. If all is right, the chance of any false alarm is at most {}.",
        rough_count_text(summary.trials), duration_text(summary.seconds),
        plain_percent_text(facts_->alpha));
  }

  void close_section() {
    if (!section_) return;
    const ScenarioFacts& scenario = section_->scenario();
    const RunSummary& counts = section_->counts();
    const RunVerdict verdict = run_verdict(counts, counts.cases);
    if (is_batch()) sections_.emplace_back(Heading{scenario.name, verdict.sentence});
    overview_.rows.push_back({{scenario.name},
                              {scenario.rule_name, {}, Tone::kFaint},
                              count_cell(counts.cases),
                              count_cell(counts.agree),
                              count_cell(counts.differ, Tone::kBad),
                              count_cell(counts.unchecked, Tone::kDoubtful),
                              count_cell(counts.claims),
                              {verdict.word.text, {}, verdict.word.tone}});
    section_->finish(sections_, is_batch() ? std::nullopt : scores_.chart());
    section_.reset();
  }

  std::ostream& out_;
  DocumentKind kind_;
  bool every_row_;
  report::Room room_;
  UncertaintySection uncertainty_;
  const RunFacts* facts_ = nullptr;
  std::optional<report::ScenarioBlocks> section_;
  std::vector<Block> sections_;
  report::ScoreSpread scores_;
  std::uint64_t failures_listed_ = 0;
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

std::unique_ptr<ResultSink> markdown_report(std::ostream& out, const ReportOptions& options) {
  constexpr DocumentKind kKind{.write = write_markdown, .rows = 400, .failures = 50, .marks = 0};
  return std::make_unique<DocumentReport>(out, kKind, options.every_row);
}

std::unique_ptr<ResultSink> html_report(std::ostream& out, const ReportOptions& options) {
  constexpr DocumentKind kKind{
      .write = write_html, .rows = 20'000, .failures = 1000, .marks = 50'000};
  return std::make_unique<DocumentReport>(out, kKind, options.every_row);
}

}  // namespace truehit
