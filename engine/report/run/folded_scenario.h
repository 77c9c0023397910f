// A passing scenario in a few lines, for a run that has many.
#pragma once

#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"

namespace truehit::report {

class FoldedScenario {
 public:
  explicit FoldedScenario(const ScenarioFacts& scenario) : scenario_(scenario) {}

  void add(const CaseResult& result);
  bool passed() const { return counts_.passed(); }

  // The counts, the most telling figure, and any claim that the figure refutes. The columns of
  // folded scenarios line up, so only the first in a row needs headings.
  std::vector<Block> blocks(double confidence, bool with_headings) const;

 private:
  void consider(const Figure& figure, const OutputResult& output, const CaseResult& result,
                const std::string& name);

  const ScenarioFacts& scenario_;
  RunSummary counts_;
  int best_rank_ = -1;
  TableRow row_;
  std::string refutation_;
};

}  // namespace truehit::report
