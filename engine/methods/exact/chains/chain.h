// An absorbing Markov chain on plain numbers, and the linear systems that it gives.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/tables/factor.h"

namespace truehit::exact {

// A state with no transitions is an exit. Each transition adds a gain to each of a few rewards.
struct Chain {
  std::size_t rewards = 0;
  std::vector<std::size_t> first{0};  // a state's transitions run from its entry up to the next
  Rows targets;
  std::vector<double> chances;  // those of a state are positive, and add up to 1
  std::vector<double> gains;    // `rewards` for each transition

  std::size_t states() const { return first.size() - 1; }
  std::size_t transitions() const { return targets.size(); }
  bool is_exit(std::uint32_t state) const { return first[state] == first[state + 1]; }
  const double* gains_of(std::size_t transition) const {
    return gains.data() + transition * rewards;
  }
};

// The LU factors of I - P, for each strongly connected component of a chain.
//
// A pivot is summed from the chances of leaving its state, and is never 1 less the chance of
// staying (Grassmann, Taksar and Heyman). Nothing is subtracted, so a way out of 1e-9 keeps all its
// digits.
class Elimination {
 public:
  // The transitions that make up P. Any other leaves the chain.
  enum class Moves : std::uint8_t { kAll, kWithoutGain };

  Elimination(const Chain& chain, Moves moves, Budget& budget);

  // The components that hold these states, in topological order.
  Rows components_of(const Rows& states) const;

  // Turns the mass that starts in each state into its expected visits there. What reaches an exit
  // or a trap counts once, where it arrives. `components` must hold all that the mass can reach.
  void spread(std::vector<double>& mass, const Rows& components, Budget& budget) const;

  // For each state, the expected number of moves to an exit or a trap.
  std::vector<double> moves_ahead(Budget& budget) const;

  // The most moves that a path can make: infinite if there is a cycle.
  double longest_path() const;

  // Whether the state is in a component that is never left, and is no exit.
  bool is_trapped(std::uint32_t state) const { return is_trap_[component_of_[state]]; }

 private:
  struct Entry {
    std::uint32_t state;
    double value;
  };

  // A triangular factor without its diagonal, with a row for each place in order_.
  struct Triangle {
    std::vector<std::size_t> first{0};
    std::vector<Entry> entries;

    std::span<const Entry> row(std::size_t place) const {
      return std::span(entries).subspan(first[place], first[place + 1] - first[place]);
    }
  };

  bool is_move(std::size_t transition) const {
    return moves_ == Moves::kAll || *chain_.gains_of(transition) == 0;
  }
  bool stays_within(std::size_t transition, std::uint32_t component) const {
    return is_move(transition) && component_of_[chain_.targets[transition]] == component;
  }

  void find_components();
  void find_traps();
  void eliminate(Budget& budget);

  const Chain& chain_;
  Moves moves_;
  Rows order_;   // the states, component by component in topological order
  Rows starts_;  // each component's first place in order_, and then the end
  Rows component_of_;
  std::vector<bool> is_trap_;
  std::vector<double> pivots_;  // for each place
  Triangle lower_;              // both with their signs turned, so that all entries are positive
  Triangle upper_;
};

}  // namespace truehit::exact
