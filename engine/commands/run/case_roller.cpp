#include "engine/commands/run/case_roller.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/strings.h"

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

CaseRoller::CaseRoller(std::size_t index, Evaluation& evaluation, const Case& source,
                       const CaseContext& context)
    : index_(index), evaluation_(evaluation), source_(source), context_(context) {
  if (context.checkpoint != nullptr) {
    carried_ = context.checkpoint->find({index, checkpoint::kCarriedStep});
    require_fit(carried_.tally, carried_.tally.trials <= source.trials);
    if (carried_.tally.trials > 0) generation_ = context.checkpoint->header().history.size();
  }
  // Each generation has a key of its own, so its trials are independent of the carried ones,
  // however their release cut its streams into chunks.
  sample_.key = stream_key(source.seed, source.id + std::string(generation_, '\n'));
  pilot_.key = {sample_.key.seed, ~sample_.key.case_hash};
}

void CaseRoller::extend_pilot(Tally& tally, std::uint64_t trials) {
  extend(tally, trials, pilot_);
}

void CaseRoller::extend_sample(Tally& tally, std::uint64_t trials) {
  if (tally.trials == 0 && carried_.tally.trials > 0) {
    tally = carried_.tally;
    context_.planned(tally.trials);
    context_.resumed(tally.trials, true);
  }
  extend(tally, trials, sample_);
}

void CaseRoller::extend(Tally& tally, std::uint64_t trials, Stream& stream) {
  tally.outputs.resize(evaluation_.program().outputs.size());
  const TrialRange range{stream.next_trial, trials - tally.trials};
  if (range.count == 0) return;
  stream.next_trial += (range.count + kChunkTrials - 1) / kChunkTrials * kChunkTrials;
  context_.planned(range.count);
  const std::optional<Tally> more =
      context_.checkpoint != nullptr ? roll_and_save(stream, range) : roll(stream.key, range);
  if (!more) throw Interrupted();
  tally.merge(*more);
}

void CaseRoller::require_fit(const Tally& stored, bool count_fits) const {
  const bool outputs_fit = stored.outputs.size() == evaluation_.program().outputs.size();
  if (stored.trials == 0 || (count_fits && outputs_fit)) return;
  context_.checkpoint->refuse("its trials do not fit the case " + printable(source_.id));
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

// Rolls about a second of trials at a time, so that a record never has a gap in its trials.
std::optional<Tally> CaseRoller::roll_and_save(const Stream& stream, TrialRange range) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double> kSavePeriod{1};
  const checkpoint::StepId id{index_, steps_++};
  Tally done = context_.checkpoint->find(id).tally;
  require_fit(done, done.trials == range.count ||
                        (done.trials < range.count && done.trials % kChunkTrials == 0));
  context_.resumed(done.trials, &stream == &sample_);

  Clock::time_point saved = Clock::now();
  std::uint64_t chunks = threads_at_work();
  while (done.trials < range.count) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t count = std::min(chunks * kChunkTrials, range.count - done.trials);
    const std::optional<Tally> more = roll(stream.key, {range.first + done.trials, count});
    if (more) done.merge(*more);
    const Clock::time_point end = Clock::now();
    if (done.trials > 0 && (!more || done.trials == range.count || end - saved > kSavePeriod / 2)) {
      context_.checkpoint->save(id, done);
      saved = end;
    }
    if (!more) return std::nullopt;
    const double growth = std::min(kSavePeriod / (end - start), 16.0);
    chunks = std::max<std::uint64_t>(
        threads_at_work(), static_cast<std::uint64_t>(growth * static_cast<double>(chunks)));
  }
  return done;
}

}  // namespace truehit
