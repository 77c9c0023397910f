// A comparison of two large results should hold neither of them in memory.
#include <fmt/format.h>

#include <stdexcept>

#include "benchmarks/measure.h"
#include "tests/support/command.h"
#include "tests/support/large_diff.h"
#include "tests/support/paths.h"

namespace truehit::bench {
namespace {

void diff_sweep(benchmark::State& state, int boost) {
  const test::TempDir folder;
  folder.write("a.rule", std::string(test::kSweptAttack));
  const auto peak_mb = [&](const std::string& line, int status) {
    const test::CommandResult result = test::run_shell(line, {.folder = folder.path()});
    if (result.status != status) throw std::runtime_error("truehit failed: " + result.err);
    return static_cast<double>(result.peak_memory_mb);
  };
  const std::string sweep = "truehit run a.rule --set k=1..200000 --trials 64";
  const std::string formats = " --out d.csv --out d.xml --out d.md --out d.html";
  const int status = boost == 0 ? 0 : 1;
  peak_mb(sweep + " --out old.json", 0);
  const double baseline_mb = peak_mb(
      fmt::format("{} --set boost={} --baseline old.json --out new.json{}", sweep, boost, formats),
      status);
  double diff_mb = 0;
  best_seconds(state, {[&] {
                 diff_mb = peak_mb("truehit diff old.json new.json --out d.json" + formats, status);
               }});
  state.SetLabel(fmt::format("diff in {:.0f} MB {}, --baseline in {:.0f} MB {}", diff_mb,
                             at_most(diff_mb, 300, " MB"), baseline_mb,
                             at_most(baseline_mb, 300, " MB")));
}

TRUEHIT_BENCHMARK(diff_sweep, 200000_cases_unchanged, 1, 0);
TRUEHIT_BENCHMARK(diff_sweep, 200000_cases_moved, 1, 1);

}  // namespace
}  // namespace truehit::bench
