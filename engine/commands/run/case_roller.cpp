#include "engine/commands/run/case_roller.h"

#include <algorithm>
#include <utility>

#include "engine/commands/run/trial_source.h"
#include "engine/evaluate/default_trials.h"

namespace truehit {

CaseRoller::CaseRoller(const Batch::Entry& entry, Evaluation& evaluation,
                       const CaseContext& context)
    : entry_(entry), evaluation_(evaluation), context_(context), trials_(entry.source.trials) {
  carried_ = context.trials.saved(entry, checkpoint::kCarriedStep);
  if (carried_.tally.trials > 0) generation_ = context.trials.generation();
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
  // Another release may have counted the work otherwise. Its trials are all kept, and a sample that
  // it ended inside a chunk cannot be added to.
  const std::uint64_t saved = context_.trials.saved(entry_, steps_).tally.trials;
  const std::uint64_t kept = std::min(evaluation_.tally().trials + saved, source.trials);
  trials_ = saved % kChunkTrials == 0 ? std::max(trials_, kept) : kept;
  context_.counts.trials_waived += source.trials - trials_;
  return trials_;
}

void CaseRoller::extend_to(std::uint64_t trials) {
  const TrialRange range{next_trial_, trials - evaluation_.tally().trials};
  if (range.count == 0) return;
  next_trial_ += (range.count + kChunkTrials - 1) / kChunkTrials * kChunkTrials;
  planned_ += range.count;
  context_.counts.trials_planned += range.count;
  const TrialStep step{{entry_.index, steps_++}, in_pilot_ ? pilot_key(key_) : key_, range};
  const auto read_back = [this](std::uint64_t count) {
    if (!in_pilot_) context_.counts.trials_resumed += count;
    count_done(count);
  };
  const StepHooks hooks{.sampler = [this]() -> const Sampler& { return sampler(); },
                        .rolled = [this](std::uint64_t count) { count_done(count); },
                        .read_back = read_back};
  const std::optional<Tally> more = context_.trials.roll(entry_, step, hooks);
  if (!more) throw Interrupted();
  evaluation_.tally().merge(*more);
}

void CaseRoller::count_done(std::uint64_t trials) {
  done_ += trials;
  context_.counts.trials_done += trials;
  context_.offer_progress();
}

const Sampler& CaseRoller::sampler() {
  if (!sampler_) sampler_ = evaluation_.make_sampler(context_.options.sampler_kind);
  return *sampler_;
}

}  // namespace truehit
