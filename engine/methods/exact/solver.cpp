#include "engine/methods/exact/solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <map>
#include <utility>

#include "engine/methods/exact/chains/loop_chain.h"
#include "engine/methods/exact/propagator.h"
#include "engine/methods/exact/slice/forecast.h"
#include "engine/methods/exact/solve_program.h"
#include "engine/text/error.h"

namespace truehit {
namespace exact {
namespace {

// The share of the budget that is kept back for later goals, so that one cannot starve the rest.
constexpr double kReservedShare = 0.25;

// The share of the budget that is added to it for goals whose tables have used theirs up.
constexpr double kExtraShare = 0.25;

// A fault that is reached only through a cut-off or a continuous range with a chance below this is
// not reported. A case may have this share of cut-offs, and the sampler's uniform draw is hardly
// finer.
constexpr double kPruneBelow = kHarmlessCutOff;

using Goals = std::vector<Goal>;

// Chances below which a long loop's tail is left out, tried in turn until the tail is harmless.
// A total with no limit has so wide a range that the usual first one could not be.
std::array<double, 5> tails_for(const Program& program, const Goals& goals) {
  double first = 1e-24;
  for (const Goal& goal : goals) {
    if (goal.kind != Goal::Kind::kOutput) continue;
    const Range& range = program[goal.value].range;
    const double harmless = 1e-14 / std::max({-range.low, range.high, 1.0});
    if (harmless > 1e-40) first = std::min(first, harmless);
  }
  return {first, 1e-40, 1e-120, 1e-290, 0};
}

std::vector<const LoopSlice*> loops_in(const Steps& steps) {
  std::vector<const LoopSlice*> loops;
  for (const Step& step : steps) {
    if (step.loop) loops.push_back(step.loop.get());
    std::ranges::copy(loops_in(step.body), std::back_inserter(loops));
  }
  return loops;
}

// Solves each group of goals from just the instructions that it needs.
class Solver {
 public:
  Solver(const Program& program, const ExactBudget& limits, const std::atomic<bool>& stop,
         const MemoryAlert& alert, double prune_below)
      : program_(program),
        analysis_(program),
        stop_(stop),
        alert_(alert),
        prune_below_(prune_below),
        bytes_left_at_alert_((limits.megabytes - alert.megabytes) * kBytesPerMegabyte),
        ticks_left_(limits.seconds * kTicksPerSecond),
        extra_ticks_(kExtraShare * ticks_left_),
        bytes_left_(limits.megabytes * kBytesPerMegabyte),
        checked_(program.code.size()) {
    solution_.outputs.resize(program.outputs.size());
    if (analysis_.cut_off == kFalse) solution_.cut_off = 0;
  }

  ExactSolution solve(const std::vector<bool>& wanted) {
    // Goals that end on the same draw or loop share most of their work.
    std::map<ValueId, Goals> groups;
    const auto source = [&](ValueId id) { return analysis_.values[id].last_source; };
    for (std::size_t i = 0; i < program_.outputs.size(); ++i) {
      if (!wanted[i]) {
        solution_.outputs[i].unsolved = "it was not asked for";
        continue;
      }
      const auto [value, given] = program_.outputs[i];
      groups[std::max(source(value), source(given))].push_back(
          {Goal::Kind::kOutput, value, given, i});
    }
    if (const ValueId cut = analysis_.cut_off; cut != kFalse) {
      // Following an inner loop's cut-offs gives it a second result, so it cannot be a subproblem.
      groups[analysis_.inner_loop_can_cut ? cut : source(cut)].push_back(
          {Goal::Kind::kCutOff, cut});
    }
    for (const auto& [last, goals] : groups) goals_left_ += goals.size();
    reserve_per_goal_ = kReservedShare * ticks_left_ / static_cast<double>(goals_left_ + 1);
    for (const auto& [last, goals] : groups) solve_group(goals);
    look_for_failures();
    return std::move(solution_);
  }

  double seconds_left() const { return ticks_left_ / kTicksPerSecond; }

  // What follows a failed instruction works on meaningless values, and may fail in a way that no
  // trial does. So this throws the fault of the shortest start of the program that has one, if the
  // budget allows. A start never ends inside a loop, where a later instruction can fail first.
  void throw_first_fault() {
    Goals goals;
    std::vector<std::ptrdiff_t> ends;
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      if (program_[id].may_fail) goals.push_back({Goal::Kind::kFailure, id});
      const bool has_more = std::ssize(goals) > (ends.empty() ? 0 : ends.back());
      if (has_more && analysis_.values[id].loop == kFalse) ends.push_back(std::ssize(goals));
    }
    if (goals.size() < 2) return;
    std::exception_ptr first;
    for (std::size_t low = 0, high = ends.size(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      try {
        attempt({goals.begin(), goals.begin() + ends[middle]}, 0);
        low = middle + 1;
      } catch (const TrialError&) {
        first = std::current_exception();
        high = middle;
      }
    }
    if (first) std::rethrow_exception(first);
  }

 private:
  void solve_group(const Goals& goals) {
    if (goals.size() > 1 && attempt(goals, goals_left_ + 1)) {
      goals_left_ -= goals.size();
      return;
    }
    for (const Goal& goal : goals) attempt({goal}, goals_left_--);
  }

  // An instruction can fail, or a loop never end, even if no output that was solved needs it.
  void look_for_failures() {
    Goals goals;
    for (auto id = static_cast<ValueId>(program_.code.size()); id-- > 0;) {
      if (!checked_[id] && (program_[id].may_fail || may_never_end(id))) {
        goals.push_back({Goal::Kind::kFailure, id});
      }
    }
    if (goals.empty() || attempt(goals, 1) || goals.size() == 1) return;
    for (const Goal& goal : goals) {
      if (!checked_[goal.value]) attempt({goal}, 0);
    }
  }

  bool may_never_end(ValueId id) const {
    return program_[id].code == Code::kLoop &&
           analysis_.loops[program_[id].index].max_passes == kMaxWhole;
  }

  // Solves `goals`, or records why not. Leaves enough of the budget for `waiting` more goals.
  bool attempt(const Goals& goals, std::size_t waiting) {
    const auto available = [&] {
      const double ticks = ticks_left_ - reserve_per_goal_ * static_cast<double>(waiting);
      return std::isnan(ticks) ? ticks_left_ : ticks;
    };
    const Try tables = try_for(Detail::kTables, goals, available());
    ticks_left_ -= tables.spent;
    if (tables.solved || goals.size() > 1 || !tables.has_chains) return tables.solved;

    const double extra = extra_ticks_ / (waiting > 1 ? 2 : 1);
    const Try moments = try_for(Detail::kMoments, goals, std::max(0.0, available()) + extra);
    extra_ticks_ -= std::min(extra, moments.spent);
    ticks_left_ -= std::max(0.0, moments.spent - extra);
    return moments.solved;
  }

  struct Try {
    bool solved = false;
    bool has_chains = false;  // whether the slice has a loop that a chain or stand-ins could help
    double spent = 0;
  };

  // A goal keeps the reason that its tables gave, since they are what a user can shrink.
  Try try_for(Detail detail, const Goals& goals, double ticks) {
    Budget budget(ticks, bytes_left_, stop_, bytes_left_ - bytes_left_at_alert_,
                  alert_.before_exceeding);
    Try result;
    std::vector<PeakStep> peaks;
    const auto give_up = [&](const auto& reason_at) {
      for (const Goal& goal : goals) {
        if (goal.kind != Goal::Kind::kOutput || detail != Detail::kTables) continue;
        solution_.outputs[goal.index] = {.unsolved =
                                             reason_at(program_.rule->outputs[goal.index].at)};
      }
    };
    try {
      const Slice slice = make_slice(analysis_, goals, budget);
      const std::vector<const LoopSlice*> loops = loops_in(slice.steps);
      std::optional<ValueUses> uses;
      if (!loops.empty()) uses.emplace(analysis_, slice.steps, goals, budget);
      result.has_chains = std::ranges::any_of(loops, [&](const LoopSlice* loop) {
        return LoopChain::can_help(*loop, program_, *uses) ||
               std::ranges::any_of(loop->variables, [&](const LoopVariable& variable) {
                 return uses->is_linear(variable.carried);
               });
      });
      if (detail == Detail::kTables) refuse_if_foreseen(slice, goals, budget);
      const std::size_t slice_bytes = budget.held();
      for (const double max_tail : tails_for(program_, goals)) {
        Propagator propagator(analysis_, goals.size(), max_tail, prune_below_, budget, peaks);
        if (uses) propagator.use_chains(*uses, detail);
        result.solved = run(propagator, slice, goals);
        if (result.solved) break;
        if (max_tail < program_.left_out) {
          throw Unsolved("it could hang on rolls too rare for the solver to follow in a pool");
        }
        budget.release(budget.held() - slice_bytes);
      }
      for (const ValueId id : slice.checked) checked_[id] = true;
      for (const LoopSlice* loop : loops) checked_[program_.loops[loop->index].begin] = true;
    } catch (const Unsolved& reason) {
      give_up([&](Position) { return reason.text(); });
    } catch (const OverBudget& excess) {
      if (excess.foreseen) foreseen_ = excess;
      give_up([&](Position output) { return explain_excess(program_, excess, peaks, output); });
    }
    result.spent = budget.spent();
    return result;
  }

  // Goals often share most of their steps, and each need not find out for itself.
  void refuse_if_foreseen(const Slice& slice, const Goals& goals, const Budget& budget) const {
    const bool seeks_faults = goals.front().kind == Goal::Kind::kFailure;
    if (foreseen_ && would_fail_again(slice.steps, *foreseen_->foreseen, seeks_faults, budget)) {
      throw OverBudget(*foreseen_);
    }
  }

  // Returns false if the tails that were left out could change the result of a goal.
  bool run(Propagator& propagator, const Slice& slice, const Goals& goals) {
    propagator.run(slice.steps);
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (goals[i].kind == Goal::Kind::kFailure) continue;
      std::optional<ExactOutput> output = propagator.take_output(goals[i], i);
      if (!output) return false;
      if (goals[i].kind == Goal::Kind::kCutOff) {
        solution_.cut_off = output->mean;
        solution_.cuts = propagator.cuts();
      } else {
        bytes_left_ -= static_cast<double>(sizeof(Outcome) * output->table.size());
        solution_.outputs[goals[i].index] = std::move(*output);
      }
    }
    return true;
  }

  const Program& program_;
  Analysis analysis_;
  const std::atomic<bool>& stop_;
  const MemoryAlert& alert_;
  double prune_below_;
  double bytes_left_at_alert_;  // what is left of the memory budget when the alert is due
  double ticks_left_;
  double extra_ticks_;
  double bytes_left_;
  double reserve_per_goal_ = 0;
  std::size_t goals_left_ = 0;
  std::vector<bool> checked_;           // the instructions that are known not to fail
  std::optional<OverBudget> foreseen_;  // the last failure that a forecast made
  ExactSolution solution_;
};

}  // namespace

// A correct rule can fail after a loop's limit, far out in a normal's tail, or in a tiny range that
// rounding leaves. A fault is therefore thrown only if a second run, which prunes those, finds one.
ExactSolution solve_program(const Program& program, const std::vector<bool>& wanted, double share,
                            Allowance& allowance) {
  const ExactBudget budget{share * allowance.budget.seconds, allowance.budget.megabytes};
  try {
    Solver solver(program, budget, allowance.stop, allowance.alert, 0);
    ExactSolution solution = solver.solve(wanted);
    allowance.budget.seconds = (1 - share) * allowance.budget.seconds + solver.seconds_left();
    return solution;
  } catch (const TrialError& fault) {
    const ExactBudget part{kReservedShare * budget.seconds, budget.megabytes};
    Solver(program, part, allowance.stop, allowance.alert, kPruneBelow).throw_first_fault();
    Solver(program, budget, allowance.stop, allowance.alert, kPruneBelow).solve(wanted);
    const Message reason =
        "a trial could fail, but only after a rare cut-off or at the edge of a continuous draw: ";
    const ExactOutput none{.unsolved = reason + fault.text()};
    return {.outputs = std::vector(program.outputs.size(), none)};
  }
}

}  // namespace exact

double ExactOutput::probability(double value) const {
  const auto found = std::ranges::lower_bound(table, value, {}, &Outcome::value);
  return found != table.end() && found->value == value ? found->probability : 0;
}

ExactSolution solve_exactly(const Program& program, const ExactBudget& budget) {
  const std::atomic<bool> never{false};
  return solve_exactly(program, budget, never).value();
}

}  // namespace truehit
