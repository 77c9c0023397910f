// Each kind of draw, in each kind of lane, against its known distribution.
#include <cmath>
#include <string>

#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/vector_sampler.h"
#include "engine/rule/compile.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

OutputTally rolled(const std::string& expression, std::uint64_t trials) {
  const Rule rule = compile_rule({"test.rule", "output x = " + expression});
  const std::atomic<bool> stop = false;
  return make_vector_sampler(bind_case(rule, {}))->roll({}, {0, trials}, stop).value().outputs[0];
}

// Within five standard errors.
void check_rate(const std::string& condition, double p, std::uint64_t trials) {
  CAPTURE(condition);
  const double error = std::sqrt(p * (1 - p) / static_cast<double>(trials));
  CHECK_THAT(rolled(condition, trials).moments.mean(), WithinAbs(p, 5 * error));
}

// Without redraws, the lanes' bit patterns would fall on the values as unevenly as each note says.
TEST_CASE("randint has no modulo bias", "[long]") {
  // 0 to 254 would have 257 patterns each but for 0, which would have 258.
  check_rate("randint(0, 254) == 0", 1.0 / 255, 1 << 30);
  // Every third value would have four patterns, and the others three.
  check_rate("mod(randint(0, 19659), 3) == 0", 6554.0 / 19660, 1 << 22);
  // 0 would have 262 patterns of 65536, for an even share of 261.1.
  check_rate("randint(0, randint(250, 250 + chance(1e-300))) == 0", 1.0 / 251, 1 << 30);
  check_rate("mod(randint(0, 3 * pow(2, 51) - 1), 3) == 0", 1.0 / 3, 1 << 18);
}

TEST_CASE("whole draws reach both their ends and nothing beyond") {
  const auto [expression, low, high] = GENERATE(table<const char*, double, double>({
      {"randint(-32768, -32760)", -32768, -32760},
      {"randint(32760, 32769)", 32760, 32769},
      {"randint(-2147483648, -2147483640)", -2147483648.0, -2147483640},
      {"randint(9007199254740980, 9007199254740992)", 9007199254740980, 9007199254740992},
      {"randint(randint(-9, -3), randint(4, 8))", -9, 8},
      {"dice(3, 4)", 3, 12},
      {"dice(chance(0.01) + 0, 3)", 0, 3},
      {"dice(randint(0, 2), randint(1, 5))", 0, 10},
  }));
  CAPTURE(expression);
  const OutputTally tally = rolled(expression, 20000);
  CHECK(tally.lowest == low);
  CHECK(tally.highest == high);
  CHECK(static_cast<double>(tally.histogram.bins().size()) == high - low + 1);
}

TEST_CASE("a uniform draw stays inside a range that is only a few doubles wide") {
  const OutputTally tally = rolled("uniform(1, 1.0000000000000002)", 20000);
  CHECK(tally.lowest == 1);
  CHECK(tally.highest == 1.0000000000000002);
}

TEST_CASE("continuous draws show no grid and never reach an end, in either sampler") {
  const auto [condition, p] = GENERATE(table<const char*, double>({
      {"mod(floor(uniform(0, pow(2, 33))), 2) == 1", 0.5},
      {"mod(floor(uniform(0, pow(2, 53))), 2) == 1", 0.5},
      {"mod(floor(uniform(0, pow(2, 40) * randint(1, 2))), 4) == 1", 0.25},
      {"mod(uniform(-1, 1) * pow(2, 36), 1) < 0.25", 0.25},
      {"mod(floor(normal(0, pow(2, 44))), 2) == 1", 0.5},
      {"floor(uniform(1e15, 1e15 + 1)) != 1e15", 0},
      {"ceil(uniform(-1e15 - randint(1, 2), -1e15)) < -1e15 - 1", 0},
      {"uniform(pow(2, 50) - 1, pow(2, 50)) == pow(2, 50)", 0},
  }));
  CAPTURE(condition);
  const Rule rule = compile_rule({"test.rule", std::string("output x = ") + condition});
  const std::atomic<bool> stop = false;
  constexpr std::uint64_t kTrials = 20000;
  const auto check = [&, p = p](const Sampler& sampler) {
    const Tally tally = sampler.roll({}, {0, kTrials}, stop).value();
    CHECK_THAT(tally.outputs[0].moments.mean(), WithinAbs(p, 5 * std::sqrt(p * (1 - p) / kTrials)));
  };
  check(*make_reference_sampler(rule, {}));
  test::on_each_target([&] { check(*make_vector_sampler(bind_case(rule, {}))); });
}

TEST_CASE("a uniform draw that is only compared has its chance") {
  check_rate("uniform(20, 140) > uniform(4, 28)", 1 - 32.0 / (120 * 24), 1 << 22);
  check_rate("uniform(-3, 5) <= -1", 0.25, 1 << 22);
  check_rate("0.2 < uniform(0, 1)", 0.8, 1 << 22);
  // Only ties can give the rare answer of these.
  check_rate("uniform(0, 1e5) < uniform(0, 1)", 0.5e-5, 1 << 28);
  check_rate("uniform(0, 1e5) > uniform(0, 1)", 1 - 0.5e-5, 1 << 28);
  check_rate("uniform(0, 1) > uniform(0.999, 2)", 0.5e-6 / 1.001, 1 << 29);
}

TEST_CASE("a chance is right below one part in 65536, where ties decide it") {
  check_rate("chance(3e-6)", 3e-6, 1 << 28);
  check_rate("chance(1 - 3e-6)", 1 - 3e-6, 1 << 28);
  check_rate("chance(randint(1, 3) * 2e-6)", 4e-6, 1 << 26);
  check_rate("chance(uniform(0, 8e-6))", 4e-6, 1 << 26);
  check_rate("chance(uniform(-1, 3))", 2.5 / 4, 1 << 20);
  check_rate("chance(randint(-1, 4) / 2)", 3.5 / 6, 1 << 20);
}

TEST_CASE("dice, uniform and normal have their means and variances") {
  const auto [expression, mean, variance] = GENERATE(table<const char*, double, double>({
      {"dice(100, 20)", 1050, 100 * 399.0 / 12},
      {"dice(10, 100000)", 500005, 10 * (1e10 - 1) / 12},
      {"dice(2, 1e12)", 1e12 + 1, 2e24 / 12},
      {"dice(randint(0, 1), 6)", 1.75, 91.0 / 12 - 1.75 * 1.75},
      {"uniform(-1, 5)", 2, 3},
      {"uniform(0, randint(1, 2))", 0.75, 5.0 / 6 - 0.75 * 0.75},
      {"normal(10, 3)", 10, 9},
  }));
  CAPTURE(expression);
  constexpr double kTrials = 1 << 19;
  const Moments moments = rolled(expression, 1 << 19).moments;
  CHECK_THAT(moments.mean(), WithinAbs(mean, 5 * std::sqrt(variance / kTrials)));
  // None has heavier tails than a normal, whose sample variance has this error.
  CHECK_THAT(moments.variance(), WithinRel(variance, 5 * std::sqrt(2 / kTrials)));
}

// 500 dice come to 1,750 on average, and to less than that as often as to more.
TEST_CASE("a rare great number of dice is rolled in full, and so are the usual few") {
  const std::string total = "dice(if chance(0.001) then 500 else 2, 6)";
  check_rate(total + " == 7", 0.999 / 6, 1 << 20);
  check_rate(total + " + chance(0.5) > 1750", 0.001 / 2, 1 << 22);
}

TEST_CASE("a normal draw has the right tails", "[long]") {
  const double z = GENERATE(-3.9, -1.0, 0.1, 0.3, 2.0, 3.5, 4.2);
  check_rate("normal(0, 1) > " + std::to_string(z), std::erfc(z / std::sqrt(2)) / 2, 1 << 24);
}

}  // namespace
}  // namespace truehit
