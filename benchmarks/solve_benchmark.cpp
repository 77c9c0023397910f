// truehit solve where trying every value in full would take minutes, on one thread.
#include <fmt/format.h>

#include <stdexcept>

#include "benchmarks/measure.h"
#include "engine/commands/solve/solve.h"
#include "tests/support/memory_files.h"

namespace truehit::bench {
namespace {

constexpr const char* kDuel = R"(
input p: real 0..1
var ours = 60
var theirs = 60
while ours > 0 and theirs > 0 {
  if chance(p) { theirs -= dice(2, 6) }
  if theirs > 0 and chance(0.6) { ours -= dice(2, 6) }
}
output win = ours > 0
)";

// Its loop has steps that no draw reaches, and that the formula does not read.
constexpr const char* kFadingOdds = R"(
input n: int 0..100000
var odds = 0.01
var wins = 0
for attempt in 1..n {
  wins += chance(odds)
  odds = odds * 0.999
}
output wins = wins
formula wins = 10 * (1 - pow(0.999, n))
)";

void solve_for(benchmark::State& state, const SolveRequest& request, double target_seconds) {
  const test::MemoryFiles files({{"duel.rule", kDuel}, {"fading.rule", kFadingOdds}});
  Answer answer;
  const auto solving = [&] {
    answer = solve(request, {.threads = 1}, {.files = &files}).answers.at(0);
  };
  const double seconds = best_seconds(state, {solving}).front();
  if (!answer.passed()) throw std::runtime_error("no value gives " + request.want);
  state.SetLabel(fmt::format("{:.6g}, from {} values in {:.2f} s {}", answer.ranges[0].low.at,
                             answer.tried, seconds, at_most(seconds, target_seconds, " s")));
}

SolveRequest question(const char* rule, std::vector<std::string> inputs, const char* vary,
                      const char* want) {
  return {{{rule}, std::move(inputs)}, {}, vary, want};
}

TRUEHIT_BENCHMARK(solve_for, attempts, 3, question("attempts", {"p=0.01"}, "n", "any >= 50%"), 1);
TRUEHIT_BENCHMARK(solve_for, fading_odds, 3, question("fading.rule", {}, "n", "wins >= 1"), 3);
TRUEHIT_BENCHMARK(solve_for, duel, 1, question("duel.rule", {}, "p", "win >= 50%"), 10);
TRUEHIT_BENCHMARK(solve_for, ohr_fight, 1,
                  question("ohr-fight",
                           {"power=100", "defence=20", "hp=4000", "aim=20", "dodge=16"},
                           "element_factor=0.5..3", "uses <= 30"),
                  10);
TRUEHIT_BENCHMARK(
    solve_for, night_attack, 1,
    question("kancolle-night-attack",
             {"attacker.type=DD", "attacker.level=99", "attacker.luck=30", "attacker.firepower=60",
              "attacker.torpedo=114", R"(attacker.gear=[{"id":58,"type":5},{"id":58,"type":5}])",
              "target.type=CA", "target.hp=88", "target.evasion=69", "target.luck=50"},
             "target.armour=0..300", "sunk <= 50%"),
    10);

}  // namespace
}  // namespace truehit::bench
