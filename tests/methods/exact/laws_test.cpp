// Products, quotients, maxima and running totals of continuous draws, against closed forms.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "tests/methods/exact/check_moments.h"

namespace truehit::test {
namespace {

using std::numbers::ln2;

// A rule in which `m` is the max or the min of n like draws.
std::string extreme_of(const char* function, int n, const char* draw) {
  return fmt::format("var m = {0}\nfor i in 2..{1} {{ m = {2}(m, {0}) }}\n", draw, n, function);
}

// A rule that repeats `body`, which changes `t`, and counts the passes in `n`.
std::string passes_of(double start, const std::string& test, const std::string& body) {
  return fmt::format("var t = {:.1f}\nvar n = 0\nwhile {} limit 2000 {{\n{}\nn += 1\n}}\n", start,
                     test, body);
}

TEST_CASE("the moments of a product are the products of its factors' moments") {
  check_moments("output x = uniform(0, 1) * uniform(0, 1)", 0.25, 1.0 / 9);
  check_moments("output x = normal(1, 2) * uniform(0, 6) * normal(-3, 1)", -9, 5 * 12 * 10);
  check_moments("output x = (uniform(0, 1) + uniform(0, 1)) * (normal(1, 3) + normal(1, 4))", 2,
                7.0 / 6 * 29);
  check_moments("output x = max(0, normal(0, 1)) * min(uniform(0, 2), 1)",
                0.75 / std::sqrt(2 * std::numbers::pi), 0.5 * 2 / 3);
  check_moments("output x = abs(uniform(0, 1) - uniform(0, 1)) * uniform(0, 3)", 0.5, 0.5);
  check_moments("output x = (uniform(0, 2) * uniform(0, 2) + 1) * uniform(0, 3)", 3,
                (16.0 / 9 + 3) * 3);
}

TEST_CASE("values far from 0 keep their digits, or are refused") {
  for (const char* far : {"uniform(1e8, 1e8 + 1)", "(uniform(0, 1) + 1e8)"}) {
    const auto rule = [&](const char* output) {
      return fmt::format("let u = {0}\nlet v = {0}\noutput x = {1}", far, output);
    };
    check_moments(rule("max(u, v) - 1e8"), 2.0 / 3, 0.5);
    check_moments(rule("min(u, v) - 1e8"), 1.0 / 3, 1.0 / 6);
    CHECK_THAT(exact_mean(rule("max(u, v) - 1e8 < 0.3")), WithinRel(0.09, 1e-13));
    CHECK_THAT(exact_mean(rule("u - 1e8 < 0.3")), WithinRel(0.3, 1e-13));
    for (const char* output : {"u * v - 1e16", "u / v - 1", "1 / u"}) {
      CHECK_THAT(solve_output(rule(output)).unsolved.spelled(), ContainsSubstring("hardly vary"));
    }
  }
}

TEST_CASE("a product is scaled, shifted, added, mixed and read again like a draw") {
  const std::string p = "let p = uniform(0, 2) * uniform(0, 3)\n";  // Mean 1.5, mean square 4.
  check_moments(p + "output x = 1 - p * 3 + p", -2, 1 - 6 + 16);
  check_moments(p + "output x = p + normal(0, 2) + uniform(-3, 3)", 1.5, 4 + 4 + 3);
  check_moments(p + "output x = if chance(0.25) then 2 * p else p", 1.875, 7);
  CHECK(exact_mean(p + "output x = p - p == 0") == 1);
  const ExactSolution both = solve_text(p + "output a = 2 * p\noutput b = p + uniform(0, 1)");
  CHECK_THAT(both.outputs[0].mean.value(), WithinRel(3, 1e-12));
  CHECK_THAT(both.outputs[1].mean.value(), WithinRel(2, 1e-12));
  // Each term has the mean 0.75 and the mean square 2. The 2^40 ways merge into 41 sums.
  check_moments(
      "output x = sum(if chance(0.5) then uniform(0, 2) * uniform(0, 3) else 0 for i in 1..40)", 30,
      900 + 40 * (2 - 0.75 * 0.75));
}

TEST_CASE("a draw that two values share is not renamed apart") {
  const std::string start = "let s = uniform(0, 1) + uniform(0, randint(1, 2))\n";
  check_moments(start + "let t = s + uniform(0, 3)\noutput x = t - s", 1.5, 3);
}

TEST_CASE("a quotient has the moments of a product with a reciprocal") {
  check_moments("output x = 1 / uniform(1, 2)", ln2, 0.5);
  check_moments("output x = 3 / uniform(-1000, -0.001)", -3 * std::log(1e6) / 999.999, 9);
  check_moments("output x = normal(2, 1) / uniform(1, 2)", 2 * ln2, 2.5);
  check_mean("output x = 100 / uniform(1, 5) > 40", 1.5 / 4);
  check_mean("output x = uniform(0, 1) / uniform(1, 2) < 0.3", 0.3 * 1.5);
  check_mean("output x = floor(4 / uniform(1, 2))", 2 + 1.0 / 3);
}

TEST_CASE("a product of two uniform draws is compared, rounded and clamped") {
  const std::string p = "let p = uniform(0, 1) * uniform(0, 1)\n";  // Its density is -log p.
  const auto below = [](double t) { return t - t * std::log(t); };
  for (const double t : {1e-200, 1e-9, 0.3, 0.99}) {
    check_mean(fmt::format("{}output x = p < {}", p, t), below(t));
  }
  // 1 - below(1 - d) is d^2 / 2 + d^3 / 6 + d^4 / 12 and so on.
  CHECK_THAT(exact_mean(p + "output x = p > 1 - 1 / 65536"),
             WithinRel(0x1p-33 + 0x1p-48 / 6 + 0x1p-64 / 12, 1e-10));
  check_mean(p + "output x = floor(3 * p)", 2 - below(1.0 / 3) - below(2.0 / 3));
  check_moments(p + "output x = p given p < 0.5", (ln2 / 8 + 1.0 / 16) / below(0.5),
                (ln2 / 24 + 1.0 / 72) / below(0.5));
  check_mean("output x = uniform(-1, 1) * uniform(-1, 1) > 0.3", (1 - below(0.3)) / 2);
  check_mean("output x = uniform(-1, 3) * uniform(-2, 1) < 0", 0.75 * 2 / 3 + 0.25 / 3);
  // The area above w v = 120 is the integral of 120 - 120 / v from 1 to 1.1.
  check_mean("output x = uniform(80, 120) * uniform(0.9, 1.1) > 120",
             (12 - 120 * std::log(1.1)) / 8);
  CHECK(exact_mean(p + "output x = p == 0.5") == 0);
}

TEST_CASE("the max and the min of like uniform draws have beta distributions") {
  for (const int n : {2, 5, 200}) {
    const std::string most = extreme_of("max", n, "uniform(0, 1)");
    const std::string least = extreme_of("min", n, "uniform(0, 1)");
    check_moments(most + "output x = m", n / (n + 1.0), n / (n + 2.0));
    check_moments(least + "output x = m", 1 / (n + 1.0), 2 / (n + 1.0) / (n + 2.0));
    check_mean(most + "output x = m < 0.125", std::pow(0.125, n));
    check_mean(least + "output x = m > 0.875", std::pow(0.125, n));
    check_mean(least + "output x = m < 1e-30", n * 1e-30);
    check_mean(most + "output x = m < uniform(0, 1)", 1 / (n + 1.0));
  }
  CHECK(exact_mean(extreme_of("max", 200, "uniform(0, 1)") + "output x = m < 1e-9") > 0);
  CHECK_THAT(solve_output(extreme_of("max", 1100, "uniform(0, 1)") + "output x = m", {.seconds = 9})
                 .unsolved.spelled(),
             ContainsSubstring("more than 1000"));
}

TEST_CASE("a max or a min is scaled, clamped, rounded, added and compared") {
  const std::string m = "let m = max(uniform(0, 1), uniform(0, 1))\n";  // Its density is 2 m.
  check_moments("output x = max(uniform(0, 1), uniform(0, 2))", 13.0 / 12, 1.0 / 4 + 7.0 / 6);
  check_moments("output x = min(5 - 2 * uniform(0, 1), uniform(3, 5))", 3 + 2.0 / 3,
                9 + 4 + 2.0 / 3);
  check_mean("output x = min(uniform(0, 1), uniform(0, 1), 0.7)", (1 - 0.027) / 3);
  check_mean("output x = min(0.7, uniform(0, 1), uniform(0, 1))", (1 - 0.027) / 3);
  check_mean(m + "output x = floor(4 * m)", (15 + 12 + 7) / 16.0);
  check_moments(m + "output x = m + min(uniform(0, 1), uniform(0, 1))", 1, 1 + 2.0 / 18);
  check_mean(m + "output x = m + uniform(0, 1) < 1", 1.0 / 3);
  check_mean(m + "output x = m > min(uniform(0, 1), uniform(0, 1))", 5.0 / 6);
  check_mean(m + "output x = m * uniform(0, 1) < 0.5", 0.75);
  check_mean("output x = min(max(uniform(0, 1), uniform(0, 1)), uniform(0, 1))", 5.0 / 12);
  check_mean("let u = uniform(0, 1)\noutput x = max(u, 1 - u)", 0.75);
  check_mean("let u = uniform(2, 3)\noutput x = max(u, uniform(0, 2)) + u", 5);
}

TEST_CASE("a loop runs until a total of uniform draws passes a mark") {
  // n draws from 0 to 1 stay below t <= 1 with the chance t^n / n!.
  const std::string to_one = passes_of(0, "t < 1", "t += uniform(0, 1)");
  check_moments(to_one + "output x = n", std::numbers::e, 3 * std::numbers::e);
  check_mean(to_one + "output x = n == 20", 19 / std::tgamma(21));
  check_mean(to_one + "output x = t", std::numbers::e / 2);
  check_mean(passes_of(0, "t < 2", "t += uniform(0, 1)") + "output x = n",
             std::numbers::e * (std::numbers::e - 1));

  // The mean is 9 plus the chances that 9, 10, 11 and 12 draws stay below 1000.
  constexpr double kHits = 5030708929.0 / 479001600;
  check_mean(passes_of(0, "t < 1000", "t += uniform(80, 120)") + "output x = n", kHits);
  for (const char* body : {"t -= uniform(80, 120)", "t = max(0, t - 100 * uniform(0.8, 1.2))",
                           "t = t - 80 - uniform(0, 40)"}) {
    check_mean(passes_of(1000, "t > 0", body) + "output x = n", kHits);
    check_mean(passes_of(1000, "t > 0", body) + "output x = n <= 10", 0.5);
    // By Wald's identity, each hit takes 1 / 0.8 tries.
    check_mean(
        passes_of(1000, "t > 0", fmt::format("if chance(0.8) {{ {} }}", body)) + "output x = n",
        kHits / 0.8);
  }
  // Far from the start, the renewal function is t / E x + E x^2 / (2 (E x)^2).
  check_mean(passes_of(0, "t < 20", "t += uniform(0, 1)") + "output x = n", 40 + 2.0 / 3);
}

TEST_CASE("an earlier window still counts where a later one does not imply it") {
  // By Sparre Andersen's theorem, n symmetric steps stay below 0 with the chance C(2 n, n) / 4^n.
  check_mean(
      "var t = 0.0\nvar below = true\nfor i in 1..6 {\nif below {\nt += uniform(-1, 1)\n"
      "below = t < 0\n}\n}\noutput x = below",
      924.0 / 4096);
  // s has the density s below 1, and s + u < 1.25 with the chance min(1, 1.25 - s).
  check_mean("let s = uniform(0, 1) + uniform(0, 1)\noutput x = s < 1 and s + uniform(0, 1) < 1.25",
             1.0 / 32 + 1.25 * 15 / 32 - 63.0 / 192);
}

}  // namespace
}  // namespace truehit::test
