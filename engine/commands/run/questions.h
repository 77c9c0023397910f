// Gets the figures that claims and a ranking ask of a case, once it is solved and rolled.
#pragma once

#include "engine/commands/run/run_case.h"

namespace truehit {

// `level` is the chance that a sample's interval is wrong.
struct Questions {
  const Batch::Entry& entry;
  const Evaluation& evaluation;
  const CaseContext& context;
  const std::vector<OutputResult>& outputs;  // as they were judged

  ClaimResult judge(const Claim& claim, Interval target, double level) const;
  Standing standing(const Measure& measure, double level) const;

  // A table that leaves out a long loop's tail may still end where its values do. This asks the
  // solver about each end that is too likely to be where a tail was cut.
  void settle_ends(std::size_t output, DistributionResult& distribution) const;
};

}  // namespace truehit
