// The charts of a run, gathered a case at a time in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/charts/charts.h"

namespace truehit::report {

// One output as lines, over a sweep of one input.
class SweepChart {
 public:
  SweepChart(std::string title, const OutputResult& output, const AxisFacts& axis,
             double confidence);

  // Returns false if thinning leaves the case without a point.
  bool add(const CaseResult& result);
  const LineChart& chart() const { return chart_; }

 private:
  void add_points(const OutputResult& output, double x, bool failed);
  void add_point(const std::string& name, Series::Style style, const ChartPoint& point);

  LineChart chart_;
  std::string simulated_name_;
  std::uint64_t size_;
  std::uint64_t cases_ = 0;
  std::uint64_t failures_ = 0;
};

// The sampled histogram of a mean over its exact one. Nothing if it has only one value.
std::optional<Chart> distribution_chart(std::string title, const OutputResult& output);

// How far each simulated figure of a run lay from its analytic value, in standard errors.
class ZScoreChart {
 public:
  void add(const CaseResult& result);

  // A histogram under the standard normal. Nothing if the scores are too few to have a shape.
  std::optional<Chart> chart() const;

 private:
  static constexpr double kReach = 6;  // a larger score counts as this one
  static constexpr double kBinWidth = 0.5;

  std::array<std::uint64_t, static_cast<std::size_t>(2 * kReach / kBinWidth)> counts_{};
  std::uint64_t scores_ = 0;
  double farthest_ = 0;
};

}  // namespace truehit::report
