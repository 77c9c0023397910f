#include "engine/report/run/scenario_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {

// A scenario gets an equal share of the rows, or one in proportion to its cases if that is more, so
// that a small scenario stays whole beside a huge one.
ScenarioTables::ScenarioTables(const RunFacts& run, const ScenarioFacts& scenario,
                               const SizeBudget& budget, Spelling spelling)
    : scenario_(scenario),
      budget_(budget),
      spelling_(spelling),
      rows_(scenario.name, run.confidence, spelling),
      cases_(case_count(scenario)),
      most_rows_(budget.rows == kNoLimit
                     ? kNoLimit
                     : std::max<std::uint64_t>(budget.rows / run.scenarios.size(),
                                               budget.rows * cases_ / run.cases)) {}

// Lowers a limit on cases to what the scenario's share of the rows can hold.
std::uint64_t ScenarioTables::within_rows(std::uint64_t cases, const CaseResult& typical) const {
  std::uint64_t rows = typical.claims.size();
  for (const OutputResult& output : typical.outputs) rows += 1 + output.shares.size();
  return std::clamp<std::uint64_t>(most_rows_ / std::max<std::uint64_t>(rows, 1), 2, cases);
}

void ScenarioTables::begin(const CaseResult& first) {
  usual_trials_ = first.trials;
  std::vector<std::string> facts;
  const std::string& rule = scenario_.rule_name;
  if (!rule.empty() && rule != scenario_.name) facts.push_back(rule);
  if (first.precision && cases_ > 1) {
    usual_trials_ = 0;  // so that each case gives its own
    facts.push_back(fmt::format("to within {}", first.precision->target));
  } else if (first.error.empty()) {  // a case with an error may not have rolled at all
    facts.push_back(trials_text(first.trials) + (cases_ > 1 && first.trials != 0 ? " a case" : ""));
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

void ScenarioTables::begin_group(const CaseResult& first) {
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

void ScenarioTables::add(const CaseResult& result) {
  if (cases_seen_++ == 0) begin(result);
  if (group_ != result.group && !is_thinned_whole_) begin_group(result);
  if (thinned_) return add_thinned(result);
  rows_.add(result, usual_trials_);
  if (++cases_listed_ % budget_.table_cases == 0) end_table();
}

void ScenarioTables::add_thinned(const CaseResult& result) {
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

void ScenarioTables::end_thinned() {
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

void ScenarioTables::end_table() {
  Table& table = rows_.table();
  if (table.rows.empty()) return;
  blocks_.emplace_back(Table{table.columns, std::exchange(table.rows, {}), table.name_columns});
}

std::vector<Block> ScenarioTables::finish() {
  end_thinned();
  end_table();
  return take_blocks();
}

}  // namespace truehit::report
