// The exact solver, on one thread.
#include <fmt/format.h>

#include <stdexcept>
#include <utility>
#include <vector>

#include "benchmarks/measure.h"
#include "engine/commands/run/run.h"
#include "engine/methods/exact/solver.h"
#include "engine/methods/program/bind.h"

namespace truehit::bench {
namespace {

// Times the binding and solving of one case.
void solve(benchmark::State& state, const Scenario& scenario, std::size_t index,
           double target_milliseconds) {
  const Inputs inputs = scenario.make_case(index).inputs;
  ExactSolution solution;
  const double seconds = best_seconds(
      state, {[&] { solution = solve_exactly(bind_case(*scenario.rule, inputs)); }})[0];
  for (const ExactOutput& output : solution.outputs) {
    if (!output.solved())
      throw std::runtime_error(scenario.name + ": " + output.unsolved.spelled());
  }
  const double milliseconds = seconds * 1e3;
  state.SetLabel(
      fmt::format("{:.3g} ms {}", milliseconds, at_most(milliseconds, target_milliseconds, " ms")));
}

void solve_command(benchmark::State& state, const std::vector<std::string>& arguments,
                   double target_seconds) {
  const double seconds = best_seconds(state, {[&] { run_command(arguments); }})[0];
  state.SetLabel(fmt::format("{:.2f} s {}", seconds, at_most(seconds, target_seconds, " s")));
}

// Times a whole run of a scenario's first case, which the solver has to give up on.
void give_up_and_roll(benchmark::State& state, Scenario scenario, double target_seconds) {
  scenario.entries.resize(1);
  scenario.entries.front().trials = 1'000'000;
  const std::vector scenarios{std::move(scenario)};
  const double seconds = best_seconds(state, {[&] { run(scenarios, {}); }})[0];
  state.SetLabel(fmt::format("{:.2f} s {}", seconds, at_most(seconds, target_seconds, " s")));
}

Scenario contest(const std::string& stat) {
  return rule_scenario("ohr-engine", {"aim_math=bad", "aim=" + stat, "dodge=" + stat});
}

Scenario long_fight() {
  return rule_scenario("ohr-fight", {"aim=30", "dodge=30", "power=100", "defence=10", "hp=3000"});
}

TRUEHIT_BENCHMARK(solve, duel, 9, acceptance_scenario("duel"), 0, 150);
TRUEHIT_BENCHMARK(solve, long_kill, 9, acceptance_scenario("long-kill"), 0, 10);
TRUEHIT_BENCHMARK(solve, contest_of_50, 99, contest("50"), 0, 0.05);
TRUEHIT_BENCHMARK(solve, contest_of_32767, 9, contest("32767"), 0, 5);
TRUEHIT_BENCHMARK(solve, fight_of_3000_hp, 9, long_fight(), 0, 10);
TRUEHIT_BENCHMARK(solve, torpedo_cut_in, 9, acceptance_scenario("kancolle-night-attack"), 0, 20);
TRUEHIT_BENCHMARK(solve, cut_in_chain, 9, acceptance_scenario("kancolle-night-attack"), 1, 20);
TRUEHIT_BENCHMARK(give_up_and_roll, six_against_six, 3,
                  acceptance_scenario("kancolle-night-battle"), 1);

TRUEHIT_BENCHMARK(solve, highest_10_of_20d20, 9, cookbook_scenario("highest-10-of-20d20"), 0, 10);
TRUEHIT_BENCHMARK(solve, matching_sets, 9, cookbook_scenario("matching-sets"), 0, 5);
TRUEHIT_BENCHMARK(solve, poker_hand, 99, cookbook_scenario("poker-hand"), 0, 1);
TRUEHIT_BENCHMARK(solve, collect_eight_items, 9, cookbook_scenario("collect-eight-items"), 0, 150);
TRUEHIT_BENCHMARK(solve, rare_drop, 9, cookbook_scenario("rare-drop"), 0, 20);

TRUEHIT_BENCHMARK(solve_command, grid_of_100_by_100, 3,
                  {"run", "ohr-engine", "--set", "aim=1..100", "--set", "dodge=1..100", "--trials",
                   "0", "--threads", "1", "--format", "json"},
                  1);

}  // namespace
}  // namespace truehit::bench
