#include "tools/import/ohr/fight_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/evaluate/evaluation.h"
#include "engine/scenario/load.h"
#include "engine/scenario/values.h"
#include "engine/text/number_format.h"
#include "tools/import/ohr/chains.h"
#include "tools/import/ohr/levels.h"

namespace truehit::ohr {
namespace {

// The sampler rolls in multiples of this many lanes.
constexpr double kFewestTrials = 64;

// Enough for the outputs that need no loop.
constexpr double kSmallBudgetShare = 0.001;

// One entry of the scenario, summed over its sweep.
struct FightWork {
  double solver_seconds = 0;
  double swings = 0;  // in one trial
  // The levels at which it is so, or a 0 if there is no sweep of levels.
  std::set<int> cannot_be_killed;
  std::set<int> outlasts_max_uses;
};

// The solver carries each HP that the target can have through each use, and on into the tail of
// misses. A state costs it some steps, and one more for every few values of `damage`.
double solver_seconds(double uses, double hp, double damage_span) {
  const double passes = 1.2 * uses + 20;
  const double states = std::min(hp, 1 + passes * damage_span);
  const double ticks = passes * (2000 + states * (10 + damage_span / 6));
  return std::min(ticks / 1e9, ExactBudget{}.seconds);
}

void add_work(const Rule& rule, const ImportedCase& entry, const Case& fight, FightWork& work) {
  const auto input = [&](std::string_view name, double usual) {
    const std::optional<InputValue>& value = fight.inputs[input_named(rule, name)];
    return value ? value->scalar : usual;
  };
  const int level = entry.together.empty() ? 0 : static_cast<int>(input(kLevelInput, 0));
  // No draw reaches the estimate, so binding the case works it out.
  Evaluation evaluation(rule, fight.inputs);
  const Program& program = evaluation.program();
  const ProgramOutput estimate = program.outputs[output_named(rule, "uses_estimate")];
  if (estimate.given == kFalse) {
    work.cannot_be_killed.insert(level);
    return;
  }
  const double uses = std::min(program.constant(estimate.value), input("max_uses", HUGE_VAL));
  const Range& damage = program[program.outputs[output_named(rule, "damage")].value].range;
  const double most_swings = input("hits", 1) + std::max(input("extra_hits", 0), 0.0);
  if (program.outputs[output_named(rule, "uses")].given == kFalse) {
    work.outlasts_max_uses.insert(level);
  }
  work.solver_seconds += solver_seconds(uses, input("hp", 1), damage.high - damage.low);
  work.swings += uses * (std::clamp(most_swings, 1.0, 20.0) + chained_hits(entry, level));
}

std::vector<FightWork> work_of(const ImportedScenario& imported, const Control& control) {
  const Scenario scenario = parse_scenario(scenario_text(imported), "the imported scenario");
  std::vector<FightWork> work(imported.cases.size());
  for (std::size_t index = 0; index < scenario.case_count(); ++index) {
    control.throw_if_stopped();
    const Case fight = scenario.make_case(index);
    try {
      add_work(*scenario.rule, imported.cases[fight.entry], fight, work[fight.entry]);
    } catch (const InputError&) {
      continue;  // checked_result() gives the refusal, with the case's name
    }
  }
  return work;
}

void note_fights_without_uses(ImportedScenario& imported, const std::vector<FightWork>& work,
                              std::set<int> FightWork::*applies, const std::string& remark) {
  constexpr std::size_t kNamed = 3;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (std::size_t i = 0; i < work.size(); ++i) {
    const std::set<int>& levels = work[i].*applies;
    if (levels.empty()) continue;
    ImportedCase& entry = imported.cases[i];
    entry.notes.push_back(imported.sweep.empty()
                              ? at_levels(entry, {levels.begin(), levels.end()}, remark)
                              : "In some or all of the sweep: " + remark);
    if (++count <= kNamed) names.push_back(imported.cases[i].name);
  }
  if (count == 0) return;
  const std::string where = imported.cases.front().together.empty()
                                ? counted(count, "case")
                                : counted(count, "pairing") + ", at some or all levels";
  imported.notes.push_back(fmt::format("On {}: {} ({}{})", where, remark, fmt::join(names, "; "),
                                       count > kNamed ? "; ..." : ""));
}

// The cheapest go first, so that as many as possible are solved.
void share_solver(ImportedScenario& imported, const std::vector<FightWork>& work, double seconds) {
  std::vector<std::size_t> order(work.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return work[i].solver_seconds; });
  std::size_t count = 0;
  for (const std::size_t i : order) {
    seconds -= work[i].solver_seconds;
    if (seconds >= 0) continue;
    imported.cases[i].budget_share = kSmallBudgetShare;
    ++count;
  }
  if (count == 0) return;
  imported.notes.push_back(fmt::format(
      "On {}: `uses` is only simulated, to keep the run short. For an exact value, import fewer "
      "pairings, or remove the case's `budget_share`.",
      counted(count, "long fight")));
}

// No fight gets more than an equal number of swings, which is halved until all fit.
void share_trials(ImportedScenario& imported, const std::vector<FightWork>& work, double swings) {
  const auto usual = static_cast<double>(imported.trials);
  double each = swings;
  const auto trials_of = [&](const FightWork& fight) {
    const double affordable = each / std::max(fight.swings, 1.0);
    if (affordable >= usual) return usual;
    return kFewestTrials * std::max(1.0, std::floor(affordable / kFewestTrials));
  };
  const auto total = [&] {
    double sum = 0;
    for (const FightWork& fight : work) sum += trials_of(fight) * fight.swings;
    return sum;
  };
  // Short fights cost next to nothing, so they keep their trials even if the rest cannot fit.
  while (total() > swings && each > 100 * usual) each /= 2;

  std::size_t count = 0;
  double fewest = usual;
  for (std::size_t i = 0; i < work.size(); ++i) {
    const double trials = trials_of(work[i]);
    if (trials >= usual) continue;
    imported.cases[i].trials = static_cast<std::uint64_t>(trials);
    fewest = std::min(fewest, trials);
    ++count;
  }
  if (count == 0) return;
  imported.notes.push_back(fmt::format("On {}: There are fewer trials, down to {}.",
                                       counted(count, "long fight"), fewest));
}

}  // namespace

void plan_fights(ImportedScenario& imported, const Control& control,
                 const FightAllowance& allowance) {
  const std::vector<FightWork> work = work_of(imported, control);
  note_fights_without_uses(imported, work, &FightWork::cannot_be_killed,
                           "The target cannot be killed by this attack, so there is no `uses`.");
  note_fights_without_uses(imported, work, &FightWork::outlasts_max_uses,
                           "The fight is longer than `max_uses`, so it has only `uses_estimate`.");
  share_solver(imported, work, allowance.solver_seconds);
  share_trials(imported, work, allowance.swings);
}

std::vector<bool> harmless_fights(const ImportedScenario& imported, const Control& control) {
  std::vector<bool> harmless;
  for (const FightWork& fight : work_of(imported, control)) {
    harmless.push_back(!fight.cannot_be_killed.empty());
  }
  return harmless;
}

}  // namespace truehit::ohr
