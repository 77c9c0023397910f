// Claims that one case is above another, and the order of a sorted run.
#include "engine/commands/run/ranking.h"

#include <string>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

constexpr std::string_view kWeaponRule = R"(input p: real
input armour: int = 0
input sides: int = 6
output win = chance(p - armour / 100)
output damage = randint(1, sides) - armour
output kind = if chance(p) then "hit" else "miss")";

Results duel_of(const std::string& sword, const std::string& axe, const std::string& claim,
                const RunOptions& options = {}, const std::string& more = R"("trials": 1e5)") {
  return test::run_scenario(kWeaponRule,
                            more + R"(, "cases": [{"name": "sword", "inputs": {)" + sword +
                                R"(}, "claims": [{)" + claim +
                                R"(}]}, {"name": "axe", "inputs": {)" + axe + "}}]",
                            options);
}

ClaimVerdict verdict_of(const Results& results) {
  return results.cases.at(0).claims.at(0).verdict;
}

TEST_CASE("one case is above another on exact values, and on samples only if clearly") {
  using enum ClaimVerdict;
  const auto [sword, axe, claim, on_exact, on_samples] =
      GENERATE(table<std::string, std::string, std::string, ClaimVerdict, ClaimVerdict>({
          {R"("p": 0.6)", R"("p": 0.5)", R"("of": "win", "above": "axe")", kHolds, kHolds},
          {R"("p": 0.6)", R"("p": 0.5)", R"("of": "win", "below": "axe")", kRefuted, kRefuted},
          {R"("p": 0.50001)", R"("p": 0.5)", R"("of": "win", "above": "axe")", kHolds, kUndecided},
          {R"("p": 0.5)", R"("p": 0.5)", R"("of": "win", "above": "axe")", kRefuted, kUndecided},
          {R"("p": 0.5)", R"("p": 0.5)", R"("of": "win", "below": "axe")", kRefuted, kUndecided},
          {R"("p": 1e-18)", R"("p": 1e-20)", R"("of": "win", "above": "axe")", kHolds, kUndecided},
          {R"("p": 1)", R"("p": 1)", R"("of": "win", "above": "axe")", kRefuted, kUndecided},
          {R"("p": 0)", R"("p": 0, "sides": 8)", R"("of": "damage", "below": "axe")", kHolds,
           kHolds},
          {R"("p": 0)", R"("p": 0, "sides": 8)", R"("of": "damage <= 2", "above": "axe")", kHolds,
           kHolds},
          {R"("p": 0)", R"("p": 0, "sides": 8)", R"("of": "damage", "value": 1, "above": "axe")",
           kHolds, kHolds},
          {R"("p": 0.6)", R"("p": 0.5)", R"("of": "kind", "value": "miss", "below": "axe")", kHolds,
           kHolds},
      }));
  CAPTURE(sword, axe, claim);
  CHECK(verdict_of(duel_of(sword, axe, claim)) == on_exact);
  CHECK(verdict_of(duel_of(sword, axe, claim, {.exact = false})) == on_samples);
}

TEST_CASE("the other case of a claim has the figure that its own row shows") {
  const Results results =
      duel_of(R"("p": 0.6)", R"("p": 0.5)", R"("of": "win", "above": "axe")", {.exact = false});
  const OtherCase& other = results.cases.at(0).claims.at(0).other.value();
  CHECK(other.id == results.cases.at(1).id);
  CHECK(other.standing.value == results.cases.at(1).outputs.at(0).figure.empirical);
  CHECK(results.facts.tests == 1);  // with no exact values, the claim is the only one
}

TEST_CASE("over 200 seeds, two equal cases are never called above or below each other") {
  const std::string claims = R"("of": "win", "above": "axe"}, {"of": "damage", "below": "axe"},
                                {"of": "damage >= 5", "above": "axe")";
  for (int seed = 0; seed < 200; ++seed) {
    const Results results =
        duel_of(R"("p": 0.3)", R"("p": 0.3)", claims, {.exact = false, .sort = "win"},
                R"("trials": 2000, "seed": )" + std::to_string(seed));
    for (const ClaimResult& claim : results.cases.at(0).claims) {
      REQUIRE(claim.verdict == ClaimVerdict::kUndecided);
    }
    const std::vector<RankedCase>& ranking = results.summary.ranking;
    REQUIRE(gap_between(ranking.at(0).standing, ranking.at(1).standing) == Gap::kWithinNoise);
  }
}

// The sword wins with the chance 0.6 - armour / 100. An axe with a fixed armour stays at 0.55.
TEST_CASE("a claim between cases is judged at each swept value") {
  const auto verdicts = [](const std::string& axe_inputs) {
    const Results results = duel_of(R"("p": 0.6)", axe_inputs, R"("of": "win", "above": "axe")", {},
                                    R"("trials": 0, "sweep": {"armour": [0, 4, 8]})");
    std::string found;
    for (const CaseResult& result : results.cases) {
      if (result.claims.empty()) continue;
      const std::string& id = result.claims[0].other->id;
      found += id.substr(id.find('/')) + (result.passed() ? "+" : "-");
    }
    return found;
  };
  CHECK(verdicts(R"("p": 0.55)") == "/axe[armour=0]+/axe[armour=4]+/axe[armour=8]+");
  CHECK(verdicts(R"("p": 0.55, "armour": 0)") == "/axe+/axe+/axe-");
}

TEST_CASE("the other case of a claim has the inputs that move with its own sweep") {
  const Results results = test::run_scenario(kWeaponRule, R"("trials": 0, "cases": [
      {"name": "a", "inputs": {"p": 0.5}, "sweep": {"sides": [4, 6]},
       "claims": [{"of": "win", "above": "b"}]},
      {"name": "b", "sweep": {"sides": {"values": [6, 4], "with": {"p": [0.75, 0.25]}}}}])");
  CHECK(results.cases.at(0).claims.at(0).other.value().standing.value == 0.25);
  CHECK(results.cases.at(1).claims.at(0).other.value().standing.value == 0.75);
}

TEST_CASE("a whole scenario's claim against one case is about the others") {
  const Results results = test::run_scenario(kWeaponRule, R"("trials": 0,
      "claims": [{"of": "win", "above": "b"}],
      "cases": [{"name": "a", "inputs": {"p": 0.3}}, {"name": "b", "inputs": {"p": 0.2}}])");
  CHECK(results.summary.claims == 1);
  CHECK(results.summary.passed());
}

TEST_CASE("a claim against a case that fails is undecided") {
  const Results results = test::run_scenario("input n: int\noutput x = 6 / randint(n, 2)", R"(
      "trials": 100, "cases": [{"name": "a", "inputs": {"n": 1}, "claims": [{"of": "x", "above": "b"}]},
                               {"name": "b", "inputs": {"n": 0}}])");
  CHECK(verdict_of(results) == ClaimVerdict::kUndecided);
  CHECK(results.cases.at(0).error.empty());
  CHECK_FALSE(results.cases.at(0).claims.at(0).other.value().error.empty());
}

// The bet is fair, so both means are 0.1, but rounding leaves the second off by 4e-10.
TEST_CASE("equal means are equal whichever case has the rounding error") {
  const Results results = test::run_scenario(
      "input k: int\noutput net = 0.1 + (if chance(1 / 37) then 36 * k else -k)", R"("trials": 0,
      "cases": [{"name": "a", "inputs": {"k": 0},
                 "claims": [{"of": "net", "above": "b"}, {"of": "net", "below": "b"}]},
                {"name": "b", "inputs": {"k": 7e6}}])");
  for (const ClaimResult& claim : results.cases.at(0).claims) {
    CHECK(claim.other.value().gap == Gap::kNone);
  }
}

TEST_CASE("a formula that the trials refute decides no order") {
  const Results results =
      test::run_scenario("input p: real\noutput a = chance(p)\nformula a = 1 - p", R"("trials": 1e4,
      "cases": [{"name": "lo", "inputs": {"p": 0.5}, "claims": [{"of": "a", "above": "hi"}]},
                {"name": "hi", "inputs": {"p": 0.9}}])",
                         {.exact = false, .sort = "a"});
  CHECK(verdict_of(results) == ClaimVerdict::kUndecided);
  CHECK_FALSE(results.summary.ranking.at(1).standing.is_sound());
}

TEST_CASE("a claim must name one other case") {
  const auto error = [](const std::string& other) {
    return test::input_error_of(
        [&] { duel_of(R"("p": 1)", R"("p": 1)", R"("of": "win", "above": )" + other); });
  };
  CHECK_THAT(error(R"("axxe")"), ContainsSubstring("Did you mean `axe`?"));
  CHECK_THAT(error(R"("sword")"), ContainsSubstring("never above or below itself"));
  CHECK_THAT(error("0.5"), ContainsSubstring("use `min` or `max`"));
  CHECK_THAT(test::input_error_of([] {
               test::run_scenario(kWeaponRule, R"("inputs": {"p": 1}, "cases": [
                   {"claims": [{"of": "win", "above": 2}]}, {"sweep": {"armour": [1, 2]}}])");
             }),
             ContainsSubstring("stands for several cases"));
  CHECK_THAT(test::input_error_of([] {
               test::run_scenario(kWeaponRule, R"("inputs": {"p": 1, "armour": 3}, "cases": [
                   {"claims": [{"of": "win", "above": 2}]}, {"sweep": {"armour": [1, 2]}}])");
             }),
             ContainsSubstring("no case with `armour=3`"));
}

TEST_CASE("a sorted run finds a planted order, and changes no case") {
  const std::string sweep = R"("trials": 1e5, "sweep": {"p": [0.3, 0.7, 0.5, 0.5001, 0.1]})";
  const bool exact = GENERATE(true, false);
  const Results sorted =
      test::run_scenario(kWeaponRule, sweep, {.exact = exact, .sort = "kind.hit"});
  const std::vector<RankedCase>& ranking = sorted.summary.ranking;
  REQUIRE(ranking.size() == 5);
  CHECK(ranking[0].place == 1);
  CHECK(ranking[3].place == 0);
  CHECK(ranking[4].place == 4);
  CHECK(gap_between(ranking[0].standing, ranking[1].standing) == Gap::kClear);
  CHECK(gap_between(ranking[1].standing, ranking[2].standing) ==
        (exact ? Gap::kClear : Gap::kWithinNoise));

  Results plain = test::run_scenario(kWeaponRule, sweep, {.exact = exact});
  for (std::size_t i = 0; i < 5; ++i) plain.cases[i].standing = sorted.cases[i].standing;
  CHECK(plain.cases == sorted.cases);
}

TEST_CASE("cases with no sound figure come last in a ranking") {
  const Results results = test::run_scenario(
      "input p: real\nvar n = 0\nwhile chance(p) limit 100 { n += 1 }\noutput n = n given p > 0",
      R"("trials": 0, "sweep": {"p": [0.99, 0, 0.1, 0.5]})", {.sort = "n"});
  std::string order;
  for (const RankedCase& ranked : results.summary.ranking) order += std::to_string(ranked.place);
  CHECK(order == "3201");
}

}  // namespace
}  // namespace truehit
