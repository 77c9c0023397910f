#include "engine/methods/exact/chains/absorption.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace truehit::exact {
namespace {

// The moments of the mass in each of the states that a start can reach.
class MomentTable {
 public:
  MomentTable(MomentLayout layout, const Rows& states, const Rows& place)
      : layout_(layout), place_(&place), cells_(states.size() * layout.size()) {}

  double* at(std::uint32_t state) { return &cells_[(*place_)[state] * layout_.size()]; }

  void add(const Masses& masses, std::span<const double> origin) {
    for (std::size_t i = 0; i < masses.states.size(); ++i) {
      layout_.add_point(masses.chances[i], masses.rewards.data() + i * layout_.values,
                        origin.data(), at(masses.states[i]));
    }
  }

  void list(std::uint32_t state, std::span<const double> origin, Masses& to, Budget& budget) {
    if (*at(state) == 0) return;
    budget.spend(100 + 20 * layout_.size());
    make_stand_ins(layout_, at(state), origin, [&](double chance, std::span<const double> values) {
      to.add(state, chance, values);
    });
  }

 private:
  MomentLayout layout_;
  const Rows* place_;
  std::vector<double> cells_;
};

}  // namespace

Absorption::Absorption(const Chain& chain, Budget& budget)
    : chain_(chain),
      layout_{chain.rewards},
      all_moves_(chain, Elimination::Moves::kAll, budget),
      passes_ahead_(all_moves_.moves_ahead(budget)),
      longest_path_(all_moves_.longest_path()),
      place_(chain.states()),
      mass_(chain.states()) {
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    has_trap_ = has_trap_ || all_moves_.is_trapped(state);
    most_passes_ahead_ = std::max(most_passes_ahead_, passes_ahead_[state]);
  }
}

// If no state has more than h passes ahead on average, Kac's moment formula gives E T^k <= k! h^k.
// So E exp(s T) <= 1 / (1 - s h), and Chernoff's bound at s = 1 / h - 1 / passes is what follows.
double Absorption::chance_of_outlasting(double passes) const {
  if (longest_path_ <= passes) return 0;
  const double ratio = passes / most_passes_ahead_;
  if (has_trap_ || !(ratio > 1)) return 1;
  return std::max(ratio * std::exp(1 - ratio), kMinChance);
}

Rows Absorption::reach(const Rows& from, Budget& budget) {
  Rows states;
  const auto visit = [&](std::uint32_t state) {
    if (place_[state] < states.size() && states[place_[state]] == state) return;
    place_[state] = static_cast<std::uint32_t>(states.size());
    states.push_back(state);
  };
  std::ranges::for_each(from, visit);
  for (std::size_t done = 0; done < states.size();) {
    const std::uint32_t state = states[done++];
    budget.spend(40 + 3 * (chain_.first[state + 1] - chain_.first[state]));
    for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
      visit(chain_.targets[t]);
    }
  }
  budget.check_memory(std::uint64_t{3} * sizeof(double) * layout_.size() * states.size());
  return states;
}

// Summed over all visits to a state, each moment is what starts there, plus what the gains on the
// way in make of the lower moments, plus what the chain carries in: a system in the same matrix.
Masses Absorption::absorb(const Masses& start, Budget& budget) {
  const Rows states = reach(start.states, budget);
  const Rows components = all_moves_.components_of(states);
  const std::vector<double> origin = origin_for(start.rewards, layout_.values);
  MomentTable visits(layout_, states, place_);
  std::size_t entry = 0;
  for (const std::size_t end_of_order : {std::size_t{1}, 1 + layout_.values, layout_.size()}) {
    if (entry == end_of_order) break;
    MomentTable inflow(layout_, states, place_);
    inflow.add(start, origin);
    for (const std::uint32_t state : states) {
      if (*visits.at(state) == 0 || all_moves_.is_trapped(state)) continue;
      budget.spend((chain_.first[state + 1] - chain_.first[state]) * (3 + layout_.size()));
      for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
        layout_.add_moved(visits.at(state), chain_.chances[t], chain_.gains_of(t),
                          inflow.at(chain_.targets[t]));
      }
    }
    for (; entry < end_of_order; ++entry) {
      for (const std::uint32_t state : states) mass_[state] = inflow.at(state)[entry];
      all_moves_.spread(mass_, components, budget);
      for (const std::uint32_t state : states) {
        visits.at(state)[entry] = std::exchange(mass_[state], 0);
      }
    }
  }
  Masses ends;
  for (const std::uint32_t state : states) {
    if (chain_.is_exit(state) || all_moves_.is_trapped(state)) {
      visits.list(state, origin, ends, budget);
    }
  }
  return ends;
}

Masses Absorption::follow(const Masses& start, Horizon horizon, Budget& budget) {
  const Rows states = reach(start.states, budget);
  const std::vector<double> origin = origin_for(start.rewards, layout_.values);
  const double max_tail = horizon.max_tail * pairwise_sum(start.chances);
  MomentTable now(layout_, states, place_);
  MomentTable next(layout_, states, place_);
  MomentTable ended(layout_, states, place_);
  now.add(start, origin);
  Rows running;
  std::ranges::copy_if(states, std::back_inserter(running), [&](auto s) { return *now.at(s) > 0; });
  Rows arrived;
  Masses ends;
  for (double left = horizon.passes; left > 0 && !running.empty(); --left) {
    std::size_t ticks = 20;
    for (const std::uint32_t state : running) {
      for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
        const std::uint32_t target = chain_.targets[t];
        const bool exits = chain_.is_exit(target);
        double* const to = (exits ? ended : next).at(target);
        if (!exits && *to == 0) arrived.push_back(target);
        layout_.add_moved(now.at(state), chain_.chances[t], chain_.gains_of(t), to);
        ticks += 4 + 2 * layout_.size();
      }
      std::fill_n(now.at(state), layout_.size(), 0);
    }
    budget.spend(ticks);
    std::swap(now, next);
    std::swap(running, arrived);
    arrived.clear();
    double chance = 0;
    for (const std::uint32_t state : running) chance += *now.at(state);
    if (chance < max_tail && (left - 1) * static_cast<double>(ticks) > kTicksWorthSaving) {
      ends.left_out = chance;
      running.clear();
    }
  }
  for (const std::uint32_t state : states) ended.list(state, origin, ends, budget);
  for (const std::uint32_t state : running) now.list(state, origin, ends, budget);
  return ends;
}

}  // namespace truehit::exact
