#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "engine/report/formats.h"
#include "engine/report/reports.h"
#include "tests/commands/fit/fitted.h"

namespace truehit::test {
namespace {

const ScenarioText spread = scenario_of(R"(input power: int
input m: real = 1
output dmg = floor(power * m * randint(85, 100) / 100))");

std::string spread_log(double m, int rows, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string log = "power,dmg\n";
  for (int row = 0; row < rows; ++row) {
    const double power = 200 + 50.0 * static_cast<double>(random() % 12);
    log += fmt::format("{},{}\n", power,
                       std::floor(power * m * static_cast<double>(85 + random() % 16) / 100));
  }
  return log;
}

std::string report_of(const FitResult& result, const char* format) {
  std::ostringstream text;
  write_report(text, result, format_named(format), {});
  return text.str();
}

TEST_CASE("one row of damage leaves just the armours that could give it") {
  const ScenarioText rule = scenario_of(
      "input power: int\ninput armour: int 0..999 = 0\noutput dmg = power - armour + randint(0, "
      "3)");
  const FitResult result = fitted(rule, "power,dmg\n900,665\n", {.unknown = {"armour"}});
  CHECK(result.passed());
  CHECK(result.fit.unknowns.at(0).interval == Interval{235, 238});
}

// A row allows the multipliers from dmg / (power * roll) up to (dmg + 1) / (power * roll).
TEST_CASE("a multiplier's interval spans all the patches that two rows allow") {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    std::string log = "power,dmg\n";
    std::vector<std::vector<Interval>> allowed;
    for (const int power : {1009, 1733}) {
      const double dmg = std::floor(power * 1.37 * static_cast<double>(85 + random() % 16) / 100);
      log += fmt::format("{},{}\n", power, dmg);
      std::vector<Interval>& own = allowed.emplace_back();
      for (int roll = 85; roll <= 100; ++roll)
        own.push_back({100 * dmg / power / roll, 100 * (dmg + 1) / power / roll});
    }
    Interval span{HUGE_VAL, 0};
    for (const Interval first : allowed[0]) {
      for (const Interval second : allowed[1]) {
        const Interval both{std::max(first.low, second.low), std::min(first.high, second.high)};
        if (both.low < both.high)
          span = {std::min(span.low, both.low), std::max(span.high, both.high)};
      }
    }
    CAPTURE(log);
    const Interval found = fitted(spread, log, {.unknown = {"m"}}).fit.unknowns.at(0).interval;
    CHECK((found.low <= span.low && found.low > span.low - 1e-4));
    CHECK((found.high >= span.high && found.high < span.high + 1e-4));
  }
}

TEST_CASE("a constant is found although its products fall on a floor's edges") {
  const double m = GENERATE(1.1, 1.15, 1.3, 1.7, 4.0 / 3, 0.07, 2500.0);
  const FitResult result = fitted(spread, spread_log(m, 300), {.unknown = {"m"}});
  CAPTURE(m);
  CHECK(result.passed());
  CHECK(result.fit.unknowns.at(0).interval.contains(m));
}

TEST_CASE("a multiplier is settled beside an unknown chance to miss, in either order", "[long]") {
  const ScenarioText missing = scenario_of(R"(input power: int
input m: real = 1
input p: real = 0.9
output dmg = if chance(p) then floor(power * m * randint(85, 100) / 100) else 0)");
  const std::string log = spread_log(1.37, 15) + "200,0\n350,0\n350,0\n500,0\n700,0\n";
  const bool m_first = GENERATE(true, false);
  const HypothesisFit fit =
      fitted(missing, log, {.unknown = {m_first ? "m" : "p", m_first ? "p" : "m"}}).fit;
  CHECK((!fit.failed && !fit.doubt));
  CHECK(fit.unknowns.at(m_first ? 0 : 1).interval.contains(1.37));
  CHECK_THAT(estimate_of(fit.unknowns.at(m_first ? 1 : 0)), WithinAbs(0.75, 0.02));
}

TEST_CASE("a mistyped row refutes a formula, and alone is blamed") {
  std::string log = spread_log(1.37, 40);
  const bool is_first = GENERATE(true, false);
  log.insert(is_first ? log.find('\n') + 1 : log.size(), "500,6200\n");
  const HypothesisFit fit = fitted(spread, log, {.unknown = {"m"}}).fit;
  CHECK(fit.refuted());
  REQUIRE(fit.impossible.size() == 1);
  CHECK(fit.impossible[0].line == (is_first ? 2 : 42));
  CHECK(fit.unknowns.at(0).interval.contains(1.37));
}

TEST_CASE("an interval is not to be trusted while a row is impossible") {
  const std::string log = spread_log(1.37, 10);
  const auto report = [](const std::string& rows) {
    return report_of(fitted(spread, rows, {.unknown = {"m"}}), "table");
  };
  CHECK_THAT(report(log + "500,6200\n"), ContainsSubstring("not to be trusted"));
  CHECK_THAT(report(log), !ContainsSubstring("not to be trusted"));
}

TEST_CASE("the values that a rule refuses are mentioned only if they end an interval") {
  const auto report = [](const char* most) {
    const ScenarioText limited =
        rate_of(fmt::format("input p: real 0..1 = 0.1\nrequire p < {}, \"too high\"", most), "p");
    return report_of(fitted(limited, "hit,trials\n50,100\n", {.unknown = {"p"}}), "table");
  };
  CHECK_THAT(report("0.52"), ContainsSubstring("too high"));
  CHECK_THAT(report("0.9"), !ContainsSubstring("too high"));
}

TEST_CASE("a whole number of a modest range is found however the rule scrambles it") {
  const ScenarioText scrambled = scenario_of(R"(input power: int
input key: int 0..999 = 0
output dmg = mod(power * key, 1009) + randint(0, 1))");
  // 617 times 5, 11 and 30 leaves 58, 733 and 348.
  const FitResult result =
      fitted(scrambled, "power,dmg\n5,58\n11,734\n30,348\n", {.unknown = {"key"}});
  CHECK(result.passed());
  CHECK(estimate_of(result.fit.unknowns.at(0)) == 617);
  CHECK(fitted(scrambled, "power,dmg\n5,58\n5,500\n", {.unknown = {"key"}}).fit.refuted());
}

// A log of `rows` attacks, with the damage that `damage` gives for a power and a roll of 85 to 100.
template <typename Damage>
std::string damage_log(int rows, const Damage& damage) {
  std::mt19937 random(4);
  std::string log = "power,dmg\n";
  for (int row = 0; row < rows; ++row) {
    const auto power = static_cast<double>(50 + random() % 350);
    const auto roll = static_cast<double>(85 + random() % 16);
    log += fmt::format("{},{}\n", power, std::floor(damage(power, roll)));
  }
  return log;
}

TEST_CASE("a divisor near 0 is found, although the damage is low on both sides of 0") {
  const ScenarioText divided = scenario_of(R"(input power: int
input k: real = 10
output dmg = floor(power / k * randint(85, 100) / 100))");
  const double k = GENERATE(0.013, 0.0271828, 0.061, 0.0873521);
  const std::string log =
      damage_log(20, [&](double power, double roll) { return power / k * roll / 100; });
  const FitResult result = fitted(divided, log, {.unknown = {"k"}});
  CAPTURE(k);
  CHECK(result.passed());
  CHECK(result.fit.unknowns.at(0).interval.contains(k));
}

TEST_CASE("a ratio of the wrong shape is refuted, although its values turn back at a pole",
          "[long]") {
  const ScenarioText ratio = scenario_of(R"(input power: int
input k: real = 1
output dmg = floor(500 * k / (k + power) * randint(85, 100) / 100))");
  const std::string log =
      damage_log(20, [](double power, double roll) { return (450 - power) * roll / 100; });
  CHECK(fitted(ratio, log, {.unknown = {"k"}}).fit.refuted());
}

TEST_CASE("the widest ranges are searched like any other") {
  const std::string range = GENERATE("m=0..1e308", "m=-1e308..1e308");
  const FitResult result = fitted(spread, spread_log(1.64, 8), {.unknown = {range}});
  CHECK(result.passed());
  CHECK(result.fit.unknowns.at(0).interval.contains(1.64));
}

TEST_CASE("a power law is found, although ever smaller factors make up for larger exponents",
          "[long]") {
  const ScenarioText law = scenario_of(R"(input power: int
input m: real = 1
input e: real = 1
output dmg = floor(m * pow(power, e) * randint(85, 100) / 100))");
  const std::string log = damage_log(
      8, [](double power, double roll) { return 1.3 * std::pow(power, 1.33) * roll / 100; });
  const FitResult result = fitted(law, log, {.unknown = {"m", "e"}});
  CHECK(result.passed());
  CHECK(result.fit.unknowns.at(1).interval.contains(1.33));
}

TEST_CASE("a value that one row of a long log tells is found", "[long]") {
  const ScenarioText secret = rate_of("input level: int\ninput magic: int 0..699 = 0",
                                      "if level == magic then 0.9 else 0.01");
  const int magic = GENERATE(500, 501, 502);
  std::string log = "level,hit,trials\n";
  for (int level = 1; level < 700; ++level)
    log += fmt::format("{},{},1000\n", level, level == magic ? 900 : 10);
  CHECK(estimate_of(fitted(secret, log, {.unknown = {"magic"}}).fit.unknowns.at(0)) == magic);
}

// The likelihood is (s + 1)^-3 from the largest number up, and falls by a change point's threshold
// at 3.4 times that number.
TEST_CASE("an unknown spread gets as much of the solver's budget as the values that fit need") {
  const ScenarioText wide = scenario_of("input s: int 0.. = 1\noutput dmg = 2 * randint(0, s)");
  const int most = GENERATE(40, 4000);
  const FitResult result =
      fitted(wide, fmt::format("dmg\n{}\n{}\n{}\n", most / 2, most, 2 * most), {.unknown = {"s"}});
  const FittedUnknown& s = result.fit.unknowns.at(0);
  CHECK(estimate_of(s) == most);
  CHECK_THAT(s.interval.high / most, WithinAbs(3.4, 0.1));
  CHECK((s.unsettled_ends.empty() && !result.fit.doubt));
}

TEST_CASE("a search that cannot settle leaves the verdict undecided, in every format") {
  const ScenarioText secret =
      rate_of("input level: int\ninput magic: int = 1", "if level == magic then 0.9 else 0.1");
  const std::string log = "level,hit,trials\n4321,900,1000\n5,100,1000\n";
  const FitResult result = fitted(secret, log, {.unknown = {"magic"}});
  CHECK((result.fit.undecided() && !result.passed()));
  CHECK_THAT(report_of(result, "table"), ContainsSubstring("Undecided") &&
                                             ContainsSubstring("NAME=LOW..HIGH") &&
                                             !ContainsSubstring("efuted"));
  CHECK_THAT(report_of(result, "json"), ContainsSubstring(R"("verdict":"undecided")"));
  CHECK_THAT(report_of(result, "csv"),
             ContainsSubstring("undecided") && !ContainsSubstring("refuted"));
  CHECK_THAT(report_of(result, "junit"), ContainsSubstring("undecided"));
  CHECK(estimate_of(fitted(secret, log, {.unknown = {"magic=0..9999"}}).fit.unknowns.at(0)) ==
        4321);
}

TEST_CASE("a rival whose search has not settled is not called worse") {
  const MemoryFiles files({{"own.rule",
                            "input level: int\ninput magic: int = 1\noutput hit = chance(if level "
                            "> 9 then 0.9 else 0.1)"},
                           {"rival.rule",
                            "input level: int\ninput magic: int = 1\noutput hit = chance(if level "
                            "== magic then 0.9 else 0.1)"},
                           {"log.csv", "level,hit,trials\n4321,900,1000\n5,100,1000\n"}});
  const FitResult result = fit({.subject = {{"own.rule"}},
                                .log = "log.csv",
                                .unknown = {"magic"},
                                .against = {"rival.rule"}},
                               {}, {.files = &files});
  CHECK(result.against.at(0).rival.undecided());
  CHECK_FALSE(result.against.at(0).separable);
}

TEST_CASE("a truth beyond the search of an open range refutes nothing") {
  const std::string log = spread_log(3e7, 10);
  CHECK(fitted(spread, log, {.unknown = {"m"}}).fit.doubt == Doubt::kFar);
  CHECK(fitted(spread, log, {.unknown = {"m=1..1e9"}}).passed());
}

TEST_CASE("values that wrap around are never ruled out by the ends of their range", "[long]") {
  const ScenarioText wrapped = scenario_of(R"(input power: int
input m: real 1..1000 = 1
output dmg = mod(floor(power * m), 256) + randint(0, 1))");
  std::string log = "power,dmg\n";
  for (int power = 1001; power < 9000; power += 397)
    log += fmt::format("{},{}\n", power, std::fmod(std::floor(power * 123.4567), 256));
  CHECK_FALSE(fitted(wrapped, log, {.unknown = {"m"}}).fit.refuted());
}

TEST_CASE("an interval that ends where the solver gives up says so") {
  const ScenarioText tries = scenario_of(R"(input p: real 0..1 = 0.9
var misses = 0
while not chance(p) limit 20 { misses += 1 }
output misses = misses)");
  // The log is of p = 1/3, and the limit cuts trials off below about 0.63.
  const FitResult result =
      fitted(tries, "misses,trials\n0,333\n1,222\n2,148\n3,99\n4,66\n6,132\n", {.unknown = {"p"}});
  CHECK(result.fit.undecided());
  const FittedUnknown& p = result.fit.unknowns.at(0);
  REQUIRE(p.unsettled_ends.size() == 1);
  CHECK_THAT(p.unsettled_ends[0], WithinAbs(1 - std::pow(1e-9, 1.0 / 21), 1e-3));
  CHECK_THAT(report_of(result, "table"), ContainsSubstring("the search gave up at 0.627"));
}

TEST_CASE("two constants that only act as a sum are open at both ends, and a third is not") {
  const std::string rate = GENERATE("(a + b + c * x) / 100", "floor(a + b + c * x) / 100");
  const ScenarioText sum =
      rate_of("input x: int\ninput a: real = 1\ninput b: real = 1\ninput c: real = 1", rate);
  const std::vector<FittedUnknown> found =
      fitted(sum, "x,hit,trials\n0,300,1000\n20,400,1000\n40,500,1000\n",
             {.unknown = {"a", "b", "c"}})
          .fit.unknowns;
  CHECK((found.at(0).interval == Interval{} && found.at(1).interval == Interval{}));
  CHECK_THAT(found[0].confounded_with, Catch::Matchers::Equals(std::vector<std::string>{"b"}));
  CHECK((found.at(2).interval.contains(0.5) && found[2].confounded_with.empty()));
}

TEST_CASE("an unknown that is read only at some values of another is fitted with it") {
  const ScenarioText stepped =
      rate_of("input level: int\ninput from: int 0..60 = 60\ninput bonus: real 0..1 = 0.1",
              "if level >= from then 0.3 + bonus else 0.3");
  std::string log = "level,hit,trials\n";
  for (int level = 1; level <= 50; ++level)
    log += fmt::format("{},{},1000\n", level, level >= 31 ? 750 : 300);
  const FitResult result = fitted(stepped, log, {.unknown = {"from", "bonus"}});
  CHECK(result.fit.unknowns.at(0).interval == Interval{31, 31});
  CHECK_THAT(estimate_of(result.fit.unknowns.at(1)), WithinAbs(0.45, 1e-3));
}

TEST_CASE("constants a hundredth of their defaults are found in a long log of single attempts",
          "[long]") {
  const ScenarioText line = rate_of("input aim: int\ninput base: real = 50\ninput a: real = 1",
                                    "clamp(floor(base + a * aim), 10, 96) / 100");
  std::mt19937 random(3);
  std::string log = "aim,hit\n";
  for (int aim = -2000; aim < 2000; aim += 5)
    log += fmt::format("{},{}\n", aim,
                       static_cast<double>(random() % 100) < std::floor(69 + 0.013 * aim));
  const auto json_with = [&](unsigned threads) {
    const FitResult result = fitted(line, log, {.unknown = {"base", "a"}}, {.threads = threads});
    CHECK(result.passed());
    // Three standard errors.
    CHECK_THAT(estimate_of(result.fit.unknowns.at(0)), WithinAbs(69, 5));
    CHECK_THAT(estimate_of(result.fit.unknowns.at(1)), WithinAbs(0.013, 0.004));
    return report_of(result, "json");
  };
  CHECK(json_with(1) == json_with(5));
}

}  // namespace
}  // namespace truehit::test
