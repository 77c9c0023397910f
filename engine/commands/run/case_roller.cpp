#include "engine/commands/run/case_roller.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// To the scheduler, the whole cluster is one more sampler.
class ClusterSampler final : public Sampler {
 public:
  ClusterSampler(Leader& leader, std::size_t index, std::unique_ptr<Sampler> local)
      : leader_(leader), index_(index), local_(std::move(local)) {}

  std::optional<Tally> roll(StreamKey key, TrialRange range,
                            const std::atomic<bool>& stop) const override {
    return leader_.roll(*local_, {index_, key, range}, stop);
  }

 private:
  Leader& leader_;
  std::size_t index_;
  std::unique_ptr<Sampler> local_;
};

}  // namespace

bool CaseRoller::extend(Tally& tally, std::uint64_t trials, Stream stream) {
  tally.outputs.resize(evaluation_.program().outputs.size());
  const TrialRange range{tally.trials, trials - tally.trials};
  if (range.count == 0) return true;
  StreamKey key = stream_key(source_.seed, source_.id);
  if (stream == Stream::kPilot) key.case_hash = ~key.case_hash;
  context_.planned(range.count);
  const std::optional<Tally> more =
      context_.checkpoint != nullptr ? roll_and_save(key, range, stream) : roll(key, range);
  if (more) tally.merge(*more);
  return more.has_value();
}

std::optional<Tally> CaseRoller::roll(StreamKey key, TrialRange range) {
  if (!sampler_) {
    sampler_ = evaluation_.make_sampler(context_.options.sampler_kind);
    if (context_.options.leader != nullptr) {
      sampler_ =
          std::make_unique<ClusterSampler>(*context_.options.leader, index_, std::move(sampler_));
    }
  }
  return roll_in_parallel(*sampler_, key, range, context_.stop, context_.rolled);
}

// It goes in stretches of about a second, after each of which all trials so far are finished.
std::optional<Tally> CaseRoller::roll_and_save(StreamKey key, TrialRange range, Stream stream) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double> kStretchTime{1};
  const StepId id{index_, steps_++};
  Tally done = context_.checkpoint->find(id);
  const bool fits =
      done.trials == range.count || (done.trials < range.count && done.trials % kChunkTrials == 0);
  if (done.trials > 0 && (!fits || done.outputs.size() != evaluation_.program().outputs.size())) {
    throw InputError("the checkpoint's trials do not fit the case " + source_.id +
                     ". Remove it to start afresh.");
  }
  context_.resumed(done.trials, stream == Stream::kSample);

  Clock::time_point saved = Clock::now();
  std::uint64_t chunks = threads_at_work();
  while (done.trials < range.count) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t count = std::min(chunks * kChunkTrials, range.count - done.trials);
    const std::optional<Tally> more = roll(key, {range.first + done.trials, count});
    if (more) done.merge(*more);
    const Clock::time_point end = Clock::now();
    if (done.trials > 0 &&
        (!more || done.trials == range.count || end - saved > kStretchTime / 2)) {
      context_.checkpoint->save(id, done);
      saved = end;
    }
    if (!more) return std::nullopt;
    const double growth = std::min(kStretchTime / (end - start), 16.0);
    chunks = std::max<std::uint64_t>(
        threads_at_work(), static_cast<std::uint64_t>(growth * static_cast<double>(chunks)));
  }
  return done;
}

}  // namespace truehit
