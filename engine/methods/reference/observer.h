// Lets a caller watch the plain walk as it rolls trials.
#pragma once

#include "engine/methods/tally/trials.h"
#include "engine/rule/inputs.h"
#include "engine/rule/tree.h"

namespace truehit {

// An observer is told of scalars only, never of lists or records.
class WalkObserver {
 public:
  virtual ~WalkObserver() = default;

  // Returns whether to roll another trial.
  virtual bool begin_trial() = 0;

  virtual void drew(const Expr& site, double a, double b, double result) = 0;
  virtual void operated(const Expr& site, double first_operand) = 0;
  virtual void assigned(const Statement& statement, double value) = 0;  // a name or an output
  virtual void entered(const Expr& call) = 0;                  // after its arguments are worked out
  virtual void returned(const Expr& call, double result) = 0;  // meaningless for a list
};

// Rolls the trials that the reference sampler starts with under `key`.
void observe_trials(const Rule& rule, const Inputs& inputs, StreamKey key, WalkObserver& observer);

}  // namespace truehit
