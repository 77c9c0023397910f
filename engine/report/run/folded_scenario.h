// A passing scenario in a few lines, for a run that has many.
#pragma once

#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/page.h"

namespace truehit::report {

class FoldedScenario {
 public:
  explicit FoldedScenario(const ScenarioFacts& scenario) : scenario_(scenario) {}

  void add(const CaseResult& result);
  bool passed() const { return counts_.passed(); }

  // Its counts, its most telling figure, and any claim that this refutes. The columns line up
  // with those of any other, so they need headings only once.
  void print(Page& page, double confidence, bool with_headings) const;

 private:
  void consider(const Figure& figure, const OutputResult& output, const CaseResult& result,
                const std::string& name);

  const ScenarioFacts& scenario_;
  RunSummary counts_;
  int best_rank_ = -1;
  std::vector<StyledText> row_;
  std::string refutation_;
};

}  // namespace truehit::report
