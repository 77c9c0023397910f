// A scenario as tables: each case's figures and verdicts, with its remarks and claims as notes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/report/figure_text.h"
#include "engine/report/run/case_grid.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

TableRow figure_row(TableRow names, const Figure& figure, const FigureText& text) {
  const std::optional<double> none;
  const std::optional<double> z = figure.comparison ? figure.comparison->z : none;
  names.insert(
      names.end(),
      {{text.empirical, figure.empirical},
       {text.interval, figure.interval ? figure.interval->low : none, Tone::kFaint},
       {text.exact, figure.exact},
       {text.formula, figure.formula},
       {z ? fmt::format("{:.2f}", *z) : "", z},
       {text.resolution, figure.comparison ? figure.comparison->resolution : none, Tone::kFaint}});
  return names;
}

// The cases of one scenario, which all have the same outputs.
class CaseRows {
 public:
  CaseRows(const ScenarioFacts& scenario, double confidence, Spelling spelling)
      : scenario_(scenario),
        spelling_(spelling),
        table_{.columns = {{"case", Align::kLeft, 24},
                           {"output"},
                           {"choice"},
                           {"simulated", Align::kRight},
                           {plain_percent_text(confidence) + " interval", Align::kRight, 17},
                           {"exact", Align::kRight, 7},
                           {"formula", Align::kRight},
                           {.heading = "z", .align = Align::kRight, .is_detail = true},
                           {"resolution", Align::kRight},
                           {"verdict"}},
               .name_columns = 3} {}

  // A case says how many trials it had, unless they are the usual ones.
  void add(const CaseResult& result, std::uint64_t usual_trials) {
    const std::string label = case_label(result.id, scenario_.name);
    const std::string note =
        std::exchange(noted_group_, result.group) == result.group ? "" : result.note;
    // A case with one output is one row, and its notes all go below that.
    const bool is_one_row = result.outputs.size() == 1;
    TableRow subject{{label}};
    if (is_one_row && label.empty()) subject.push_back({result.outputs.front().name});

    if (!is_one_row) add_note(subject, note);
    for (std::size_t i = 0; i < result.outputs.size(); ++i) {
      add_output(result.outputs[i], result, label);
      explain_absence(i, result, label);
    }
    if (is_one_row) add_note(subject, note);

    for (const ClaimResult& claim : result.claims) {
      std::string text = claim_finding(claim, result);
      if (!claim.note.empty() && is_first_mention(claim.note)) text += "; " + claim.note;
      if (claim.passed()) {
        add_note(subject, text, claim.expect_refuted ? Tone::kDoubtful : Tone::kFaint);
      } else {
        add_note(subject, "FAILED " + text, Tone::kBad);
      }
    }
    for (const OutputResult& output : result.outputs) {
      const std::string caveat = t_test_caveat(output, result);
      if (!caveat.empty()) add_note(subject, output.name + ": " + caveat, Tone::kDoubtful);
    }
    if (result.is_cut_off()) add_note(subject, "FAILED: " + cut_off_reason(result), Tone::kBad);
    if (!result.error.empty()) {
      add_note(subject, "ERROR: " + first_line(result.error), Tone::kBad);
    } else if (result.trials != usual_trials) {
      add_note(subject, trials_text(result.trials));
    }
    if (result.precision && !result.precision->reached) {
      add_note(subject, "short of the precision asked for", Tone::kDoubtful);
    }
  }

  Table& table() { return table_; }

 private:
  void add_note(TableRow subject, std::string text, Tone tone = Tone::kFaint) {
    if (text.empty()) return;
    subject.push_back(note_cell(std::move(text), tone));
    table_.rows.push_back(std::move(subject));
  }

  void add_output(const OutputResult& output, const CaseResult& result, const std::string& label) {
    table_.rows.push_back(figure_row({{label}, {output.name}, {}}, output.figure,
                                     figure_text(output.figure, output.kind, result.trials)));
    table_.rows.back().push_back(verdict_cell(output, result));
    for (const Share& share : output.shares) {
      if (!can_occur(share)) continue;
      table_.rows.push_back(figure_row({{label}, {output.name}, {share.choice}}, share.figure,
                                       figure_text(share.figure, output.kind, result.trials)));
      table_.rows.back().back().is_detail = true;  // the output's row has the coarsest resolution
    }
    const TableRow subject{{label}, {output.name}};
    if (output.distribution) add_note(subject, distribution_text(*output.distribution));
    add_note(subject, given_text(output, result.trials));
    const std::string no_exact = output.no_exact.spelled(spelling_);
    if (!no_exact.empty() && is_first_mention(output.name + ' ' + no_exact)) {
      add_note(subject, "no exact value: " + no_exact);
    }
  }

  // Only the rule can say what its `given` means, so the output's comment is quoted.
  void explain_absence(std::size_t index, const CaseResult& result, const std::string& label) {
    const OutputResult& output = result.outputs[index];
    const bool never_held = output.given_chance == 0.0 || (output.n == 0 && result.trials > 0);
    if (!never_held || index >= scenario_.output_help.size()) return;
    std::string help = scenario_.output_help[index];
    std::ranges::replace(help, '\n', ' ');
    if (!help.empty() && is_first_mention(help)) {
      add_note({{label}, {output.name}}, "the rule says: " + help);
    }
  }

  bool is_first_mention(const std::string& text) { return mentioned_.insert(text).second; }

  const ScenarioFacts& scenario_;
  Spelling spelling_;
  Table table_;
  std::optional<std::size_t> noted_group_;  // a sweep's cases share a note, which is shown once
  std::set<std::string> mentioned_;
};

class ScenarioTables final : public Section {
 public:
  // A scenario gets an equal share of the rows, or one in proportion to its cases if that is more,
  // so that a small scenario stays whole beside a huge one.
  ScenarioTables(const RunFacts& run, const ScenarioFacts& scenario, const SizeBudget& budget,
                 Spelling spelling)
      : scenario_(scenario),
        budget_(budget),
        spelling_(spelling),
        rows_(scenario, run.confidence, spelling),
        cases_(case_count(scenario)),
        most_rows_(budget.rows == kNoLimit
                       ? kNoLimit
                       : std::max<std::uint64_t>(budget.rows / run.scenarios.size(),
                                                 budget.rows * cases_ / run.cases)) {}

  void add(const CaseResult& result) override {
    if (!std::exchange(has_begun_, true)) begin(result);
    if (group_ != result.group && !is_thinned_whole_) begin_group(result);
    if (thinned_) return add_thinned(result);
    rows_.add(result, usual_trials_);
    if (++cases_listed_ % budget_.table_cases == 0) end_table();
  }

  std::vector<Block> take_ready() override { return std::exchange(blocks_, {}); }

  std::vector<Block> finish() override {
    end_thinned();
    end_table();
    return take_ready();
  }

 private:
  // Cases that are too many for a row each: a long sweep, or a whole scenario.
  struct ThinnedCases {
    std::uint64_t cases = 0;
    std::optional<CaseGrid> grid;
    RunSummary counts;
    std::uint64_t shown = 0;
    double resolution = 0;  // the coarsest of any rate
    Message no_exact;       // the first reason for an exact value's absence
  };

  // Lowers a limit on cases to what the scenario's share of the rows can hold.
  std::uint64_t within_rows(std::uint64_t cases, const CaseResult& typical) const {
    std::size_t figures = 0;
    for (const OutputResult& output : typical.outputs) {
      figures += std::max<std::size_t>(output.shares.size(), 1);
    }
    const auto rows = std::max<std::size_t>({figures, typical.claims.size(), 1});
    return std::clamp<std::uint64_t>(most_rows_ / rows, 2, cases);
  }

  void begin(const CaseResult& first) {
    usual_trials_ = first.trials;
    std::vector<std::string> facts;
    const std::string& rule = scenario_.rule_name;
    if (!rule.empty() && rule != scenario_.name) facts.push_back(rule);
    if (first.precision && cases_ > 1) {
      usual_trials_ = 0;  // so that each case gives its own
      facts.push_back(fmt::format("to within {}", first.precision->target));
    } else if (first.error.empty()) {  // a case with an error may not have rolled at all
      facts.push_back(trials_text(first.trials) +
                      (cases_ > 1 && first.trials != 0 ? " a case" : ""));
    }
    blocks_.emplace_back(
        Heading{scenario_.name, facts.empty() ? "" : fmt::format("({})", fmt::join(facts, ", "))});
    if (!scenario_.description.empty()) blocks_.emplace_back(Paragraph{scenario_.description});

    std::uint64_t listed = 0;
    for (const GroupFacts& group : scenario_.groups) {
      listed += group.cases <= budget_.sweep_cases ? group.cases : budget_.thinned_cases;
    }
    is_thinned_whole_ = listed > within_rows(budget_.scenario_cases, first);
    if (is_thinned_whole_) thinned_ = ThinnedCases{cases_};
  }

  void begin_group(const CaseResult& first) {
    constexpr std::uint64_t kGridRows = 21;
    constexpr std::uint64_t kGridColumns = 11;
    end_thinned();
    group_ = first.group;
    const GroupFacts& group = scenario_.groups[first.group];
    std::optional<CaseGrid> grid;
    if (group.cases > budget_.two_input_cases)
      grid = CaseGrid::of_sweep(scenario_, first, kGridRows, kGridColumns);
    if (grid || group.cases > budget_.sweep_cases) thinned_ = ThinnedCases{group.cases, grid};
  }

  void add_thinned(const CaseResult& result) {
    ThinnedCases& thinned = *thinned_;
    const std::uint64_t most = within_rows(budget_.thinned_cases, result);
    const std::uint64_t most_failures = std::max<std::uint64_t>(most / 4, 10);
    if (thinned.grid) {
      thinned.shown += thinned.grid->add(result) ? 1 : 0;
    } else if (survives_thinning(thinned.counts.cases, thinned.cases, most) ||
               (!result.passed() && thinned.counts.failed < most_failures)) {
      rows_.add(result, result.trials);  // the closing note gives the trials
      ++thinned.shown;
    }
    count_case(thinned.counts, result);
    for (const OutputResult& output : result.outputs) {
      if (thinned.no_exact.empty()) thinned.no_exact = output.no_exact;
      if (output.kind != OutputKind::kMean && output.figure.comparison) {
        thinned.resolution =
            std::max(thinned.resolution, output.figure.comparison->resolution.value_or(0));
      }
    }
  }

  void end_thinned() {
    if (!thinned_) return;
    const ThinnedCases& thinned = *thinned_;
    const RunSummary& counts = thinned.counts;
    std::string text = counted(counts.cases, "case");
    if (thinned.shown < counts.cases) text = count_text(thinned.shown) + " shown of " + text;
    if (counts.trials != static_cast<double>(usual_trials_) * static_cast<double>(counts.cases)) {
      text += ", " + rough_count_text(counts.trials) + " trials in all";
    }
    text += ": " + summary_counts(counts);
    if (thinned.resolution > 0) text += "; resolution " + percent_text(thinned.resolution, 0);

    if (thinned.grid) {
      end_table();
      for (Table& table : thinned.grid->tables()) blocks_.emplace_back(std::move(table));
    }
    Table& last = thinned.grid ? std::get<Table>(blocks_.back()) : rows_.table();
    last.rows.push_back({note_cell(text + ". " + spelling_({"all"}) + " lists each.",
                                   counts.failed == 0 ? Tone::kFaint : Tone::kBad)});
    if (!thinned.no_exact.empty()) {
      last.rows.push_back(
          {note_cell("some have no exact value: " + thinned.no_exact.spelled(spelling_))});
    }
    thinned_.reset();
  }

  void end_table() {
    Table& table = rows_.table();
    if (table.rows.empty()) return;
    blocks_.emplace_back(Table{table.columns, std::exchange(table.rows, {}), table.name_columns});
  }

  const ScenarioFacts& scenario_;
  const SizeBudget& budget_;
  Spelling spelling_;
  CaseRows rows_;
  std::uint64_t cases_;
  std::uint64_t most_rows_;
  bool has_begun_ = false;
  std::uint64_t cases_listed_ = 0;
  std::uint64_t usual_trials_ = 0;  // what the heading says that each case has
  bool is_thinned_whole_ = false;
  std::optional<std::size_t> group_;  // that of the last case
  std::optional<ThinnedCases> thinned_;
  std::vector<Block> blocks_;
};

}  // namespace

std::unique_ptr<Section> scenario_tables(const RunFacts& run, const ScenarioFacts& scenario,
                                         const SizeBudget& budget, Spelling spelling) {
  return std::make_unique<ScenarioTables>(run, scenario, budget, spelling);
}

}  // namespace truehit::report
