// Where a case's trials come from: the checkpoint if it has them, else this machine or the cluster.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/format.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {

class Checkpoint;

// The trials that a case asks for at one time.
struct TrialStep {
  checkpoint::StepId id;
  StreamKey key;
  TrialRange range;
};

// What a step needs of its case.
struct StepHooks {
  std::function<const Sampler&()> sampler;  // not called if all of the trials were saved
  RolledCallback rolled;
  RolledCallback read_back;
};

// Any number of threads may use one at once, unless it says otherwise.
class TrialSource {
 public:
  virtual ~TrialSource() = default;

  // With no trials if the step was never saved.
  virtual checkpoint::Record saved(const Batch::Entry& entry, std::uint64_t step) = 0;

  // How often the checkpoint's trials were carried over from other releases.
  virtual std::uint64_t generation() const = 0;

  // Gives nothing if the run was stopped. Throws the TrialError of the first faulty trial.
  // Unless a precision is sought it may give fewer trials, and the case is judged on those.
  virtual std::optional<Tally> roll(const Batch::Entry& entry, const TrialStep& step,
                                    const StepHooks& hooks) = 0;

  // Where a source that serves one run several times keeps a case's solution. It has no outputs
  // until the case is solved.
  virtual ExactSolution* kept_solution(std::size_t /*case_index*/) { return nullptr; }
};

// Whether `stored` can be the first trials of `range`, or all of them.
bool can_begin(const Tally& stored, TrialRange range, const Rule& rule);

// The source of one process, or of rank 0. It has the checkpoint, and shares out the chunks.
class MainTrialSource final : public TrialSource {
 public:
  // Either pointer may be null.
  MainTrialSource(Checkpoint* checkpoint, Leader* leader, const std::atomic<bool>& stop)
      : checkpoint_(checkpoint), leader_(leader), stop_(stop) {}

  checkpoint::Record saved(const Batch::Entry& entry, std::uint64_t step) override;
  std::uint64_t generation() const override;
  std::optional<Tally> roll(const Batch::Entry& entry, const TrialStep& step,
                            const StepHooks& hooks) override;

  Checkpoint* checkpoint() const { return checkpoint_; }

 private:
  std::optional<Tally> roll_and_save(const Batch::Entry& entry, const TrialStep& step,
                                     const StepHooks& hooks);
  std::optional<Tally> share_out(const TrialStep& step, TrialRange part, const StepHooks& hooks);
  [[noreturn]] void refuse(const Batch::Entry& entry) const;

  Checkpoint* checkpoint_;
  Leader* leader_;
  const std::atomic<bool>& stop_;
};

}  // namespace truehit
