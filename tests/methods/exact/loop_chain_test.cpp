// Loops solved as absorbing chains, against closed forms and against their passes.
#include "engine/methods/exact/chains/loop_chain.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

std::string tries_until(const std::string& chance, const std::string& limit = "") {
  return "var n = 0\nvar got = false\nwhile not got " + limit + " { n += 1; got = chance(" +
         chance + ") }\n";
}

TEST_CASE("a rare drop has a geometric mean, variance and tail") {
  for (const double p : {1e-5, 1e-9, 1e-13}) {
    const ExactSolution solution = solve_text(tries_until(fmt::format("{}", p)) + R"(
      output n = n
      output soon = n <= 50000
      output hours = n / 60 <= 100
      output first = min(n, 100))");
    const auto within = [&](double tries) { return -std::expm1(tries * std::log1p(-p)); };
    CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(1 / p, 1e-13));
    CHECK_THAT(solution.outputs[0].variance.value(), WithinRel((1 - p) / p / p, 1e-12));
    CHECK(solution.outputs[0].table.empty());
    CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(within(50000), 1e-11));
    CHECK_THAT(solution.outputs[2].mean.value(), WithinRel(within(6000), 1e-11));
    CHECK_THAT(solution.outputs[3].mean.value(), WithinRel(within(100) / p, 1e-12));
    CHECK(solution.outputs[3].table.size() == 100);
    CHECK(solution.cut_off == 0);
  }
  CHECK_THAT(solve_output(tries_until("1e-17") + "output n = n").unsolved.spelled(),
             ContainsSubstring("too many passes"));
}

TEST_CASE("a counter keeps its table where that is within reach") {
  const ExactOutput output = solve_output(tries_until("0.002") + "output n = n");
  CHECK_THAT(output.probability(9000), WithinRel(0.002 * std::pow(0.998, 8999), 1e-11));
  CHECK(output.left_out < 1e-24);
}

TEST_CASE("a limit that a chain can reach cuts it off") {
  const ExactSolution solution = solve_text(
      tries_until("1e-5", "limit 300000") + "output n = n\noutput soon = n <= 9", {.seconds = 0.1});
  const double cut = std::exp(300000 * std::log1p(-1e-5));
  CHECK_THAT(solution.cut_off.value(), WithinRel(cut, 1e-10));
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel((1 - cut) * 1e5, 1e-10));
}

TEST_CASE("a gambler's ruin has its chance and its length, given either end") {
  const ExactSolution solution = solve_text(R"(
    var x = 100
    var n = 0
    while x > 0 and x < 400 { n += 1; x += if chance(0.5) then 1 else -1 }
    output win = x == 400
    output n = n
    output n_won = n given x == 400
    output n_if_won = if x == 400 then n else 0)");
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(0.25, 1e-12));
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(100 * 300, 1e-12));
  CHECK_THAT(solution.outputs[2].mean.value(), WithinRel((400 * 400 - 100 * 100) / 3.0, 1e-12));
  CHECK_THAT(solution.outputs[3].mean.value(), WithinRel(12500, 1e-12));
}

TEST_CASE("counters that are only tested for more than 0 collect a set") {
  constexpr std::array kWeights{5, 3, 2, 1, 1};
  const ExactSolution solution = solve_text(R"(
    var a = 0; var b = 0; var c = 0; var d = 0; var e = 0; var n = 0
    while min(a, b, c) == 0 or d < 1 or not (e > 0) {
      n += 1
      let r = randint(1, 12)
      if r <= 5 { a += 1 } else if r <= 8 { b += 1 } else if r <= 10 { c += 1 }
      d += r == 11
      e += r == 12
    }
    output n = n
    output soon = n <= 20)");
  double mean = 0;
  double late = 0;
  for (unsigned missing = 1; missing < 32; ++missing) {
    double share = 0;
    for (unsigned i = 0; i < 5; ++i) share += (missing >> i & 1) * kWeights[i] / 12.0;
    const double sign = std::popcount(missing) % 2 == 1 ? 1 : -1;
    mean += sign / share;
    late += sign * std::pow(1 - share, 20);
  }
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(mean, 1e-12));
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(1 - late, 1e-12));
}

TEST_CASE("totals flow through many loops, and may be real or continuous") {
  const ExactSolution solution = solve_text(R"(
    fn grind() {
      var n = 0
      while not chance(1e-6) { n += 1 }
      return n
    }
    var time = 0
    for copy in 1..20 { while not chance(1e-6) { time += uniform(1, 2) } }
    output time = time
    output kills = sum(grind() for copy in 1..40) / 10)");
  const double mean = 1e6 - 1;
  const double variance = 1e6 * mean;
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(20 * 1.5 * mean, 1e-12));
  CHECK_THAT(solution.outputs[0].variance.value(),
             WithinRel(20 * (mean / 12 + 2.25 * variance), 1e-11));
  CHECK(solution.outputs[0].strata.empty());
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(4 * mean, 1e-12));
  CHECK_THAT(solution.outputs[1].variance.value(), WithinRel(0.4 * variance, 1e-11));
}

TEST_CASE("a rare gain keeps the digits of its mean, and a rare count has a table") {
  const ExactSolution solution = solve_text(R"(
    var gold = 0; var deaths = 0
    while not chance(1e-9) { gold += 0.5 * chance(1e-40); deaths += chance(1e-9) }
    output gold = gold
    output deaths = deaths)");
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(0.5e-40 * (1e9 - 1), 1e-12));
  const double ends_first = 1 / (2 - 1e-9);
  CHECK_THAT(solution.outputs[1].probability(3),
             WithinRel(ends_first * std::pow(1 - ends_first, 3), 1e-12));
}

// The sides are alike, and cannot both lose their last die in one round.
TEST_CASE("a costly body is run once for each of a few states") {
  const std::string rule = R"(
    var a = 4
    var b = 4
    while a > 0 and b > 0 {
      let pairs = min(a, b)
      let ours = highest(pool(a, 6))
      let theirs = highest(pool(b, 6))
      a -= sum(ours[i] < theirs[i] for i in 1..pairs)
      b -= sum(theirs[i] < ours[i] for i in 1..pairs)
    }
    output win = b == 0)";
  CHECK_THAT(exact_mean(rule, {.seconds = 0.1}), WithinRel(0.5, 1e-12));
}

TEST_CASE("a loop that may never end is an error, whether or not an output reads it") {
  const std::string loop = R"(var x = 2
    while x != 0 { if x < 8 { x += if chance(0.5) then 1 else -1 } }
    )";
  for (const char* output : {"output x = x", "output hit = chance(0.5)"}) {
    CHECK_THROWS_WITH(solve_text(loop + output), ContainsSubstring("never ends in 25% of trials"));
  }
}

TEST_CASE("a rare continuous way out is no trap, when a fault is sought") {
  const std::string loop = "var n = 0\nwhile uniform(0, 1) > 1e-10 { n += 1 }\noutput n = n\n";
  const ExactBudget budget{.seconds = 0.02};
  CHECK_THROWS_WITH(solve_text(loop + "output x = 1 / randint(0, 3)", budget),
                    ContainsSubstring("test.rule:4:"));
  CHECK_THAT(
      solve_output(loop + "output x = sqrt(round(normal(100, 5)))", budget).unsolved.spelled(),
      ContainsSubstring("at the edge of a continuous draw"));
}

TEST_CASE("a total whose gains a trial would round is no reward") {
  const auto gained = [](const std::string& start) {
    return solve_output("var x = " + start + "\nwhile not chance(1e-6) { x += 0.001 }\n" +
                            "output x = x - " + start,
                        {.seconds = 0.02});
  };
  CHECK_THAT(gained("1000").mean.value(), WithinRel(999.999, 1e-12));
  // Here each gain is 0.00100005 in a trial.
  CHECK_FALSE(gained("1e9").solved());
}

TEST_CASE("a loop with no limit and no end of states is followed while its tail vanishes") {
  const auto walk = [](const std::string& up) {
    return solve_output("var x = 5; var n = 0\nwhile x > 0 { n += 1; x += if chance(" + up +
                            ") then 1 else -1 }\noutput n = n",
                        {.seconds = 0.02});
  };
  CHECK_THAT(walk("0.25").mean.value(), WithinRel(10, 1e-12));
  CHECK_FALSE(walk("0.5").solved());
  CHECK_FALSE(walk("0.75").solved());
}

// With no `detail` there are only passes. Detail::kMoments goes to each loop's chain at once.
// Returns nothing if a tail could matter, as it does to a mean of 0.
std::optional<ExactOutput> solve_one_way(const Program& program, std::size_t output,
                                         std::optional<exact::Detail> detail) {
  const exact::Analysis analysis(program);
  const std::atomic<bool> never{false};
  const std::function<void()> no_alert;
  exact::Budget budget(1e9, 1e9, never, 1e9, no_alert);
  const std::array goals{exact::Goal{.value = program.outputs[output].value,
                                     .given = program.outputs[output].given,
                                     .index = output}};
  const exact::Slice slice = exact::make_slice(analysis, goals, budget);
  const exact::ValueUses uses(analysis, slice.steps, goals, budget);
  std::vector<exact::PeakStep> peaks;
  exact::Propagator propagator(analysis, 1, 1e-36, 0, budget, peaks);
  if (detail) propagator.use_chains(uses, *detail);
  propagator.run(slice.steps);
  return propagator.take_output(goals[0], 0);
}

std::string generate_loop(std::mt19937& random) {
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return std::string(texts.begin()[random() % texts.size()]);
  };
  std::string rule = "let k = " + one_of({"1", "randint(1, 2)"}) + "\n";
  rule += "var x = " + one_of({"0", "randint(0, 2)", "k"}) + "\n";
  rule += "var a = " + one_of({"0", "0", "-2", "x", "randint(0, 1)"}) + "\n";
  rule += "var b = 0; var last = 0\nvar go = " + one_of({"true", "chance(0.75)"}) + "\n";
  const std::string limit = one_of({"", "", "limit 4", "limit 7"});
  rule += "while go " + limit + " {\n";
  // A total that is read or reset has no end of states, which only a limit keeps cheap.
  const auto if_limited = [&](const char* text) { return limit.empty() ? "" : text; };
  rule +=
      one_of({"a += 1", "a += 1", "if x > 0 { a += k }", "a += chance(0.25)",
              if_limited("a += x - 1"), "for i in 1..x { a += chance(0.5) }", "a = min(a + 1, 5)"});
  rule +=
      "\n" + one_of({"x = mod(x + randint(0, k), 3)", "if chance(0.5) { x = 2 - x }",
                     "x = min(2, x + chance(0.3))", if_limited("if a >= 2 { x = randint(0, 1) }")});
  rule += "\n" + one_of({"b += x == 1", "b -= 0.5", "b = b + 2",
                         if_limited("if x == 2 { b = 0 } else { b += 1 }")});
  rule += "\nlast = randint(0, 1)\n";
  rule += "go = " + one_of({"chance(0.01)", "chance(0.01 * x)", "last == 1 and chance(0.02)"});
  rule += "\n}\n" + one_of({"", "", "while chance(0.001) { a += x }\n"});
  return rule + R"(
    output plain = a
    output mixed = a * k - 2 * b + last
    output picked = if x == 1 then a / 4 else b
    output among = b given a <= 2
    output capped = min(a, 3) + x
    output few = a - 1 < k
    output both = a == 2 and last == 1
    output product = a * min(a, 3))";
}

TEST_CASE("generated loops give the same figures as chains and by passes") {
  std::mt19937 random(12);
  int without_table = 0;
  for (int i = 0; i < 60; ++i) {
    const std::string text = generate_loop(random);
    const Rule rule = compile_rule({"test.rule", text});
    const Program program = bind_case(rule, Inputs());
    for (std::size_t output = 0; output < rule.outputs.size(); ++output) {
      INFO(text << "\n" << rule.outputs[output].name);
      const std::optional<ExactOutput> by_passes = solve_one_way(program, output, std::nullopt);
      if (!by_passes) continue;
      const ExactOutput& passes = *by_passes;
      const ExactOutput chain = solve_one_way(program, output, exact::Detail::kMoments).value();
      const auto near = [](double x) { return WithinAbs(x, 1e-11 * std::abs(x) + 1e-13); };
      REQUIRE_THAT(chain.given, near(passes.given));
      REQUIRE_THAT(chain.mean.value_or(0), near(passes.mean.value_or(0)));
      REQUIRE_THAT(chain.variance.value_or(0), near(passes.variance.value_or(0)));
      for (const Outcome& row : chain.table) {
        REQUIRE(std::abs(row.probability - passes.probability(row.value)) <=
                1e-11 * row.probability + chain.left_out + passes.left_out);
      }
      without_table += chain.mean && chain.table.empty() ? 1 : 0;
    }
  }
  CHECK(without_table > 100);
}

}  // namespace
}  // namespace truehit::test
