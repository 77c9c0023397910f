// The parts of a run's document. Each is given cases as they come, and keeps a bounded amount.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"
#include "engine/text/error.h"

namespace truehit::report {

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

// How much of a run a format shows. Layout apart, this is all that the formats differ in.
struct SizeBudget {
  std::uint64_t rows = kNoLimit;                // of the whole run, which its scenarios share
  std::uint64_t sweep_cases = kNoLimit;         // a longer sweep is thinned
  std::uint64_t scenario_cases = kNoLimit;      // a scenario that would list more is thinned whole
  std::uint64_t thinned_cases = kNoLimit;       // what thinning leaves, besides failures
  std::uint64_t two_input_cases = kNoLimit;     // a longer sweep of two inputs becomes a grid
  std::uint64_t unfolded_scenarios = kNoLimit;  // in a run of more, those that pass are folded
  std::uint64_t failures = 100'000;             // cases whose reasons are listed
  std::uint64_t uncertain_rows = kNoLimit;
  std::uint64_t ranked_rows = kNoLimit;
  std::uint64_t extreme_rows = kNoLimit;       // at each end of a figure
  std::uint64_t distributions = kNoLimit;      // tables
  std::uint64_t distribution_rows = kNoLimit;  // in each
  std::uint64_t table_cases = kNoLimit;        // further cases go on in a new table
  std::uint64_t chart_marks = 0;               // points, cells and bars
};

// Whether `index` is kept when `count` places are thinned to at most `most`, which is 2 or more.
// The first and the last are kept, and those between at one stride.
constexpr bool survives_thinning(std::uint64_t index, std::uint64_t count, std::uint64_t most) {
  if (count <= most) return true;
  const std::uint64_t stride = (count + most - 3) / (most - 1);
  return index % stride == 0 || index + 1 == count;
}

class Section {
 public:
  virtual ~Section() = default;

  virtual void add(const CaseResult& result) = 0;

  // The blocks that no later case can change, and at the end all of the rest.
  virtual std::vector<Block> take_ready() { return {}; }
  virtual std::vector<Block> finish() = 0;
};

// A scenario's heading and tables. It chooses which cases get rows, and counts those that do not.
std::unique_ptr<Section> scenario_tables(const RunFacts& run, const ScenarioFacts& scenario,
                                         const SizeBudget& budget, Spelling spelling);

// A scenario's charts, each kind with a note of what it left out. They draw on `marks_left` in
// turn.
std::unique_ptr<Section> line_charts(const ScenarioFacts& scenario, double confidence,
                                     std::uint64_t& marks_left);
std::unique_ptr<Section> sweep_maps(const ScenarioFacts& scenario, std::uint64_t& marks_left);
std::unique_ptr<Section> matchup_maps(const ScenarioFacts& scenario, std::uint64_t& marks_left);
std::unique_ptr<Section> at_least_charts(const ScenarioFacts& scenario, std::uint64_t& marks_left);
std::unique_ptr<Section> histograms(const ScenarioFacts& scenario, std::uint64_t& marks_left);

inline Paragraph thinned_charts_note() {
  return {"The charts show evenly spaced values of the sweep, not every one.", Tone::kFaint};
}

// Every figure of a scenario with few cases, by its best method.
std::unique_ptr<Section> answer_table(const ScenarioFacts& scenario);

// The table of each number of a run, or of one number. Where there is none, a sentence says why.
std::unique_ptr<Section> distribution_tables(const RunFacts& run, const SizeBudget& budget,
                                             Spelling spelling);
Block distribution_block(const std::string& label, const OutputResult& output,
                         const CaseResult& result, std::uint64_t most_rows, Spelling spelling);

// A table of a passing scenario's most telling figure, and any claim that the figure refutes. These
// tables line up, so only the first in a row needs headings.
std::unique_ptr<Section> telling_figure(const ScenarioFacts& scenario, double confidence,
                                        bool with_headings);

// A histogram of how far each simulated figure lay from its analytic value, in standard errors.
// Empty if the scores are too few to have a shape.
std::unique_ptr<Section> z_score_chart();

// How far the figures move as their uncertain constants do. Empty unless that was measured.
std::unique_ptr<Section> uncertainty_table(std::uint64_t most_rows, Spelling spelling);

}  // namespace truehit::report
