// No command may take a fight that max_uses has stopped for a short one.
#include <string>

#include "engine/commands/diff/diff.h"
#include "engine/commands/run/run.h"
#include "engine/commands/solve/solve.h"
#include "engine/scenario/load.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// Each use deals 1 damage half the time, so the mean of `uses` is twice the HP.
Results run_coin_fight(int hp, int max_uses, const std::string& claim = "") {
  const Scenario scenario = parse_scenario(
      R"({"rule": "ohr-fight", "trials": 200, "claims": [)" + claim +
          R"(], "inputs": {"aim_math": "percentage_aim", "aim": 50, "damage_math": "pure",
          "power": 1, "hp": )" +
          std::to_string(hp) + R"(, "max_uses": )" + std::to_string(max_uses) + "}}",
      "boss.json");
  return run({&scenario, 1});
}

}  // namespace

TEST_CASE("a claim on uses is judged on the whole fight, or not at all") {
  const auto verdict = [](int max_uses, const std::string& bound) {
    const Results results = run_coin_fight(145, max_uses, R"({"of": "uses", )" + bound + "}");
    return results.cases.at(0).claims.at(0).verdict;
  };
  CHECK(verdict(50, R"("max": 60)") == ClaimVerdict::kUndecided);
  CHECK(verdict(289, R"("max": 289)") == ClaimVerdict::kUndecided);
  CHECK(verdict(290, R"("max": 289)") == ClaimVerdict::kRefuted);
  CHECK(verdict(290, R"("is": 290)") == ClaimVerdict::kHolds);
}

TEST_CASE("max_uses still asks whether the target dies in time") {
  // At least 3 heads in 4 tosses, and in 7.
  CHECK(run_coin_fight(3, 4, R"({"of": "killed", "is": "5/16"})").summary.exit_status() == 0);
  CHECK(run_coin_fight(3, 7, R"({"of": "killed", "is": "99/128"})").summary.exit_status() == 0);
  CHECK(run_coin_fight(30'000, 5, R"({"of": "killed", "is": 0})").summary.exit_status() == 0);
}

TEST_CASE("three times the HP moves a baseline, whatever max_uses is") {
  const int max_uses = GENERATE(50, 300, 1000);
  const Results before = run_coin_fight(145, max_uses);
  CHECK(compare_results(before, run_coin_fight(145, max_uses)).passed());
  CHECK_FALSE(compare_results(before, run_coin_fight(3 * 145, max_uses)).passed());
}

TEST_CASE("solve takes no answer from a fight that was stopped") {
  const SolveResult result =
      solve({.subject = {.paths = {"ohr-fight"},
                         .set = {"aim_math=never_misses", "damage_math=pure", "damage_spread=0",
                                 "hp=100", "max_uses=20"}},
             .vary = "power=1..20",
             .want = "uses <= 20"},
            {}, {});
  CHECK(result.answers.at(0).ranges.at(0).low.at == 5);
}

}  // namespace truehit::test
