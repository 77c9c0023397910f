// The vector sampler against plain loops, on one thread.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "benchmarks/measure.h"
#include "benchmarks/plain/loops.h"
#include "benchmarks/workload.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/sample/vector_sampler.h"
#include "engine/scenario/load.h"

namespace truehit::bench {
namespace {

Scenario towel(const char* rule) {
  return rule_scenario(rule, {"aim=20", "dodge=16"});
}

Scenario night_strike() {
  return rule_scenario("kancolle-night-hit", {"attacker.level=99", "attacker.luck=20",
                                              "target.evasion=60", "target.luck=40"});
}

Scenario written(const std::vector<std::string>& lines) {
  return parse_scenario(fmt::format(R"({{"rule": ["{}"]}})", fmt::join(lines, R"(", ")")));
}

// It takes 429 tries on average.
Scenario ladder() {
  return written(
      {"var level = 0", "var tries = 0", "while level < 10 {", "  tries += 1",
       "  if chance(0.9 - 0.08 * level) { level += 1 } else { level = max(0, level - 1) }", "}",
       "output tries = tries"});
}

Scenario poker_hand() {
  return written({"let ranks = counts(deal(5, [4 for rank in 1..13]))",
                  "output full_house = ranks[1] == 3 and ranks[2] == 2",
                  "output two_pair = ranks[1] == 2 and ranks[2] == 2"});
}

void roll(benchmark::State& state, const Workload& workload, double target = 1) {
  Contenders contenders(workload);
  const std::vector<double> seconds =
      best_seconds(state, {[&] { contenders.run_sampler(); }, [&] { contenders.run_plain_loop(); },
                           [&] { contenders.run_floor(); }});
  contenders.check_means();
  const double ratio = seconds[1] / seconds[0];
  state.SetLabel(fmt::format("{:.2f} ns a trial, plain {:.2f}: {:.2f} times {}; {}",
                             contenders.nanoseconds(seconds[0]), contenders.nanoseconds(seconds[1]),
                             ratio, at_least(ratio, target),
                             contenders.describe_floor(seconds[2])));
}

// What one case costs before its first roll.
void set_up(benchmark::State& state, const Scenario& scenario, double target_microseconds) {
  constexpr int kCases = 100;
  const double seconds = best_seconds(state, {[&] {
                                        for (int i = 0; i < kCases; ++i) {
                                          auto sampler = make_vector_sampler(bind_case(
                                              *scenario.rule, scenario.make_case(0).inputs));
                                          benchmark::DoNotOptimize(sampler);
                                        }
                                      }})[0];
  const double microseconds = seconds / kCases * 1e6;
  state.SetLabel(fmt::format("{:.1f} µs a case {}", microseconds,
                             at_most(microseconds, target_microseconds, " µs")));
}

constexpr std::uint64_t kMany = 1 << 20;
constexpr std::uint64_t kFew = 1 << 16;

TRUEHIT_BENCHMARK(roll, ohr_engine, 99, {towel("ohr-engine"), "hit", plain::ohr_engine_hit, kMany},
                  12);
TRUEHIT_BENCHMARK(roll, ohr_engine_bad, 99,
                  {rule_scenario("ohr-engine", {"aim_math=bad", "aim=47", "dodge=24"}), "hit",
                   plain::ohr_engine_bad_hit, kMany});
TRUEHIT_BENCHMARK(roll, ohr_wiki, 99, {towel("ohr-wiki"), "hit", plain::ohr_wiki_hit, kMany}, 6);
TRUEHIT_BENCHMARK(roll, night_strike, 99, {night_strike(), "hit", plain::night_strike_hit, kMany},
                  10);
TRUEHIT_BENCHMARK(roll, torpedo_cut_in, 99,
                  {acceptance_scenario("kancolle-night-attack"), "damage",
                   plain::torpedo_cut_in_damage, kFew, 0},
                  6);
TRUEHIT_BENCHMARK(roll, cut_in_chain, 99,
                  {acceptance_scenario("kancolle-night-attack"), "damage",
                   plain::cut_in_chain_damage, kFew, 1},
                  6);
TRUEHIT_BENCHMARK(roll, night_battle, 49,
                  {acceptance_scenario("kancolle-night-battle"), "damage_dealt",
                   plain::night_battle_damage_dealt, kFew},
                  3);
TRUEHIT_BENCHMARK(roll, duel, 99, {acceptance_scenario("duel"), "win", plain::duel_win, kFew}, 4);
TRUEHIT_BENCHMARK(roll, craps, 99, {acceptance_scenario("craps"), "win", plain::craps_win, kFew});
TRUEHIT_BENCHMARK(roll, long_kill, 99,
                  {acceptance_scenario("long-kill"), "attacks", plain::long_kill_attacks, kFew});
TRUEHIT_BENCHMARK(roll, many_dice, 99,
                  {acceptance_scenario("many-dice"), "high", plain::many_dice_high, kFew});
TRUEHIT_BENCHMARK(roll, real_damage, 49,
                  {written({"output damage = uniform(80, 120) * uniform(0.9, 1.1)"}), "damage",
                   plain::real_damage, kMany},
                  3);
TRUEHIT_BENCHMARK(roll, bell_damage, 49,
                  {written({"output damage = floor(normal(100, 15))"}), "damage",
                   plain::bell_damage, kMany},
                  3);
TRUEHIT_BENCHMARK(roll, exponential_wait, 49,
                  {written({"output wait = -log(1 - uniform(0, 1))"}), "wait",
                   plain::exponential_wait, kMany},
                  1);
TRUEHIT_BENCHMARK(roll, upgrade_ladder, 15, {ladder(), "tries", plain::ladder_tries, kFew}, 7);
TRUEHIT_BENCHMARK(roll, highest_3_of_4d6, 49,
                  {written({"output score = sum(highest(pool(4, 6), 3))"}), "score",
                   plain::ability_score, kMany},
                  8);
TRUEHIT_BENCHMARK(roll, poker_hand, 49, {poker_hand(), "two_pair", plain::poker_two_pair, kMany},
                  4);

TRUEHIT_BENCHMARK(set_up, night_strike, 99, night_strike(), 10);

}  // namespace
}  // namespace truehit::bench
