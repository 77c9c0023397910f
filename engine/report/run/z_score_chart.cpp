// A histogram of a run's errors, in standard errors.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

// A z-score is near normal only if many trials fall on each side. That of an output which is
// certain, or nearly so, is almost always about 0, and many such would make a spike.
bool varies_enough(double commonest_share, std::uint64_t trials) {
  constexpr double kFewestOthers = 30;
  return (1 - commonest_share) * static_cast<double>(trials) >= kFewestOthers;
}

bool has_normal_score(const OutputResult& output, const Figure& figure) {
  if (output.kind != OutputKind::kMean) {
    const double chance = figure.best().value_or(0);
    return varies_enough(std::max(chance, 1 - chance), output.n);
  }
  if (!output.distribution) return false;
  const std::vector<Outcome>& table = output.distribution->table;
  double commonest = 0;
  for (const Outcome& outcome : table.empty() ? output.distribution->histogram.shares() : table)
    commonest = std::max(commonest, outcome.probability);
  return varies_enough(commonest, output.n);
}

class ZScoreChart final : public Section {
 public:
  void add(const CaseResult& result) override {
    const auto add_score = [&](const OutputResult& output, const Figure& figure) {
      if (!figure.comparison) return;
      if (!figure.comparison->z || !has_normal_score(output, figure)) {
        ++left_out_;
        return;
      }
      const double z = *figure.comparison->z;
      const double place = (std::clamp(z, -kReach, kReach - kBinWidth) + kReach) / kBinWidth;
      ++counts_[static_cast<std::size_t>(place)];
      ++scores_;
      if (std::abs(z) > std::abs(farthest_)) farthest_ = z;
    };
    for (const OutputResult& output : result.outputs) {
      // The output's own score is that of its worst share, which is not normal.
      if (output.shares.empty()) add_score(output, output.figure);
      for (const Share& share : output.shares) add_score(output, share.figure);
    }
  }

  std::vector<Block> finish() override {
    constexpr std::uint64_t kFewestScores = 20;
    if (scores_ < kFewestScores) return {};
    HistogramChart chart{
        .title = fmt::format("Histogram of {} (the farthest is {})", counted(scores_, "z-score"),
                             rounded_text(farthest_, 3)),
        .x = {"error, in standard errors"},
        .name = "this run",
        .reference_name = "standard normal",
        .bin_width = kBinWidth};
    const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      const double low = kBinWidth * static_cast<double>(bin) - kReach;
      chart.bars.push_back({low, static_cast<double>(counts_[bin]) / static_cast<double>(scores_)});
      chart.reference.push_back({low + kBinWidth / 2, below(low + kBinWidth) - below(low)});
    }
    if (left_out_ == 0) return {Chart(std::move(chart))};
    return {Chart(std::move(chart)),
            Paragraph{"Left out: " + counted(left_out_, "figure") +
                          " whose trials vary too seldom for a normal z-score.",
                      Tone::kFaint}};
  }

 private:
  static constexpr double kReach = 6;  // a larger score counts as this one
  static constexpr double kBinWidth = 0.5;

  std::array<std::uint64_t, static_cast<std::size_t>(2 * kReach / kBinWidth)> counts_{};
  std::uint64_t scores_ = 0;
  std::uint64_t left_out_ = 0;
  double farthest_ = 0;
};

}  // namespace

std::unique_ptr<Section> z_score_chart() {
  return std::make_unique<ZScoreChart>();
}

}  // namespace truehit::report
