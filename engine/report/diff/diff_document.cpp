#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "engine/commands/diff/figures.h"
#include "engine/report/diff/change_text.h"
#include "engine/report/reports.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

using diffing::figure_name;
using diffing::for_each_change;

constexpr std::size_t kMostListed = 40;
constexpr std::size_t kMostCharted = 20;
constexpr std::size_t kMostCharts = 6;

// What is not the output's own figure gets a chart and a title of its own.
std::string chart_subject(const Move& move) {
  if (move.kind == Move::Kind::kDistribution) return "share of " + move.output + " up to a value";
  const bool is_apart = move.kind == Move::Kind::kGiven || move.kind == Move::Kind::kDeviation;
  return is_apart ? figure_name(move) : move.output;
}

// A chart cuts long labels short, so a scenario's name that all of them share moves to its title.
void drop_shared_scenario(ChangeChart& chart) {
  std::string shared = chart.rows.front().label;
  for (const BeforeAndAfter& row : chart.rows) {
    shared.erase(std::ranges::mismatch(shared, row.label).in1, shared.end());
  }
  const std::size_t end = shared.find_last_of("/[");
  if (end == std::string::npos) return;
  const std::string scenario = shared.substr(0, end);
  chart.title = scenario + ": " + chart.title;
  for (BeforeAndAfter& row : chart.rows) row.label = report::case_label(row.label, scenario);
}

std::vector<Cell> move_row(const CaseChange& change, const Move& move) {
  const auto [before, after, difference] = diffing::move_text(move);
  return {{change.id},
          {figure_name(move)},
          {before, move.before.value},
          {after, move.after.value},
          {difference, move.change(), Tone::kBad},
          {diffing::basis_text(move)}};
}

std::vector<Column> move_columns() {
  return {{"case"},
          {"figure"},
          {"before", Align::kRight},
          {"after", Align::kRight},
          {"change", Align::kRight},
          {"basis"}};
}

std::vector<Move> largest_first(std::vector<Move> moves) {
  std::ranges::stable_sort(moves, std::greater{}, &Move::size);
  return moves;
}

double largest_move(const CaseChange& change) {
  return change.moves.empty() ? 0 : std::ranges::max(change.moves, {}, &Move::size).size;
}

class DiffBlocks {
 public:
  DiffBlocks(const DiffResult& diff, const ReportOptions& options, std::vector<Block>& blocks)
      : diff_(diff),
        ranked_(diff.moved.ranked_by(largest_move)),
        spelling_(options.spelling),
        most_(options.every_row ? std::numeric_limits<std::size_t>::max() : kMostListed),
        blocks_(blocks) {}

  void add_all() {
    add_status_changes("Broken", true);
    add_moves();
    add_change_charts();
    add_shape_charts();
    add_ids("Added", diff_.added);
    add_ids("Removed", diff_.removed);
    add_inputs();
    for (const RuleChange& rule : diff_.rules) add_rule(rule);
    add_status_changes("Other changes", false);
    if (diff_.passed()) add_coverage();
  }

 private:
  // Rows past the limit are counted, and never made.
  struct LimitedTable {
    Table table;
    std::size_t rows = 0;
  };

  template <class Make>
  void add_row(LimitedTable& list, const Make& make) const {
    if (++list.rows <= most_) list.table.rows.push_back(make());
  }

  void add_table(Heading heading, LimitedTable list) {
    if (list.rows == 0) return;
    blocks_.emplace_back(std::move(heading));
    blocks_.emplace_back(std::move(list.table));
    add_remainder(list.rows, "more row");
  }

  void add_remainder(std::size_t count, std::string_view noun) {
    if (count <= most_) return;
    const Message text =
        "and " + counted(count - most_, noun) + ". " + setting("all") + " lists each.";
    blocks_.emplace_back(Paragraph{text.spelled(spelling_), Tone::kFaint});
  }

  void add_status_changes(std::string title, bool failing) {
    LimitedTable list{{{{"case"}, {"what happened"}}}};
    const Tone tone = failing ? Tone::kBad : Tone::kPlain;
    for_each_change(diff_, [&](const CaseChange& change) {
      for (const StatusChange& status : change.status_changes) {
        if (status.fails() != failing) continue;
        add_row(list, [&] {
          return TableRow{{change.id}, {diffing::status_text(status), {}, tone}};
        });
      }
    });
    add_table({std::move(title)}, std::move(list));
  }

  void add_moves() {
    LimitedTable list{{move_columns()}};
    for (const CaseChange& change : ranked_) {
      for (const Move& move : largest_first(change.moves))
        add_row(list, [&] { return move_row(change, move); });
    }
    add_table({"Moved", "largest first, for each output's own spread"}, std::move(list));
  }

  // A chart for each output, since only its own figures share a scale.
  void add_change_charts() {
    std::vector<ChangeChart> charts;
    for (const CaseChange& change : ranked_) {
      for (const Move& move : change.moves) {
        const std::string subject = chart_subject(move);
        const auto same_scale = [&](const ChangeChart& chart) {
          return chart.x.label == subject && chart.x.percent == move.is_chance;
        };
        auto chart = std::ranges::find_if(charts, same_scale);
        if (chart == charts.end()) {
          if (charts.size() == kMostCharts) continue;
          chart = charts.insert(chart, {subject + ", before and after", {subject, move.is_chance}});
        }
        if (chart->rows.size() == kMostCharted) continue;
        const std::string figure = figure_name(move);
        chart->rows.push_back({change.id + (figure == subject ? "" : ": " + figure),
                               move.before.value, move.after.value});
      }
    }
    for (ChangeChart& chart : charts) {
      drop_shared_scenario(chart);
      blocks_.emplace_back(Chart(std::move(chart)));
    }
  }

  void add_shape_charts() {
    std::size_t drawn = 0;
    for (const CaseChange& change : ranked_) {
      for (const Move& move : change.moves) {
        if (move.kind != Move::Kind::kMean && move.kind != Move::Kind::kDistribution) continue;
        const auto shape = [&](const CaseResult& result) {
          return diffing::shape_of(
              *std::ranges::find(result.outputs, move.output, &OutputResult::name));
        };
        diffing::Shape old = shape(diff_.before->at(change.before));
        diffing::Shape now = shape(diff_.after->at(change.after));
        if (old.outcomes.empty() || now.outcomes.empty()) continue;
        for (Outcome& outcome : old.outcomes) outcome.value += old.bin_width / 2;
        blocks_.emplace_back(Chart(HistogramChart{change.id + ": " + move.output,
                                                  {move.output},
                                                  "after",
                                                  std::move(now.outcomes),
                                                  "before",
                                                  std::move(old.outcomes),
                                                  now.bin_width}));
        if (++drawn == kMostCharts) return;
      }
    }
  }

  void add_ids(std::string title, const std::vector<std::string_view>& ids) {
    LimitedTable list{{{{"case"}}}};
    for (const std::string_view id : ids)
      add_row(list, [&] { return TableRow{{std::string(id)}}; });
    add_table({std::move(title)}, std::move(list));
  }

  // That nothing moved says nothing of what the scenarios leave out, which their descriptions tell.
  void add_coverage() {
    constexpr std::size_t kMostScenarios = 5;
    constexpr std::size_t kMostLines = 3;
    const std::vector<ScenarioFacts>& scenarios = diff_.after->facts.scenarios;
    if (scenarios.size() > kMostScenarios) return;
    const std::size_t blocks_before = blocks_.size();
    for (const ScenarioFacts& scenario : scenarios) {
      if (scenario.description.empty()) continue;
      blocks_.emplace_back(Heading{"Scenario", scenario.name});
      blocks_.emplace_back(Paragraph{std::string(first_lines(scenario.description, kMostLines))});
    }
    if (blocks_.size() == blocks_before) return;
    blocks_.emplace_back(Paragraph{"Only the " + counted(diff_.unchanged.size(), "case") +
                                       " in both results can show a move. A run may leave out some "
                                       "of what its scenario covers.",
                                   Tone::kFaint});
  }

  // Neighbouring cases with the same change share a row.
  void add_inputs() {
    LimitedTable list{{{{"case"}, {"change"}}}};
    std::uint64_t others = 0;
    std::string first;
    std::string shared;
    for_each_change(diff_, [&](const CaseChange& change) {
      if (change.inputs.empty()) return;
      std::string text = diffing::inputs_text(change);
      if (text != shared) {
        first = change.id;
        shared = std::move(text);
        others = 0;
        add_row(list, [&] { return TableRow{{first}, {shared}}; });
      } else if (list.rows <= most_) {
        list.table.rows.back()[0].text = first + " and " + counted(++others, "other");
      }
    });
    add_table({"Inputs changed"}, std::move(list));
  }

  void add_rule(const RuleChange& rule) {
    const std::size_t others = rule.scenarios.size() - 1;
    blocks_.emplace_back(
        Heading{"Rule text changed",
                rule.scenarios.front() + (others > 0 ? " and " + counted(others, "other") : "")});
    std::vector<std::string> listed;
    const auto list = [&](char sign, const std::vector<RuleLine>& lines, std::size_t other_side) {
      const std::size_t room = std::max(most_ / 2, most_ - std::min(most_, other_side));
      for (std::size_t i = 0; i < std::min(lines.size(), room); ++i) {
        listed.push_back(
            fmt::format("{} {}:{}  {}", sign, lines[i].file, lines[i].number, lines[i].text));
      }
    };
    list('-', rule.removed, rule.added.size());
    list('+', rule.added, rule.removed.size());
    blocks_.emplace_back(Listing{fmt::to_string(fmt::join(listed, "\n"))});
    add_remainder(rule.removed.size() + rule.added.size(), "more line");
  }

  const DiffResult& diff_;
  SpooledList<CaseChange> ranked_;  // JSON keeps its own order, which programs rely on
  Spelling spelling_;
  std::size_t most_;
  std::vector<Block>& blocks_;
};

std::string diff_summary(const DiffResult& diff) {
  const std::string compared = counted(diff.moved.size() + diff.unchanged.size(), "case");
  std::string text =
      diff.passed() ? "in " + compared : "in " + count_text(diff.moved.size()) + " of " + compared;
  if (!diff.added.empty()) text += ", " + count_text(diff.added.size()) + " added";
  if (!diff.removed.empty()) text += ", " + count_text(diff.removed.size()) + " removed";
  text += ".";
  if (diff.moved.empty() && diff.unchanged.empty()) {
    text += " No case has the same id in both results, so no figure was compared.";
  }
  if (diff.options.tolerance > 0) text += " Tolerance " + number_text(diff.options.tolerance) + ".";
  if (diff.sampled > 0) {
    text += fmt::format(" {} compared by sample, at alpha {}.", counted(diff.sampled, "output"),
                        number_text(diff.options.alpha));
  }
  if (diff.uncompared > 0)
    text += " " + counted(diff.uncompared, "output") + " had no value to compare.";
  return text;
}

// Keeps the report of a comparison from passing where the run that it belongs to fails. A result
// that was read from a file has an empty summary.
void add_run_failures(Document& document, const ResultStore& run) {
  if (run.summary.failed == 0) return;
  const std::string failed = counted(run.summary.failed, "case");
  if (document.verdict.tone == Tone::kGood) {
    document.verdict = {"FAILED", Tone::kBad};
    document.summary = "the run's own checks in " + failed + ". Unchanged " + document.summary;
  } else {
    document.summary += " " + failed + " failed the run's own checks.";
  }
}

}  // namespace

Document document_of(const DiffResult& diff, const ReportOptions& options) {
  Document document{.title = diffing::kTitle,
                    .verdict = diff.passed() ? StyledText{"Unchanged", Tone::kGood}
                                             : StyledText{"CHANGED", Tone::kBad},
                    .summary = diff_summary(diff)};
  DiffBlocks(diff, options, document.blocks).add_all();
  add_run_failures(document, *diff.after);
  return document;
}

}  // namespace truehit
