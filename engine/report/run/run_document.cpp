#include "engine/report/run/sinks.h"

#include <fmt/format.h>

#include <optional>
#include <sstream>

#include "engine/report/document/page.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/folded_scenario.h"
#include "engine/report/run/scenario_tables.h"
#include "engine/report/run/uncertainty_table.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

class TableReport final : public ResultSink {
 public:
  TableReport(std::ostream& out, const ReportOptions& options)
      : out_(out),
        page_(out, options.colour),
        held_page_(held_, options.colour),
        every_row_(options.every_row),
        uncertainty_(every_row_) {}

  void begin(const RunFacts& facts) override { facts_ = &facts; }

  void add(const CaseResult& result) override {
    if (result.scenario != scenario_) close_section();
    if (!section_) {
      scenario_ = result.scenario;
      const ScenarioFacts& scenario = facts_->scenarios[scenario_];
      if (!every_row_ && facts_->scenarios.size() > kMostUnfolded) folded_.emplace(scenario);
      section_.emplace(folded_ ? held_page_ : page_, scenario, facts_->confidence, every_row_);
    }
    section_->add(result);
    if (folded_) folded_->add(result);
    uncertainty_.add(result);
    if (section_->is_complete()) close_section();
    if (!result.passed() && result.error.empty() && failures_.size() < kMostFailures) {
      failures_.push_back({result.id, failure_reasons(result)});
    }
  }

  void end(const RunSummary& summary) override {
    close_section();
    if (has_folded_) {
      page_.paragraph(
          {"A scenario that passes shows one figure here. Run it alone, or pass --all, for the "
           "rest.",
           Tone::kFaint});
      page_.line();
    }
    uncertainty_.print(page_);
    print_failures(summary.failed - summary.errors);
    print_summary(summary);
    page_.flush();
  }

 private:
  static constexpr std::size_t kMostFailures = 20;
  static constexpr std::size_t kMostUnfolded = 5;  // scenarios

  struct Failure {
    std::string id;
    std::vector<std::string> reasons;
  };

  void close_section() {
    if (section_) section_->finish();
    section_.reset();
    if (!folded_) return;
    if (folded_->passed()) {
      folded_->print(page_, facts_->confidence, needs_headings_);
      has_folded_ = true;
    } else {
      out_ << held_.str() << std::flush;
    }
    needs_headings_ = !folded_->passed();
    held_.str({});
    folded_.reset();
  }

  // The end of the output is what a terminal or a CI log leaves in view. Errors are left out,
  // since standard error gives them at the same place.
  void print_failures(std::uint64_t failed) {
    if (failures_.empty()) return;
    page_.line({{"Failures", Tone::kBad}});
    for (const Failure& failure : failures_) {
      page_.paragraph({failure.id, Tone::kStrong}, 2);
      for (const std::string& reason : failure.reasons) page_.paragraph({reason}, 4, 2);
    }
    if (failed > failures_.size()) {
      page_.paragraph({fmt::format("and {} more: --all or --out FILE.json gives each",
                                   count_text(failed - failures_.size()))},
                      2);
    }
    page_.line();
  }

  void print_summary(const RunSummary& summary) {
    if (summary.resumed_trials > 0) {
      page_.line({{rough_count_text(summary.resumed_trials) + " trials came from the checkpoint.",
                   Tone::kFaint}});
    }
    if (summary.imprecise > 0) {
      page_.line({{imprecise_text(summary), Tone::kDoubtful}});
    }
    const auto [verdict, sentence] = run_verdict(summary, facts_->cases);
    const std::string text = ' ' + sentence;

    // It stays one line: the cost goes first if there is no room.
    const std::size_t room = kPageWidth - verdict.text.size();
    const std::string time = duration_text(summary.seconds);
    std::string cost = fmt::format(" {} trials in {}.", rough_count_text(summary.trials), time);
    if (summary.trials < 2 || text.size() + cost.size() > room) cost = ' ' + time + '.';
    if (text.size() + cost.size() > room) cost.clear();
    page_.line({verdict, {shortened(text, room)}, {cost, Tone::kFaint}});
  }

  std::ostream& out_;
  Page page_;
  std::ostringstream held_;  // a scenario in full, until it is known to pass
  Page held_page_;
  bool every_row_;
  UncertaintySection uncertainty_;
  const RunFacts* facts_ = nullptr;
  std::size_t scenario_ = 0;
  std::optional<report::ScenarioSection> section_;
  std::optional<report::FoldedScenario> folded_;
  bool has_folded_ = false;
  bool needs_headings_ = true;
  std::vector<Failure> failures_;
};

}  // namespace

std::unique_ptr<ResultSink> table_report(std::ostream& out, const ReportOptions& options) {
  return std::make_unique<TableReport>(out, options);
}

}  // namespace truehit
