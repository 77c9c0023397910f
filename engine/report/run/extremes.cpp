#include "engine/report/run/extremes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostFigures = 4;

// A rule may say why an output has no figure by a choice that is certain, so those are quoted.
std::string why_unplaced(const CaseResult& result) {
  if (!result.error.empty()) return "error";
  if (result.is_cut_off()) return "cut off";
  std::string reason;
  for (const OutputResult& output : result.outputs) {
    for (const Share& share : output.shares) {
      if (share.figure.best() != 1) continue;
      reason += fmt::format("{}{}: {}", reason.empty() ? "" : "; ", output.name, share.choice);
    }
  }
  return reason.empty() ? "no figure" : reason;
}

}  // namespace

void TopRows::add(double key, Group group, TableRow row, std::uint64_t most, bool by_group) {
  if (cases_++ > 0 && by_group && group == group_) {
    if (key > rows_.back().first) rows_.back() = {key, std::move(row)};
    return;
  }
  if (rows_.size() / 2 > most) keep_top(most);
  rows_.emplace_back(key, std::move(row));
  group_ = group;
  ++groups_;
}

void TopRows::keep_top(std::uint64_t most) {
  std::ranges::stable_sort(rows_, std::greater{}, [](const auto& row) { return row.first; });
  if (rows_.size() > most) rows_.resize(most);
}

std::vector<TableRow> TopRows::take(std::uint64_t most) {
  keep_top(most);
  std::vector<TableRow> rows;
  rows.reserve(rows_.size());
  for (auto& row : rows_) rows.push_back(std::move(row.second));
  return rows;
}

void Extremes::add_row(const std::string& figure, End end, double key, const CaseResult& result,
                       TableRow cells) {
  constexpr std::size_t kFewGroups = 10;
  const bool by_group =
      most_rows_ != kNoLimit && run_.scenarios[result.scenario].groups.size() > kFewGroups;
  cells.insert(cells.begin(), {name_in_run(run_, result.scenario, result.id)});
  figures_[figure][end].add(key, {result.scenario, result.group}, std::move(cells), most_rows_,
                            by_group);
}

CaseResult Extremes::add_misses(CaseResult result) {
  std::vector<ClaimResult> others;
  for (const ClaimResult& claim : result.claims) {
    const std::string figure = claimed_figure(claim);
    const bool has_room = figures_.contains(figure) || figures_.size() < kMostFigures;
    if (claim.passed() || claim.expect_refuted || (!claim.min && !claim.max) || !has_room) {
      others.push_back(claim);
      continue;
    }
    ++misses_;
    const OutputKind kind = kind_of_claim(claim, result);
    const double actual = claim.actual.value_or(0);
    const Cell value{estimate_text(actual, kind, claim.basis, claim.rounded), actual, Tone::kBad};
    if (claim.verdict != ClaimVerdict::kRefuted) {
      const bool is_near = claim.actual && !result.is_cut_off();
      add_row(figure, kUnplaced, is_near ? 0 : 1, result,
              {{is_near ? value.text + ", too near to tell" : why_unplaced(result)}});
      continue;
    }
    const bool is_high = claim.max && actual > *claim.max;
    const double bound = is_high ? *claim.max : claim.min.value_or(0);
    const Cell limit{kind == OutputKind::kMean ? rounded_text(bound) : plain_percent_text(bound),
                     bound, Tone::kFaint};
    add_row(figure, is_high ? kHigh : kLow, is_high ? actual - bound : bound - actual, result,
            {value, limit});
  }
  result.claims = std::move(others);
  return result;
}

void Extremes::add_figure(const CaseResult& result) {
  const auto output = std::ranges::find_if(
      result.outputs, [](const OutputResult& one) { return one.kind != OutputKind::kShares; });
  if (output == result.outputs.end()) return;
  const std::optional<double> best = output->figure.best();
  if (!best || result.is_cut_off()) {
    return add_row(output->name, kUnplaced, 0, result, {{why_unplaced(result)}});
  }
  if (output->is_disputed(output->figure.basis())) {
    return add_row(output->name, kUnplaced, 0, result, {{"methods differ"}});
  }
  const Cell value{best_text(output->figure, output->kind), best};
  add_row(output->name, kHigh, *best, result, {value});
  add_row(output->name, kLow, -*best, result, {value});
}

std::vector<Block> Extremes::finish() {
  constexpr std::array kOfFigures{"Highest", "Lowest", "Not ranked"};
  constexpr std::array kOfMisses{"Too high", "Too low", "Undecided"};
  std::vector<Block> blocks;
  for (auto& [figure, ends] : figures_) {
    blocks.emplace_back(misses_ > 0 ? Heading{"Outside the target", figure, Tone::kBad}
                                    : Heading{"Both ends", "of " + figure});
    bool is_partial = false;
    bool is_by_group = false;
    for (const End end : {kHigh, kLow, kUnplaced}) {
      TopRows& top = ends[end];
      if (top.cases() == 0) continue;
      Table table{.columns = {{"case"}, {figure, Align::kRight}},
                  .rows = top.take(most_rows_),
                  .caption = misses_ > 0 ? kOfMisses[end] : kOfFigures[end],
                  .is_card = true};
      if (end == kUnplaced) table.columns.back() = {"why"};
      if (misses_ > 0 || end == kUnplaced) table.caption += ": " + counted(top.cases(), "case");
      if (misses_ > 0 && end != kUnplaced) {
        table.columns.push_back({end == kHigh ? "max" : "min", Align::kRight});
      }
      is_partial = is_partial || table.rows.size() < top.cases();
      is_by_group = is_by_group || top.groups() < top.cases();
      blocks.emplace_back(std::move(table));
    }
    if (!is_partial) continue;
    blocks.emplace_back(
        Paragraph{fmt::format("These are the farthest{}. {} lists each.",
                              is_by_group ? ", with one case for each sweep" : "",
                              misses_ > 0 ? spelling_({"all"}) : spelling_({"sort", figure})),
                  Tone::kFaint});
  }
  return blocks;
}

}  // namespace truehit::report
