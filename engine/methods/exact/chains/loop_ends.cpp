// How a LoopChain turns its chain into the rows that follow the loop.
#include <algorithm>
#include <cmath>

#include "engine/methods/exact/chains/loop_chain.h"

namespace truehit::exact {
namespace {

// What the tests and reports of an output spend on each row of its table.
constexpr double kTicksPerTableRow = 600;

}  // namespace

Masses LoopChain::start_of(const Rows& rows) const {
  Masses start;
  std::vector<double> values(rewards_.size());
  for (const std::uint32_t row : rows) {
    std::ranges::transform(rewards_, values.begin(), [&](const LoopVariable& reward) {
      return entry_.find(reward.carried)->cells[row];
    });
    start.add(states_->starts()[row], entry_.weights[row], values);
  }
  return start;
}

// Rows that differ in a value which outlives the loop must be kept apart, and are solved in turn.
LoopEnds LoopChain::solve() {
  Budget& budget = outer_.budget_;
  LoopEnds ends{.rows = {.weights = {}, .merged = false}};
  std::vector<Cells> outer_values;
  for (const ValueId id : outliving_) {
    outer_values.push_back(outer_.joint_.cells(entry_, id));
    ends.rows.columns.push_back({id, {}});
  }
  for (const LoopVariable& variable : loop_.variables) {
    if (variable.result != kFalse) ends.rows.columns.push_back({variable.result, {}});
  }
  const Groups groups = group_rows(outer_values, entry_.rows(), budget);
  std::vector<Rows> members(groups.first_row.size());
  for (std::uint32_t row = 0; row < entry_.rows(); ++row) {
    members[groups.group_of[row]].push_back(row);
  }

  const double cap = way_ == Way::kTable ? outer_.uses_->cap(rewards_.front().carried) : 0;
  const bool may_be_shown = members.size() == 1 && loop_.max_runs == 1 && std::isinf(cap);
  if (loop_.max_runs == 1 && outer_.neglected_ == 0 && !states_->left_out_any()) note_ranges();
  double left_out = outlasting_;
  for (const Rows& rows : members) {
    budget.spend(1000 + 20 * rows.size());
    const Masses start = start_of(rows);
    const Masses masses =
        way_ == Way::kTable              ? absorption_->tabulate(start, horizon_, cap,
                                                    may_be_shown ? kTicksPerTableRow : 0, budget)
        : std::isfinite(horizon_.passes) ? absorption_->follow(start, horizon_, budget)
                                         : absorption_->absorb(start, budget);
    left_out += masses.left_out;
    append(masses, rows.front(), ends);
  }
  ends.neglected = left_out > 0 ? chance_of_both(chance_, left_out) * loop_.max_runs : 0;
  states_->report_to(outer_, absorption_->has_trap() ? loop_.max_passes
                                                     : std::min(mean_passes_, loop_.max_passes));
  if (way_ == Way::kMoments && !rewards_.empty()) outer_.has_stand_ins_ = true;
  return ends;
}

// The chain has every state and gain, even of trials in a tail, so it bounds their results far more
// closely than the program can. With its limit ignored, a trial makes under twice as many passes
// on average, given that it reaches the limit.
void LoopChain::note_ranges() const {
  const Program& program = outer_.analysis_.program;
  const Chain& chain = states_->chain();
  if (outer_.analysis_.values[program.loops[loop_.index].begin].loop != kFalse) return;
  outer_.budget_.spend(chain.gains.size() + 5 * chain.states() * loop_.variables.size());
  for (const LoopVariable& variable : loop_.variables) {
    if (variable.result == kFalse || variable.result == loop_.cut) continue;
    if (outer_.analysis_.values[variable.result].continuous) continue;
    Range range = program[variable.initial].range;
    range.whole = program[variable.result].range.whole;
    const auto reward = std::ranges::find(rewards_, variable.result, &LoopVariable::result);
    const bool is_reward = reward != rewards_.end();
    Interval found = is_reward ? Interval{0, 0} : Interval{range.low, range.high};
    const auto include = [&](double x) {
      found = {std::min(found.low, x), std::max(found.high, x)};
    };
    if (is_reward) {
      for (std::size_t t = 0; t < chain.transitions(); ++t) {
        include(2 * loop_.max_passes * chain.gains_of(t)[reward - rewards_.begin()]);
      }
      found = {range.low + found.low, range.high + found.high};
    } else {
      for (std::uint32_t state = 0; state < chain.states(); ++state) {
        include(states_->value_in(state, variable.result));
      }
    }
    outer_.result_ranges_.emplace(variable.result, Range{found, range.whole});
  }
}

void LoopChain::append(const Masses& masses, std::uint32_t entry_row, LoopEnds& ends) const {
  const std::size_t count = masses.states.size();
  Factor& rows = ends.rows;
  check_factor_fits(static_cast<double>(rows.rows() + count), rows.columns.size(), outer_.budget_);
  outer_.budget_.spend(count * (10 + 6 * rows.columns.size()));
  for (std::size_t i = 0; i < count; ++i) {
    if (!states_->chain().is_exit(masses.states[i])) {
      ends.cut_off.push_back(static_cast<std::uint32_t>(rows.rows()));
    }
    rows.weights.push_back(chance_of_both(chance_, masses.chances[i]));
  }
  for (Column& column : rows.columns) {
    if (std::ranges::count(outliving_, column.id) > 0) {
      column.cells.resize(rows.rows(), entry_.find(column.id)->cells[entry_row]);
      continue;
    }
    const auto reward = static_cast<std::size_t>(
        std::ranges::find(rewards_, column.id, &LoopVariable::result) - rewards_.begin());
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t state = masses.states[i];
      const bool is_cut = column.id == loop_.cut && !states_->chain().is_exit(state);
      column.cells.push_back(reward < rewards_.size() ? masses.rewards[i * rewards_.size() + reward]
                             : is_cut                 ? 1
                                                      : states_->value_in(state, column.id));
    }
  }
}

}  // namespace truehit::exact
