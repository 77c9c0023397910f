// Figures that are known by derivation, faults, and the budget.
#include "engine/methods/exact/solver.h"

#include <cmath>

#include "engine/text/error.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

TEST_CASE("a wide contest does not visit every pair of rolls") {
  // 49,150 values a side are 2.4 billion pairs. By symmetry the chance is half, plus half of a tie.
  const ExactBudget small{.seconds = 0.02, .megabytes = 16};
  CHECK_THAT(exact_mean("output hit = randint(8192, 57341) >= randint(8192, 57341)", small),
             WithinRel(0.5 + 0.5 / 49150, 1e-12));
  CHECK_THAT(exact_mean("output hit = 2 * randint(1, 49150) == 2 * randint(1, 49150)", small),
             WithinRel(1.0 / 49150, 1e-12));
  // The greater of two rolls is v with chance (2v - 1) / n^2.
  CHECK_THAT(exact_mean("output best = max(randint(1, 30000), randint(1, 30000))", small),
             WithinRel(30001.0 * 119999 / 180000, 1e-12));
  CHECK_THAT(exact_mean("output hit = randint(1, 1e15) <= 3", small), WithinRel(3e-15, 1e-12));
}

TEST_CASE("small chances keep their digits") {
  CHECK_THAT(exact_mean("output top = dice(100, 20) == 2000"),
             WithinRel(std::pow(20, -100), 1e-12));
  // One die of the hundred may show 19.
  CHECK_THAT(exact_mean("output top = dice(100, 20) >= 1999"),
             WithinRel(101 * std::pow(20, -100), 1e-12));
  CHECK_THAT(exact_mean("output any = chance(1e-40) or chance(2e-40)"), WithinRel(3e-40, 1e-12));
}

TEST_CASE("a mean over very many values keeps its digits") {
  CHECK_THAT(exact_mean("output x = randint(1, 1000001)"), WithinRel(500001, 1e-14));
}

TEST_CASE("only the certain is 1, and only the impossible is 0") {
  CHECK(exact_mean("let x = dice(7, 7)\noutput sure = x * x >= 7 * x") == 1);
  CHECK(exact_mean("output never = mod(2 * dice(7, 7), 2) == 1") == 0);
  CHECK(exact_mean("output nearly = not chance(1e-40)") < 1);
  CHECK(exact_mean("output barely = dice(1000, 6) == 6000") > 0);
  CHECK(solve_output("output x = 1 given not chance(1e-40)").given < 1);
}

TEST_CASE("a given that never holds has no value") {
  const ExactOutput output = solve_output("let x = randint(1, 6)\noutput y = x given x * x == 2");
  CHECK(output.solved());
  CHECK(output.given == 0);
  CHECK_FALSE(output.mean);
  CHECK(output.table.empty());
}

TEST_CASE("a given too rare for doubles gets a reason") {
  CHECK_THAT(solve_output("let x = dice(1000, 6)\noutput y = x given x > 5990").unsolved.spelled(),
             ContainsSubstring("too unlikely"));
}

TEST_CASE("a fault is an error however rare, and only where a trial can meet it") {
  CHECK_THROWS_AS(solve_text("output x = 1 / (dice(50, 6) - 50)"), TrialError);
  CHECK_THROWS_WITH(solve_text("let unused = 1 / randint(0, 3)\noutput x = chance(0.5)"),
                    ContainsSubstring("test.rule:1:"));
  CHECK_THROWS_AS(solve_text("output x = 1e308 * randint(0, 1) + 1e308 * randint(0, 1)"),
                  TrialError);
  CHECK_THAT(exact_mean("let d = randint(0, 2)\noutput x = if d != 0 then 1 / d else 0"),
             WithinRel(0.5, 1e-12));
  CHECK_THAT(exact_mean("output x = 1 / (2 * randint(0, 1) - 1) + 1"), WithinRel(1, 1e-12));
}

TEST_CASE("an output past the budget gets a reason, and leaves the others solved") {
  const std::string rule = R"(
    let roll = randint(1, 6)
    output huge = randint(1, 1e6) * randint(1, 1e6) * roll
    output six = roll == 6
    output slow = dice(100000, 6)
    output mean = roll)";
  const ExactSolution solution = solve_text(rule);
  CHECK_THAT(solution.outputs[0].unsolved.spelled(), ContainsSubstring("memory budget"));
  CHECK_THAT(solution.outputs[2].unsolved.spelled(), ContainsSubstring("time budget"));
  CHECK_FALSE(solution.outputs[0].mean);
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(1.0 / 6, 1e-12));
  CHECK_THAT(solution.outputs[3].mean.value(), WithinRel(3.5, 1e-12));
  CHECK(solution.cut_off == 0);
}

TEST_CASE("a loop's variable that is past the budget leaves the others solved") {
  const ExactSolution solution = solve_text(R"(
    var rounds = 0
    var noise = 0
    while chance(0.5) limit 60 {
      rounds += 1
      noise = noise * 10.1 + randint(0, 9)
    }
    output noise = noise
    output rounds = rounds)",
                                            {.seconds = 0.05});
  CHECK_FALSE(solution.outputs[0].solved());
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(1, 1e-12));
  CHECK_THAT(solution.cut_off.value(), WithinRel(std::pow(2, -61), 1e-12));
}

TEST_CASE("a reason names the line or the variables, and a budget only if one could help",
          "[long]") {
  const auto reason = [](const std::string& rule, const ExactBudget& budget) {
    return solve_output(rule, budget).unsolved.spelled();
  };
  const ExactBudget small{.megabytes = 2};
  // 250,000 pairs fit in some tens of megabytes, and 1e12 in no machine.
  CHECK_THAT(
      reason("\nlet x = randint(1, 500) * randint(1, 500)\noutput x = x", small),
      ContainsSubstring("line 2 of test.rule") && ContainsSubstring("larger `exact_memory`"));
  CHECK_THAT(reason("output x = randint(1, 1e6) * randint(1, 1e6)", small),
             ContainsSubstring("line 1 of test.rule") && !ContainsSubstring("exact_"));
  CHECK_THAT(reason("output x = dice(1000000, 20)", {.megabytes = 1e4}),
             ContainsSubstring("any time budget") && !ContainsSubstring("exact_"));

  // Each pass triples the states: 3^12 can be had, and 3^60 cannot.
  const auto tripling = [](const std::string& loop) {
    return "var x = 0\n" + loop +
           " {\nlet roll = randint(0, 2)\nx = x * 3.3 + roll\n}\noutput x = x";
  };
  for (const std::string loop : {"for i in 1..", "while chance(0.5) limit "}) {
    CAPTURE(loop);
    const std::string blame = "line 2 of test.rule has too many states of `x` (";
    CHECK_THAT(reason(tripling(loop + "12"), small),
               ContainsSubstring(blame) && ContainsSubstring("larger `exact_memory`"));
    CHECK(solve_output(tripling(loop + "12"), {.seconds = 5}).solved());
    CHECK_THAT(reason(tripling(loop + "60"), small),
               ContainsSubstring(blame) && !ContainsSubstring("exact_"));
  }
}

TEST_CASE("a larger budget solves what a smaller one does not") {
  const std::string rule = "output x = randint(1, 500) * randint(1, 500)";
  CHECK_FALSE(solve_output(rule, {.seconds = 1e-4}).solved());
  CHECK_FALSE(solve_output(rule, {.megabytes = 1}).solved());
  CHECK_THAT(exact_mean(rule), WithinRel(250.5 * 250.5, 1e-12));
}

TEST_CASE("the solver gives nothing once it is stopped") {
  const Rule rule = compile_rule({"test.rule", "output x = dice(3, 6)"});
  const std::atomic<bool> stop{true};
  CHECK_FALSE(solve_exactly(bind_case(rule, {}), {}, stop));
}

TEST_CASE("one output can be solved alone, and another's fault is still found") {
  const auto solve_first = [](const std::string& other) {
    const Rule rule = compile_rule({"test.rule", "output x = dice(3, 6)\noutput y = " + other});
    const std::atomic<bool> stop{false};
    return solve_exactly(bind_case(rule, {}), {}, stop, {}, 0).value().outputs;
  };
  const std::vector<ExactOutput> outputs = solve_first("dice(2, 6)");
  CHECK_THAT(outputs.at(0).mean.value(), WithinRel(10.5, 1e-12));
  CHECK_FALSE(outputs.at(1).solved());
  CHECK_THROWS_AS(solve_first("1 / randint(0, 3)"), TrialError);
}

TEST_CASE("a long chain of steps is solved") {
  const std::string rule = R"(
    let p = randint(1, 3) / 4
    var on = false
    for i in 1..20000 { on = if on then not chance(p) else chance(0.25) }
    output on = on)";
  // A two-state chain settles at 0.25 / (0.25 + p).
  CHECK_THAT(exact_mean(rule), WithinRel((1.0 / 2 + 1.0 / 3 + 1.0 / 4) / 3, 1e-10));
}

}  // namespace
}  // namespace truehit::test
