// How the Propagator runs a loop. The states still in the loop go through its body together, one
// pass at a time, and those that leave are collected.
#include <algorithm>
#include <utility>

#include "engine/methods/exact/propagator.h"

namespace truehit::exact {
namespace {

// A loop whose remaining passes cost less than this runs to its end, however unlikely they are.
constexpr double kTicksWorthSaving = 2e6;

class LoopRun {
 public:
  // `entry` holds all that the loop reads.
  LoopRun(const Step& step, const Factor& entry, double prune_below, JointDistribution& joint,
          Budget& budget)
      : loop_(*step.loop), prune_below_(prune_below), joint_(joint), budget_(budget) {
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

  // Calls run_body() once for each pass. Returns a bound on the chance of the tail that was left
  // out, which is below `max_tail`.
  template <typename RunBody>
  double run_passes(double max_tail, const RunBody& run_body) {
    for (std::uint32_t pass = 1; running_states_ > 0; ++pass) {
      passes_ = pass;
      const double spent_before = budget_.spent();
      const std::size_t states_before = running_states_;
      joint_.put(std::move(running_));
      run_body();
      split_rows(joint_.take(after_pass_), loop_.again, &LoopVariable::next, pass == loop_.limit);

      // A loop with ever fewer states is followed, since it may soon end and leave no tail at all.
      const double left_out = chance_ * loop_.max_runs;
      const double passes_left = static_cast<double>(loop_.max_passes) - pass;
      if (left_out < max_tail && running_states_ >= states_before && finished_.rows() > 0 &&
          passes_left * (budget_.spent() - spent_before) > kTicksWorthSaving) {
        return left_out;
      }
    }
    return 0;
  }

  std::uint32_t passes() const { return passes_; }  // that were begun
  double cut_off() const { return cut_off_; }       // the chance that the limit stopped it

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
      if (variable.carried != kFalse) add(variable.carried, variable.*source);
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
  JointDistribution& joint_;
  Budget& budget_;
  std::vector<ValueId> outer_values_;  // values from before the loop, kept in step with its states
  std::vector<ValueId> after_pass_;
  Factor running_;  // the states, given that the loop is still running
  std::size_t running_states_ = 0;
  std::uint32_t passes_ = 0;
  double cut_off_ = 0;
  double chance_ = 1;  // the chance that the loop is still running
  Factor finished_;    // the outer values that outlive the loop, then its results
  std::size_t outliving_ = 0;
  std::size_t merge_at_ = 4096;
  std::size_t held_ = 0;
  Rows staying_;
  Rows leaving_;
};

}  // namespace

void Propagator::run_loop(const Step& step) {
  LoopRun states(step, joint_.take(step.reads), prune_below_, joint_, budget_);
  try {
    neglected_ += states.run_passes(max_tail_, [&] { run(step.body); });
  } catch (OverBudget& excess) {
    excess.passes_left += step.loop->max_passes - states.passes();
    throw;
  }
  double& cut = cuts_[step.loop->index];
  cut = std::max(cut, states.cut_off() * step.loop->max_runs);
  joint_.put(states.finish());
}

}  // namespace truehit::exact
