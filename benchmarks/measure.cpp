#include "benchmarks/measure.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <stdexcept>
#include <utility>

#include "engine/scenario/load.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::bench {
namespace {

// Google Benchmark gives a benchmark no way to hand a result to main(), or to ask it anything.
bool any_target_missed = false;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
bool narrowed = false;           // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

std::string against(bool met, double target, std::string_view unit) {
  any_target_missed |= !met;
  return fmt::format("(target {}{}: {})", target, unit, met ? "met" : "MISSED");
}

Scenario scenario_in(std::string_view folder, std::string_view stem) {
  const auto path = test::source_dir() / folder / fmt::format("{}.json", stem);
  return load_scenarios(std::vector{path.string()}).front();
}

}  // namespace

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> best_seconds(benchmark::State& state,
                                 std::initializer_list<std::function<void()>> works) {
  std::vector<double> best(works.size(), std::numeric_limits<double>::infinity());
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const double took = seconds_of(works.begin()[i]);
      best[i] = std::min(best[i], took);
      if (i == 0) state.SetIterationTime(took);
    }
  }
  return best;
}

std::string at_least(double measured, double target, std::string_view unit) {
  return against(measured >= target, target, unit);
}

std::string at_most(double measured, double target, std::string_view unit) {
  return against(measured <= target, target, unit);
}

Scenario acceptance_scenario(std::string_view stem) {
  return scenario_in("tests/acceptance/scenarios", stem);
}

Scenario cookbook_scenario(std::string_view stem) {
  return scenario_in("scenarios/cookbook", stem);
}

Scenario rule_scenario(std::string rule, std::vector<std::string> assignments) {
  return load_scenarios(std::vector{std::move(rule)}, {.assignments = std::move(assignments)})
      .front();
}

std::filesystem::path benchmarks_dir() {
  return test::truehit_binary().parent_path() / "benchmarks";
}

bool vectors_are_narrowed() {
  return narrowed;
}

double run_command(const std::vector<std::string>& arguments, const std::filesystem::path& binary) {
  std::vector<std::string> words{binary.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const test::CommandResult result = test::Process(words).finish();
  if (result.status != 0) throw std::runtime_error("truehit failed: " + result.err + result.out);
  return static_cast<double>(result.peak_memory_mb);
}

}  // namespace truehit::bench

// Besides Google Benchmark's options, it takes the name of an instruction set to use, such as AVX2.
// Exits with 1 if a target was missed, and with 2 if no benchmark was run.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto target : targets) {
    if (argc > 1 && std::string_view(argv[1]) != hwy::TargetName(target)) continue;
    truehit::bench::narrowed = target != targets.front();
    hwy::SetSupportedTargetsForTest(target);
    benchmark::AddCustomContext("Instruction set", hwy::TargetName(target));
    if (benchmark::RunSpecifiedBenchmarks() == 0) return 2;
    return truehit::bench::any_target_missed ? 1 : 0;
  }
  fmt::print(stderr, "{} is neither an option nor an instruction set of this CPU\n", argv[1]);
  return 2;
}
