#include "engine/commands/run/case_roller.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/evaluate/default_trials.h"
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

  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                        const std::atomic<bool>& stop) const override {
    return local_->counted_seconds(key, trials, stop);
  }

 private:
  Leader& leader_;
  std::size_t index_;
  std::unique_ptr<Sampler> local_;
};

}  // namespace

CaseRoller::CaseRoller(const Batch::Entry& entry, Evaluation& evaluation,
                       const CaseContext& context)
    : entry_(entry), evaluation_(evaluation), context_(context), trials_(entry.source.trials) {
  if (context.checkpoint != nullptr) {
    carried_ = context.checkpoint->find({entry.index, checkpoint::kCarriedStep});
    require_fit(carried_.tally, carried_.tally.trials <= entry.source.trials);
    if (carried_.tally.trials > 0) generation_ = context.checkpoint->header().history.size();
  }
  // Each generation has a key of its own, so its trials are independent of the carried ones,
  // however their release cut its streams into chunks.
  key_ = stream_key(entry.source.seed, entry.source.id + std::string(generation_, '\n'));
}

void CaseRoller::begin_sample() {
  in_pilot_ = false;
  next_trial_ = 0;
  const std::uint64_t carried = carried_.tally.trials;
  evaluation_.tally() = std::move(carried_.tally);
  planned_ += carried;
  context_.counts.trials_planned += carried;
  context_.counts.trials_resumed += carried;
  count_done(carried);
}

std::uint64_t CaseRoller::settle_trials() {
  const Case& source = entry_.source;
  if (!source.trials_are_default || !has_unlimited_loop(evaluation_.program())) return trials_;
  trials_ =
      affordable_trials(sampler(), key_, source.trials, context_.trial_seconds, context_.stop);
  if (context_.checkpoint != nullptr) {
    // Another release may have counted the work otherwise. Its trials are all kept, and a sample
    // that it ended inside a chunk cannot be added to.
    const std::uint64_t saved = context_.checkpoint->find({entry_.index, steps_}).tally.trials;
    const std::uint64_t kept = std::min(evaluation_.tally().trials + saved, source.trials);
    trials_ = saved % kChunkTrials == 0 ? std::max(trials_, kept) : kept;
  }
  context_.counts.trials_waived += source.trials - trials_;
  return trials_;
}

void CaseRoller::extend_to(std::uint64_t trials) {
  const TrialRange range{next_trial_, trials - evaluation_.tally().trials};
  if (range.count == 0) return;
  next_trial_ += (range.count + kChunkTrials - 1) / kChunkTrials * kChunkTrials;
  planned_ += range.count;
  context_.counts.trials_planned += range.count;
  const auto more = context_.checkpoint != nullptr ? roll_and_save(range) : roll(range);
  if (!more) throw Interrupted();
  evaluation_.tally().merge(*more);
}

void CaseRoller::count_done(std::uint64_t trials) {
  done_ += trials;
  context_.counts.trials_done += trials;
  context_.offer_progress();
}

void CaseRoller::require_fit(const Tally& stored, bool count_fits) const {
  const bool outputs_fit = stored.outputs.size() == entry_.rule.outputs.size();
  if (stored.trials == 0 || (count_fits && outputs_fit)) return;
  context_.checkpoint->refuse("its trials do not fit the case " + printable(entry_.source.id));
}

const Sampler& CaseRoller::sampler() {
  if (!sampler_) {
    sampler_ = evaluation_.make_sampler(context_.options.sampler_kind);
    if (Leader* leader = context_.options.leader) {
      sampler_ = std::make_unique<ClusterSampler>(*leader, entry_.index, std::move(sampler_));
    }
  }
  return *sampler_;
}

std::optional<Tally> CaseRoller::roll(TrialRange range) {
  return roll_in_parallel(sampler(), in_pilot_ ? pilot_key(key_) : key_, range, context_.stop,
                          [this](std::uint64_t trials) { count_done(trials); });
}

// Rolls about a second of trials at a time, so that a record never has a gap in its trials.
std::optional<Tally> CaseRoller::roll_and_save(TrialRange range) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double> kSavePeriod{1};
  const checkpoint::StepId id{entry_.index, steps_++};
  Tally done = context_.checkpoint->find(id).tally;
  require_fit(done, done.trials == range.count ||
                        (done.trials < range.count && done.trials % kChunkTrials == 0));
  if (!in_pilot_) context_.counts.trials_resumed += done.trials;
  count_done(done.trials);

  Clock::time_point saved = Clock::now();
  std::uint64_t chunks = threads_at_work();
  while (done.trials < range.count) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t count = std::min(chunks * kChunkTrials, range.count - done.trials);
    const std::optional<Tally> more = roll({range.first + done.trials, count});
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
