#include "engine/commands/run/cluster/worker_slot.h"

#include <chrono>
#include <exception>

#include "engine/commands/run/cluster/result_bytes.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// Whether a step is too short to be worth sharing among the ranks, or saving in parts. Either
// answer gives the same tally.
bool is_short_step(const Sampler& sampler, const TrialStep& step, const std::atomic<bool>& stop) {
  constexpr std::uint64_t kProbeTrials = 1024;
  constexpr std::uint64_t kMostTrials = 1024 * kChunkTrials;
  constexpr double kMostSeconds = 0.1;
  if (step.range.count <= kChunkTrials) return true;
  if (step.range.count > kMostTrials) return false;
  try {
    const double work = sampler.counted_seconds(step.key, kProbeTrials, stop).value_or(0);
    return work / kProbeTrials * static_cast<double>(step.range.count) <= kMostSeconds;
  } catch (const TrialError&) {
    return false;  // the case's error must come from its own trials
  }
}

}  // namespace

std::optional<std::string> WorkerSlot::serve() {
  while (std::optional<std::string> next = inbox_()) {
    ByteReader in(*next);
    const std::uint64_t kind = in.word();
    number_ = in.word();
    if (kind == cluster::kStepDone) return next;
    try {
      if (kind == cluster::kRoll) {
        roll_slice(cluster::read_order(in));
      } else {
        run_cases(in);
      }
    } catch (const TrialError& error) {
      send(message(cluster::kTrialError).text(error.what()));
    } catch (const std::exception& error) {
      send(message(cluster::kFailed).text(error.what()));
    }
  }
  return std::nullopt;
}

void WorkerSlot::roll_slice(const RollOrder& order) {
  if (!sampler_ || !entry_ || entry_->index != order.case_index) {
    sampler_.reset();
    const Batch::Entry& entry = entry_.emplace(context_.batch[order.case_index]);
    sampler_ = evaluation_.emplace(entry.rule, entry.source.inputs)
                   .make_sampler(context_.options.sampler_kind);
  }
  const std::optional<Tally> tally =
      threads_at_work() == 1
          ? sampler_->roll(order.key, order.range, context_.closing)
          : roll_in_parallel(*sampler_, order.key, order.range, context_.closing, {});
  if (tally) send(message(cluster::kRolled).tally(*tally));
}

void WorkerSlot::run_cases(ByteReader& order) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const std::uint64_t first = order.word();
  const std::uint64_t end = order.word();
  const CaseContext context{.options = context_.options,
                            .levels = {order.real(), order.real()},
                            .trial_seconds = context_.settings.trial_seconds,
                            .ranking_level = context_.batch.share_of(context_.settings.alpha),
                            .stop = context_.closing,
                            .evaluator = context_.evaluator,
                            .trials = *this,
                            .solves_first = true,
                            .counts = counts_,
                            .offer_progress = [] {}};
  has_checkpoint_ = order.word() != 0;
  generation_ = order.word();
  records_.clear();
  while (order.left() > 0) {
    const checkpoint::StepId id{order.word(), order.word()};
    records_[id] = order.text();
  }

  std::vector<CaseResult> results;
  for (std::uint64_t index = first; index < end; ++index) {
    try {
      std::optional<CaseResult> result = run_case(context_.batch[index], context);
      if (!result) return;
      results.push_back(std::move(*result));
    } catch (const InputError&) {
      break;  // the leader meets it again, and reports it as one process does
    }
    if (Clock::now() - start > cluster::kLongestOrder) break;
  }
  ByteWriter out = with_news(cluster::kJudged);
  for (CaseResult& result : results) cluster::write_result(out, std::move(result));
  send(out);
}

checkpoint::Record WorkerSlot::saved(const Batch::Entry& entry, std::uint64_t step) {
  const auto found = records_.find({entry.index, step});
  return found != records_.end() ? checkpoint::read_record(found->second) : checkpoint::Record{};
}

std::optional<Tally> WorkerSlot::roll(const Batch::Entry& entry, const TrialStep& step,
                                      const StepHooks& hooks) {
  Tally stored = saved(entry, step.id.step).tally;
  if (stored.trials == step.range.count && can_begin(stored, step.range, entry.rule)) {
    hooks.read_back(stored.trials);
    return stored;
  }
  if (stored.trials > 0 || !is_short_step(hooks.sampler(), step, context_.closing)) {
    return ask_leader(step, hooks);
  }
  std::optional<Tally> tally =
      roll_in_parallel(hooks.sampler(), step.key, step.range, context_.closing, hooks.rolled);
  if (tally && has_checkpoint_) unsaved_.emplace_back(step.id, *tally);
  return tally;
}

std::optional<Tally> WorkerSlot::ask_leader(const TrialStep& step, const StepHooks& hooks) {
  ByteWriter out = with_news(cluster::kLongStep);
  cluster::write_order(out.word(step.id.step), {step.id.case_index, step.key, step.range});
  send(out);
  const std::optional<std::string> answer = serve();
  if (!answer) return std::nullopt;

  ByteReader in(*answer);
  in.word();  // the kind and the slot
  in.word();
  const std::uint64_t read_back = in.word();
  const std::uint64_t rolled = in.word();
  hooks.read_back(read_back);
  hooks.rolled(rolled);
  counts_.trials_done -= read_back + rolled;  // the leader has counted them as they came
  if (in.word() == cluster::kTrialError) throw TrialError(std::string(in.text()));
  return in.tally();
}

ByteWriter WorkerSlot::message(cluster::Kind kind) const {
  return ByteWriter().word(kind).word(number_);
}

ByteWriter WorkerSlot::with_news(cluster::Kind kind) {
  ByteWriter out = message(kind);
  for (std::atomic<std::uint64_t>* count : counts_.all()) out.word(count->exchange(0));
  out.word(unsaved_.size());
  for (const auto& [id, tally] : unsaved_) out.word(id.case_index).word(id.step).tally(tally);
  unsaved_.clear();
  return out;
}

}  // namespace truehit
