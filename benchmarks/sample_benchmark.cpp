// The vector sampler against plain loops, on one thread.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "benchmarks/measure.h"
#include "benchmarks/plain/loops.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/sample/kernels.h"
#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"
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

Scenario bell() {
  return parse_scenario(R"json({"rule": ["output damage = floor(normal(100, 15))"]})json");
}

struct Workload {
  Scenario scenario;
  std::string_view output;  // the one whose mean the plain loop gives
  double (*plain_loop)(std::uint64_t trials);
  std::uint64_t trials;
  double target = 1;
  std::size_t case_index = 0;
};

// Only generates as many random words as the sampler takes: the least that it could cost.
void generate_only(std::uint64_t words) {
  sample::Stream stream;
  stream.seed({}, 0, 0);
  alignas(sample::kVectorBytes) std::array<std::uint64_t, 512> block;
  for (std::uint64_t done = 0; done < words; done += block.size()) {
    sample::generate_words(stream, block.data(), block.size());
  }
}

void roll(benchmark::State& state, const Workload& workload) {
  const Rule& rule = *workload.scenario.rule;
  const Program program =
      sample::optimize(bind_case(rule, workload.scenario.make_case(workload.case_index).inputs));
  const sample::Plan plan = sample::make_plan(program);
  const std::atomic<bool> stop = false;
  const auto trials = static_cast<double>(workload.trials);
  Tally tally;
  std::uint64_t words = 0;
  double plain_mean = 0;
  const std::vector<double> seconds =
      best_seconds(state, {[&] {
                             sample::Machine machine(program, plan, stop);
                             tally = machine.roll({}, {0, workload.trials}).value();
                             words = machine.words_generated();
                           },
                           [&] { plain_mean = workload.plain_loop(workload.trials); },
                           [&] { generate_only(words); }});

  const auto output = std::ranges::find(rule.outputs, workload.output, &Output::name);
  const Moments& moments = tally.outputs.at(output - rule.outputs.begin()).moments;
  if (std::abs(moments.mean() - plain_mean) > 5 * std::sqrt(2 * moments.variance() / trials)) {
    throw std::runtime_error(
        fmt::format("{} gives {}, but its plain loop {}", rule.name, moments.mean(), plain_mean));
  }
  const double ratio = seconds[1] / seconds[0];
  state.SetLabel(fmt::format(
      "{:.2f} ns a trial, plain {:.2f}: {:.1f} times {}; {:.0f} bits, {:.2f} ns",
      seconds[0] / trials * 1e9, seconds[1] / trials * 1e9, ratio, at_least(ratio, workload.target),
      64 * static_cast<double>(words) / trials, seconds[2] / trials * 1e9));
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

void two_threads(benchmark::State& state, const std::vector<std::string>& arguments) {
  double megabytes = 0;
  const auto run_on = [&](const char* threads) {
    std::vector<std::string> command{"run", "--threads", threads};
    command.insert(command.end(), arguments.begin(), arguments.end());
    megabytes = std::max(megabytes, run_command(command));
  };
  const std::vector<double> seconds =
      best_seconds(state, {[&] { run_on("2"); }, [&] { run_on("1"); }});
  const double ratio = seconds[1] / seconds[0];
  state.SetLabel(fmt::format("{:.2f} times one thread {}; {} MB {}", ratio, at_least(ratio, 1.8),
                             megabytes, at_most(megabytes, 64, " MB")));
}

constexpr std::uint64_t kMany = 1 << 20;
constexpr std::uint64_t kFew = 1 << 16;

TRUEHIT_BENCHMARK(roll, ohr_engine, 99,
                  {towel("ohr-engine"), "hit", plain::ohr_engine_hit, kMany, 12});
TRUEHIT_BENCHMARK(roll, ohr_wiki, 99, {towel("ohr-wiki"), "hit", plain::ohr_wiki_hit, kMany, 6});
TRUEHIT_BENCHMARK(roll, night_strike, 99,
                  {night_strike(), "hit", plain::night_strike_hit, kMany, 10});
TRUEHIT_BENCHMARK(roll, torpedo_cut_in, 99,
                  {acceptance_scenario("kancolle-night-attack"), "damage",
                   plain::torpedo_cut_in_damage, kFew, 3, 0});
TRUEHIT_BENCHMARK(roll, cut_in_chain, 99,
                  {acceptance_scenario("kancolle-night-attack"), "damage",
                   plain::cut_in_chain_damage, kFew, 3, 1});
TRUEHIT_BENCHMARK(roll, duel, 99, {acceptance_scenario("duel"), "win", plain::duel_win, kFew, 4});
TRUEHIT_BENCHMARK(roll, craps, 99, {acceptance_scenario("craps"), "win", plain::craps_win, kFew});
TRUEHIT_BENCHMARK(roll, long_kill, 99,
                  {acceptance_scenario("long-kill"), "attacks", plain::long_kill_attacks, kFew});
TRUEHIT_BENCHMARK(roll, many_dice, 99,
                  {acceptance_scenario("many-dice"), "high", plain::many_dice_high, kFew});
TRUEHIT_BENCHMARK(roll, bell_damage, 99, {bell(), "damage", plain::bell_damage, kFew});

TRUEHIT_BENCHMARK(set_up, night_strike, 99, night_strike(), 10);

TRUEHIT_BENCHMARK(two_threads, one_case_of_1e10, 3,
                  {"ohr-engine", "--set", "aim=20", "--set", "dodge=16", "--trials", "1e10"});
TRUEHIT_BENCHMARK(two_threads, ten_thousand_cases, 3,
                  {"ohr-engine", "--set", "aim=1..100", "--set", "dodge=1..100", "--trials",
                   "5e5"});

}  // namespace
}  // namespace truehit::bench
