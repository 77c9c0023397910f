// Whole commands on two threads against one.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "benchmarks/measure.h"

namespace truehit::bench {
namespace {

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

TRUEHIT_BENCHMARK(two_threads, one_case_of_1e10, 3,
                  {"ohr-engine", "--set", "aim=20", "--set", "dodge=16", "--trials", "1e10"});
TRUEHIT_BENCHMARK(two_threads, ten_thousand_cases, 3,
                  {"ohr-engine", "--set", "aim=1..100", "--set", "dodge=1..100", "--trials",
                   "5e5"});

}  // namespace
}  // namespace truehit::bench
