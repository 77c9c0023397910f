// Finds the states of a loop and the transitions between them, by running its body once for each.
#pragma once

#include <span>
#include <vector>

#include "engine/methods/exact/chains/chain.h"
#include "engine/methods/exact/propagator.h"

namespace truehit::exact {

// A state is all that a pass reads but the rewards. An exit is all of the loop's other results.
class StateSpace {
 public:
  // `entry` holds the carried values with which the loop can start, and the invariants that vary.
  // `rewards` are some of the loop's variables. All work is charged to `budget`.
  StateSpace(const Propagator& outer, const Step& step, const Factor& entry,
             std::vector<LoopVariable> rewards, Budget& budget);

  // So few states go through the body one by one, which keeps their draws independent.
  static constexpr std::size_t kFewStates = 64;

  // Goes on until the budget has spent about `ticks`, and past that while no more than `states` are
  // known. Returns whether all states have been found.
  // Throws if the loop is no chain on numbers, or a state lies past its limit.
  bool explore(double ticks, std::size_t states);

  // What exploring this many states would cost, or as many as are known if that is more.
  double ticks_for(std::size_t states) const;

  const Chain& chain() const { return chain_; }
  const Rows& starts() const { return starts_; }  // the state of each row of `entry`

  // The value in a state of the variable with this result, which is no reward.
  double value_in(std::uint32_t state, ValueId result) const;

  // Adds to `outer` what the body left out or doubts, in a loop of this many passes on average.
  void report_to(Propagator& outer, double passes) const;
  bool left_out_any() const { return neglected_ > 0 || body_.has_pruned_; }

 private:
  // One number of a state's key. An invariant is its own `next`.
  struct Part {
    LoopVariable variable;
    double cap = 0;
    bool tells_states = false;
  };

  const double* key_of(std::uint32_t state) const { return &keys_[state * key_.size()]; }
  std::size_t slot_for(const double* key) const;
  std::uint32_t find_or_add(std::span<const Cells> cells, std::size_t row, bool runs,
                            std::uint32_t passes);
  void run_body(const Rows& batch);
  void add_transitions(const Factor& after, const Rows& batch);
  void add_transition(std::uint32_t target, double chance, std::vector<double>& gains);
  void pass_over_exits();

  const Step& step_;
  Budget& budget_;
  ValueId origin_;  // the column that says which state of a batch a row came from
  std::vector<PeakStep> peaks_;
  Propagator body_;
  std::vector<Part> parts_;
  std::vector<LoopVariable> rewards_;
  std::vector<ValueId> after_pass_;

  std::vector<double> key_;             // the parts, then whether the loop runs on
  std::vector<double> keys_;            // of each state that is known
  Rows passes_to_;                      // the fewest that reach each such state
  Rows index_;                          // a hash table of them
  std::vector<std::size_t> last_into_;  // the latest transition into each, if any
  Rows starts_;
  Chain chain_;               // has the states that have been explored, which are the first of them
  std::size_t explored_ = 0;  // less the exits
  std::size_t running_ = 0;   // the known states, less the exits
  std::size_t batch_size_ = 1;

  // Bounds for a pass from any state, as in the Propagator.
  double neglected_ = 0;
  double stray_chance_ = 0;
  std::vector<double> cuts_;
};

}  // namespace truehit::exact
