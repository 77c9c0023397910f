#include "engine/commands/run/run.h"

#include <atomic>
#include <string>
#include <vector>

#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

constexpr std::string_view kMixedRule = R"(input aim: int = 50
let hit = randint(0, 99) < aim
output hit = hit
output damage = dice(3, 6) given hit
output drift = normal(0, uniform(1, 2))
output kind = if hit then "hit" else "miss")";

// Notes the calls that it gets.
class CallLog final : public ResultSink {
 public:
  void begin(const RunFacts& /*facts*/) override { calls += "begin "; }
  void add(const CaseResult& result) override { calls += result.id + " "; }
  void end(const RunSummary& /*summary*/) override { calls += "end"; }

  std::string calls;
};

TEST_CASE("cases are identical on 1, 2 and 7 threads") {
  const SamplerKind sampler_kind = GENERATE(SamplerKind::kVector, SamplerKind::kReference);
  const auto cases = [&](unsigned threads) {
    return test::run_scenario(kMixedRule,
                              R"("cases": [{"trials": 600001},
                                           {"trials": 999, "sweep": {"aim": {"from": 0, "to": 100}}}])",
                              {.sampler_kind = sampler_kind}, {.threads = threads})
        .cases;
  };
  const std::vector<CaseResult> expected = cases(1);
  REQUIRE(expected.size() == 102);
  CHECK(expected[0].trials == 600001);
  CHECK(cases(2) == expected);
  CHECK(cases(7) == expected);
}

TEST_CASE("a case gives the same result alone or in a batch, at the same level for each test") {
  const std::string shared = R"("trials": 200000, "sweep": {"aim": )";
  const Results alone = test::run_scenario(kMixedRule, shared + "[30]}", {}, {.alpha = 0x1p-12});
  const Results batch =
      test::run_scenario(kMixedRule, shared + "[10, 20, 30, 40]}", {}, {.alpha = 0x1p-10});
  CHECK(batch.cases.at(2) == alone.cases.at(0));
}

TEST_CASE("every test of a run is counted against its alpha") {
  const auto tests = [](const std::string& trials, bool exact) {
    return test::run_scenario(std::string(kMixedRule) + "\nformula hit = aim / 100",
                              R"("sweep": {"aim": [10, 20, 30]}, "claims": [{"of": "hit", "min": 0},
                                 {"of": "damage", "min": 0}], "trials": )" +
                                  trials,
                              {.exact = exact})
        .facts.tests;
  };
  CHECK(tests("10", true) == std::uint64_t{3} * (1 + 3 + 2 + 1 + 1));
  CHECK(tests("10", false) == std::uint64_t{3} * (1 + 1));
  CHECK(tests("0", true) == 0);
}

TEST_CASE("no trials give analytic values only") {
  const Results results = test::run_scenario(kMixedRule, R"("trials": 0)");
  const Figure& damage = results.cases.at(0).outputs.at(1).figure;
  CHECK_THAT(*damage.exact, WithinRel(10.5, 1e-12));
  CHECK_FALSE(damage.empirical);
  CHECK_FALSE(damage.interval);
  CHECK(results.summary.exit_status() == 0);
}

TEST_CASE("a faulty trial ends its case only, and makes the status 2") {
  const auto results = [](unsigned threads, const std::string& trials) {
    return test::run_scenario("input low: int\noutput x = randint(1, 99) / randint(low, 200000)",
                              R"("sweep": {"low": [1, 0, 2]}, "trials": )" + trials,
                              {.exact = false}, {.threads = threads});
  };
  const Results one = results(1, "2e6");
  CHECK(one.cases.at(0).passed());
  CHECK_THAT(one.cases.at(1).error, ContainsSubstring("randint(low, 200000)"));
  CHECK(one.cases.at(1).outputs.empty());
  CHECK(one.cases.at(2).passed());
  CHECK(one.summary.exit_status() == 2);
  CHECK(results(7, "2e6").cases == one.cases);
}

TEST_CASE("a fault that only the solver meets is the case's error, and ends its rolling") {
  const std::string rule = "output x = 1 / (if chance(1e-30) then 0 else 1)";
  const std::string trials = GENERATE("0", "100", "1e15");
  const unsigned threads = GENERATE(1, 3);
  const double precision = GENERATE(0.0, 0.1);
  const Results results = test::run_scenario(rule, R"("trials": )" + trials,
                                             {.precision = precision}, {.threads = threads});
  CHECK_THAT(results.cases.at(0).error, ContainsSubstring("1 / 0"));
  CHECK(results.summary.exit_status() == 2);
  CHECK(test::run_scenario(rule, R"("trials": 100)", {.exact = false}).summary.passed());
}

TEST_CASE("a fault past a harmless cut-off, or in a sliver of a range, leaves the simulation") {
  const std::string sound =
      GENERATE("var r = 1\nwhile r == 1 limit 100 { r = randint(1, 6) }\noutput x = 60 / (r - 1)",
               "output x = 1 / (7 - floor(uniform(0, 100) * 0.07))",  // 7 / 0.07 is just below 100
               "output x = randint(1, round(normal(100, 5)))");
  const Results results = test::run_scenario(sound, R"("trials": 100)");
  CHECK(results.summary.passed());
  CHECK_THAT(results.cases.at(0).outputs.at(0).no_exact.spelled(),
             ContainsSubstring("a trial could fail"));

  const std::string faulty = sound + "\noutput y = 5 / (if chance(1e-30) then 0 else 1)";
  CHECK_THAT(test::run_scenario(faulty, R"("trials": 100)").cases.at(0).error,
             ContainsSubstring("5 / 0"));
}

TEST_CASE("a fault past a likelier cut-off, or in a wider part of a range, is an error") {
  const std::string rule =
      GENERATE("var r = 1\nwhile r == 1 limit 11 { r = randint(1, 6) }\noutput x = 60 / (r - 1)",
               "output x = 1 / (if uniform(0, 1) < 1e-8 then 0 else 1)");
  CHECK_THAT(test::run_scenario(rule, R"("trials": 0)").cases.at(0).error,
             ContainsSubstring("divides by zero"));
}

TEST_CASE("past the solver's budget the simulation stands alone, with the reason") {
  const Results results =
      test::run_scenario("output x = mod(randint(1, 3000) * randint(1, 3000), 7)",
                         R"("trials": 1e5)", {}, {.budget = {.seconds = 1e-6}});
  const OutputResult& output = results.cases.at(0).outputs.at(0);
  CHECK(output.n == 100000);
  CHECK_FALSE(output.figure.exact);
  CHECK_FALSE(output.no_exact.empty());
  CHECK(results.summary.exit_status() == 0);
}

TEST_CASE("refused cases of every scenario are reported before anything rolls") {
  const std::string rule = "input n: int\nrequire n < 3, \"n is too big\"\noutput x = dice(n, 6)";
  const std::vector scenarios{
      test::make_scenario(rule, R"("name": "a", "sweep": {"n": {"from": 1, "to": 100}})"),
      test::make_scenario(rule, R"("name": "b")")};
  CallLog log;
  CHECK_THROWS_WITH(run(scenarios, {}, {}, {}, log),
                    ContainsSubstring("a[n=3]") && ContainsSubstring("n is too big") &&
                        !ContainsSubstring("a[n=8]") && ContainsSubstring("98 of its 100") &&
                        ContainsSubstring("case b"));
  CHECK(log.calls.empty());
}

TEST_CASE("options out of range are refused") {
  const Settings settings =
      GENERATE(Settings{.alpha = 0}, Settings{.alpha = 1}, Settings{.confidence = 95},
               Settings{.threads = 1'000'000}, Settings{.budget = {.seconds = 0}});
  CHECK_THROWS_AS(test::run_scenario(kMixedRule, {}, {}, settings), InputError);
}

TEST_CASE("a stopped run reports its progress and its finished cases") {
  const std::vector scenarios{test::make_scenario(
      "output x = chance(0.5)", R"("name": "s", "cases": [{"trials": 10}, {"trials": 1e15}])")};
  std::atomic<bool> stop = false;
  Progress last;
  const auto progress = [&](const Progress& now) {
    last = now;
    stop = now.done == 1 && now.fraction.value_or(0) > 1e-12;
  };
  CallLog log;
  const RunSummary summary = run(scenarios, {}, {.threads = 1}, {&stop, progress}, log);
  CHECK(log.calls == "begin s/1 end");
  CHECK(summary.exit_status() == 130);
  CHECK(last.total == 2);
  CHECK(last.fraction < 1e-3);
}

TEST_CASE("results describe their scenario and inputs in plain names") {
  const Results results = test::run_scenario(
      R"(input fast: bool
input mode: "a" | "b"
input gear: list of { power: int, new: bool = true }
output x = fast and mode == "a" and sum(item.power for item in gear) > 1)",
      R"("name": "s", "trials": 1, "inputs": {"fast": true, "gear": [{"power": 3}]},
         "cases": [{"name": "modes", "sweep": {"mode": ["a", "b"]}}])");
  CHECK(results.facts.scenarios.at(0).groups ==
        std::vector<GroupFacts>{{"s/modes", {{"mode", 2}}, 2}});
  CHECK(results.cases.at(1).inputs ==
        std::vector<NamedInput>{{"fast", ScalarValue(true)},
                                {"mode", ScalarValue("b")},
                                {"gear", PlainList{PlainRecord{{"power", ScalarValue(3.0)},
                                                               {"new", ScalarValue(true)}}}}});
}

}  // namespace
}  // namespace truehit
