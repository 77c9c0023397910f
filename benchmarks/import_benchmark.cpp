// A whole real game, from its files to every pairing's result.
#include <fmt/format.h>

#include "benchmarks/measure.h"
#include "tests/support/paths.h"

namespace truehit::bench {
namespace {

void import_vikings(benchmark::State& state, std::vector<std::string> arguments, double target) {
  const std::filesystem::path game = test::shared_dir() / "ohrrpgce/games/vikings.rpgdir";
  if (!std::filesystem::exists(game)) {
    state.SkipWithError("the sample games are missing");
    return;
  }
  const test::TempDir folder;
  const std::string scenario = folder.path() / "vikings.json";
  arguments.insert(arguments.begin(), {"import", "ohr", game, "--out", scenario});
  const auto import_and_run = [&] {
    run_command(arguments);
    run_command({"run", scenario});
  };
  const double seconds = best_seconds(state, {import_and_run}).front();
  state.SetLabel(fmt::format("{:.2f} s {}", seconds, at_most(seconds, target, " s")));
}

TRUEHIT_BENCHMARK(import_vikings, hit_chances, 3, {}, 3);
TRUEHIT_BENCHMARK(import_vikings, fights, 1, {"--fights", "--level", "20"}, 15);
TRUEHIT_BENCHMARK(import_vikings, five_levels, 1, {"--fights", "--level", "1,5,10,15,20"}, 120);

}  // namespace
}  // namespace truehit::bench
