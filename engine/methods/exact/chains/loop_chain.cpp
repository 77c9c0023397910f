#include "engine/methods/exact/chains/loop_chain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "engine/methods/exact/continuous/strata.h"
#include "engine/rule/faults.h"
#include "engine/text/number_format.h"

namespace truehit::exact {
namespace {

// Passes that cost less than this leave nothing to gain.
constexpr double kTicksBeforeChain = 2e5;

// A reward with no higher cap is as well kept in the state, if there are other rewards.
constexpr double kSmallCap = 64;

// Ranges assume at most 2^53 passes, which a loop with no longer a mean than this will not make.
constexpr double kMostMeanPasses = 1e14;

// Where passes over the matrix would cost more than this, a limit is ignored even if the chance of
// reaching it may be kLooseTail times the tail that was asked for, up to kMostOutlasting. The
// outputs still check that it is harmless, and ask for a smaller tail if not.
constexpr double kTicksWorthDoubt = 2e7;
constexpr double kLooseTail = 1e17;
constexpr double kMostOutlasting = 1e-15;

// A trial rounds each gain to the last bit of its total, and the same way each time. The chain does
// not, so the two differ if the total starts out far larger than its gains.
bool start_swamps_gains(const Interval& start, const Chain& chain, std::size_t reward) {
  constexpr double kMostRatio = 1e7;
  double largest = 0;
  for (std::size_t t = 0; t < chain.transitions(); ++t) {
    largest = std::max(largest, std::abs(chain.gains_of(t)[reward]));
  }
  return largest > 0 && nearest_in(start) > kMostRatio * largest;
}

// Throws a TrialError. An inner loop's chance is that of some state, and not of a trial.
[[noreturn]] void fail_as_endless(const Analysis& analysis, ValueId begin, double chance) {
  const bool is_inner = analysis.values[begin].loop != kFalse;
  throw TrialError(
      place_of(*analysis.program.rule, analysis.program[begin].at),
      is_inner ? std::string("this loop can reach a state from which it never ends.")
               : fmt::format("this loop never ends in {}% of trials.", rounded_text(100 * chance)),
      "Let its condition fail in every state that it can reach, or give it a `limit`.");
}

}  // namespace

bool LoopChain::can_help(const LoopSlice& loop, const Program& program, const ValueUses& uses) {
  const auto counts_passes = [&](const LoopVariable& variable) {
    return variable.carried != kFalse && variable.next < program.code.size() &&
           counts_up(program, variable) && !uses.is_reward(variable.carried) &&
           uses.cap(variable.carried) >= loop.max_passes;
  };
  return loop.max_passes >= program.loops[loop.index].most_passes() && loop.limit > 1 &&
         std::ranges::none_of(loop.variables, counts_passes);
}

LoopChain::LoopChain(Propagator& outer, const Step& step, Factor entry, double chance,
                     std::vector<ValueId> outliving)
    : outer_(outer),
      step_(step),
      loop_(*step.loop),
      entry_(std::move(entry)),
      chance_(chance),
      outliving_(std::move(outliving)),
      budget_(outer.detail_ == Detail::kTables
                  ? outer.budget_.beside(1, 0.25)
                  : outer.budget_.beside(loop_.max_runs > 1 ? 0.25 : 0.9, 1)),
      next_try_(kTicksBeforeChain) {
  choose_rewards();
}

// Any reward that is not chosen is part of the state.
void LoopChain::choose_rewards() {
  const ValueUses& uses = *outer_.uses_;
  const auto cap = [&](const LoopVariable& variable) { return uses.cap(variable.carried); };
  const auto is_linear = [&](const LoopVariable& v) { return uses.is_linear(v.carried); };
  std::ranges::copy_if(loop_.variables, std::back_inserter(rewards_),
                       [&](const LoopVariable& v) { return uses.is_reward(v.carried); });
  if (outer_.detail_ == Detail::kMoments && std::ranges::any_of(rewards_, is_linear)) {
    std::erase_if(rewards_, std::not_fn(is_linear));
    return;
  }
  if (rewards_.empty()) return;
  const LoopVariable highest = std::ranges::max(rewards_, {}, cap);
  std::erase_if(rewards_, [&](const LoopVariable& v) { return cap(v) <= kSmallCap; });
  if (rewards_.empty() || outer_.detail_ == Detail::kMoments) rewards_ = {highest};
  way_ = rewards_.size() == 1 ? Way::kTable : Way::kNone;
}

// The search for a chain is not charged to the passes, so it cannot put a loop out of their reach.
std::optional<LoopEnds> LoopChain::keep_up(const PassProgress& progress) {
  const double passes_left = loop_.max_passes - progress.passes;
  if (is_hopeless_ || progress.spent < next_try_ ||
      passes_left * progress.last_pass <= kTicksWorthSaving) {
    return std::nullopt;
  }
  next_try_ = 1.25 * progress.spent;
  // Once the passes find no more states, those that they have are likely to be all.
  const bool end_in_sight = !progress.has_more_states &&
                            (!states_ || states_->ticks_for(progress.states) < progress.spent / 2);
  const double share = end_in_sight ? 1.0 / 2 : 1.0 / 8;
  // A few states with a costly body are all found now, since the passes would meet each of them
  // again and again, and in one factor.
  const bool is_costly =
      progress.states <= StateSpace::kFewStates && progress.last_pass > kTicksWorthSaving;
  const std::size_t states = is_costly ? StateSpace::kFewStates : 0;
  if (!absorption_ && !prepare(share * progress.spent, states, progress.spent)) return std::nullopt;
  const bool takes_steps = way_ == Way::kTable || std::isfinite(horizon_.passes);
  const double step = 3 * static_cast<double>(states_->chain().transitions());
  if (way_ != Way::kNone && (!takes_steps || step < progress.last_pass)) return solve();
  foresee_passes(progress);
  return std::nullopt;
}

std::optional<LoopEnds> LoopChain::solve_at_once() {
  const double allowed = budget_.left();
  const bool is_ready = prepare(HUGE_VAL, 0, HUGE_VAL);
  outer_.budget_.spend(std::min(allowed, budget_.spent()));
  is_hopeless_ = true;
  return is_ready && way_ != Way::kNone ? std::optional(solve()) : std::nullopt;
}

// Returns whether the chain is complete and factorised. A fault is left for the passes to find: it
// may lie in a tail that is left out, as when a stake that doubles overflows.
bool LoopChain::prepare(double ticks_to_explore, std::size_t states_to_explore,
                        double ticks_to_factorise) {
  bool is_explored = false;
  try {
    if (!states_) states_ = std::make_unique<StateSpace>(outer_, step_, entry_, rewards_, budget_);
    is_explored = states_->explore(ticks_to_explore, states_to_explore);
    if (!is_explored) return false;
    Budget work = budget_.beside(std::min(1.0, ticks_to_factorise / budget_.left()), 1);
    // Fill-in is not known in advance, so a failure is followed by a much larger try.
    next_try_ *= 3;
    absorption_ = std::make_unique<Absorption>(states_->chain(), work);
    next_try_ /= 3;
    budget_.spend(work.spent());
  } catch (const OverBudget& excess) {
    is_hopeless_ = !is_explored || excess.is_memory;
  } catch (const Unsolved&) {
    is_hopeless_ = true;
  } catch (const TrialError&) {
    is_hopeless_ = true;
  }
  if (absorption_) settle();
  if (is_hopeless_) states_.reset();
  return absorption_ && !is_hopeless_;
}

// Decides whether the limit can be ignored, and whether the rewards can be had.
void LoopChain::settle() {
  const Chain& chain = states_->chain();
  for (std::size_t row = 0; row < entry_.rows(); ++row) {
    mean_passes_ += entry_.weights[row] * absorption_->passes_ahead(states_->starts()[row]);
  }
  const Program& program = outer_.analysis_.program;
  for (std::size_t i = 0; i < rewards_.size(); ++i) {
    const LoopVariable& reward = rewards_[i];
    const bool is_rounded = !program[reward.carried].range.whole &&
                            start_swamps_gains(program[reward.initial].range, chain, i);
    if (is_rounded || std::ranges::any_of(entry_.find(reward.carried)->cells, is_continuous)) {
      way_ = Way::kNone;
    }
  }
  if (way_ == Way::kTable &&
      (!program[rewards_.front().carried].range.whole ||
       std::ranges::any_of(chain.gains, [](double gain) { return gain < 0; }))) {
    way_ = Way::kNone;
  }
  horizon_.max_tail = outer_.max_tail_ / loop_.max_runs;
  if (loop_.limit == kNoLimit) return refuse_if_endless();

  const auto is_even = [](const std::vector<double>& cells) {
    return std::ranges::min(cells) == std::ranges::max(cells);
  };
  const bool can_follow =
      way_ == Way::kMoments ||
      (way_ == Way::kTable && chain.gains.front() == 1 && is_even(chain.gains) &&
       is_even(entry_.find(rewards_.front().carried)->cells));
  const double ticks = 8.0 * loop_.limit * static_cast<double>(chain.transitions());
  const double harmless =
      !can_follow || ticks > kTicksWorthDoubt
          ? std::min(kLooseTail * horizon_.max_tail, kMostOutlasting / loop_.max_runs)
      : ticks > kTicksWorthSaving ? horizon_.max_tail
                                  : 0;
  if (const double chance = absorption_->chance_of_outlasting(loop_.limit); chance <= harmless) {
    outlasting_ = chance;
    horizon_.max_tail = std::max(horizon_.max_tail, chance);
    return;
  }
  horizon_.passes = loop_.limit;
  if (!can_follow) way_ = Way::kNone;
}

void LoopChain::refuse_if_endless() {
  const Program& program = outer_.analysis_.program;
  const ValueId begin = program.loops[loop_.index].begin;
  const auto refuse = [&](std::string_view what) {
    const Place place = place_of(*program.rule, program[begin].at);
    throw Unsolved(fmt::format("the loop at line {} of {} {}", place.line, place.file, what));
  };
  if (!(mean_passes_ <= kMostMeanPasses)) refuse("makes too many passes for a trial to count");
  if (!(absorption_->most_passes_ahead() <= kMostMeanPasses)) way_ = Way::kNone;
  if (!absorption_->has_trap()) return;
  // The way out may be among the outcomes that were dropped.
  if (states_->left_out_any()) refuse("may never end");
  const Masses ends = absorption_->absorb(
      {states_->starts(), entry_.weights, std::vector<double>(entry_.rows() * rewards_.size())},
      outer_.budget_);
  double endless = 0;
  for (std::size_t i = 0; i < ends.states.size(); ++i) {
    if (!states_->chain().is_exit(ends.states[i])) endless += ends.chances[i];
  }
  fail_as_endless(outer_.analysis_, begin, chance_ * endless);
}

// Gives up early on passes that cannot reach the tail. Well past their mean, it decays steadily.
void LoopChain::foresee_passes(const PassProgress& progress) const {
  if (!absorption_->has_cycle() || absorption_->has_trap()) return;
  double needed = mean_passes_;
  if (progress.passes > 2 * mean_passes_ && progress.chance < chance_) {
    needed = progress.passes * std::log(std::max(horizon_.max_tail, kMinChance) / chance_) /
             std::log(progress.chance / chance_);
  }
  const double passes_ahead = std::min(needed, loop_.max_passes) - progress.passes;
  outer_.budget_.expect(passes_ahead * progress.last_pass / 2);
}

}  // namespace truehit::exact
