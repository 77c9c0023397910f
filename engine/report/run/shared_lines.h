// Sweeps of the same input in one chart, so that crossing lines show which case wins where.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/charts/charts.h"

namespace truehit::report {

// Where a case lies on an axis. A value that is no number is added to the axis's names.
double place_on(ChartAxis& axis, const ScalarValue& value);

// The `min` and `max` that a case claims of an output's rate or mean, if they are plain numbers.
std::vector<Level> claimed_levels(const CaseResult& result, const std::string& output);

class SharedLines {
 public:
  // `sweeps` of the scenario's groups sweep `input` alone.
  SharedLines(const ScenarioFacts& scenario, std::string input, std::size_t sweeps);

  void add(const CaseResult& result);

  // One for each rate and mean. Too many sweeps for that are divided: matchups by their opponent,
  // from the highest figure down, and others in order.
  std::vector<LineChart> charts() &&;

 private:
  void begin_group(const CaseResult& first);
  LineChart& chart_of(const OutputResult& output, const CaseResult& result);

  const ScenarioFacts* scenario_;
  std::string input_;
  bool is_by_opponent_;
  bool is_divided_;
  bool is_first_output_only_;
  std::optional<std::size_t> group_;
  std::size_t groups_seen_ = 0;
  std::string part_;                            // of that group: what its charts are of
  std::string line_;                            // and its name in them
  std::map<std::string, std::size_t> colours_;  // by a line's name
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // by part and output
  std::vector<LineChart> charts_;
  std::map<std::string, std::uint64_t> groups_of_parts_;
};

}  // namespace truehit::report
