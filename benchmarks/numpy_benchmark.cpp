// The two OHRRPGCE contests in NumPy, the other thing that a user might reach for.
#include <fmt/format.h>

#include <string>

#include "benchmarks/measure.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/sample/vector_sampler.h"
#include "tests/support/command.h"

namespace truehit::bench {
namespace {

void numpy(benchmark::State& state, const char* rule, const char* hits) {
  // Arrays of a chunk's size stay in the cache, which suits NumPy best.
  const std::string timeit = fmt::format(
      "-m timeit -u nsec -s 'import numpy as np; r = np.random.default_rng(1); n = {}' "
      "'np.count_nonzero({})'",
      kChunkTrials, hits);
  // A Python from elsewhere may come first on the path, without the system's packages.
  const test::CommandResult timed = test::run_shell(fmt::format(
      "(python3 {0} || /usr/bin/python3 {0}) | sed -n 's/.*: \\(.*\\) nsec.*/\\1/p'", timeit));
  if (timed.out.empty()) return state.SkipWithError("needs Python with NumPy");
  const double theirs = std::stod(timed.out) / kChunkTrials;

  const Scenario scenario = rule_scenario(rule, {"aim=20", "dodge=16"});
  const auto sampler = make_vector_sampler(bind_case(*scenario.rule, scenario.make_case(0).inputs));
  const std::atomic<bool> stop = false;
  constexpr std::uint64_t kTrials = 16 * kChunkTrials;
  const double ours = best_seconds(state, {[&] {
                                     sampler->roll({}, {0, kTrials}, stop);
                                   }})[0] /
                      kTrials * 1e9;
  state.SetLabel(
      fmt::format("{:.2f} ns a trial, NumPy {:.2f}: {:.1f} times", ours, theirs, theirs / ours));
}

TRUEHIT_BENCHMARK(numpy, ohr_engine, 99, "ohr-engine",
                  "r.integers(5, 35, n, np.int16) >= r.integers(1, 7, n, np.int16)");
TRUEHIT_BENCHMARK(numpy, ohr_wiki, 99, "ohr-wiki", "r.uniform(20, 140, n) > r.uniform(4, 28, n)");

}  // namespace
}  // namespace truehit::bench
