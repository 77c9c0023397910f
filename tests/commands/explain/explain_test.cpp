#include "engine/commands/explain/explain.h"

#include <cmath>
#include <sstream>

#include "engine/commands/subject.h"
#include "engine/report/reports.h"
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

double number_in(const TraceStep& step) {
  return std::get<double>(step.value.value_or(ShownValue{}).scalar);
}

// Each step of the first trial that has a value, as "name: value".
std::vector<std::string> steps_of(const Explanation& explanation) {
  std::vector<std::string> steps;
  for (const TraceStep& step : explanation.traced.traces.at(0).steps) {
    if (step.value) steps.push_back(step.name + ": " + shown_text(*step.value));
  }
  return steps;
}

std::string json_of(const Explanation& explanation) {
  std::ostringstream out;
  write_json(out, ExplainResult{{explanation}}, {});
  return out.str();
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
let noise = normal(0, abs(normal(0, 1))))");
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
  const std::string rule = "output y = uniform(0, uniform(0, 12))\nformula y = ";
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
    CHECK(number_in(trace.steps[4]) == number_in(draw) + 10);
  }
  REQUIRE(seen.inner_terms.size() == 1);
  CHECK(seen.inner_terms[0].name == "roll: sides");
}

TEST_CASE("a trace shows a pool, a deal or a pick as one step, and the element that changes") {
  const Explanation found = explained(R"(
let dice = pool(3, 1)
let hand = deal(2, [0, 5])
let loot = pick(["sword", "gem"], [0, 2])
var grid = [[true], [true, true]]
grid[2][1] = false
output y = sum(dice) + hand[1])",
                                      1);
  CHECK(steps_of(found) == std::vector<std::string>{"pool(3, 1): [1, 1, 1]", "dice: [1, 1, 1]",
                                                    "deal(2, [0, 5]): [2, 2]", "hand: [2, 2]",
                                                    "pick([sword, gem], [0, 2]): gem", "loot: gem",
                                                    "grid: [[true], [true, true]]",
                                                    "grid[2][1]: false", "y: 5"});
  CHECK_THAT(json_of(found), ContainsSubstring(R"j("name":"pool(3, 1)","value":null,)j"
                                               R"("list":[1,1,1],"length":3,"shortened":false)"));
}

TEST_CASE("a trace shows the rolls of an exploding die") {
  bool any_exploded = false;
  for (const Trace& trace : explained("output y = explode(2)", 30).traced.traces) {
    // Every roll is a 2 but the last, which is a 1.
    const TraceStep& die = trace.steps.at(0);
    std::vector<double> rolls(static_cast<std::size_t>(number_in(die) / 2), 2);
    rolls.push_back(1);
    CHECK(die.rolls == rolls);
    any_exploded = any_exploded || rolls.size() > 1;
  }
  CHECK(any_exploded);
}

TEST_CASE("a top-level list is shown as it ends the trial, and is fixed if no draw reaches it") {
  const Explanation found = explained(R"(
let first = 1
var steady = [1, 2]
var moved = [1, 2]
output y = first
let long = [[i, 0] for i in 1..1000]
for i in 1..2 { steady[i] += 10 }
if chance(0.5) { moved = [3, 4] })");
  const std::vector<ListTerm>& lists = found.traced.lists;
  REQUIRE(lists.size() == 3);
  CHECK(shown_text(lists[0].value) == "[11, 12]");
  CHECK(lists[0].is_fixed);
  CHECK(lists[0].terms_above == 1);
  CHECK_FALSE(lists[1].is_fixed);
  CHECK(lists[2].terms_above == 2);
  CHECK_THAT(shown_text(lists[2].value), ContainsSubstring("[9, 0], [10, 0], ... 990 more]"));
  CHECK_THAT(json_of(found), ContainsSubstring(R"([10,0]],"length":1000,"shortened":true)"));
}

TEST_CASE("records are shown with their fields, and a list's defaults with their values") {
  const std::string rule = R"(
input foes: list of { kind: "orc" | "bat", hp: int, worth: int = 2 * hp }
input bonus: list of int = [len(foes), 7]
fn tough() { let all = [foe.hp > 5 for foe in foes]; return all }
let last = foes[len(foes)]
output y = last.worth + bonus[1] + sum(tough()))";
  const MemoryFiles files({{"test.rule", rule}});
  const Subject subject{{"test.rule"}, {R"(foes=[{"kind":"orc","hp":9},{"kind":"bat","hp":2}])"}};
  const Explanation found = explain({subject}, {}, {.files = &files}).cases.at(0);
  CHECK(shown_text(found.traced.lists.at(0).value) == "{kind: bat, hp: 2, worth: 4}");
  const std::string json = json_of(found);
  CHECK_THAT(json, ContainsSubstring(R"("record":{"kind":"bat","hp":2,"worth":4})"));
  CHECK_THAT(json, ContainsSubstring(R"("defaults":{"bonus":[2,7]})"));
  CHECK_THAT(json, ContainsSubstring(R"("tough: all","values":[],"lists":[{"list":[true,false])"));
}

TEST_CASE("lists that would fill memory are left out of a trace, or refused as a default") {
  const Trace trace = explained("for i in 1..200 { let xs = [j for j in 1..30] }\noutput y = 1", 1)
                          .traced.traces.at(0);
  CHECK(trace.steps.size() == 100 + 1);
  CHECK(trace.omitted == 100);
  const std::string shared = R"(input row: list of int = [i for i in 1..2000]
input grid: list of list of int = [row for i in 1..600]
output y = len(grid))";
  CHECK_THAT(input_error_of([&] { explained(shared); }),
             ContainsSubstring("limit of 1000000 values in a list input"));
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
