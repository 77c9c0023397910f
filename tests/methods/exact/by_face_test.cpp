// Pools solved face by face, against the same rules solved an element at a time and against counts
// made by hand.
#include <boost/math/special_functions/binomial.hpp>
#include <cmath>
#include <string>

#include "engine/methods/exact/tables/face_count.h"
#include "engine/methods/program/pools.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

double choose(unsigned n, unsigned k) {
  return boost::math::binomial_coefficient<double>(n, k);
}

// A budget in which no pool of these tests but the smallest could be solved an element at a time.
constexpr ExactBudget kThrifty{0.2, 32};

TEST_CASE("a pool has the same table face by face as an element at a time") {
  const std::string text = GENERATE(
      as<std::string>{}, "output x = sum(highest(pool(5, 4), 2))",
      "output x = sum(lowest(pool(5, 4), randint(0, 6)))",
      "output x = sum(lowest(highest(pool(randint(2, 5), randint(2, 4)), 4), 3))",
      "let d = pool(5, 4)\noutput x = 10 * highest(d)[2] + lowest(d, 3)[randint(1, 3)]",
      "let d = pool(4, 5)\noutput x = sum(highest([6 - v for v in d if v != 2], 2))",
      "output x = sum(highest([mod(3 * v, 4) / 2 for v in pool(4, 6)], 3))",
      "let d = pool(4, 6); let bar = dice(1, 6)\noutput x = sum(highest([v - bar for v in d], 2))",
      "let g = counts(deal(5, [3, 0, 2, 4]))\noutput x = 100 * len(g) + 10 * g[1] + g[len(g)]",
      "output x = sum(n * n for n in counts([mod(c, 3) for c in deal(4, [1 for i in 1..9])]))",
      "let hand = deal(randint(0, 4), [2, randint(1, 3), 2])\noutput x = (1 in hand) + len(hand)",
      "let d = pool(4, 4)\noutput x = any(all(f in d for f in i..i + 2) for i in 1..2) + pick(d)",
      "output x = sum(highest([dice(2, 3) for i in 1..4], 2))",
      "output x = sum(highest([if v == 1 then dice(1, 4) else v for v in pool(4, 4)], 2))",
      "let d = pool(3, 4)\noutput x = sum(highest([v + dice(1, 2) for v in d], 2)) * min(d)",
      "let d = lowest(deal(5, [2, 0, 3, 1, 2]), randint(3, 6))\noutput x = d[1] * d[2] - d[3]",
      "let a = highest(pool(3, 4)); let b = highest(pool(4, randint(3, 5)))\n"
      "output x = sum(i * (a[i] > b[i]) for i in 1..3)",
      "let d = highest([dice(2, 3) for i in 1..4])\noutput x = d[1] * d[2] + d[3] * d[4]",
      "var n = 0\nfor v in highest(pool(4, 4), 3) { n = 2 * n + v }\noutput x = n",
      "var a = 3; var n = 0\nwhile a > 0 limit 4 { a -= counts(pool(a, 3))[1]; n += 1 }\n"
      "output x = n");
  INFO(text);
  const Rule rule = rule_from(text);
  Program program = bind_case(rule, {});
  REQUIRE(program.pools);
  const auto table_of = [](Program term) {
    term.outputs.resize(1);
    return Faces{solve_exactly(term).outputs.front().table};
  };
  const std::optional<Program> by_face = bind_by_face(program, table_of);
  REQUIRE(by_face);
  program.pools.reset();
  const ExactOutput expected = solve_exactly(program).outputs.front();
  const ExactOutput found = solve_exactly(by_face.value()).outputs.front();
  REQUIRE(expected.table.size() > 1);
  REQUIRE(found.table.size() == expected.table.size());
  for (const Outcome& row : expected.table) {
    CHECK_THAT(found.probability(row.value), WithinRel(row.probability, 1e-12));
  }
}

TEST_CASE("a pool whose order can be seen is not bound face by face") {
  const std::string read =
      GENERATE(as<std::string>{}, "d[1]", "sum(v / 10 for v in d)", "pick(d, [1, 2, 3])",
               "(if chance(0.5) then d else [1])[1]", "any(1 / (v - 2) > 0 for v in d)");
  const Rule rule = rule_from("let d = pool(3, 4)\noutput x = highest(d)[2] + " + read);
  const Program program = bind_case(rule, {});
  REQUIRE(program.pools);
  CHECK_FALSE(bind_by_face(program, {}));
}

TEST_CASE("one pool that is read in order leaves another face by face") {
  // The highest 10 of 20d20 are 200 if at least 10 dice show 20.
  double all_twenties = 0;
  for (unsigned k = 10; k <= 20; ++k) {
    all_twenties += choose(20, k) * std::pow(0.05, k) * std::pow(0.95, 20 - k);
  }
  const std::string text = R"(
    let few = pool(3, 2)
    output x = sum(highest(pool(20, 20), 10)) == 200 and few[1] == highest(few)[3])";
  // The first of three coins is the lowest if it is 1, or if all are 2.
  CHECK_THAT(exact_mean(text, kThrifty), WithinRel(all_twenties * 5 / 8, 1e-12));
}

TEST_CASE("large pools and deals come out as counting says") {
  // The k-th highest of n dice is at least v if at least k of them are.
  double median = 0;
  for (int v = 1; v <= 20; ++v) {
    const double p = (21.0 - v) / 20;
    for (unsigned k = 16; k <= 31; ++k) {
      median += choose(31, k) * std::pow(p, k) * std::pow(1 - p, 31 - k);
    }
  }
  CHECK_THAT(exact_mean("output x = lowest(pool(31, 20))[16]", kThrifty), WithinRel(median, 1e-12));

  // Sorting changes no sum, and of two like pools neither is ahead.
  const std::string sorted = "let a = highest(pool(10, 10)); let b = highest(pool(10, 10))\n";
  CHECK_THAT(exact_mean(sorted + "output x = sum(a[i] for i in 1..10) == 99", kThrifty),
             WithinRel(1e-9, 1e-12));
  CHECK_THAT(
      exact_mean(sorted + "output x = sum(2 * (a[i] > b[i]) + (a[i] == b[i]) for i in 1..10)"),
      WithinRel(10.0, 1e-12));

  double no_shared_birthday = 1;
  for (int i = 0; i < 23; ++i) no_shared_birthday *= (365.0 - i) / 365;
  CHECK_THAT(exact_mean("output x = max(counts(pool(23, 365))) == 1", kThrifty),
             WithinRel(no_shared_birthday, 1e-12));

  const std::string bridge = R"(
    let suits = counts(deal(13, [13, 13, 13, 13]))
    output x = suits[1] == 4 and suits[2] == 3)";
  CHECK_THAT(exact_mean(bridge, kThrifty),
             WithinRel(4 * choose(13, 4) * std::pow(choose(13, 3), 3) / choose(52, 13), 1e-12));

  const std::string straight_flush = R"(
    let hand = deal(5, [1 for card in 1..52])
    let ranks = [ceil(card / 4) for card in hand]
    let flush = len(counts([mod(card, 4) for card in hand])) == 1
    output x = flush and max(ranks) - min(ranks) == 4)";
  CHECK_THAT(exact_mean(straight_flush), WithinRel(4 * 9 / choose(52, 5), 1e-12));
}

TEST_CASE("exploding dice are solved face by face, and their tail is never called impossible") {
  // An exploding d4 is at least 4m + r, for r from 1 to 4, with the chance (5 - r) / 4^(m + 1).
  double second_of_twelve = 0;
  for (int m = 0; m < 40; ++m) {
    for (int r = 1; r <= 4; ++r) {
      const double p = (5 - r) / std::pow(4, m + 1);
      for (unsigned k = 2; k <= 12; ++k) {
        second_of_twelve += choose(12, k) * std::pow(p, k) * std::pow(1 - p, 12 - k);
      }
    }
  }
  const std::string dice = "let d = highest([explode(4) for i in 1..12], 6)\n";
  const ExactOutput second = solve_output(dice + "output x = d[2]");
  CHECK_THAT(second.mean.value(), WithinRel(second_of_twelve, 1e-12));
  CHECK(second.left_out > 0);
  for (const char* rare : {"d[1] > 2000", "sum(d) == 500"}) {
    const ExactOutput output = solve_output(dice + "output x = " + rare, {0.05, 32});
    INFO(rare);
    CHECK((!output.solved() || output.mean > 0));
  }
  // This mean hangs on a die's exploding a hundred times.
  const ExactOutput vast = solve_output(dice + "output x = pow(5, min(d[1], 400))", {0.05, 32});
  CHECK((!vast.solved() || vast.mean > std::pow(4, -100) * std::pow(5, 400)));
}

TEST_CASE("a fault of one face is the case's error, and only where a trial can meet it") {
  CHECK_THROWS_AS(solve_text("output x = counts(pool(9, 9))[2]"), TrialError);
  CHECK_THROWS_AS(solve_text("output x = max(1 / (v - 3) for v in highest(pool(9, 9), 2))"),
                  TrialError);
  CHECK_NOTHROW(solve_text("output x = counts(deal(5, [4, 4, 4]))[2]"));
  CHECK_NOTHROW(solve_text("output x = max(1 / (v - 1) for v in highest(deal(4, [2, 3, 3]), 2))"));
}

TEST_CASE("a face's count keeps the digits of its tails") {
  const std::atomic<bool> stop{false};
  const std::function<void()> no_alert;
  exact::Budget budget(1e9, 1e9, stop, 1e9, no_alert);
  const exact::Distribution dice = exact::face_count(Code::kBinomial, 200, 1, 19, budget);
  CHECK_THAT(dice.weights().front(), WithinRel(std::pow(0.95, 200), 1e-12));
  CHECK_THAT(dice.weights().back(), WithinRel(std::pow(0.05, 200), 1e-12));
  const exact::Distribution cards = exact::face_count(Code::kHypergeometric, 50, 24, 36, budget);
  CHECK(cards.lowest() == 14);
  CHECK(cards.highest() == 24);
  CHECK_THAT(cards.weights().front(), WithinRel(choose(24, 14) / choose(60, 50), 1e-12));
}

}  // namespace
}  // namespace truehit::test
