// truehit fit on simulated night strikes that all differ, from the log's bytes to the result.
#include <fmt/format.h>

#include <sstream>

#include "benchmarks/measure.h"
#include "engine/commands/fit/fit.h"
#include "engine/commands/simulate/simulate.h"
#include "tests/support/memory_files.h"

namespace truehit::bench {
namespace {

// `levels` times 10,000 rows.
std::string distinct_strikes(int levels) {
  const Subject grid{{"kancolle-night-hit"},
                     {fmt::format("attacker.level=60..{}", 59 + levels), "attacker.luck=1..100",
                      "target.evasion=1..100", "attacker.type=DD", "attacker.formation=line_ahead",
                      "target.type=CL", "target.luck=20", "target.formation=line_ahead"}};
  std::ostringstream log;
  simulate({grid, static_cast<std::uint64_t>(levels) * 10000}, {}, {}, log);
  return log.str();
}

void fit_strikes(benchmark::State& state, int levels, const std::vector<std::string>& unknowns) {
  const FitRequest request{
      .subject = {{"kancolle-night-hit"}}, .log = "log.csv", .outcome = "hit", .unknown = unknowns};
  const auto fitting = [&](const std::string& log) {
    return [&, files = test::MemoryFiles({{"log.csv", log}})] {
      benchmark::DoNotOptimize(fit(request, {.threads = 2}, {.files = &files}));
    };
  };
  const std::vector<double> seconds = best_seconds(
      state, {fitting(distinct_strikes(levels)), fitting(distinct_strikes(levels / 2))});
  const double growth = seconds[0] / seconds[1];
  state.SetLabel(fmt::format("{:.1f} s {}; {:.1f} times as long as half the rows {}", seconds[0],
                             at_most(seconds[0], 10, " s"), growth, at_most(growth, 2.5)));
}

TRUEHIT_BENCHMARK(fit_strikes, test_a_million_rows, 2, 100, {});
TRUEHIT_BENCHMARK(fit_strikes, one_constant_20000_rows, 2, 2, {"base_accuracy"});

}  // namespace
}  // namespace truehit::bench
