// The table of a counter, from a chain.
//
// A counter never falls, so its values can be taken in turn, from the lowest. The mass that arrives
// at one value spreads over the moves that gain nothing, which is a linear system, and then leaves
// by an exit or moves on to a higher value. So the cost follows the counter's values, and not the
// passes: three deaths in a billion tries take three steps.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/methods/exact/chains/absorption.h"

namespace truehit::exact {

class Absorption::Tabulation {
 public:
  Tabulation(Absorption& owner, const Masses& start, Horizon horizon, double cap, Budget& budget)
      : owner_(owner),
        chain_(owner.chain_),
        budget_(budget),
        total_(pairwise_sum(start.chances)),
        max_tail_(horizon.max_tail),
        first_(std::ranges::min(start.rewards)),
        last_(first_ + horizon.passes),
        cap_(cap),
        likely_end_(std::min(last_, std::isfinite(last_) ? estimate_end(start)
                                                         : std::min(cap, estimate_end(start)))),
        states_(owner.reach(start.states, budget)),
        ended_(states_.size()),
        ended_value_(std::min(first_, cap)) {
    for (std::size_t i = 0; i < start.states.size(); ++i) {
      arrivals_at(start.rewards[i])[owner_.place_[start.states[i]]] += start.chances[i];
    }
    for (const std::uint32_t state : states_) {
      if (chain_.is_exit(state)) exits_.push_back(state);
    }
  }

  Masses run(double ticks_per_value) {
    const Rows components = owner_.moves_without_gain_->components_of(states_);
    const double spent_before = budget_.spent();
    double next_look = kTicksWorthSaving;
    std::size_t running_before = 0;
    while (!waiting_.empty()) {
      budget_.spend(ticks_per_value + static_cast<double>(50 + 3 * states_.size()));
      const double value = take_lowest();
      if (value == last_) return finish_with(value);
      if (value >= cap_ && !std::isfinite(last_)) {
        owner_.all_moves_.spread(owner_.mass_, owner_.all_moves_.components_of(states_), budget_);
        collect_exits(value);
        for (const std::uint32_t state : states_) owner_.mass_[state] = 0;
        break;
      }
      if (owner_.has_move_without_gain_) {
        owner_.moves_without_gain_->spread(owner_.mass_, components, budget_);
      }
      collect_exits(value);
      const std::size_t running = move_on(value);

      // A chain with no cycle and ever fewer states may soon end, and leave no tail at all.
      const bool may_go_on = owner_.has_cycle() || running >= running_before;
      running_before = running;
      if (moved_ < max_tail_ * total_ && may_go_on && chance_waiting() < max_tail_ * total_) {
        ends_.left_out = chance_waiting();
        break;
      }
      if (const double spent = budget_.spent() - spent_before; spent > next_look) {
        next_look *= 2;
        budget_.expect(ticks_ahead(value, spent));
      }
    }
    list_ended();
    return std::move(ends_);
  }

 private:
  // The value at which a gamma distribution with the counter's mean and variance has a tail of
  // max_tail_, or somewhat less.
  double estimate_end(const Masses& start) const {
    if (owner_.has_trap()) return HUGE_VAL;
    const Masses ends = owner_.absorb(start, budget_);
    double mean = 0;
    double square = 0;
    for (std::size_t i = 0; i < ends.chances.size(); ++i) {
      const double gain = ends.rewards[i] - first_;
      mean += ends.chances[i] / total_ * gain;
      square += ends.chances[i] / total_ * gain * gain;
    }
    if (!(mean > 0)) return first_;
    const double variance = std::max(0.0, square - mean * mean);
    return first_ + mean + std::max(std::sqrt(2 * variance * folds()), variance / mean * folds());
  }

  double folds() const { return -std::log(std::max(max_tail_, kMinChance)); }

  // The lesser of two projections, since a jackpot misleads the first and a late end the second.
  double ticks_ahead(double value, double spent) const {
    const double by_value = (likely_end_ - value) / (value - first_ + 1);
    const double folds_so_far = std::log(total_ / chance_waiting());
    const double by_decay = folds_so_far > 0 ? folds() / folds_so_far - 1 : HUGE_VAL;
    return spent * std::min(by_value, by_decay);
  }

  std::vector<double>& arrivals_at(double value) {
    if (!std::isfinite(last_)) value = std::min(value, cap_);
    if (const auto found = waiting_.find(value); found != waiting_.end()) return found->second;
    if (spare_.empty()) {
      budget_.check_memory((std::uint64_t{waiting_.size()} + 1) *
                           (100 + sizeof(double) * states_.size()));
      return waiting_.try_emplace(value, states_.size()).first->second;
    }
    spare_.key() = value;
    return waiting_.insert(std::exchange(spare_, {})).position->second;
  }

  // Moves the mass that waits at the lowest value to mass_, and returns that value.
  double take_lowest() {
    spare_ = waiting_.extract(waiting_.begin());
    for (std::size_t i = 0; i < states_.size(); ++i) {
      owner_.mass_[states_[i]] = std::exchange(spare_.mapped()[i], 0);
    }
    if (!is_small_whole(spare_.key())) {
      throw Unsolved("a total is too large for the solver's arithmetic");
    }
    return spare_.key();
  }

  // Sends the visits in mass_ along the moves that gain. Returns the number of states that had any.
  std::size_t move_on(double value) {
    std::size_t running = 0;
    std::size_t ticks = 0;
    double gain = 0;
    double* arrivals = nullptr;
    moved_ = 0;
    for (const std::uint32_t state : states_) {
      const double visits = std::exchange(owner_.mass_[state], 0);
      if (visits == 0) continue;
      ++running;
      for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
        ticks += 3;
        if (chain_.gains[t] == 0) continue;
        if (chain_.gains[t] != gain) {
          gain = chain_.gains[t];
          arrivals = arrivals_at(value + gain).data();
          ticks += 20;
        }
        const double chance = chance_of_both(visits, chain_.chances[t]);
        arrivals[owner_.place_[chain_.targets[t]]] += chance;
        moved_ += chance;
      }
    }
    budget_.spend(ticks);
    return running;
  }

  double chance_waiting() const {
    budget_.spend(waiting_.size() * (10 + states_.size()));
    double chance = 0;
    for (const auto& [value, arrivals] : waiting_) chance += pairwise_sum(arrivals);
    return chance;
  }

  void collect(std::uint32_t state) {
    ended_[owner_.place_[state]] += std::exchange(owner_.mass_[state], 0);
  }

  void collect_exits(double value) {
    if (std::min(value, cap_) != ended_value_) list_ended();
    ended_value_ = std::min(value, cap_);
    for (const std::uint32_t state : exits_) collect(state);
  }

  // The last pass has been made, so all mass ends where it is.
  Masses finish_with(double value) {
    collect_exits(value);
    list_ended();
    exits_ = states_;
    collect_exits(value);
    list_ended();
    return std::move(ends_);
  }

  void list_ended() {
    for (const std::uint32_t state : exits_) {
      const double chance = std::exchange(ended_[owner_.place_[state]], 0);
      if (chance > 0) ends_.add(state, chance, {&ended_value_, 1});
    }
    budget_.check_memory(40 * ends_.states.size());
  }

  using Waiting = std::map<double, std::vector<double>>;

  Absorption& owner_;
  const Chain& chain_;
  Budget& budget_;
  double total_;
  double max_tail_;
  double first_;  // the counter's lowest value
  double last_;   // its value after the horizon's last pass
  double cap_;
  double likely_end_;
  Rows states_;
  Rows exits_;
  Waiting waiting_;  // for each higher value, the mass that arrives at it in each of states_
  Waiting::node_type spare_;
  double moved_ = 0;           // the chance that went on from the latest value
  std::vector<double> ended_;  // the mass in each of states_ that ended with ended_value_
  double ended_value_;
  Masses ends_;
};

Masses Absorption::tabulate(const Masses& start, Horizon horizon, double cap,
                            double ticks_per_value, Budget& budget) {
  if (!moves_without_gain_) {
    moves_without_gain_.emplace(chain_, Elimination::Moves::kWithoutGain, budget);
    has_move_without_gain_ = std::ranges::count(chain_.gains, 0) > 0;
  }
  return Tabulation(*this, start, horizon, cap, budget).run(ticks_per_value);
}

}  // namespace truehit::exact
