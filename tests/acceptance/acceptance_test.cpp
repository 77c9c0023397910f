// The claims in scenarios/ were computed apart from the engine.
#include <filesystem>
#include <string>
#include <vector>

#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit {
namespace {

Results run_acceptance(const Overrides& overrides, const RunOptions& options) {
  const std::vector paths{(test::source_dir() / "tests/acceptance/scenarios").string()};
  return run(load_scenarios(paths, overrides), options);
}

void check_all_exact_and_agreeing(const Results& results) {
  CHECK(results.facts.scenarios.size() == 11);
  CHECK(results.summary.exit_status() == 0);
  for (const CaseResult& result : results.cases) {
    CAPTURE(result.id, result.error);
    CHECK(result.passed());
    for (const OutputResult& output : result.outputs) {
      CAPTURE(output.name, output.no_exact.spelled());
      CHECK(output.no_exact.empty());
      if (output.n > 0) CHECK(output.verdict == Verdict::kAgrees);
    }
    for (const ClaimResult& claim : result.claims) CHECK(claim.basis == Basis::kExact);
  }
}

TEST_CASE("every scenario passes on the vector sampler, with exact values") {
  check_all_exact_and_agreeing(run_acceptance({}, {}));
}

TEST_CASE("every scenario passes on the reference sampler, with exact values") {
  check_all_exact_and_agreeing(
      run_acceptance({.trials = 2000}, {.sampler_kind = SamplerKind::kReference}));
}

}  // namespace
}  // namespace truehit
