// One run of a loop as an absorbing Markov chain: whether that is right and pays, and its results.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/methods/exact/chains/absorption.h"
#include "engine/methods/exact/chains/state_space.h"

namespace truehit::exact {

// How far the passes of a loop have got.
struct PassProgress {
  double passes = 0;
  double spent = 0;      // the ticks of all passes
  double last_pass = 0;  // and of the latest
  double chance = 1;     // that the loop is still running
  std::size_t states = 0;
  bool has_more_states = false;  // than before the latest pass
};

// Where the trials that enter a loop end up. Chances are among all trials.
struct LoopEnds {
  Factor rows;           // the outer values that outlive the loop, then its results
  Rows cut_off;          // the rows that its limit stopped
  double neglected = 0;  // bounds the chance of the tail that is left out
};

class LoopChain {
 public:
  // False for a loop whose states cannot recur, since one of its variables counts the passes.
  static bool can_help(const LoopSlice& loop, const Program& program, const ValueUses& uses);

  // `entry` has the states of the first pass, given that the loop is entered, as it is with
  // `chance`.
  LoopChain(Propagator& outer, const Step& step, Factor entry, double chance,
            std::vector<ValueId> outliving);

  // Spends a share of what the passes have cost on the chain, and gives the whole loop's ends once
  // that is the quicker way. Throws if the chain shows that they are out of reach.
  std::optional<LoopEnds> keep_up(const PassProgress& progress);

  // The loop's ends with no passes at all, if the budget allows.
  std::optional<LoopEnds> solve_at_once();

 private:
  // What is found of the rewards.
  enum class Way : std::uint8_t { kMoments, kTable, kNone };

  void choose_rewards();
  bool prepare(double ticks_to_explore, std::size_t states_to_explore, double ticks_to_factorise);
  void settle();
  void refuse_if_endless();
  void foresee_passes(const PassProgress& progress) const;

  // loop_ends.cpp
  LoopEnds solve();
  Masses start_of(const Rows& rows) const;
  void note_ranges() const;
  void append(const Masses& masses, std::uint32_t entry_row, LoopEnds& ends) const;

  Propagator& outer_;
  const Step& step_;
  const LoopSlice& loop_;
  Factor entry_;
  double chance_;
  std::vector<ValueId> outliving_;
  std::vector<LoopVariable> rewards_;
  Way way_ = Way::kMoments;
  Budget budget_;  // for finding the chain
  std::unique_ptr<StateSpace> states_;
  std::unique_ptr<Absorption> absorption_;
  bool is_hopeless_ = false;
  double next_try_;         // the cost of the passes at which the chain is next worked on
  double mean_passes_ = 0;  // with no limit
  Horizon horizon_;
  double outlasting_ = 0;  // bounds the chance of reaching a limit that is ignored
};

}  // namespace truehit::exact
