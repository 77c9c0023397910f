// How much of each value of a slice its goals need. The less that is, the fewer states a loop has.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "engine/methods/exact/slice/slice.h"

namespace truehit::exact {

// rewards.cpp: for each value, whether it is the kCarried of a reward. That is a variable which its
// loop only adds to and never reads, so that a pass does the same whatever its value.
std::vector<bool> find_rewards(const Analysis& analysis, const Steps& steps, Budget& budget);

class ValueUses {
 public:
  ValueUses(const Analysis& analysis, const Steps& steps, std::span<const Goal> goals,
            Budget& budget);

  bool is_reward(ValueId carried) const;

  // No goal can tell a value above this from the cap itself. It is 1 for `n > 0`.
  double cap(ValueId id) const;

  // Whether the value comes from a reward, and goes only into the mean of an output that is linear
  // in it. Its first two moments are then all that matter.
  bool is_linear(ValueId id) const { return uses_[id].from_reward && !uses_[id].nonlinear; }

 private:
  struct Use {
    double cap = -std::numeric_limits<double>::infinity();
    bool nonlinear = false;
    bool from_reward = false;
  };

  Range range_of(ValueId id) const;
  void follow_rewards(const Steps& steps);
  void sweep(const Steps& steps);
  void sweep_loop(const Step& step);
  void sweep_instruction(const Step& step);
  bool passes_linearly(const Instruction& instruction, std::size_t operand) const;
  double cap_through(const Instruction& instruction, std::size_t operand, double cap) const;
  void need(ValueId id, double cap, bool nonlinear);
  void need_all(ValueId id);

  const Program& program_;
  std::span<const Goal> goals_;
  Budget& budget_;
  std::vector<bool> rewards_;
  std::vector<Use> uses_;
  int round_ = 0;
  bool changed_ = true;
};

}  // namespace truehit::exact
