#include "engine/commands/explain/explain.h"

#include <cmath>

#include "engine/commands/subject.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"
#include "tests/support/run_scenario.h"

namespace truehit::test {
namespace {

Explanation explained(const std::string& rule, unsigned traces = 0, std::uint64_t trials = 10'000) {
  const MemoryFiles files({{"test.rule", rule}});
  const ExplainRequest request{{.paths = {"test.rule"}, .trials = trials}, std::nullopt, traces};
  return explain(request, {}, {.files = &files}).cases.at(0);
}

std::vector<NearStep> near_steps_in(const std::string& expression) {
  return explained("output y = " + expression).traced.near_steps;
}

}  // namespace

TEST_CASE("terms come in order, with the defaults that are read") {
  const Explanation found = explained(R"(
input bonus: int = 2
input unused: int = 9
let cap = bonus * 3
var total = 0
for i in 1..2 { total += dice(1, 4) }
output big = total > cap
let size = if total > 2 then "more" else "two"
let noise = normal(0, 1) * normal(0, 1))");
  CHECK(found.defaults == std::vector<NamedInput>{{"bonus", ScalarValue(2.0)}});
  REQUIRE(found.terms.size() == 5);
  CHECK(found.terms[0].fixed == ScalarValue(6.0));
  CHECK(found.terms[1].mean == 5);
  CHECK(found.terms[2].is_output);
  CHECK(found.terms[2].mean == 3.0 / 16);
  CHECK(found.terms[3].shares.size() == 2);
  CHECK(found.terms[3].basis == Basis::kExact);
  CHECK(found.terms[4].basis == Basis::kSimulation);
}

TEST_CASE("an output that is not solved has its formula's value, and a wrong one is flagged") {
  const std::string rule = "output y = uniform(0, 2) * uniform(0, 6)\nformula y = ";
  const Term term = explained(rule + "3", 0, GENERATE(0, 10'000)).terms.at(0);
  CHECK(term.basis == Basis::kFormula);
  CHECK(term.mean == 3);
  CHECK_FALSE(term.differs);
  const Term refuted = explained(rule + "4").terms.at(0);
  CHECK(refuted.differs);
  CHECK(refuted.refuted_formula == 4);
  CHECK(refuted.basis == Basis::kSimulation);
}

TEST_CASE("a name is left out if the output of that name has no value") {
  const std::string rule = "let uses = dice(1, 6)\noutput uses = uses given uses > ";
  CHECK(explained(rule + "3").terms.size() == 2);
  const std::vector<Term> terms = explained(rule + "6\nformula uses = 7").terms;
  REQUIRE(terms.size() == 1);
  CHECK(terms[0].basis == Basis::kNothing);
}

TEST_CASE("a trace follows a draw through a function to the output") {
  const TracedTrials seen = explained(R"(fn roll(n) {
  let sides = 2 * n
  return randint(1, sides)
}
output y = roll(3) + 10)",
                                      3)
                                .traced;
  REQUIRE(seen.traces.size() == 3);
  for (const Trace& trace : seen.traces) {
    REQUIRE(trace.steps.size() == 5);
    const TraceStep& draw = trace.steps[2];
    CHECK(draw.name == "randint(1, 6)");
    CHECK(draw.depth == 1);
    CHECK(draw.place.ends_with(":3"));
    CHECK(trace.steps[4].value == ScalarValue(std::get<double>(draw.value.value_or(0.0)) + 10));
  }
  REQUIRE(seen.inner_terms.size() == 1);
  CHECK(seen.inner_terms[0].name == "roll: sides");
}

TEST_CASE("a rounding that just misses its step is pointed out") {
  for (const char* slip : {"floor(90 * 0.7)", "floor(randint(81, 90) * 0.7)", "trunc(-90 * 0.7)",
                           "ceil(100 * 1.1)", "round(45 * 0.7)"}) {
    INFO(slip);
    const std::vector<NearStep> found = near_steps_in(slip);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].result - found[0].intended) == 1);
  }
  CHECK_FALSE(near_steps_in("floor(100 * 1.1)").at(0).matters());
  for (const char* sound : {"floor(90 * 0.7 + 1e-9)", "floor(1e6 + 1e-9)", "floor(90 * 0.5)",
                            "floor(uniform(0, 100))", "floor(62.999999)"}) {
    INFO(sound);
    CHECK(near_steps_in(sound).empty());
  }
}

TEST_CASE("cases are picked by name, and a sweep of the unknown is dropped") {
  const std::vector scenarios{make_scenario(
      "input a: int = 0\ninput b: int = 0\noutput y = a + b",
      R"("cases": [{"name": "one"}, {"name": "grid", "sweep": {"a": [1, 2], "b": [1, 2, 3]}}])")};
  CHECK(choose_cases(scenarios, std::nullopt).size() == 7);
  CHECK(choose_cases(scenarios, "grid").size() == 6);
  CHECK(choose_cases(scenarios, "grid[a=2,b=1]").size() == 1);
  CHECK(choose_cases(scenarios, std::nullopt, "b").size() == 3);
  CHECK_THAT(input_error_of([&] { choose_cases(scenarios, "onne"); }), ContainsSubstring("`one`"));
}

}  // namespace truehit::test
