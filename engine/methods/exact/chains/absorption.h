// Where the mass that starts in a chain ends, and with what rewards.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "engine/methods/exact/chains/chain.h"
#include "engine/methods/exact/chains/stand_ins.h"

namespace truehit::exact {

// Passes that cost less than this are all made, however unlikely they are.
inline constexpr double kTicksWorthSaving = 2e6;

// Parts of a distribution over a chain's states and the values of its rewards.
struct Masses {
  Rows states;
  std::vector<double> chances;
  std::vector<double> rewards;  // Chain::rewards for each part
  double left_out = 0;          // the chance of a tail that no part holds

  void add(std::uint32_t state, double chance, std::span<const double> values) {
    states.push_back(state);
    chances.push_back(chance);
    rewards.insert(rewards.end(), values.begin(), values.end());
  }
};

// How far mass is followed, where no linear system gives its end.
struct Horizon {
  double passes = std::numeric_limits<double>::infinity();  // after which it stays where it is
  double max_tail = 0;                                      // the share that may be left out
};

class Absorption {
 public:
  // Factorises the chain, which must outlive this.
  Absorption(const Chain& chain, Budget& budget);

  bool has_trap() const { return has_trap_; }
  bool has_cycle() const { return longest_path_ == std::numeric_limits<double>::infinity(); }
  double passes_ahead(std::uint32_t state) const { return passes_ahead_[state]; }  // on average
  double most_passes_ahead() const { return most_passes_ahead_; }

  // A bound on the chance of more than this many passes, from any state.
  double chance_of_outlasting(double passes) const;

  // The exits and traps that `start` reaches, with stand-ins for the rewards at each.
  Masses absorb(const Masses& start, Budget& budget);

  // The same by passes over the matrix. Mass that the horizon stops ends in a state that is no
  // exit.
  Masses follow(const Masses& start, Horizon horizon, Budget& budget);

  // tabulation.cpp: the exits with the true values of a counter, which is the only reward and gains
  // whole numbers of 0 or more. Values past `cap` count as `cap`. A horizon with a last pass needs
  // every gain to be 1, and one starting value. Each value costs `ticks_per_value` more, and a
  // table that is plainly too long for the budget is given up early.
  Masses tabulate(const Masses& start, Horizon horizon, double cap, double ticks_per_value,
                  Budget& budget);

 private:
  class Tabulation;

  Rows reach(const Rows& from, Budget& budget);

  const Chain& chain_;
  MomentLayout layout_;
  Elimination all_moves_;
  std::optional<Elimination> moves_without_gain_;
  std::vector<double> passes_ahead_;
  double most_passes_ahead_ = 0;
  double longest_path_;
  bool has_trap_ = false;
  bool has_move_without_gain_ = false;
  // For each state, so that a start that reaches few of them costs little.
  Rows place_;                // in the latest list of reach()
  std::vector<double> mass_;  // all 0 between calls
};

}  // namespace truehit::exact
