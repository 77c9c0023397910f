// Logs are rolled here, in plain C++, from constants that `fit` must then find.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>

#include "tests/commands/fit/fitted.h"
#include "tests/planted/rounds.h"

namespace truehit::test::logged {
namespace {

class Dice {
 public:
  explicit Dice(std::size_t seed) : generator_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(generator_() % (high - low + 1)); }
  int one_of(const std::vector<int>& values) { return values[generator_() % values.size()]; }
  bool percent(double chance) { return between(0, 99) < chance; }

  // Short decimals put many products exactly on a floor's edge, and long ones none.
  double constant(double low, double high) {
    const int scale = one_of({10, 100, 10'000'000});
    return between(static_cast<int>(low * scale), static_cast<int>(high * scale)) / (1.0 * scale);
  }

 private:
  std::mt19937_64 generator_;
};

struct PlantedLog {
  std::string rule;
  std::vector<std::string> unknowns;
  std::map<std::string, double> truth;
  std::string log;
};

using Plant = std::function<PlantedLog(Dice&)>;

HypothesisFit fit_of(const PlantedLog& planted) {
  return fitted(scenario_of(planted.rule), planted.log, {.unknown = planted.unknowns}, {}).fit;
}

// Of 100 logs, at most 2 may fail and each interval may miss in at most 10.
void check_recovery(std::size_t quick_rounds, const Plant& plant) {
  const std::size_t rounds = planted_rounds(quick_rounds, 100);
  std::vector<std::size_t> failed;
  std::map<std::string, std::vector<std::size_t>> missed;
  for (std::size_t round = 0; round < rounds; ++round) {
    Dice dice(round);
    const PlantedLog planted = plant(dice);
    const HypothesisFit fit = fit_of(planted);
    if (fit.failed) failed.push_back(round);
    for (const FittedUnknown& unknown : fit.unknowns) {
      std::vector<std::size_t>& misses = missed[unknown.name];
      if (!unknown.interval.contains(planted.truth.at(unknown.name))) misses.push_back(round);
      // An interval could hold the truth by holding everything.
      CAPTURE(round, unknown.name, unknown.interval.low, unknown.interval.high);
      CHECK(std::isfinite(unknown.interval.low) + std::isfinite(unknown.interval.high) > 0);
    }
  }
  std::string counts = fmt::format("{} of {} logs failed", failed.size(), rounds);
  for (const auto& [name, misses] : missed)
    counts += fmt::format("; {} was held in {}", name, rounds - misses.size());
  if (rounds > quick_rounds) WARN(counts);
  CAPTURE(counts, failed);
  CHECK(failed.size() <= rounds / 50);
  for (const auto& entry : missed) {
    CAPTURE(entry.first, entry.second);
    CHECK(entry.second.size() <= rounds / 10);
  }
}

void check_refutation(std::size_t quick_rounds, const Plant& plant) {
  for (std::size_t round = 0; round < planted_rounds(quick_rounds, 20); ++round) {
    Dice dice(round);
    CAPTURE(round);
    CHECK(fit_of(plant(dice)).refuted());
  }
}

std::string damage_log(Dice& dice, int rows, const std::function<double(int power)>& damage) {
  std::string log = "power,dmg\n";
  const int highest = dice.one_of({1003, 2000, 20'000});
  for (int row = 0; row < rows; ++row) {
    const int power = dice.between(1000, highest);
    log += fmt::format("{},{}\n", power, damage(power));
  }
  return log;
}

constexpr const char* kArmourRule = R"(input power: int
input armour: int 0..999 = 0
output dmg = power - armour + randint(0, 3))";

constexpr const char* kSpreadRule = R"(input power: int
input armour: int 0..999 = 0
input m: real = 1
input crit: real 0..1 = 0
output dmg = floor((power - armour) * m * (if chance(crit) then 2 else 1) * randint(85, 100) / 100))";

TEST_CASE("fit finds a whole number that is taken from damage") {
  check_recovery(20, [](Dice& dice) {
    const int armour = dice.between(0, 999);
    const auto damage = [&](int power) { return power - armour + dice.between(0, 3); };
    return PlantedLog{kArmourRule,
                      {"armour"},
                      {{"armour", armour}},
                      damage_log(dice, dice.one_of({1, 5, 30, 200}), damage)};
  });
}

TEST_CASE("fit finds a multiplier under a floor and a spread", "[long]") {
  const std::string unknown = GENERATE("m=0.5..2.5", "m");
  check_recovery(10, [&](Dice& dice) {
    const double m = dice.constant(1, 2);
    const auto damage = [&](int power) {
      return std::floor(power * m * dice.between(85, 100) / 100);
    };
    return PlantedLog{
        kSpreadRule, {unknown}, {{"m", m}}, damage_log(dice, dice.one_of({3, 20, 100}), damage)};
  });
}

TEST_CASE("fit finds a multiplier together with an armour, or with a critical rate", "[long]") {
  const bool has_armour = GENERATE(true, false);
  check_recovery(1, [&](Dice& dice) {
    const double m = dice.constant(1, 2);
    const int armour = has_armour ? dice.between(0, 500) : 0;
    const int crit = has_armour ? 0 : dice.between(10, 40);
    const auto damage = [&](int power) {
      const int factor = dice.percent(crit) ? 2 : 1;
      return std::floor((power - armour) * m * factor * dice.between(85, 100) / 100);
    };
    return PlantedLog{kSpreadRule,
                      {"m", has_armour ? "armour" : "crit"},
                      {{"m", m}, {"armour", armour}, {"crit", crit / 100.0}},
                      damage_log(dice, 30, damage)};
  });
}

// The likelihood is highest at a cliff, where the threshold of a smooth one would miss 15 in 100.
TEST_CASE("fit finds the width of a spread") {
  check_recovery(50, [](Dice& dice) {
    const int width = dice.between(20, 400);
    const auto damage = [&](int) { return dice.between(0, width); };
    return PlantedLog{"input width: int 0..999 = 1\noutput dmg = randint(0, width)",
                      {"width"},
                      {{"width", width}},
                      damage_log(dice, 20, damage)};
  });
}

TEST_CASE("fit refutes a damage formula of the wrong shape", "[long]") {
  const int shape = GENERATE(0, 1, 2);
  check_refutation(2, [&](Dice& dice) {
    const double m = dice.constant(1, 2);
    const auto damage = [&](int power) {
      if (shape == 0) return std::floor(power * m) + dice.between(-40, 40);
      if (shape == 1) return std::floor(power * m * dice.between(70, 100) / 100);
      return std::floor(power * m * (85 + std::max(dice.between(0, 15), dice.between(0, 15))) /
                        100);
    };
    return PlantedLog{kSpreadRule, {"m"}, {}, damage_log(dice, shape == 2 ? 400 : 60, damage)};
  });
}

using Accuracy = std::function<double(int aim, int dodge)>;

PlantedLog hit_log(Dice& dice, int attempts, bool with_ranges, const Accuracy& accuracy) {
  PlantedLog planted{R"(input aim: int
input dodge: int
input base: real = 50
input a: real = 1
input d: real = 1
let p = clamp(floor(base + a * aim - d * dodge), 10, 96)
output hit = randint(0, 99) < p
formula hit = p / 100)",
                     {"base", "a", "d"},
                     {},
                     "aim,dodge,hits,trials\n"};
  if (with_ranges) planted.unknowns = {"base=50..90", "a=0..2", "d=0..2"};
  for (int row = 0; row < 30; ++row) {
    const int aim = dice.between(1, 40);
    const int dodge = dice.between(1, 60);
    const double chance = std::clamp(std::floor(accuracy(aim, dodge)), 10.0, 96.0);
    int hits = 0;
    for (int attempt = 0; attempt < attempts; ++attempt) hits += dice.percent(chance) ? 1 : 0;
    planted.log += fmt::format("{},{},{},{}\n", aim, dodge, hits, attempts);
  }
  return planted;
}

TEST_CASE("fit finds three constants of a floored and capped hit rate", "[long]") {
  const int attempts = GENERATE(2000, 100'000);
  const bool with_ranges = GENERATE(true, false);
  CAPTURE(attempts, with_ranges);
  check_recovery(1, [&](Dice& dice) {
    const double base = dice.constant(55, 80);
    const double a = dice.constant(0.4, 1.6);
    const double d = dice.constant(0.4, 1.4);
    PlantedLog planted = hit_log(dice, attempts, with_ranges,
                                 [&](int aim, int dodge) { return base + a * aim - d * dodge; });
    planted.truth = {{"base", base}, {"a", a}, {"d", d}};
    return planted;
  });
}

TEST_CASE("fit refutes a hit rate of the wrong shape", "[long]") {
  const int attempts = GENERATE(2000, 100'000);
  check_refutation(1, [&](Dice& dice) {
    return hit_log(dice, attempts, dice.percent(50),
                   [](int aim, int dodge) { return 100.0 * (aim + 2) / (aim + 2 + dodge); });
  });
}

}  // namespace
}  // namespace truehit::test::logged
