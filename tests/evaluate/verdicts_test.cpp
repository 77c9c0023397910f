#include "engine/evaluate/verdicts.h"

#include <cmath>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

using Mismatches = std::vector<Mismatch>;

OutputResult first_output(std::string_view rule, std::string_view trials = "1e5",
                          const RunOptions& options = {}) {
  const Results results = test::run_scenario(rule, "\"trials\": " + std::string(trials), options);
  REQUIRE(results.cases.at(0).error.empty());
  return results.cases[0].outputs.at(0);
}

// Judges made-up counts, as a faulty sampler would give them.
OutputResult judge_counts(const Output& output, std::vector<Histogram::Bin> counts,
                          const ExactOutput& exact, std::uint64_t trials = 0) {
  OutputTally tally;
  tally.add(std::move(counts));
  const Rule rule{.symbols = {"a", "b", "c"}};
  return judge_output(rule, {.output = output, .tally = tally, .exact = &exact},
                      trials > 0 ? trials : tally.n(), {0.001, 0.05});
}

TEST_CASE("an infinite deviation is not given as exact") {
  // n heads in a row have the chance 2^-(n + 1), so b^n has the mean 1 / (2 - b) while b < 2, and
  // its square has a mean only while b^2 < 2.
  const std::string heads = "var n = 0\nwhile chance(0.5) { n += 1 }\n";
  const OutputResult wild = first_output(heads + "output x = pow(1.5, min(n, 1200))", "1000");
  CHECK_THAT(wild.figure.exact.value(), WithinRel(2.0, 1e-10));
  CHECK_FALSE(wild.distribution.value().exact);
  const OutputResult tame = first_output(heads + "output x = pow(1.2, min(n, 1200))", "1000");
  CHECK_THAT(tame.distribution.value().exact.value().deviation,
             WithinRel(std::sqrt(1 / (2 - 1.44) - 1 / 0.64), 1e-10));
}

TEST_CASE("an output agrees with two methods that match, and is unchecked with one") {
  const std::string bare = "output hit = chance(0.3)";
  const std::string derived = bare + "\nformula hit = 0.3";
  CHECK(first_output(derived).verdict == Verdict::kAgrees);
  CHECK(first_output(bare).verdict == Verdict::kAgrees);
  CHECK(first_output(derived, "0").verdict == Verdict::kAgrees);
  CHECK(first_output(derived, "1e5", {.exact = false}).verdict == Verdict::kAgrees);
  CHECK(first_output(bare, "0").verdict == Verdict::kUnchecked);
  CHECK(first_output(derived, "0", {.exact = false}).verdict == Verdict::kUnchecked);

  const Results alone = test::run_scenario(bare, R"("trials": 1000)", {.exact = false});
  CHECK(alone.summary.unchecked == 1);
  CHECK(alone.summary.exit_status() == 0);
}

TEST_CASE("an output that differs says which pairs do") {
  const std::string rule = "output hit = chance(0.3)\nformula hit = ";
  CHECK(first_output(rule + "0.4").mismatches ==
        Mismatches{Mismatch::kSimulationAndFormula, Mismatch::kExactAndFormula});
  CHECK(first_output(rule + "0.30001").mismatches == Mismatches{Mismatch::kExactAndFormula});
  CHECK(first_output(rule + "0.4", "1e5", {.exact = false}).mismatches ==
        Mismatches{Mismatch::kSimulationAndFormula});
  CHECK(first_output(rule + "1.5", "1e5", {.exact = false}).verdict == Verdict::kDiffers);

  const ExactOutput coin{.given = 1, .mean = 0.5, .table = {{0, 0.5}, {1, 0.5}}};
  CHECK(judge_counts({}, {{0, 400}, {1, 600}}, coin).mismatches ==
        Mismatches{Mismatch::kSimulationAndExact});
}

TEST_CASE("analytic values match within 1e-9 of the mean magnitude, plus 1e-15") {
  const auto verdict = [](const std::string& value, const std::string& formula) {
    return first_output("output x = " + value + "\nformula x = " + formula, "0").verdict;
  };
  CHECK(verdict("chance(0.5)", "0.5 + 4e-10") == Verdict::kAgrees);
  CHECK(verdict("chance(0.5)", "0.5 + 6e-10") == Verdict::kDiffers);
  CHECK(verdict("chance(1e-12)", "1.0005e-12") == Verdict::kAgrees);
  CHECK(verdict("chance(1e-12)", "1.002e-12") == Verdict::kDiffers);
  CHECK(verdict("if chance(0.5) then 1000 else -1000", "9e-7") == Verdict::kAgrees);
  CHECK(verdict("if chance(0.5) then 1000 else -1000", "11e-7") == Verdict::kDiffers);
}

TEST_CASE("a constant output is compared within the analytic slack") {
  const RunOptions options{.exact = GENERATE(true, false)};
  const OutputResult same = first_output("output x = 0.1 + 0.2\nformula x = 0.3", "1e5", options);
  CHECK(same.verdict == Verdict::kAgrees);
  CHECK(same.figure.comparison->test == TestKind::kConstant);
  CHECK(same.figure.interval == Interval{0.1 + 0.2, 0.1 + 0.2});
  CHECK(first_output("output x = 0.3\nformula x = 0.30000001", "1", options).verdict ==
        Verdict::kDiffers);
}

TEST_CASE("one trial against a certainty is enough to differ") {
  const ExactOutput sure{.given = 1, .mean = 1, .table = {{1, 1}}};
  CHECK(judge_counts({}, {{1, 1'000'000'000'000}}, sure).verdict == Verdict::kAgrees);
  CHECK(judge_counts({}, {{0, 1}, {1, 1'000'000'000'000}}, sure).verdict == Verdict::kDiffers);
}

TEST_CASE("a given that never holds gives no value") {
  const OutputResult output = first_output("let x = randint(1, 6)\noutput y = x given x > 6");
  CHECK(output.n == 0);
  CHECK(output.figure == Figure{});
  CHECK(output.given_chance == 0);
  CHECK(output.verdict == Verdict::kUnchecked);
}

TEST_CASE("how often a given holds is tested too") {
  const ExactOutput half{.given = 0.5, .mean = 1, .table = {{1, 1}}};
  CHECK(judge_counts({.conditional = true}, {{1, 510}}, half, 1000).verdict == Verdict::kAgrees);
  CHECK(judge_counts({.conditional = true}, {{1, 600}}, half, 1000).mismatches ==
        Mismatches{Mismatch::kGivenAndExact});
}

TEST_CASE("a choice that never comes up has share 0") {
  const OutputResult output = first_output(R"(let x = randint(1, 4)
output kind = if x == 1 then "low" else if x < 9 then "high" else "never")");
  CHECK(output.verdict == Verdict::kAgrees);
  REQUIRE(output.shares.size() == 3);
  for (const Share& share : output.shares) {
    const double expected = share.choice == "low" ? 0.25 : share.choice == "high" ? 0.75 : 0;
    CHECK(share.figure.exact == expected);
    CHECK_THAT(*share.figure.empirical, WithinRel(expected, 0.03));
  }
}

TEST_CASE("the choices of an output split one test's level") {
  const Output kind{.kind = OutputKind::kShares, .choices = {0, 1, 2}};
  const ExactOutput exact{.given = 1, .table = {{0, 0.5}, {1, 0.5}}};
  // Twelve of one side have the p-value 2^-11, which times three choices passes 0.001.
  CHECK_THAT(judge_counts(kind, {{0, 12}}, exact).figure.comparison->p_value,
             WithinRel(3.0 / 2048, 12 * 2e-13));  // each chance is allowed 1e-13 of rounding
  CHECK(judge_counts(kind, {{0, 12}}, exact).verdict == Verdict::kAgrees);
  CHECK(judge_counts(kind, {{0, 13}}, exact).verdict == Verdict::kDiffers);
  CHECK(judge_counts(kind, {{0, 50}, {1, 50}, {2, 1}}, exact).verdict == Verdict::kDiffers);
}

TEST_CASE("a histogram of the wrong shape differs though its mean is right") {
  const ExactOutput exact{.given = 1, .mean = 2, .table = {{1, 0.25}, {2, 0.5}, {3, 0.25}}};
  CHECK(
      judge_counts({.kind = OutputKind::kMean}, {{1, 300}, {2, 400}, {3, 300}}, exact).mismatches ==
      Mismatches{Mismatch::kHistogramAndExact});
}

TEST_CASE("a number reports its distribution") {
  const DistributionResult d20 = *first_output("output x = randint(1, 20)").distribution;
  CHECK(d20.table.size() == 20);
  CHECK(d20.histogram.bins().size() == 20);
  CHECK(d20.exact->quantiles ==
        std::vector<Quantile>{{0.05, 1}, {0.25, 5}, {0.5, 10}, {0.75, 15}, {0.95, 19}});
  CHECK_THAT(d20.exact->deviation, WithinRel(std::sqrt(399.0 / 12), 1e-12));
  CHECK_THAT(d20.sampled->deviation, WithinRel(d20.exact->deviation, 0.01));
  CHECK(d20.sampled->lowest == 1);
  CHECK(d20.sampled->highest == 20);

  const DistributionResult real = *first_output("output x = uniform(0, 100)").distribution;
  CHECK(real.table.empty());
  CHECK_THAT(real.sampled->quantiles.at(1).value, WithinAbs(25, 0.7));
}

TEST_CASE("a mean gets the strongest test that its evidence allows") {
  const auto test_of = [](const std::string& rule, bool exact) {
    const OutputResult output = first_output(rule, "1e5", {.exact = exact});
    CHECK(output.verdict == Verdict::kAgrees);
    CHECK(output.figure.approximate_interval == output.figure.comparison->approximate());
    return output.figure.comparison->test;
  };
  const std::string die = "output x = randint(1, 6)\nformula x = 3.5";
  CHECK(test_of(die, true) == TestKind::kChernoff);
  CHECK(test_of(die, false) == TestKind::kBounded);
  CHECK(test_of("output x = normal(3, 2)", true) == TestKind::kChernoff);
  CHECK(test_of("output x = uniform(3, 4)", true) == TestKind::kChernoff);
  CHECK(test_of("output x = normal(3, 2)\nformula x = 3", false) == TestKind::kStudent);
  CHECK(test_of("var n = 1\nwhile chance(0.5) limit 100000 { n += 1 }\noutput n = n\nformula n = 2",
                false) == TestKind::kStudent);
}

TEST_CASE("a jackpot that has not come up raises no false alarm") {
  const OutputResult output =
      first_output("output x = randint(0, 1) + chance(1e-9) * 1e9\nformula x = 1.5", "1e5",
                   {.exact = GENERATE(true, false)});
  CHECK(*output.figure.empirical < 0.6);
  CHECK(output.verdict == Verdict::kAgrees);
  CHECK(output.figure.interval->contains(1.5));
}

TEST_CASE("values whose squares overflow still give finite results") {
  const OutputResult output = first_output("output x = randint(-1, 1) * 1e200\nformula x = 0",
                                           "1e4", {.exact = GENERATE(true, false)});
  CHECK(output.verdict == Verdict::kAgrees);
  CHECK_THAT(output.distribution->sampled->deviation, WithinRel(std::sqrt(2.0 / 3) * 1e200, 0.02));
  CHECK(output.figure.interval->high - output.figure.interval->low < 1e199);
}

TEST_CASE("a cut-off share above 1e-9 fails its case, whether rolled or solved") {
  const auto status = [](const std::string& limit, bool exact) {
    const std::string rule =
        "var n = 0\nwhile chance(0.5) limit " + limit + " { n += 1 }\noutput n = n";
    return test::run_scenario(rule, R"("trials": 1000)", {.exact = exact}).summary.exit_status();
  };
  CHECK(status("3", false) == 1);
  CHECK(status("28", false) == 0);
  CHECK(status("28", true) == 1);  // 2^-29 is 1.9e-9
  CHECK(status("29", true) == 0);
}

}  // namespace
}  // namespace truehit
