#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <random>
#include <tuple>

#include "engine/report/reports.h"
#include "engine/text/files.h"
#include "tests/commands/fit/fitted.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr double kThreshold = 1.920729410347062;  // half of chi-squared's 95% point

double count_likelihood(double hits, double trials, double chance) {
  return hits * std::log(chance) + (trials - hits) * std::log(1 - chance);
}

TEST_CASE("a rate's estimate is its share, and its interval ends where the likelihood has fallen") {
  const FittedUnknown p =
      fitted(rate_of("input p: real", "p"), "hit,trials\n30,100\n", {.unknown = {"p"}})
          .fit.unknowns.at(0);
  CHECK_THAT(estimate_of(p), WithinAbs(0.3, 1e-3));
  for (const double end : {p.interval.low, p.interval.high}) {
    CHECK_THAT(count_likelihood(30, 100, 0.3) - count_likelihood(30, 100, end),
               WithinAbs(kThreshold, 0.01));
  }
}

TEST_CASE("a profile interval refits the other unknowns") {
  const ScenarioText line =
      rate_of("input x: real\ninput a: real -1..1\ninput b: real -1..1", "a + b * x");
  const FitResult result =
      fitted(line, "x,hit,trials\n2,400,1000\n3,500,1000\n", {.unknown = {"a", "b"}});
  const FittedUnknown& b = result.fit.unknowns.at(1);
  CHECK_THAT(estimate_of(b), WithinAbs(0.1, 2e-3));
  CHECK(b.confounded_with.empty());
  for (const double end : {b.interval.low, b.interval.high}) {
    double best = -1e9;
    for (int step = 3000; step < 5000; ++step) {
      const double p = step / 1e4;
      best = std::max(best, count_likelihood(400, 1000, p) + count_likelihood(500, 1000, p + end));
    }
    CHECK_THAT(count_likelihood(400, 1000, 0.4) + count_likelihood(500, 1000, 0.5) - best,
               WithinAbs(kThreshold, 0.03));
  }
}

TEST_CASE("three correlated unknowns have the intervals of least squares") {
  // Three points fix a parabola, and c is (p1 - 2 p2 + p3) / 2.
  const ScenarioText curve =
      rate_of("input x: real\ninput a: real = 0.5\ninput b: real = 0\ninput c: real = 0",
              "a + b * x + c * x * x");
  const FitResult result = fitted(curve, "x,hit,trials\n1,4000,10000\n2,5000,10000\n3,5000,10000\n",
                                  {.unknown = {"a", "b", "c"}});
  const double half = 1.96 * std::sqrt((0.24 + 4 * 0.25 + 0.25) / 1e4) / 2;
  CHECK_THAT(result.fit.unknowns[2].interval.low, WithinAbs(-0.05 - half, half / 20));
  CHECK_THAT(result.fit.unknowns[2].interval.high, WithinAbs(-0.05 + half, half / 20));
}

TEST_CASE("a staircase gives the middle of its best step, and a cap an open end") {
  const ScenarioText steps =
      rate_of("input k: real 0..100 = 2 within 1..3", "min(floor(k), 9) / 10");
  const FittedUnknown step =
      fitted(steps, "hit,trials\n600,1000\n", {.unknown = {"k"}}).fit.unknowns.at(0);
  CHECK_THAT(estimate_of(step), WithinAbs(6.5, 0.01));
  CHECK((step.interval.contains(6) && step.interval.low > 5.99 && step.interval.high < 7.01));
  const FittedUnknown capped =
      fitted(steps, "hit,trials\n900,1000\n", {.unknown = {"k"}}).fit.unknowns.at(0);
  CHECK_THAT(capped.interval.low, WithinAbs(9, 0.01));
  CHECK(std::isinf(capped.interval.high));
}

TEST_CASE("an end that only the user's range leaves open is pointed out") {
  const auto limiting_ends = [](const std::string& counts, const std::string& unknown) {
    return fitted(rate_of("input p: real 0..1", "p"), "hit,trials\n" + counts,
                  {.unknown = {unknown}})
        .fit.unknowns.at(0)
        .limiting_ends;
  };
  CHECK(limiting_ends("30,100", "p=0.5..0.9") == std::vector{0.5});
  CHECK(limiting_ends("30,100", "p=0.28..0.32") == std::vector{0.28, 0.32});
  CHECK(limiting_ends("30,100", "p=0.1..0.9").empty());
  CHECK(limiting_ends("0,100", "p").empty());
}

TEST_CASE("a whole number's interval is every value within the cutoff") {
  const FittedUnknown k =
      fitted(rate_of("input k: int", "k / 1000"), "hit,trials\n300,1000\n", {.unknown = {"k"}})
          .fit.unknowns.at(0);
  CHECK(estimate_of(k) == 300);
  for (int value = 250; value < 350; ++value) {
    const double drop =
        count_likelihood(300, 1000, 0.3) - count_likelihood(300, 1000, value / 1000.0);
    CHECK(k.interval.contains(value) == (drop <= kThreshold));
  }
}

TEST_CASE("constants that no row depends on, or that only act together, are named") {
  const ScenarioText product =
      rate_of("input x: real\ninput a: real 0..9 = 1\ninput b: real 0..9 = 1\ninput idle: real = 1",
              "if x < 5 then a * b * x / 10 else idle");
  const FitResult result =
      fitted(product, "x,hit,trials\n1,150,1000\n3,450,1000\n", {.unknown = {"a", "b", "idle"}});
  CHECK(result.fit.unknowns[0].confounded_with == std::vector<std::string>{"b"});
  CHECK(result.fit.unknowns[1].confounded_with == std::vector<std::string>{"a"});
  CHECK_FALSE(result.fit.unknowns[2].value);
  CHECK(result.fit.unknowns[2].interval == Interval{});
  CHECK_THAT(total_of(result).expected, WithinAbs(600, 2));
}

TEST_CASE("errors that cancel in the total are caught by calibration, or by groups") {
  const ScenarioText plain = rate_of("input p: real = 0.5", "p");
  const FitResult bent = fitted(plain, "p,hit,trials\n0.2,300,1000\n0.8,700,1000\n");
  CHECK((bent.fit.refuted() && !total_of(bent).refutes()));
  const std::string sides = "side,hit,trials\na,400,1000\nb,600,1000\n";
  CHECK_FALSE(fitted(plain, sides).fit.refuted());
  CHECK(fitted(plain, sides, {.by = {"side"}}).fit.refuted());
}

TEST_CASE("a spread of the wrong shape is caught within each row's own distribution") {
  const ScenarioText even = scenario_of("input power: int\noutput dmg = power + randint(1, 8)");
  const auto fit_of = [&](const std::vector<int>& rolls) {
    std::string log = "power,dmg\n";
    for (int row = 0; row < 160; ++row)
      log += fmt::format("{},{}\n", 100 * row, 100 * row + rolls[row % rolls.size()]);
    return fitted(even, log).fit;
  };
  CHECK_FALSE(fit_of({1, 2, 3, 4, 5, 6, 7, 8}).failed);
  const HypothesisFit humped = fit_of({2, 3, 4, 4, 5, 5, 6, 7});
  CHECK(humped.refuted());
  REQUIRE(humped.bands.size() == 3);
  for (const auto& [band, observed, expected] :
       {std::tuple{0, 20U, 40}, {1, 120U, 80}, {2, 20U, 40}}) {
    CHECK(humped.bands[band].test.observed == observed);
    CHECK(humped.bands[band].test.expected == expected);
  }
}

TEST_CASE("an impossible row refutes the formula, with its line") {
  const FitResult result = fitted(rate_of("input p: real\ninput k: real = 1", "p * k"),
                                  "p,hit\n0.5,1\n0.5,0\n0,1\n", {.unknown = {"k"}});
  CHECK(result.fit.refuted());
  CHECK(result.fit.impossible.at(0).line == 4);
  CHECK_THAT(estimate_of(result.fit.unknowns[0]), WithinAbs(1, 0.01));
}

TEST_CASE(
    "without a closed form, any discrete outcome is solved, and its simulated log reads back") {
  const std::string rule = R"(input sides: int 2..40 = 6
input bonus: int
let roll = dice(2, sides) + bonus
output big = roll > 9
output damage = roll given roll > 4
output bonus = if roll < 6 then "=low" else if roll < 12 then "mid, or so" else "high")";
  const std::string outcome = GENERATE("big", "damage", "bonus");
  const std::string log = simulated(scenario_of(rule, {"sides=8", "bonus=0,2"}), 1500);
  const FitResult result =
      fitted(scenario_of(rule), log, {.outcome = outcome, .unknown = {"sides"}});
  CHECK(result.log.simulated == 1500);
  CHECK((result.rows_without_outcome > 0) == (outcome == "damage"));
  CHECK(estimate_of(result.fit.unknowns.at(0)) == 8);
  CHECK_FALSE(result.fit.refuted());
  CHECK(fitted(scenario_of(rule), log, {.outcome = outcome}).fit.refuted());
}

TEST_CASE("a continuous outcome is refused, and a wrong closed form is pointed out") {
  CHECK_THAT(input_error_of([] { fitted(scenario_of("output x = uniform(0, 1)"), "x\n0.5\n"); }),
             ContainsSubstring("continuous"));
  const ScenarioText wrong = scenario_of("output hit = chance(0.5)\nformula hit = 0.25");
  CHECK(fitted(wrong, "hit\n1\n").fit.mismatch.value().exact == 0.5);
  CHECK(total_of(fitted(wrong, "hit\n1\n", {.exact = true})).expected == 0.5);
  const ScenarioText rare = scenario_of("output hit = chance(1e-10)\nformula hit = 2e-10");
  CHECK(fitted(rare, "hit\n0\n").fit.mismatch.value().formula == 2e-10);
}

TEST_CASE("a rival is told apart by about as many attempts as promised") {
  ScenarioText half = rate_of("input p: real = 0.5", "p");
  const RivalFit few = fitted(half, "hit,trials\n6,10\n", {.against = {"p=0.7"}}).against.at(0);
  CHECK_THAT(few.advantage,
             WithinAbs(count_likelihood(6, 10, 0.5) - count_likelihood(6, 10, 0.7), 1e-12));
  CHECK_FALSE(few.separable);
  int told = 0;
  for (half.seed = 0; half.seed < 200; ++half.seed) {
    const std::string log =
        simulated(half, static_cast<std::uint64_t>(few.attempts_needed.value()));
    const RivalFit many = fitted(half, log, {.against = {"p=0.7"}}).against.at(0);
    told += many.separable && many.advantage > 0 ? 1 : 0;
  }
  CHECK((told >= 168 && told <= 194));  // nine in ten, within three standard errors
}

// The chances change only where k is a whole number over some aim, so every step can be listed.
TEST_CASE("a staircase's interval holds every step that fits, and little more") {
  const int stride = GENERATE(20, 5);
  constexpr int kTrials = 20;
  const ScenarioText steps =
      rate_of("input aim: int\ninput k: real 0..10 = 1", "min(floor(k * aim), 97) / 100");
  const auto percent = [](double k, int aim) { return std::min(std::floor(k * aim + 1e-9), 97.0); };
  std::mt19937 random(1);
  for (int round = 0; round < 25; ++round) {
    std::string log = "aim,hit,trials\n";
    std::map<int, int> hits;
    std::map<double, double> scores;  // by the k at which each step starts
    for (int aim = 21; aim <= 81; aim += stride) {
      for (int trial = 0; trial < kTrials; ++trial) {
        hits[aim] += static_cast<double>(random() % 100) < percent(0.9, aim) ? 1 : 0;
      }
      log += fmt::format("{},{},{}\n", aim, hits[aim], kTrials);
      for (int whole = aim / 4; whole <= 2 * aim; ++whole) scores[1.0 * whole / aim] = 0;
    }
    double top = -1e9;
    for (auto& [k, score] : scores) {
      for (const auto& [aim, count] : hits) {
        score += count_likelihood(count, kTrials, percent(k, aim) / 100);
      }
      top = std::max(top, score);
    }
    const FittedUnknown fitted_k = fitted(steps, log, {.unknown = {"k"}}).fit.unknowns.at(0);
    // Between the thresholds of a smooth likelihood and of a change point.
    CHECK((fitted_k.threshold > kThreshold && fitted_k.threshold < 3.6762));
    const auto fits = [&](const auto& step) { return step.second >= top - fitted_k.threshold; };
    const double low = std::ranges::find_if(scores, fits)->first;
    const double high = std::find_if(scores.rbegin(), scores.rend(), fits).base()->first;

    CAPTURE(log);
    const Interval found = fitted_k.interval;
    CHECK((found.low <= low && found.high >= high));
    // A sliver of a step at the very top can be passed over, which lets in one more at an end.
    CHECK_THAT(found.low, WithinAbs(low, 1.0 / 81 + 1e-3));
    CHECK_THAT(found.high, WithinAbs(high, 1.0 / 81 + 1e-3));
  }
}

TEST_CASE("over 2,000 small logs, intervals cover a planted constant and a true formula stands",
          "[long]") {
  ScenarioText planted = rate_of("input aim: int\ninput k: real 0..10 = 1",
                                 "min(floor(k * aim), 97) / 100", {"k=1.13", "aim=20..80:20"});
  int covered = 0;
  int refuted = 0;
  int refuted_when_fitted = 0;
  for (planted.seed = 0; planted.seed < 2000; ++planted.seed) {
    const std::string log = simulated(planted, 120);
    const Settings settings{.threads = 1, .alpha = 0.05};
    const FitResult free = fitted(planted, log, {.unknown = {"k"}, .by = {"aim"}}, settings);
    covered += free.fit.unknowns[0].interval.contains(1.13) ? 1 : 0;
    refuted_when_fitted += free.fit.refuted() ? 1 : 0;
    refuted += fitted(planted, log, {.by = {"aim"}}, settings).fit.refuted() ? 1 : 0;
  }
  CAPTURE(covered, refuted, refuted_when_fitted);
  CHECK((covered >= 1860 && covered <= 1960));
  CHECK((refuted > 0 && refuted <= 140));
  CHECK(refuted_when_fitted <= 140);
}

TEST_CASE("a fit does not depend on the threads") {
  const ScenarioText planted =
      rate_of("input aim: int\ninput k: real = 1", "k * aim / 1000", {"aim=1..700"});
  const auto json_with = [log = simulated(planted, 700), &planted](unsigned threads) {
    std::ostringstream json;
    write_json(json, fitted(planted, log, {.unknown = {"k"}}, {.threads = threads}), {});
    return json.str();
  };
  CHECK(json_with(1) == json_with(5));
}

TEST_CASE("a fit takes its rule, its rival and its log from the caller's files") {
  const MemoryFiles files({{"coin.rule", "input p: real = 0.5\noutput hit = chance(p)"},
                           {"rival.rule", "output hit = chance(0.25)"},
                           {"log.csv", "p,hit,trials\n0.75,30,40\n"}});
  std::vector<std::string> warnings;
  const FitResult result = fit(
      {.subject = {{"coin.rule"}, {"p=0.1"}}, .log = "log.csv", .against = {"rival.rule"}},
      {.alpha = 0.01},
      {.warn = [&](const Message& text) { warnings.push_back(text.spelled()); }, .files = &files});
  CHECK((result.passed() && result.alpha == 0.01));
  CHECK(total_of(result).expected == 30);
  CHECK(result.against.at(0).rival.events.at(0).total.expected == 10);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], ContainsSubstring("`set: p` has no effect"));
}

TEST_CASE("a fit keeps to the solver's budget, and refuses an outcome whose trials are cut off") {
  const ScenarioText wide = scenario_of("output x = dice(10, 20) * dice(10, 20)");
  CHECK(fitted(wide, "x\n11025\n").attempts == 1);
  const Settings tight{.threads = 1, .budget = {.seconds = 1e-6}};
  CHECK_THAT(input_error_of([&] { fitted(wide, "x\n11025\n", {}, tight); }),
             ContainsSubstring("log.csv:2: in this row") && ContainsSubstring("exact_budget"));
  const ScenarioText cut =
      scenario_of("var n = 0\nwhile chance(0.5) limit 3 { n += 1 }\noutput tries = n");
  CHECK_THAT(input_error_of([&] { fitted(cut, "tries\n1\n"); }),
             ContainsSubstring("cuts trials off"));
}

TEST_CASE("a stop ends a search for an unknown, and is not taken for a refused value") {
  std::atomic<bool> stop = false;
  // The warning of an idle input comes after the log is read, and before the search.
  const Control control{.stop = &stop, .warn = [&](const Message&) { stop = true; }};
  const ScenarioText scaled = rate_of("input p: real\ninput k: real = 1", "p * k", {"p=0.1"});
  CHECK_THROWS_AS(fitted(scaled, "p,hit\n0.5,1\n", {.unknown = {"k"}}, {.threads = 2}, control),
                  Interrupted);
}

TEST_CASE("the real night strikes give the figures that were worked out apart") {
  const std::filesystem::path path = shared_dir() / "kancolle/night-strikes.csv";
  SKIP_UNLESS(exists(path), "the log of real strikes is not here");
  const std::string log = read_file(path);
  const ScenarioText night{R"({"rule": "kancolle-night-hit"})"};

  const FitResult hits =
      fitted(night, log,
             {.outcome = "hit", .against = {"evasion_reading=floored", "evasion_reading=literal"}});
  CHECK((hits.log.rows == 334 && total_of(hits).observed == 248 && !hits.fit.refuted()));
  CHECK_THAT(total_of(hits).expected, WithinAbs(245.60, 0.005));
  CHECK_THAT(hits.against.at(0).rival.events[0].total.expected, WithinAbs(245.76, 0.005));
  CHECK_THAT(hits.against.at(1).rival.events[0].total.expected, WithinAbs(246.24, 0.005));
  CHECK((!hits.against[0].separable && !hits.against[1].separable));
  const FittedUnknown reading =
      fitted(night, log, {.outcome = "hit", .unknown = {"evasion_reading"}}).fit.unknowns.at(0);
  CHECK(std::ranges::count(reading.profile, true, &ProfilePoint::fits) == 3);

  const CountTest criticals = total_of(fitted(night, log, {.outcome = "critical"}));
  CHECK(criticals.observed == 37);
  CHECK_THAT(criticals.expected, WithinAbs(44.18, 0.005));

  const auto found =
      fitted(night, log,
             {.outcome = "hit", .unknown = {"mod_cutin.double_attack", "mod_cutin.torpedo"}})
          .fit.unknowns;
  CHECK_THAT(found.at(0).interval.low, WithinAbs(1.02, 0.01));
  CHECK_THAT(found.at(0).interval.high, WithinAbs(1.18, 0.01));
  CHECK_THAT(found.at(1).interval.low, WithinAbs(0.87, 0.01));
  CHECK(std::isinf(found.at(1).interval.high));
}

}  // namespace
}  // namespace truehit::test
