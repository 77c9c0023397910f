// The claims in scenarios/ were computed apart from the engine.
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <span>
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
  std::vector<Scenario> scenarios = load_scenarios(paths, overrides);
  // Most of its cases are past the solver, so it has tests of its own.
  std::erase_if(scenarios, [](const Scenario& each) { return each.name == "Night battle"; });
  return run(scenarios, options);
}

Results run_night_battle(std::uint64_t trials, const RunOptions& options) {
  const auto path = test::source_dir() / "tests/acceptance/scenarios/kancolle-night-battle.json";
  return run(load_scenarios(std::vector{path.string()}, {.trials = trials}), options);
}

// Each claim spans 12 standard errors either side of ten million rolls of a separate simulation.
// A run of fewer trials cannot settle it, so it is held to 4.5 standard errors of the difference.
void check_night_battle(std::uint64_t trials, SamplerKind sampler) {
  RunOptions options;
  options.sampler_kind = sampler;
  options.exact = false;
  int claims = 0;
  for (const CaseResult& result : run_night_battle(trials, options).cases) {
    for (const ClaimResult& claim : result.claims) {
      CAPTURE(result.id, claim.of);
      const double their_error = (claim.max.value() - claim.min.value()) / 24;
      const double error = their_error * std::sqrt(1 + 1e7 / static_cast<double>(trials));
      CHECK_THAT(claim.actual.value(), WithinAbs((*claim.min + *claim.max) / 2, 4.5 * error));
      ++claims;
    }
  }
  CHECK(claims == 41);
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

TEST_CASE("every scenario passes on the reference sampler, with exact values", "[long]") {
  check_all_exact_and_agreeing(
      run_acceptance({.trials = 2000}, {.sampler_kind = SamplerKind::kReference}));
}

TEST_CASE("a night battle agrees with a separate simulation, on both samplers", "[long]") {
  check_night_battle(300'000, SamplerKind::kVector);
  check_night_battle(500, SamplerKind::kReference);
}

TEST_CASE("the tiny night battle is solved exactly, and the others are given up early") {
  const Results results = run_night_battle(0, {});
  const CaseResult& tiny = results.cases.back();
  const std::vector expected{0.5178753885, 0.5178753885, 0.2637556191, 0.2637556191, 7.2309864534,
                             1.1039592596, 0.5178753885, 0.1154631701, 0.3666614413};
  REQUIRE(tiny.claims.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(tiny.claims[i].basis == Basis::kExact);
    CHECK_THAT(tiny.claims[i].actual.value(), WithinAbs(expected[i], 1e-10));
  }
  for (const CaseResult& result : std::span(results.cases).first(3)) {
    for (const OutputResult& output : result.outputs) {
      CHECK_THAT(output.no_exact.spelled(), ContainsSubstring("multiply too fast"));
    }
  }
}

}  // namespace
}  // namespace truehit
