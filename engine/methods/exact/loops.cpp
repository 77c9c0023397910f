// How the Propagator runs a loop. The states still in the loop go through its body together, one
// pass at a time, and those that leave are collected. Meanwhile the loop's chain is sought, which
// takes over if it is found.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/methods/exact/chains/loop_chain.h"
#include "engine/methods/exact/propagator.h"

namespace truehit::exact {
namespace {

// A chain keeps a copy of the states in which its loop starts, so those must be few.
constexpr std::size_t kMostEntryBytes = std::size_t{1} << 22;

class LoopRun {
 public:
  // `entry` holds all that the loop reads.
  LoopRun(const Step& step, const Factor& entry, double prune_below, const ValueUses* uses,
          JointDistribution& joint, Budget& budget)
      : loop_(*step.loop), prune_below_(prune_below), uses_(uses), joint_(joint), budget_(budget) {
    finished_.weights.clear();
    for (const Column& column : entry.columns) {
      const bool outlives = !step.is_last_to_read(column.id);
      if (outlives) finished_.columns.push_back({column.id, {}});
      if (outlives || std::ranges::binary_search(loop_.invariants, column.id)) {
        outer_values_.push_back(column.id);
      }
    }
    outliving_ = finished_.columns.size();
    after_pass_ = outer_values_;
    after_pass_.push_back(loop_.again);
    for (const LoopVariable& variable : loop_.variables) {
      after_pass_.push_back(variable.next);
      if (variable.result != kFalse) finished_.columns.push_back({variable.result, {}});
    }
    split_rows(entry, step.instruction.guard, &LoopVariable::initial, false);
  }

  bool is_running() const { return running_states_ > 0; }

  // The chain of the whole loop. It must be made before any pass.
  void make_chain(std::optional<LoopChain>& chain, Propagator& outer, const Step& step) {
    std::vector<ValueId> outliving(outliving_);
    for (std::size_t i = 0; i < outliving_; ++i) outliving[i] = finished_.columns[i].id;
    chain.emplace(outer, step, running_, chance_, std::move(outliving));
    not_entered_ = finished_;
  }

  // Calls run_body() once for each pass, until `chain`, if there is one, overtakes them. Returns a
  // bound on the chance of the tail that was left out, which for passes is below `max_tail`.
  template <typename RunBody>
  double run_passes(double max_tail, std::optional<LoopChain>& chain, const RunBody& run_body) {
    double spent = 0;
    while (running_states_ > 0) {
      ++passes_;
      const double spent_before = budget_.spent();
      const std::size_t states_before = running_states_;
      joint_.put(std::move(running_));
      run_body();
      split_rows(joint_.take(after_pass_), loop_.again, &LoopVariable::next,
                 loop_.limit != kNoLimit && passes_ == loop_.limit);

      // A loop with ever fewer states is followed, since it may soon end and leave no tail at all.
      const double left_out = chance_ * loop_.max_runs;
      const double last_pass = budget_.spent() - spent_before;
      if (left_out < max_tail && running_states_ >= states_before && finished_.rows() > 0 &&
          (loop_.max_passes - passes_) * last_pass > kTicksWorthSaving) {
        return left_out;
      }
      spent += last_pass;
      if (!chain || running_states_ == 0) continue;
      std::optional<LoopEnds> ends = chain->keep_up(
          {passes_, spent, last_pass, chance_, running_states_, running_states_ > states_before});
      if (ends) return end_with(std::move(*ends));
    }
    return 0;
  }

  // Takes a chain's ends in place of all that passes have found. Returns the chance of its tail.
  double end_with(LoopEnds ends) {
    Factor& rows = ends.rows;
    for (const std::uint32_t row : ends.cut_off) cut_off_ += rows.weights[row];
    if (cut_off_ < prune_below_ && !ends.cut_off.empty()) {
      Rows kept(rows.rows());
      std::iota(kept.begin(), kept.end(), 0);
      std::erase_if(kept, [&](auto row) { return std::ranges::binary_search(ends.cut_off, row); });
      rows.rebuild(kept, pick({rows.weights.data(), 1}, kept), budget_);
    }
    const auto append = [](std::vector<double>& to, const std::vector<double>& more) {
      to.insert(to.end(), more.begin(), more.end());
    };
    append(rows.weights, not_entered_.weights);
    for (Column& column : rows.columns) append(column.cells, not_entered_.find(column.id)->cells);
    finished_ = std::move(rows);
    return ends.neglected;
  }

  double passes() const { return passes_; }    // that were begun
  double cut_off() const { return cut_off_; }  // the chance that the limit stopped it

  Factor finish() {
    budget_.release(held_);
    finished_.merged = false;
    return std::move(finished_);
  }

 private:
  using Source = ValueId LoopVariable::*;

  // Keeps the rows where `test` holds and collects the rest, with variables set from `source`.
  void split_rows(const Factor& factor, ValueId test, Source source, bool at_limit) {
    budget_.spend(300 + (40 + 2 * factor.rows()) * (2 + after_pass_.size()));
    const Cells holds = joint_.cells(factor, test);
    staying_.clear();
    leaving_.clear();
    for (std::uint32_t row = 0; row < factor.rows(); ++row) {
      (holds[row] != 0 ? staying_ : leaving_).push_back(row);
    }
    collect(factor, leaving_, source, false);
    if (at_limit) {
      double share = 0;
      for (const std::uint32_t row : staying_) share += factor.weights[row];
      cut_off_ = chance_ * share;
      if (cut_off_ >= prune_below_) collect(factor, staying_, source, true);
      staying_.clear();
    }
    running_states_ = staying_.size();
    if (staying_.empty()) return;

    running_ = {.weights = pick({factor.weights.data(), 1}, staying_), .merged = false};
    const auto add = [&](ValueId id, ValueId from) {
      running_.columns.push_back({id, pick(joint_.cells(factor, from), staying_)});
    };
    running_.columns.reserve(after_pass_.size());
    for (const ValueId id : outer_values_) add(id, id);
    for (const LoopVariable& variable : loop_.variables) {
      if (variable.carried == kFalse) continue;
      add(variable.carried, variable.*source);
      if (const double cap = uses_ != nullptr ? uses_->cap(variable.carried) : HUGE_VAL;
          cap < HUGE_VAL) {
        for (double& cell : running_.columns.back().cells) cell = std::min(cell, cap);
      }
    }
    running_.merge(budget_);
    running_states_ = running_.rows();
    chance_ = chance_of_both(chance_, normalise(running_.weights));
  }

  void collect(const Factor& factor, const Rows& rows, Source source, bool is_cut_off) {
    if (rows.empty()) return;
    for (const std::uint32_t row : rows) {
      finished_.weights.push_back(chance_of_both(chance_, factor.weights[row]));
    }
    std::size_t column = 0;
    const auto append = [&](ValueId from) {
      const Cells cells = joint_.cells(factor, from);
      for (const std::uint32_t row : rows) finished_.columns[column].cells.push_back(cells[row]);
      ++column;
    };
    while (column < outliving_) append(finished_.columns[column].id);
    for (const LoopVariable& variable : loop_.variables) {
      if (variable.result == kFalse) continue;
      append(is_cut_off && variable.result == loop_.cut ? kTrue : variable.*source);
    }
    if (finished_.rows() > merge_at_) {
      finished_.merged = false;
      finished_.merge(budget_);
      merge_at_ = std::max(merge_at_, 2 * finished_.rows());
    }
    budget_.release(held_);
    budget_.hold(held_ = 2 * finished_.bytes());
  }

  const LoopSlice& loop_;
  double prune_below_;
  const ValueUses* uses_;
  JointDistribution& joint_;
  Budget& budget_;
  std::vector<ValueId> outer_values_;  // values from before the loop, kept in step with its states
  std::vector<ValueId> after_pass_;
  Factor running_;  // the states, given that the loop is still running
  std::size_t running_states_ = 0;
  double passes_ = 0;
  double cut_off_ = 0;
  double chance_ = 1;   // the chance that the loop is still running
  Factor finished_;     // the outer values that outlive the loop, then its results
  Factor not_entered_;  // the part of that which made no pass
  std::size_t outliving_ = 0;
  std::size_t merge_at_ = 4096;
  std::size_t held_ = 0;
  Rows staying_;
  Rows leaving_;
};

}  // namespace

void Propagator::use_chains(const ValueUses& uses, Detail detail) {
  uses_ = &uses;
  detail_ = detail;
  is_no_chain_.resize(analysis_.loops.size());
}

void Propagator::run_loop(const Step& step) {
  const LoopSlice& loop = *step.loop;
  std::optional<LoopChain> chain;
  std::optional<Factor> entry = joint_.take(step.reads);
  LoopRun states(step, *entry, prune_below_, uses_, joint_, budget_);
  if (uses_ != nullptr && states.is_running() && !is_no_chain_[loop.index] &&
      entry->bytes() <= kMostEntryBytes && LoopChain::can_help(loop, analysis_.program, *uses_)) {
    states.make_chain(chain, *this, step);
  }
  entry.reset();
  std::optional<LoopEnds> ends;
  if (chain && detail_ == Detail::kMoments) {
    ends = chain->solve_at_once();
    is_no_chain_[loop.index] = !ends;
    chain.reset();
  }
  try {
    const double tail = ends ? states.end_with(std::move(*ends))
                             : states.run_passes(max_tail_, chain, [&] { run(step.body); });
    neglected_ += tail;
  } catch (OverBudget& excess) {
    excess.passes_left += loop.max_passes - states.passes();
    throw;
  }
  has_pruned_ = has_pruned_ || (states.cut_off() > 0 && states.cut_off() < prune_below_);
  double& cut = cuts_[loop.index];
  cut = std::max(cut, states.cut_off() * loop.max_runs);
  joint_.put(states.finish());
}

// Sums of many totals would otherwise multiply their stand-ins.
void Propagator::condense_results(const Step& step) {
  constexpr std::size_t kFewRows = 8;
  for_each_result(step, [&](ValueId id) {
    if (!uses_->is_linear(id) || joint_.undrawn(id) || joint_.size(id) <= kFewRows) return;
    Factor factor = joint_.take({&id, 1});
    std::vector<ValueId> linear;
    for (const Column& column : factor.columns) {
      if (uses_->is_linear(column.id) && std::ranges::none_of(column.cells, is_continuous)) {
        linear.push_back(column.id);
      }
    }
    if (!linear.empty() && condense(factor, linear, budget_)) has_stand_ins_ = true;
    joint_.put(std::move(factor));
  });
}

}  // namespace truehit::exact
