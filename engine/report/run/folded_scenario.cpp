#include "engine/report/run/folded_scenario.h"

#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/case_rows.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr std::size_t kFoldedLabel = 38;

}  // namespace

// The most telling figure is a checked rate that is not certain, from a case that refutes a claim
// about it.
void FoldedScenario::consider(const Figure& figure, const OutputResult& output,
                              const CaseResult& result, const std::string& name) {
  const auto refuted = std::ranges::find_if(result.claims, [&](const ClaimResult& claim) {
    return claim.expect_refuted && claim.of == output.name;
  });
  const double value = figure.best().value_or(0);
  const int rank = (output.verdict == Verdict::kAgrees ? 8 : 0) +
                   (value != 0 && value != 1 ? 4 : 0) + (refuted != result.claims.end() ? 2 : 0) +
                   (output.kind != OutputKind::kMean ? 1 : 0);
  if (rank <= best_rank_) return;
  best_rank_ = rank;
  refutation_ = refuted == result.claims.end() ? "" : claim_finding(*refuted, result);
  const std::string label = case_label(result.id, scenario_.name);
  const FigureText text = figure_text(figure, output.kind, result.trials);
  row_ = {{shortened(printable(label.empty() ? name : name + ", " + label), kFoldedLabel)},
          {text.empirical},
          {text.interval, {}, Tone::kFaint},
          {figure.exact ? text.exact : text.formula},
          verdict_cell(output, result)};
}

void FoldedScenario::add(const CaseResult& result) {
  counts_.add(result);
  for (const OutputResult& output : result.outputs) {
    if (output.shares.empty()) consider(output.figure, output, result, output.name);
    for (const Share& share : output.shares) {
      consider(share.figure, output, result, output.name + " = " + share.choice);
    }
  }
}

std::vector<Block> FoldedScenario::blocks(double confidence, bool with_headings) const {
  const auto heading = [&](const std::string& text) { return with_headings ? text : ""; };
  Table table{{{"", Align::kLeft, kFoldedLabel},
               {heading("simulated"), Align::kRight, 9},
               {heading(plain_percent_text(confidence) + " interval"), Align::kRight, 21},
               {heading("analytic"), Align::kRight, 9},
               {heading("verdict")}}};
  if (!row_.empty()) table.rows.push_back(row_);
  if (!refutation_.empty())
    table.rows.push_back({row_[0], note_cell(refutation_, Tone::kDoubtful)});
  std::vector<Block> blocks{Heading{
      scenario_.name, '(' + counted(counts_.cases, "case") + ": " + summary_counts(counts_) + ')'}};
  if (!scenario_.description.empty()) blocks.emplace_back(Paragraph{scenario_.description});
  blocks.emplace_back(std::move(table));
  return blocks;
}

}  // namespace truehit::report
