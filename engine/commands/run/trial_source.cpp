#include "engine/commands/run/trial_source.h"

#include <algorithm>
#include <chrono>

#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// To the scheduler, the whole cluster is one more sampler.
class ClusterSampler final : public Sampler {
 public:
  ClusterSampler(Leader& leader, std::size_t index, const Sampler& local)
      : leader_(leader), index_(index), local_(local) {}

  std::optional<Tally> roll(StreamKey key, TrialRange range,
                            const std::atomic<bool>& stop) const override {
    return leader_.roll(local_, {index_, key, range}, stop);
  }

  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                        const std::atomic<bool>& stop) const override {
    return local_.counted_seconds(key, trials, stop);
  }

 private:
  Leader& leader_;
  std::size_t index_;
  const Sampler& local_;
};

bool has_outputs_of(const Tally& stored, const Rule& rule) {
  return stored.trials == 0 || stored.outputs.size() == rule.outputs.size();
}

}  // namespace

bool can_begin(const Tally& stored, TrialRange range, const Rule& rule) {
  return has_outputs_of(stored, rule) &&
         (stored.trials == range.count ||
          (stored.trials < range.count && stored.trials % kChunkTrials == 0));
}

checkpoint::Record MainTrialSource::saved(const Batch::Entry& entry, std::uint64_t step) {
  if (checkpoint_ == nullptr) return {};
  checkpoint::Record record = checkpoint_->find({entry.index, step});
  if (step == checkpoint::kCarriedStep &&
      (record.tally.trials > entry.source.trials || !has_outputs_of(record.tally, entry.rule))) {
    refuse(entry);
  }
  return record;
}

std::uint64_t MainTrialSource::generation() const {
  return checkpoint_ != nullptr ? checkpoint_->header().history.size() : 0;
}

std::optional<Tally> MainTrialSource::roll(const Batch::Entry& entry, const TrialStep& step,
                                           const StepHooks& hooks) {
  return checkpoint_ != nullptr ? roll_and_save(entry, step, hooks)
                                : share_out(step, step.range, hooks);
}

std::optional<Tally> MainTrialSource::share_out(const TrialStep& step, TrialRange part,
                                                const StepHooks& hooks) {
  const Sampler& local = hooks.sampler();
  if (leader_ == nullptr) return roll_in_parallel(local, step.key, part, stop_, hooks.rolled);
  const ClusterSampler everywhere(*leader_, step.id.case_index, local);
  return roll_in_parallel(everywhere, step.key, part, stop_, hooks.rolled);
}

// Rolls about a second of trials at a time, so that a record never has a gap in its trials.
std::optional<Tally> MainTrialSource::roll_and_save(const Batch::Entry& entry,
                                                    const TrialStep& step, const StepHooks& hooks) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double> kSavePeriod{1};
  const TrialRange range = step.range;
  Tally done = checkpoint_->find(step.id).tally;
  if (!can_begin(done, range, entry.rule)) refuse(entry);
  hooks.read_back(done.trials);

  Clock::time_point last_save = Clock::now();
  std::uint64_t chunks = threads_at_work();
  while (done.trials < range.count) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t count = std::min(chunks * kChunkTrials, range.count - done.trials);
    const std::optional<Tally> more = share_out(step, {range.first + done.trials, count}, hooks);
    if (more) done.merge(*more);
    const Clock::time_point end = Clock::now();
    if (done.trials > 0 &&
        (!more || done.trials == range.count || end - last_save > kSavePeriod / 2)) {
      checkpoint_->save(step.id, done);
      last_save = end;
    }
    if (!more) return std::nullopt;
    const double growth = std::min(kSavePeriod / (end - start), 16.0);
    chunks = std::max<std::uint64_t>(
        threads_at_work(), static_cast<std::uint64_t>(growth * static_cast<double>(chunks)));
  }
  return done;
}

void MainTrialSource::refuse(const Batch::Entry& entry) const {
  checkpoint_->refuse("its trials do not fit the case " + printable(entry.source.id));
}

}  // namespace truehit
