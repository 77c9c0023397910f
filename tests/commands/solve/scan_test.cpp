// The scan of a costly figure, against planted truths and against the full scan.
#include "engine/commands/solve/scan.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/commands/solve/crossing.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit::test {
namespace {

using Ranges = std::vector<Interval>;

// With so little work allowed, any figure is costly.
constexpr double kNoWork = 1e-12;

Answer scanned(const std::string& text, const std::string& want, double scan_seconds,
               const Settings& settings = {}, const std::string& vary = "x") {
  const MemoryFiles files({{"test.rule", text}});
  const SolveRequest request{
      .subject = {{"test.rule"}}, .vary = vary, .want = want, .scan_seconds = scan_seconds};
  return solve(request, settings, {.files = &files}).answers.at(0);
}

std::string with_chance(const std::string& chance) {
  return "input x: real 0..1\noutput y = chance(" + chance + ")";
}

Ranges met_in(const Answer& answer) {
  return common_ranges({&answer, 1});
}

void check_near(const Ranges& found, const Ranges& expected, double margin) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i, found[i].low, found[i].high, expected[i].low, expected[i].high);
    CHECK(std::abs(found[i].low - expected[i].low) <= margin);
    CHECK(std::abs(found[i].high - expected[i].high) <= margin);
  }
}

void check_wide_scan(const std::string& chance, const std::string& want, const Ranges& expected) {
  CAPTURE(chance, want);
  const Answer answer = scanned(with_chance(chance), want, kNoWork);
  CHECK(answer.stride == 80);
  CHECK(answer.tried <= 66);
  check_near(met_in(answer), expected, 1e-13);
}

// Whoever first lands `hp` blows wins, and we strike first.
std::string duel(int hp) {
  return fmt::format(
      "input x: real 0..1\nvar a = {0}\nvar b = {0}\nwhile a > 0 and b > 0 {{\n"
      "if chance(x) {{ b -= 1 }}\nif b > 0 and chance(0.6) {{ a -= 1 }}\n}}\noutput y = a > 0",
      hp);
}

double chance_to_win(int hp, double p) {
  std::vector wins(hp + 1, std::vector(hp + 1, 0.0));  // by our HP and theirs
  for (int a = 1; a <= hp; ++a) {
    wins[a][0] = 1;
    for (int b = 1; b <= hp; ++b) {
      const double hit = b == 1 ? 1 : 0.6 * wins[a - 1][b - 1] + 0.4 * wins[a][b - 1];
      wins[a][b] = (p * hit + (1 - p) * 0.6 * wins[a - 1][b]) / (1 - (1 - p) * 0.4);
    }
  }
  return wins[hp][hp];
}

}  // namespace

TEST_CASE("a wide scan finds planted crossings, ranges and steps") {
  check_wide_scan("x * x", "y >= 50%", {{1 / std::numbers::sqrt2, 1}});
  check_wide_scan("x * x", "y = 9%", {{0.3, 0.3}});
  check_wide_scan("4 * x * (1 - x)", "y < 75%", {{0, 0.25}, {0.75, 1}});
  check_wide_scan("abs(mod(8 * x, 2) - 1)", "y <= 20%",
                  {{0.1, 0.15}, {0.35, 0.4}, {0.6, 0.65}, {0.85, 0.9}});
  check_wide_scan("floor(7 * x) / 10", "y = 30%", {{3.0 / 7, 4.0 / 7}});
  check_wide_scan("floor(7 * x) / 10", "y = 35%", {});
  check_wide_scan("floor(10000 * x) / 10000", "y = 0.4321", {{0.4321, 0.4322}});
  check_wide_scan("min(1, 3 * x)", "y >= 100%", {{1.0 / 3, 1}});
}

// The scan's steps are 0.04 wide, and these are a twentieth of that.
TEST_CASE("a wide scan finds a narrow range at a peak, and a narrow gap in a trough") {
  for (int i = 0; i < 20; ++i) {
    const double at = 0.013 + 0.0513 * i;
    const std::string off = fmt::format("abs(x - {})", at);
    check_wide_scan("1 - " + off, "y >= 0.999", {{at - 0.001, at + 0.001}});
    check_wide_scan("pow(" + off + ", 2)", "y >= 1e-6", {{0, at - 0.001}, {at + 0.001, 1}});
  }
}

TEST_CASE("a spike that leaves no trace is missed by a wide scan, and found by a narrower range") {
  const std::string rule = with_chance("if x > 0.41 and x < 0.42 then 0.9 else 0.1");
  CHECK(scanned(rule, "y > 50%", kNoWork).ranges.empty());
  check_near(met_in(scanned(rule, "y > 50%", kNoWork, {}, "x=0.3..0.5")), {{0.41, 0.42}}, 1e-15);
  check_near(met_in(scanned(rule, "y > 50%", SolveRequest{}.scan_seconds)), {{0.41, 0.42}}, 1e-15);
}

TEST_CASE("a wide scan agrees with the full one", "[long]") {
  const std::string chance =
      GENERATE("pow(x, 5)", "erf(9 * x * x)", "floor(31 * x) / 31", "mod(3 * x, 1)",
               "ceil(40 * x * (1 - x)) / 10", "exp(-pow(20 * (x - 0.33), 2))",
               "clamp(5 * x - 2, 0, 0.5)", "0.9 * x + 0.1 * mod(12 * x, 1)", "sqrt(x - 0.123)");
  const std::string want = GENERATE("y >= 50%", "y > 50%", "y = 50%", "y < 0.3", "y <= 0.97");
  CAPTURE(chance, want);
  const Answer full = scanned(with_chance(chance), want, HUGE_VAL);
  REQUIRE(full.tried == 2001);
  check_near(met_in(scanned(with_chance(chance), want, kNoWork)), met_in(full), 1e-13);
}

TEST_CASE("a long duel gets a wide scan, whatever the threads, and a short one the full scan",
          "[long]") {
  const double usual = SolveRequest{}.scan_seconds;
  CHECK(scanned(duel(2), "y >= 50%", usual).tried == 2001);
  const Answer answer = scanned(duel(40), "y >= 50%", usual / 10, {.threads = 1});
  CHECK(answer.tried < 300);
  REQUIRE(answer.ranges.size() == 1);
  CHECK(std::abs(chance_to_win(40, answer.ranges[0].low.at) - 0.5) < 1e-12);
  const Answer again = scanned(duel(40), "y >= 50%", usual / 10, {.threads = 3});
  CHECK(again.tried == answer.tried);
  CHECK(met_in(again) == met_in(answer));
  CHECK(scanned(duel(40), "y >= 50%", usual / 10, {.budget = {.seconds = 4}}).stride <
        answer.stride);
}

// The product of two normal draws is below 0 in half of all trials.
TEST_CASE("a costly simulation gets a wide scan too") {
  const Answer answer = scanned("input x: real -1..1\noutput y = normal(0, 1) * normal(0, 1) < x",
                                "y > 50%", kNoWork);
  CHECK(answer.basis == Basis::kSimulation);
  CHECK(answer.tried <= 66);
  REQUIRE(answer.ranges.size() == 1);
  CHECK(Interval{0, 0.02}.contains(answer.ranges[0].low.at));
}

TEST_CASE("a simulated figure that is steep for its range is still followed to its target") {
  const Answer answer =
      scanned("input x: real 0..10000\noutput y = normal(0, 1) * normal(0, 1) < x - 21", "y = 50%",
              kNoWork);
  check_near(met_in(answer), {{21, 21}}, 0.01);
}

TEST_CASE("a smooth crossing takes few values, and a step hardly more than halving does") {
  const auto values_for = [](double (*figure)(double), double crossing_at) {
    int count = 0;
    const auto probe = [&](double at) {
      ++count;
      return Probe{.at = at, .reading = {.basis = Basis::kExact, .value = figure(at)}};
    };
    const Crossing crossing{[](const Probe& at) { return at.reading.value >= 2; },
                            [](const Reading& reading) { return reading.value - 2; }};
    const ProbeRange ends = narrowed({probe(1.5), probe(1.25)}, crossing, probe);
    CHECK(ends.low.at == crossing_at);
    CHECK(ends.high.at == std::nextafter(crossing_at, 0));
    return count;
  };
  CHECK(values_for([](double x) { return x * x; }, std::numbers::sqrt2) <= 14);
  CHECK(values_for([](double x) { return x < 1.3 ? 0.0 : 9.0; }, 1.3) <= 54);
}

// 1 - 0.99^n is 49.5% for 68 and 50.02% for 69.
TEST_CASE(
    "the tries for an even chance are found among 100,001, and what is unchecked is counted") {
  const SolveRequest request{{{"attempts"}, {"p=0.01"}}, {}, "n", "any >= 50%"};
  const Answer answer = solve(request, {}, {}).answers.at(0);
  CHECK(met_in(answer) == Ranges{{69, 100000}});
  CHECK(answer.passed());
  REQUIRE_FALSE(answer.unchecked.empty());
  CHECK(answer.unchecked.front() > 500);
  CHECK(answer.unchecked.back() == 100000);
}

TEST_CASE("a wrong formula is caught at a crossing, however long the rule is there") {
  const Answer answer = scanned(
      "input x: int 0..12000\nvar won = false\nfor i in 1..x { won = chance(1e-4) or won }\n"
      "output y = won\nformula y = x / 20000",
      "y >= 55%", SolveRequest{}.scan_seconds);
  CHECK(answer.disagreement.value_or(Disagreement{}).at == 11000);
}

TEST_CASE("a long rule's formula is checked beside a crossing at the top of the range", "[long]") {
  const Answer answer = scanned(
      "input x: int 0..100\nvar hits = 0\nfor i in 1..20000 { hits += chance(1e-15) }\n"
      "output y = hits > 0 or chance(if x == 100 then 0.9 else 1 - x / 199)\nformula y = 1 - pow(1 "
      "- 1e-15, 20000) * x / 199",
      "y >= 50%", SolveRequest{}.scan_seconds);
  CHECK(answer.disagreement.value_or(Disagreement{}).at == 100);
}

}  // namespace truehit::test
