// Propagates the joint distribution of a program's values through the steps of a slice.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/methods/exact/continuous/continuous.h"
#include "engine/methods/exact/excess.h"
#include "engine/methods/exact/slice/slice.h"
#include "engine/methods/exact/slice/value_uses.h"
#include "engine/methods/exact/solver.h"
#include "engine/methods/exact/tables/joint_distribution.h"
#include "engine/methods/exact/tables/stretch.h"

namespace truehit::exact {

// A goal's value in the states where its `given` holds. Weights are chances among all trials.
struct WeightedValues {
  std::vector<double> values;
  std::vector<double> weights;
  double not_given = 0;
};

// What is sought of the outputs that are linear in a loop's rewards.
enum class Detail : std::uint8_t { kTables, kMoments };

class Propagator {
 public:
  // A long loop's tail may be left out once the chance of reaching it is below `max_tail`.
  // Cut-offs and pieces of continuous ranges with a chance below `prune_below` are dropped without
  // being counted, so results are exact only if `prune_below` is 0. It adds to `peaks` as it runs.
  Propagator(const Analysis& analysis, std::size_t goals, double max_tail, double prune_below,
             Budget& budget, std::vector<PeakStep>& peaks);

  // Lets loops be solved as chains. Without this they are only followed pass by pass.
  void use_chains(const ValueUses& uses, Detail detail);

  void run(std::span<const Step> steps);

  const std::vector<double>& cuts() const { return cuts_; }  // as ExactSolution::cuts

  // output.cpp: the figures of goal number `index`, after run(). Returns nothing if the tails that
  // were left out could change them.
  std::optional<ExactOutput> take_output(const Goal& goal, std::size_t index);

 private:
  friend class LoopChain;
  friend class StateSpace;

  // propagator.cpp: draws and subproblems, which have one distribution for each set of values read.
  // A step may run some of those `ahead` of it too, and takes them off the list.
  using Ahead = std::span<const Step>;
  void look_ahead(Ahead ahead);
  void run_step(const Step& step, Ahead& ahead);
  void run_lookup(const Step& step, Ahead& ahead);
  bool is_mixture_cheaper(const Step& step, const Factor& factor, double outcomes);
  void describe_table(const Factor& factor, ValueId drawn, const Distribution& widest, double rows);
  Distribution& look_up(const Step& step, const Factor& factor, std::size_t row);
  Distribution solve_draw(const Step& step);
  Distribution take_distribution(ValueId id);
  Factor take_reads(const Step& step);
  void record(const Step& step);
  void put_back(const Step& step, Factor factor);
  void put_back_mixture(const Step& step, Factor factor, std::span<const Shifted> sources);

  // instructions.cpp
  void run_instruction(const Step& step, Ahead& ahead);
  bool run_if_decided(const Step& step);
  void run_in_each_row(const Step& step, Ahead& ahead);
  void extend_stretch(Ahead& ahead);
  bool is_discrete(const Step& step) const;
  void run_continuous(const Step& step);
  void run_select(const Step& step);
  void run_comparison(const Step& step, std::size_t side);
  void run_sum(const Step& step, std::size_t side);
  void run_extreme(const Step& step);
  bool is_separable(const Step& step, std::size_t operand) const;
  Distribution& take_separable(ValueId id, std::optional<Distribution>& storage);

  // projection.cpp
  bool run_projected(Ahead& ahead);

  // loops.cpp
  void run_loop(const Step& step);
  void condense_results(const Step& step);

  const Analysis& analysis_;
  Budget& budget_;
  JointDistribution joint_;
  Stretch stretch_;
  ContinuousValues continuous_;
  bool is_projected_ = false;  // whether run_projected() is under way
  double max_tail_;
  double prune_below_;
  bool has_pruned_ = false;  // whether anything was dropped for being below `prune_below_`
  double neglected_ = 0;     // bounds the chance of the tails that were left out
  double stray_chance_ = 0;  // as in ExactOutput, of the steps so far
  bool has_sliver_ = false;  // as in ExactOutput, of the discrete draws
  // The highest stray chance of each subproblem, which counts again whenever it is looked up.
  std::unordered_map<ValueId, double> subproblem_strays_;
  std::vector<WeightedValues> recorded_;
  std::vector<PeakStep>& peaks_;
  double peak_ = 1e4;  // smaller steps are mostly overhead, and say nothing of growth
  std::size_t forecast_rows_ = 10'000;  // of the last table that a forecast started from
  std::vector<double> cuts_;
  const ValueUses* uses_ = nullptr;
  Detail detail_ = Detail::kTables;
  bool has_stand_ins_ = false;
  std::unordered_map<ValueId, Range> result_ranges_;  // of loops, where chains know better ones
  std::vector<bool> is_no_chain_;  // for each loop, whether a search for its chain has failed
  struct KeyHash {
    std::size_t operator()(const std::vector<double>& key) const {
      const auto* const bytes = reinterpret_cast<const char*>(key.data());
      return std::hash<std::string_view>{}({bytes, key.size() * sizeof(double)});
    }
  };
  // The key is the step's ValueId, negated for a subproblem, then the values that the step reads.
  std::unordered_map<std::vector<double>, Distribution, KeyHash> memo_;
  std::vector<double> key_;
};

}  // namespace truehit::exact
