#include "engine/methods/exact/chains/chain.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

namespace truehit::exact {

Elimination::Elimination(const Chain& chain, Moves moves, Budget& budget)
    : chain_(chain), moves_(moves) {
  budget.spend(500 + 80 * chain.states() + 12 * chain.transitions());
  budget.hold(80 * chain.states());
  find_components();
  find_traps();
  eliminate(budget);
}

// Tarjan's algorithm, with a stack of its own. It finds the last component first.
void Elimination::find_components() {
  constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  const auto states = static_cast<std::uint32_t>(chain_.states());
  Rows number(states, kNone);
  Rows lowest(states);
  Rows open;
  Rows ends{0};
  std::vector<std::pair<std::uint32_t, std::size_t>> path;  // each state, and its next transition
  std::uint32_t numbered = 0;
  component_of_.assign(states, kNone);
  const auto enter = [&](std::uint32_t state) {
    number[state] = lowest[state] = numbered++;
    open.push_back(state);
    path.emplace_back(state, chain_.first[state]);
  };
  for (std::uint32_t root = 0; root < states; ++root) {
    if (number[root] == kNone) enter(root);
    while (!path.empty()) {
      const std::uint32_t state = path.back().first;
      if (const std::size_t next = path.back().second++; next < chain_.first[state + 1]) {
        const std::uint32_t target = chain_.targets[next];
        if (!is_move(next) || component_of_[target] != kNone) continue;
        lowest[state] = std::min(lowest[state], number[target]);
        if (number[target] == kNone) enter(target);
        continue;
      }
      path.pop_back();
      if (!path.empty()) {
        lowest[path.back().first] = std::min(lowest[path.back().first], lowest[state]);
      }
      if (lowest[state] != number[state]) continue;
      while (component_of_[state] == kNone) {
        component_of_[open.back()] = static_cast<std::uint32_t>(ends.size() - 1);
        order_.push_back(open.back());
        open.pop_back();
      }
      // States are numbered breadth first, so once reversed this is the order of Cuthill and McKee.
      // It keeps fill-in within a band, and leaves for last a start to which many states return.
      std::sort(order_.begin() + ends.back(), order_.end());
      ends.push_back(static_cast<std::uint32_t>(order_.size()));
    }
  }
  std::ranges::reverse(order_);
  starts_.reserve(ends.size());
  for (std::size_t i = ends.size(); i-- > 0;) starts_.push_back(states - ends[i]);
  for (std::uint32_t& component : component_of_) {
    component = static_cast<std::uint32_t>(ends.size() - 2) - component;
  }
}

void Elimination::find_traps() {
  is_trap_.assign(starts_.size() - 1, true);
  for (std::uint32_t state = 0; state < chain_.states(); ++state) {
    const std::uint32_t component = component_of_[state];
    bool leaves = chain_.is_exit(state);
    for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1] && !leaves; ++t) {
      leaves = !stays_within(t, component);
    }
    if (leaves) is_trap_[component] = false;
  }
}

// Row by row: each move to an earlier state is replaced by the moves on from there. All moves out
// of the component count as one, so that they cause no fill-in.
void Elimination::eliminate(Budget& budget) {
  const std::size_t states = order_.size();
  Rows place_of(states);
  for (std::uint32_t place = 0; place < states; ++place) place_of[order_[place]] = place;
  std::vector<double> leaving(states);
  std::vector<double> row(states);
  std::priority_queue<std::uint32_t, Rows, std::greater<>> filled;  // the places of row's entries
  pivots_.assign(states, 1);
  for (std::uint32_t place = 0; place < states; ++place) {
    const std::uint32_t state = order_[place];
    const auto add = [&](std::uint32_t target, double chance) {
      if (target == state) return;
      if (row[target] == 0) filled.push(place_of[target]);
      row[target] += chance;
    };
    const bool ends = chain_.is_exit(state) || is_trapped(state);
    for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1] && !ends; ++t) {
      if (stays_within(t, component_of_[state])) {
        add(chain_.targets[t], chain_.chances[t]);
      } else {
        leaving[place] += chain_.chances[t];
      }
    }
    double onward = 0;
    std::size_t entries = 0;
    for (; !filled.empty(); ++entries) {
      const std::uint32_t other = filled.top();
      filled.pop();
      const double chance = std::exchange(row[order_[other]], 0);
      if (other > place) {
        upper_.entries.push_back({order_[other], chance});
        onward += chance;
        continue;
      }
      const double visits = chance / pivots_[other];
      lower_.entries.push_back({order_[other], visits});
      if (leaving[other] > 0) leaving[place] += chance_of_both(visits, leaving[other]);
      budget.spend(2 * upper_.row(other).size());
      for (const Entry& entry : upper_.row(other)) {
        add(entry.state, chance_of_both(visits, entry.value));
      }
    }
    budget.spend(40 * entries);
    budget.hold(2 * sizeof(Entry) * entries);
    lower_.first.push_back(lower_.entries.size());
    upper_.first.push_back(upper_.entries.size());
    if (!ends) pivots_[place] = leaving[place] + onward;
  }
}

Rows Elimination::components_of(const Rows& states) const {
  Rows components(states.size());
  std::ranges::transform(states, components.begin(), [&](auto s) { return component_of_[s]; });
  std::ranges::sort(components);
  components.erase(std::unique(components.begin(), components.end()), components.end());
  return components;
}

void Elimination::spread(std::vector<double>& mass, const Rows& components, Budget& budget) const {
  std::size_t entries = 0;
  // The mass may be a moment, and so negative. A chance must not underflow to 0.
  const auto pass_on = [&](double from, double share, std::uint32_t to) {
    mass[to] += from > 0 ? chance_of_both(from, share) : from * share;
    ++entries;
  };
  for (const std::uint32_t component : components) {
    const std::uint32_t begin = starts_[component];
    const std::uint32_t end = starts_[component + 1];
    entries += end - begin;
    for (std::uint32_t place = begin; place < end; ++place) {
      if (mass[order_[place]] == 0) continue;
      const double visits = mass[order_[place]] /= pivots_[place];
      for (const Entry& entry : upper_.row(place)) pass_on(visits, entry.value, entry.state);
    }
    for (std::uint32_t place = end; place-- > begin;) {
      const std::uint32_t state = order_[place];
      const double visits = mass[state];
      if (visits == 0) continue;
      for (const Entry& entry : lower_.row(place)) pass_on(visits, entry.value, entry.state);
      for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
        if (!is_move(t) || stays_within(t, component)) continue;
        pass_on(visits, chain_.chances[t], chain_.targets[t]);
      }
    }
  }
  budget.spend(20 + 4 * entries);
}

std::vector<double> Elimination::moves_ahead(Budget& budget) const {
  budget.spend(3 * (chain_.transitions() + lower_.entries.size() + upper_.entries.size()));
  std::vector<double> ahead(order_.size());
  for (auto component = static_cast<std::uint32_t>(is_trap_.size()); component-- > 0;) {
    const std::uint32_t begin = starts_[component];
    const std::uint32_t end = starts_[component + 1];
    if (is_trap_[component] || chain_.is_exit(order_[begin])) continue;
    for (std::uint32_t place = begin; place < end; ++place) {
      const std::uint32_t state = order_[place];
      double sum = 1;
      for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
        if (!is_move(t) || stays_within(t, component)) continue;
        sum += chain_.chances[t] * ahead[chain_.targets[t]];
      }
      for (const Entry& entry : lower_.row(place)) sum += entry.value * ahead[entry.state];
      ahead[state] = sum;
    }
    for (std::uint32_t place = end; place-- > begin;) {
      double& sum = ahead[order_[place]];
      for (const Entry& entry : upper_.row(place)) sum += entry.value * ahead[entry.state];
      sum /= pivots_[place];
    }
  }
  return ahead;
}

double Elimination::longest_path() const {
  std::vector<double> before(order_.size());
  double longest = 0;
  for (const std::uint32_t state : order_) {
    longest = std::max(longest, before[state]);
    for (std::size_t t = chain_.first[state]; t < chain_.first[state + 1]; ++t) {
      if (stays_within(t, component_of_[state])) return std::numeric_limits<double>::infinity();
      double& after = before[chain_.targets[t]];
      if (is_move(t)) after = std::max(after, before[state] + 1);
    }
  }
  return longest;
}

}  // namespace truehit::exact
