#include "engine/methods/exact/solve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "engine/methods/exact/output.h"
#include "engine/methods/exact/propagator.h"
#include "engine/methods/exact/slice.h"
#include "engine/text/error.h"

namespace truehit {
namespace exact {
namespace {

// The chances below which a long loop's tail is left out: each is tried if the last was too coarse.
constexpr std::array kNegligible{1e-24, 1e-40, 1e-120, 1e-290, 0.0};

// The share of the budget that is kept back for later goals, so that one cannot starve the rest.
constexpr double kReservedShare = 0.25;

// The chance below which a cut-off or a piece of a continuous range is remote. A case may have as
// many cut-offs, and a trial's uniform draw is hardly finer.
constexpr double kRemote = kHarmlessCutOff;

using Goals = std::vector<Goal>;

// Solves each group of goals from just the instructions that it needs.
class Solver {
 public:
  Solver(const Program& program, const ExactBudget& budget, const std::atomic<bool>& stop,
         const GrowthWatch& watch, double remote)
      : program_(program),
        survey_(program),
        stop_(stop),
        watch_(watch),
        remote_(remote),
        unwatched_bytes_((budget.megabytes - watch.megabytes) * kBytesPerMegabyte),
        ticks_left_(budget.seconds * kTicksPerSecond),
        bytes_left_(budget.megabytes * kBytesPerMegabyte),
        checked_(program.code.size()) {
    solution_.outputs.resize(program.outputs.size());
    if (survey_.cut_off == kFalse) solution_.cut_off = 0;
  }

  ExactSolution solve() {
    // Goals that end on the same draw or loop share most of their work.
    std::map<ValueId, Goals> groups;
    const auto source = [&](ValueId id) { return survey_.values[id].last_source; };
    for (std::size_t i = 0; i < program_.outputs.size(); ++i) {
      const auto [value, given] = program_.outputs[i];
      groups[std::max(source(value), source(given))].push_back(
          {Goal::Kind::kOutput, value, given, i});
    }
    if (const ValueId cut = survey_.cut_off; cut != kFalse) {
      // Following an inner loop's cut-offs gives it a second result, so it can no longer be a part.
      groups[survey_.inner_loop_can_cut ? cut : source(cut)].push_back({Goal::Kind::kCutOff, cut});
    }
    for (const auto& [last, goals] : groups) goals_left_ += goals.size();
    reserve_per_goal_ = kReservedShare * ticks_left_ / static_cast<double>(goals_left_ + 1);
    for (const auto& [last, goals] : groups) solve_group(goals);
    look_for_failures();
    return std::move(solution_);
  }

 private:
  void solve_group(const Goals& goals) {
    if (goals.size() > 1 && attempt(goals, goals_left_ + 1)) {
      goals_left_ -= goals.size();
      return;
    }
    for (const Goal& goal : goals) attempt({goal}, goals_left_--);
  }

  // An instruction can fail even if no output that was solved needs it.
  void look_for_failures() {
    Goals goals;
    for (auto id = static_cast<ValueId>(program_.code.size()); id-- > 0;) {
      if (!checked_[id] && program_[id].may_fail) {
        goals.push_back({Goal::Kind::kFailure, id});
      }
    }
    if (goals.empty() || attempt(goals, 1) || goals.size() == 1) return;
    for (const Goal& goal : goals) {
      if (!checked_[goal.value]) attempt({goal}, 0);
    }
  }

  // Leaves enough of the budget for `waiting` more goals. If it fails, it records why.
  bool attempt(const Goals& goals, std::size_t waiting) {
    const double ticks = ticks_left_ - reserve_per_goal_ * static_cast<double>(waiting);
    Meter meter(std::isnan(ticks) ? ticks_left_ : ticks, bytes_left_, stop_);
    if (watch_.before_exceeding) {
      meter.watch(bytes_left_ - unwatched_bytes_, watch_.before_exceeding);
    }
    bool solved = true;
    try {
      const Plan plan = make_plan(survey_, goals, meter);
      const std::size_t plan_bytes = meter.held();
      for (const double negligible : kNegligible) {
        if (run(plan, goals, negligible, meter)) break;
        meter.release(meter.held() - plan_bytes);
      }
      for (const ValueId id : plan.checked) checked_[id] = true;
    } catch (const Unsolved& reason) {
      solved = false;
      for (const Goal& goal : goals) {
        if (goal.kind != Goal::Kind::kOutput) continue;
        solution_.outputs[goal.index] = {.unsolved = reason.text()};
      }
    }
    ticks_left_ -= meter.spent();
    return solved;
  }

  // Whether every goal came out right with such a tail left out.
  bool run(const Plan& plan, const Goals& goals, double negligible, Meter& meter) {
    Runner runner(survey_, goals.size(), negligible, remote_, meter);
    runner.run(plan.steps);
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (goals[i].kind == Goal::Kind::kFailure) continue;
      std::optional<ExactOutput> output =
          summarise(program_, goals[i], std::move(runner.findings()[i]), runner.neglected(),
                    runner.continuum(), meter);
      if (!output) return false;
      if (goals[i].kind == Goal::Kind::kCutOff) {
        solution_.cut_off = output->mean;
      } else {
        bytes_left_ -= static_cast<double>(sizeof(Outcome) * output->table.size());
        solution_.outputs[goals[i].index] = std::move(*output);
      }
    }
    return true;
  }

  const Program& program_;
  Survey survey_;
  const std::atomic<bool>& stop_;
  const GrowthWatch& watch_;
  double remote_;
  double unwatched_bytes_;  // what is left of the budget when the watch is due
  double ticks_left_;
  double bytes_left_;
  double reserve_per_goal_ = 0;
  std::size_t goals_left_ = 0;
  std::vector<bool> checked_;  // the instructions that are known not to fail
  ExactSolution solution_;
};

// A sound rule can fail past a loop's safety net, far out in a normal's tail, or in a sliver of a
// range that rounding leaves. So a fault is thrown only if one remains without all that is remote.
ExactSolution solve_unless_faulty(const Program& program, const ExactBudget& budget,
                                  const std::atomic<bool>& stop, const GrowthWatch& watch) {
  try {
    return Solver(program, budget, stop, watch, 0).solve();
  } catch (const TrialError& fault) {
    Solver(program, budget, stop, watch, kRemote).solve();
    const std::string reason =
        "a trial could fail, but only after a rare cut-off or at the edge of a continuous draw: ";
    const ExactOutput none{.unsolved = reason + fault.text()};
    return {.outputs = std::vector(program.outputs.size(), none)};
  }
}

}  // namespace
}  // namespace exact

double ExactOutput::probability(double value) const {
  const auto found = std::ranges::lower_bound(table, value, {}, &Outcome::value);
  return found != table.end() && found->value == value ? found->probability : 0;
}

std::optional<ExactSolution> solve_exactly(const Program& program, const ExactBudget& budget,
                                           const std::atomic<bool>& stop,
                                           const GrowthWatch& watch) {
  try {
    return exact::solve_unless_faulty(program, budget, stop, watch);
  } catch (const exact::Stopped&) {
    return std::nullopt;
  }
}

ExactSolution solve_exactly(const Program& program, const ExactBudget& budget) {
  const std::atomic<bool> never{false};
  return solve_exactly(program, budget, never).value();
}

}  // namespace truehit
