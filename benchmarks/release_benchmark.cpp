// The two OHRRPGCE contests against release 0.1.0, as whole commands on one thread.
#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "benchmarks/measure.h"
#include "benchmarks/plain/loops.h"
#include "benchmarks/workload.h"
#include "tests/support/paths.h"

namespace truehit::bench {
namespace {

struct Contest {
  std::string rule;
  std::vector<std::string> assignments;
  double (*plain_loop)(std::uint64_t trials);
  std::uint64_t trials;  // of a command: enough that its start takes about a hundredth of its time
};

void against_release(benchmark::State& state, const Contest& contest, double target) {
  const std::filesystem::path release = benchmarks_dir() / "truehit-0.1.0";
  if (!exists(release)) {
    return state.SkipWithError("needs 0.1.0, which tools/bench builds if git has commit 1ccc926");
  }
  if (vectors_are_narrowed()) {
    return state.SkipWithError("a whole command always uses the widest instruction set");
  }

  // A command passes only if its rate agrees with the rule's formula.
  std::vector<std::string> command{"run", contest.rule, "--no-exact", "--threads", "1"};
  command.insert(command.end(), {"--trials", std::to_string(contest.trials)});
  for (const std::string& assignment : contest.assignments) {
    command.insert(command.end(), {"--set", assignment});
  }
  const Workload workload{rule_scenario(contest.rule, contest.assignments), "hit",
                          contest.plain_loop, 1 << 23};
  Contenders contenders(workload);
  contenders.run_sampler();
  const std::vector<double> seconds =
      best_seconds(state, {[&] { run_command(command); }, [&] { run_command(command, release); },
                           [&] { contenders.run_plain_loop(); }, [&] { contenders.run_floor(); }});
  contenders.check_means();

  const double billions = static_cast<double>(contest.trials) / 1e9;
  const double ratio = seconds[1] / seconds[0];
  state.SetLabel(fmt::format("{:.3f} ns a trial, 0.1.0 {:.3f}: {:.2f} times {}; plain {:.2f}; {}",
                             seconds[0] / billions, seconds[1] / billions, ratio,
                             at_least(ratio, target), contenders.nanoseconds(seconds[2]),
                             contenders.describe_floor(seconds[3])));
}

TRUEHIT_BENCHMARK(against_release, ohr_engine, 5,
                  {"ohr-engine", {"aim=20", "dodge=16"}, plain::ohr_engine_hit, 4'000'000'000},
                  1.6);
TRUEHIT_BENCHMARK(against_release, ohr_engine_bad, 5,
                  {"ohr-engine",
                   {"aim_math=bad", "aim=47", "dodge=24"},
                   plain::ohr_engine_bad_hit,
                   4'000'000'000},
                  1.4);
TRUEHIT_BENCHMARK(against_release, ohr_wiki, 5,
                  {"ohr-wiki", {"aim=20", "dodge=16"}, plain::ohr_wiki_hit, 2'000'000'000}, 1.7);

}  // namespace
}  // namespace truehit::bench
