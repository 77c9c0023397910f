// How the Runner carries out a loop: the states that are still in it go through the body together,
// a pass at a time, and those that leave are collected.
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
  LoopRun(const Step& step, const Table& entry, double remote, State& state, Meter& meter)
      : loop_(*step.loop), remote_(remote), state_(state), meter_(meter) {
    finished_.weights.clear();
    for (const Column& column : entry.columns) {
      const bool outlives = !step.is_last_to_read(column.id);
      if (outlives) finished_.columns.push_back({column.id, {}});
      if (outlives || std::ranges::binary_search(loop_.invariants, column.id)) {
        riders_.push_back(column.id);
      }
    }
    outliving_ = finished_.columns.size();
    after_pass_ = riders_;
    after_pass_.push_back(loop_.again);
    for (const LoopVariable& variable : loop_.variables) {
      after_pass_.push_back(variable.next);
      if (variable.result != kFalse) finished_.columns.push_back({variable.result, {}});
    }
    sort_rows(entry, step.instruction.guard, &LoopVariable::initial, false);
  }

  std::size_t running_states() const { return running_states_; }
  double running_chance() const { return chance_; }
  bool any_finished() const { return finished_.rows() > 0; }

  void start_pass() { state_.put(std::move(running_)); }

  void end_pass(bool at_limit) {
    sort_rows(state_.take(after_pass_), loop_.again, &LoopVariable::next, at_limit);
  }

  Table finish() {
    meter_.release(held_);
    finished_.merged = false;
    return std::move(finished_);
  }

 private:
  using Source = ValueId LoopVariable::*;

  // Sends each row round again or out of the loop, with its variables set from `source`.
  void sort_rows(const Table& table, ValueId test, Source source, bool at_limit) {
    meter_.spend(300 + (40 + 2 * table.rows()) * (2 + after_pass_.size()));
    const Cells holds = state_.cells(table, test);
    staying_.clear();
    leaving_.clear();
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      (holds[row] != 0 ? staying_ : leaving_).push_back(row);
    }
    collect(table, leaving_, source, false);
    if (at_limit) cut_off(table, std::exchange(staying_, {}), source);
    running_states_ = staying_.size();
    if (staying_.empty()) return;

    running_ = {.weights = pick({table.weights.data(), 1}, staying_), .merged = false};
    const auto add = [&](ValueId id, ValueId from) {
      running_.columns.push_back({id, pick(state_.cells(table, from), staying_)});
    };
    running_.columns.reserve(after_pass_.size());
    for (const ValueId id : riders_) add(id, id);
    for (const LoopVariable& variable : loop_.variables) {
      if (variable.carried != kFalse) add(variable.carried, variable.*source);
    }
    running_.merge(meter_);
    running_states_ = running_.rows();
    chance_ = both(chance_, normalise(running_.weights));
  }

  void cut_off(const Table& table, const Rows& rows, Source source) {
    double share = 0;
    for (const std::uint32_t row : rows) share += table.weights[row];
    if (chance_ * share >= remote_) collect(table, rows, source, true);
  }

  void collect(const Table& table, const Rows& rows, Source source, bool is_cut_off) {
    if (rows.empty()) return;
    for (const std::uint32_t row : rows) {
      finished_.weights.push_back(both(chance_, table.weights[row]));
    }
    std::size_t column = 0;
    const auto append = [&](ValueId from) {
      const Cells cells = state_.cells(table, from);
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
      finished_.merge(meter_);
      merge_at_ = std::max(merge_at_, 2 * finished_.rows());
    }
    meter_.release(held_);
    meter_.hold(held_ = 2 * finished_.bytes());
  }

  const LoopPlan& loop_;
  double remote_;
  State& state_;
  Meter& meter_;
  std::vector<ValueId> riders_;  // values from before the loop that its states are tied to
  std::vector<ValueId> after_pass_;
  Table running_;  // given that the loop is still running
  std::size_t running_states_ = 0;
  double chance_ = 1;  // that it is
  Table finished_;     // the riders that outlive the loop, then its results
  std::size_t outliving_ = 0;
  std::size_t merge_at_ = 4096;
  std::size_t held_ = 0;
  Rows staying_;
  Rows leaving_;
};

}  // namespace

void Runner::run_loop(const Step& step) {
  const LoopPlan& loop = *step.loop;
  LoopRun states(step, state_.take(step.reads), remote_, state_, meter_);
  for (std::uint32_t pass = 1; states.running_states() > 0; ++pass) {
    const double spent_before = meter_.spent();
    const std::size_t states_before = states.running_states();
    states.start_pass();
    run(step.body);
    states.end_pass(pass == loop.limit);

    // A loop that is running out of states may soon end for certain, which is worth knowing.
    const double left_out = states.running_chance() * loop.most_runs;
    const double passes_left = static_cast<double>(loop.most_passes) - pass;
    if (left_out < negligible_ && states.running_states() >= states_before &&
        passes_left * (meter_.spent() - spent_before) > kTicksWorthSaving &&
        states.any_finished()) {
      neglected_ += left_out;
      break;
    }
  }
  state_.put(states.finish());
}

}  // namespace truehit::exact
