// What the benchmarks share. A benchmark times its contenders in turn and keeps the best of each,
// so that a busy machine slows them alike, and reports in its label against a target.
#pragma once

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "engine/scenario/scenario.h"
#include "tests/support/paths.h"

namespace truehit::bench {

double seconds_of(const std::function<void()>& work);

// The fewest seconds that each piece of work took over the benchmark's iterations. The first one's
// time is the one that Google Benchmark reports.
std::vector<double> best_seconds(benchmark::State& state,
                                 std::initializer_list<std::function<void()>> works);

// "(target 12: met)" or "(target 12: MISSED)". `unit` follows the target. A miss makes the
// program exit with 1.
std::string at_least(double measured, double target, std::string_view unit = "");
std::string at_most(double measured, double target, std::string_view unit = "");

// A file of tests/acceptance/scenarios, by its stem.
Scenario acceptance_scenario(std::string_view stem);

// A file of scenarios/cookbook, by its stem.
Scenario cookbook_scenario(std::string_view stem);

// One case of a built-in rule, with inputs such as "aim=20".
Scenario rule_scenario(std::string rule, std::vector<std::string> assignments);

// The folder of the build that holds the benchmarks.
std::filesystem::path benchmarks_dir();

// Whether the user asked for a narrower instruction set than this CPU's widest.
bool vectors_are_narrowed();

// Runs the binary, and throws if it does not pass. Gives its peak memory in MB.
double run_command(const std::vector<std::string>& arguments,
                   const std::filesystem::path& binary = test::truehit_binary());

}  // namespace truehit::bench

// Registers a benchmark that calls best_seconds().
#define TRUEHIT_BENCHMARK(function, name, iterations, ...) \
  BENCHMARK_CAPTURE(function, name, __VA_ARGS__)           \
      ->Iterations(iterations)                             \
      ->UseManualTime()                                    \
      ->Unit(benchmark::kMillisecond)
