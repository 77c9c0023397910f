// The share of a case's trials in which an output meets a comparison.
#pragma once

#include "engine/evaluate/evaluator.h"
#include "engine/scenario/measure.h"

namespace truehit {

// Whether what a table leaves out of a long loop could show in a chance that is read off it.
bool is_too_rare_for_table(const ExactOutput& exact, double chance);

// It reads the share off the output's own table or histogram where it can. A continuous output or a
// long loop may have no table, so there the comparison is solved by itself. A histogram's cell may
// lie across the threshold, and then the comparison is rolled by itself.
class TailEvaluation {
 public:
  // `whole` is of the output, once its case is solved and rolled. The case's inputs must outlive
  // this. Of `methods` it uses `exact`, and what Evaluator::roll() does.
  TailEvaluation(const Evidence& whole, const Measure& measure, Evaluator& evaluator,
                 const Methods& methods, double budget_share);
  TailEvaluation(const TailEvaluation&) = delete;
  TailEvaluation& operator=(const TailEvaluation&) = delete;

  Evidence evidence() const { return evaluation_.evidence(output_); }  // of a rate

  // The first sample decides whether there is a second, so each has half of a test's level.
  static constexpr double kShareOfLevel = 0.5;

 private:
  Rule rule_;
  std::size_t output_;
  Evaluation evaluation_;
};

// Whether a rate, or the share of the value `share_of`, falls short of 1 only in the tail that its
// table leaves out. The solver follows a loop further for a rare event than for a likely one, so
// this asks it for the opposite.
bool fails_far_out(const Evidence& whole, std::size_t output, std::optional<double> share_of,
                   Evaluator& evaluator, double budget_share);

}  // namespace truehit
