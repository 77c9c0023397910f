#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "engine/commands/diff/figures.h"
#include "engine/commands/names.h"
#include "engine/report/reports.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::size_t kMostListed = 40;
constexpr std::size_t kMostCharted = 20;
constexpr std::size_t kMostCharts = 6;

// "hit", "result = miss", "damage <= 7"
std::string figure_name(const Move& move) {
  switch (move.kind) {
    case Move::Kind::kShare: return move.output + " = " + move.choice;
    case Move::Kind::kFormula: return "formula of " + move.output;
    case Move::Kind::kDistribution: return move.output + " <= " + rounded_text(move.at);
    case Move::Kind::kDeviation: return "sd of " + move.output;
    case Move::Kind::kGiven: return "given of " + move.output;
    case Move::Kind::kRate:
    case Move::Kind::kMean: break;
  }
  return move.output;
}

// What is not the output's own figure gets a chart and a title of its own.
std::string chart_subject(const Move& move) {
  if (move.kind == Move::Kind::kDistribution) return "share of " + move.output + " up to a value";
  const bool is_apart = move.kind == Move::Kind::kGiven || move.kind == Move::Kind::kDeviation;
  return is_apart ? figure_name(move) : move.output;
}

// A move's values before and after, with enough digits to tell them apart, and its change.
std::array<std::string, 3> move_text(const Move& move) {
  const double size = std::abs(move.change());
  const char* sign = move.change() > 0 ? "+" : "-";
  const auto places = [&](double scale, double least) {
    return static_cast<int>(
        std::clamp(std::ceil(std::log10(scale) - std::log10(size)) + 1, least, 15.0));
  };
  // A closed form may lie outside 0 to 1.
  const auto [low, high] = std::minmax(move.before.value, move.after.value);
  if (move.is_chance && low >= 0 && high <= 1) {
    const int decimals = places(0.01, 3);
    return {percent_text(move.before.value, decimals), percent_text(move.after.value, decimals),
            fmt::format("{}{:.{}f}%", sign, 100 * size, decimals)};
  }
  const int digits = places(std::max(-low, high), 6);
  return {rounded_text(move.before.value, digits), rounded_text(move.after.value, digits),
          sign + rounded_text(size, 4)};
}

std::string basis_text(const Move& move) {
  std::string text(name_of(move.before.basis));
  if (move.after.basis != move.before.basis) {
    text += fmt::format(" to {}", name_of(move.after.basis));
  }
  return move.approximate ? text + " ~" : text;
}

std::string status_text(const StatusChange& status) {
  const std::string output = "the output " + backticked(status.output);
  switch (status.kind) {
    case StatusChange::Kind::kError: return "now ends in an error: " + status.detail;
    case StatusChange::Kind::kCutOff:
      return "a loop's limit cuts trials off, which can hide a change; raise it";
    case StatusChange::Kind::kCutOffRemains:
      return "a loop's limit cuts trials off, but its rule and inputs are the same";
    case StatusChange::Kind::kErrorRemains: return "still ends in an error: " + status.detail;
    case StatusChange::Kind::kOutputRemoved: return output + " is gone";
    case StatusChange::Kind::kKindChanged: return output + " changed from " + status.detail;
    case StatusChange::Kind::kValueLost: return output + " has no value now; roll it or solve it";
    case StatusChange::Kind::kOutputAdded: return output + " is new";
    case StatusChange::Kind::kErrorGone: break;
  }
  return "no longer ends in an error";
}

// "aim: 20 -> 25; dodge: not set -> 4"
std::string inputs_text(const CaseChange& change) {
  std::vector<std::string> parts;
  parts.reserve(change.inputs.size());
  for (const InputChange& input : change.inputs) {
    parts.push_back(fmt::format("{}: {} -> {}", input.name, input.before.value_or("not set"),
                                input.after.value_or("not set")));
  }
  return fmt::to_string(fmt::join(parts, "; "));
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
  const auto [before, after, difference] = move_text(move);
  return {{change.after->id},
          {figure_name(move)},
          {before, move.before.value},
          {after, move.after.value},
          {difference, move.change(), Tone::kBad},
          {basis_text(move)}};
}

std::vector<Column> move_columns() {
  return {{"case"},
          {"figure"},
          {"before", Align::kRight},
          {"after", Align::kRight},
          {"change", Align::kRight},
          {"basis"}};
}

// The cases that moved, and then those that are only noted.
std::vector<std::reference_wrapper<const CaseChange>> changed_cases(const DiffResult& diff) {
  std::vector<std::reference_wrapper<const CaseChange>> all(diff.moved.begin(), diff.moved.end());
  all.insert(all.end(), diff.noted.begin(), diff.noted.end());
  return all;
}

class DiffBlocks {
 public:
  DiffBlocks(const DiffResult& diff, const ReportOptions& options, std::vector<Block>& blocks)
      : diff_(diff),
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
  }

 private:
  void add_table(Heading heading, Table table) {
    if (table.rows.empty()) return;
    const std::size_t rows = table.rows.size();
    table.rows.resize(std::min(rows, most_));
    blocks_.emplace_back(std::move(heading));
    blocks_.emplace_back(std::move(table));
    add_remainder(rows, "more row");
  }

  void add_remainder(std::size_t count, std::string_view noun) {
    if (count <= most_) return;
    const Message text =
        "and " + counted(count - most_, noun) + ". " + setting("all") + " lists each.";
    blocks_.emplace_back(Paragraph{text.spelled(spelling_), Tone::kFaint});
  }

  void add_status_changes(std::string title, bool failing) {
    Table table{{{"case"}, {"what happened"}}};
    for (const CaseChange& change : changed_cases(diff_)) {
      for (const StatusChange& status : change.status_changes) {
        if (status.fails() != failing) continue;
        table.rows.push_back(
            {{change.after->id}, {status_text(status), {}, failing ? Tone::kBad : Tone::kPlain}});
      }
    }
    add_table({std::move(title)}, std::move(table));
  }

  void add_moves() {
    Table table{move_columns()};
    for (const CaseChange& change : diff_.moved) {
      for (const Move& move : change.moves) table.rows.push_back(move_row(change, move));
    }
    add_table({"Moved", "largest first"}, std::move(table));
  }

  // A chart for each output, since only its own figures share a scale.
  void add_change_charts() {
    std::vector<ChangeChart> charts;
    for (const CaseChange& change : diff_.moved) {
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
        chart->rows.push_back({change.after->id + (figure == subject ? "" : ": " + figure),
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
    for (const CaseChange& change : diff_.moved) {
      for (const Move& move : change.moves) {
        if (move.kind != Move::Kind::kMean && move.kind != Move::Kind::kDistribution) continue;
        const auto shape = [&](const CaseResult* result) {
          return diffing::shape_of(
              *std::ranges::find(result->outputs, move.output, &OutputResult::name));
        };
        diffing::Shape old = shape(change.before);
        diffing::Shape now = shape(change.after);
        if (old.outcomes.empty() || now.outcomes.empty()) continue;
        for (Outcome& outcome : old.outcomes) outcome.value += old.bin_width / 2;
        blocks_.emplace_back(Chart(HistogramChart{change.after->id + ": " + move.output,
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

  void add_ids(std::string title, const std::vector<const CaseResult*>& cases) {
    Table table{{{"case"}}};
    for (const CaseResult* result : cases) table.rows.push_back({{result->id}});
    add_table({std::move(title)}, std::move(table));
  }

  // Neighbouring cases with the same change share a row.
  void add_inputs() {
    Table table{{{"case"}, {"change"}}};
    std::uint64_t others = 0;
    std::string first;
    for (const CaseChange& change : changed_cases(diff_)) {
      if (change.inputs.empty()) continue;
      std::string text = inputs_text(change);
      if (!table.rows.empty() && table.rows.back()[1].text == text) {
        table.rows.back()[0].text = first + " and " + counted(++others, "other");
        continue;
      }
      first = change.after->id;
      others = 0;
      table.rows.push_back({{first}, {std::move(text)}});
    }
    add_table({"Inputs changed"}, std::move(table));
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
  if (diff.options.tolerance > 0) text += " Tolerance " + number_text(diff.options.tolerance) + ".";
  if (diff.sampled > 0) {
    text += fmt::format(" {} compared by sample, at alpha {}.", counted(diff.sampled, "output"),
                        number_text(diff.options.alpha));
  }
  if (diff.uncompared > 0)
    text += " " + counted(diff.uncompared, "output") + " had no value to compare.";
  return text;
}

Table diff_data(const DiffResult& diff) {
  Table table{move_columns()};
  const std::size_t move_cells = table.columns.size();
  table.columns.insert(table.columns.end(), {{"status"}, {"detail"}, {"inputs_changed"}});
  const auto add = [&](std::vector<Cell> row, std::string_view status, std::string detail = {},
                       std::string inputs = {}) {
    row.resize(move_cells);
    row.insert(row.end(), {{std::string(status)}, {std::move(detail)}, {std::move(inputs)}});
    table.rows.push_back(std::move(row));
  };
  for (const CaseChange& change : changed_cases(diff)) {
    const std::string inputs = inputs_text(change);
    for (const StatusChange& status : change.status_changes) {
      add({{change.after->id}, {status.output}}, name_of(status.kind), status.detail, inputs);
    }
    for (const Move& move : change.moves) add(move_row(change, move), "moved", {}, inputs);
    if (change.status_changes.empty() && change.moves.empty()) {
      add({{change.after->id}}, "inputs_changed", {}, inputs);
    }
  }
  for (const CaseResult* result : diff.added) add({{result->id}}, "added");
  for (const CaseResult* result : diff.removed) add({{result->id}}, "removed");
  return table;
}

std::vector<JunitCheck> diff_checks(const DiffResult& diff) {
  const std::string suite = "baseline";
  std::vector<JunitCheck> checks;
  for (const CaseChange& change : diff.moved) {
    std::vector<std::string> lines;
    lines.reserve(change.status_changes.size() + change.moves.size());
    for (const StatusChange& status : change.status_changes) lines.push_back(status_text(status));
    for (const Move& move : change.moves) {
      const auto [before, after, difference] = move_text(move);
      lines.push_back(fmt::format("{} moved from {} to {} ({})", figure_name(move), before, after,
                                  basis_text(move)));
    }
    if (!change.inputs.empty()) lines.push_back("inputs: " + inputs_text(change));
    checks.push_back({suite, change.after->id, JunitCheck::Outcome::kFailed,
                      fmt::to_string(fmt::join(lines, "\n"))});
  }
  for (const CaseResult* result : diff.removed) {
    checks.push_back({suite, result->id, JunitCheck::Outcome::kFailed, "the case is gone"});
  }
  for (const CaseResult* result : diff.added) {
    checks.push_back(
        {suite, result->id, JunitCheck::Outcome::kSkipped, "the baseline lacks this case"});
  }
  for (const CaseResult* result : diff.unchanged) checks.push_back({suite, result->id});
  return checks;
}

// Keeps the report of a comparison from passing where the run that it belongs to fails. A result
// that was read from a file has an empty summary.
void add_run_failures(Document& document, const Results& run, Spelling spelling) {
  if (run.summary.failed == 0) return;
  const std::string failed = counted(run.summary.failed, "case");
  if (document.verdict.tone == Tone::kGood) {
    document.verdict = {"FAILED", Tone::kBad};
    document.summary = "the run's own checks in " + failed + ". Unchanged " + document.summary;
  } else {
    document.summary += " " + failed + " failed the run's own checks.";
  }
  const Message why =
      "the case fails its own checks; run it without " + setting("baseline") + " to see why";
  for (const CaseResult& result : run.cases) {
    if (result.passed()) continue;
    document.checks.push_back(
        {"run", result.id, JunitCheck::Outcome::kFailed, why.spelled(spelling)});
  }
}

}  // namespace

Document document_of(const DiffResult& diff, const ReportOptions& options) {
  Document document{.title = "Changes from the baseline",
                    .verdict = diff.passed() ? StyledText{"Unchanged", Tone::kGood}
                                             : StyledText{"CHANGED", Tone::kBad},
                    .summary = diff_summary(diff),
                    .data = diff_data(diff),
                    .checks = diff_checks(diff)};
  DiffBlocks(diff, options, document.blocks).add_all();
  add_run_failures(document, *diff.after, options.spelling);
  return document;
}

}  // namespace truehit
