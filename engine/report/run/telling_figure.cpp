// The one figure that stands for a passing scenario, in a run that has many.
#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr std::size_t kFoldedLabel = 38;

class TellingFigure final : public Section {
 public:
  TellingFigure(const ScenarioFacts& scenario, Table empty)
      : scenario_(scenario), table_(std::move(empty)) {}

  void add(const CaseResult& result) override {
    for (const OutputResult& output : result.outputs) {
      if (output.shares.empty()) consider(output.figure, output, result, output.name);
      for (const Share& share : output.shares) {
        consider(share.figure, output, result, output.name + " = " + share.choice);
      }
    }
  }

  std::vector<Block> finish() override { return {table_}; }

 private:
  // The most telling figure is a checked rate that is not certain, from a case that refutes a claim
  // about it.
  void consider(const Figure& figure, const OutputResult& output, const CaseResult& result,
                const std::string& name) {
    const auto refuted = std::ranges::find_if(result.claims, [&](const ClaimResult& claim) {
      return claim.expect_refuted && claim.of == output.name;
    });
    const double value = figure.best().value_or(0);
    const int rank = (output.verdict == Verdict::kAgrees ? 8 : 0) +
                     (value != 0 && value != 1 ? 4 : 0) + (refuted != result.claims.end() ? 2 : 0) +
                     (output.kind != OutputKind::kMean ? 1 : 0);
    if (rank <= best_rank_) return;
    best_rank_ = rank;
    const std::string label = case_label(result.id, scenario_.name);
    const FigureText text = figure_text(figure, output.kind, result.trials);
    const Cell subject{
        shortened(printable(label.empty() ? name : name + ", " + label), kFoldedLabel)};
    table_.rows = {{subject,
                    {text.empirical},
                    {text.interval, {}, Tone::kFaint},
                    {figure.exact ? text.exact : text.formula},
                    verdict_cell(output, result)}};
    if (refuted == result.claims.end()) return;
    table_.rows.push_back({subject, note_cell(claim_finding(*refuted, result), Tone::kDoubtful)});
  }

  const ScenarioFacts& scenario_;
  Table table_;
  int best_rank_ = -1;
};

}  // namespace

std::unique_ptr<Section> telling_figure(const ScenarioFacts& scenario, double confidence,
                                        bool with_headings) {
  const auto heading = [&](const std::string& text) { return with_headings ? text : ""; };
  Table table{{{"", Align::kLeft, kFoldedLabel},
               {heading("simulated"), Align::kRight, 9},
               {heading(plain_percent_text(confidence) + " interval"), Align::kRight, 21},
               {heading("analytic"), Align::kRight, 9},
               {heading("verdict")}}};
  return std::make_unique<TellingFigure>(scenario, std::move(table));
}

}  // namespace truehit::report
