#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/scenarios/ohr_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// The chance that a roll of 0 to 99 is below `hundredths` / 100.
double rate_under(int hundredths) {
  int hits = 0;
  for (int roll = 0; roll < 100; ++roll) {
    hits += 100 * roll < hundredths ? 1 : 0;
  }
  return hits / 100.0;
}

// Averages, over a fine grid of the attacker's draws, the share of the target's that are lower.
double integrated_rate(double offence, double defence, double spread) {
  constexpr int kSteps = 4000;
  double total = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double attack = offence * (1 - spread + 2 * spread * (step + 0.5) / kSteps);
    const double above_lowest = attack - defence * (1 - spread);
    total += std::clamp(above_lowest / (2 * spread * defence), 0.0, 1.0);
  }
  return total / kSteps;
}

Matchup& with_stats(Matchup& matchup, int attacker, int target) {
  return matchup.set("aim", attacker)
      .set("magic", attacker)
      .set("dodge", target)
      .set("will", target);
}

void check_hit_rate(Matchup& matchup, double expected, double tolerance = 1e-12) {
  INFO(matchup.describe());
  CHECK_THAT(matchup.formula("hit"), WithinAbs(expected, tolerance));
  CHECK_THAT(matchup.exact("hit"), WithinAbs(expected, tolerance));
}

}  // namespace

TEST_CASE("ohr-wiki equals a numerical integral at any spread") {
  const Rule rule = load_rule("ohr-wiki");
  Picker pick(1);
  for (int round = 0; round < 100; ++round) {
    const int aim = pick.between(1, 60);
    const int dodge = pick.between(1, 200);
    const auto spread = pick.of<double>({0.01, 0.2, 0.5, 0.75, 1, 1.5, 4});
    Matchup matchup(rule);
    with_stats(matchup, aim, dodge).set("spread", spread);
    check_hit_rate(matchup, integrated_rate(4 * aim, dodge, spread), 1e-5);
    matchup.set("aim_math", "magic");
    check_hit_rate(matchup, integrated_rate(aim, 1.25 * dodge, spread), 1e-5);
  }
}

TEST_CASE("ohr-wiki needs the strictly larger value when one side does not vary") {
  const Rule rule = load_rule("ohr-wiki");
  Matchup matchup(rule);
  matchup.set("aim_math", "bad").set("spread", 0);
  check_hit_rate(with_stats(matchup, 10, 10), 0);
  check_hit_rate(with_stats(matchup, 11, 10), 1);
  check_hit_rate(with_stats(matchup, 9, 10), 0);
  matchup.set("spread", 1);
  check_hit_rate(with_stats(matchup, 0, 0), 0);
  check_hit_rate(with_stats(matchup, 5, 0), 1);
  // A spread of 200% reaches from -5 to 15.
  matchup.set("spread", 2);
  check_hit_rate(with_stats(matchup, 5, 0), 0.75);
  check_hit_rate(with_stats(matchup, 0, 5), 0.25);
}

TEST_CASE("ohr-engine equals a count of every pair of rolls") {
  const Rule rule = load_rule("ohr-engine");
  Picker pick(2);
  for (int round = 0; round < 150; ++round) {
    const int reach = pick.of<int>({6, 40, 130});
    const int aim = pick.between(-reach / 2, reach);
    const int dodge = pick.between(-reach / 2, reach);
    const int magic = pick.between(-reach / 2, reach);
    const int will = pick.between(-reach / 2, reach);
    const int percent = pick.of<int>({75, 75, 0, 7, 29, 57, 100, 150});
    const std::map<std::string, double> expected{
        {"normal", contest_rate(aim, basic_integer(dodge / 4.0), percent)},
        {"poor", contest_rate(aim, basic_integer(dodge / 2.0), percent)},
        {"bad", contest_rate(aim, dodge, percent)},
        {"never_misses", 1},
        {"magic", contest_rate(magic, basic_integer(5 * will / 4.0), percent)},
        {"percentage", rate_under(aim * (100 - dodge))},
        {"percentage_aim", rate_under(aim * 100)},
        {"percentage_magic_will", rate_under(magic * (100 - will))},
        {"percentage_magic", rate_under(magic * 100)}};
    Matchup matchup(rule);
    matchup.set("aim", aim).set("dodge", dodge).set("magic", magic).set("will", will);
    matchup.set("spread", percent / 100.0);
    for (const auto& [aim_math, rate] : expected) {
      check_hit_rate(matchup.set("aim_math", aim_math), rate);
    }
  }
}

// Equal sides hit with 1/2 + 1/(4h), which gives away the half width h.
TEST_CASE("ohr-engine rounds its half width as the game does, not as 3n/4") {
  const Rule rule = load_rule("ohr-engine");
  Matchup matchup(rule);
  matchup.set("aim_math", "bad");
  std::map<int, int> surprises;
  for (int n = 1; n <= 32767; ++n) {
    const int h = basic_integer(0.25 / (with_stats(matchup, n, n).formula("hit") - 0.5));
    if (h != basic_integer(3 * n / 4.0)) {
      surprises[n] = h;
    }
  }
  CHECK(surprises.size() == 505);
  CHECK(surprises[14] == 11);
  CHECK(surprises[82] == 61);
  CHECK(surprises[114] == 85);
}

TEST_CASE("ohr-engine takes a spread as the whole percentage that it stands for") {
  const Rule rule = load_rule("ohr-engine");
  Matchup matchup(rule);
  // 29% of 150 is 43.5, which rounds to 44. In doubles, 0.29 * 100 is a little under 29.
  matchup.set("aim_math", "bad").set("spread", 0.29);
  check_hit_rate(with_stats(matchup, 150, 150), 0.5 + 0.25 / 44);
}

TEST_CASE("an attack that always lands needs no stats") {
  const Rule wiki = load_rule("ohr-wiki");
  const Rule sampler_kind = load_rule("ohr-engine");
  check_hit_rate(Matchup(wiki).set("aim_math", "never_misses"), 1);
  check_hit_rate(Matchup(sampler_kind).set("aim_math", "never_misses"), 1);
  check_hit_rate(Matchup(sampler_kind).set("aim_math", "bad").set("no_damage", "true"), 1);
}

TEST_CASE("the wiki and the engine part ways as the manual says") {
  struct Gap {
    std::string aim_math;
    int pairs_over_a_point;
    int aim;  // where the engine is furthest above the wiki
    int dodge;
    double wiki;
    double sampler_kind;
  };
  const Gap gap = GENERATE(
      Gap{"normal", 1980, 1, 5, 529.0 / 1440, 0.75}, Gap{"poor", 1770, 1, 5, 9.0 / 80, 0.375},
      Gap{"bad", 702, 1, 1, 0.5, 0.75}, Gap{"magic", 718, 1, 1, 529.0 / 1440, 0.75},
      Gap{"percentage", 0, 99, 1, 0.9801, 0.99});
  const Rule wiki_rule = load_rule("ohr-wiki");
  const Rule engine_rule = load_rule("ohr-engine");
  Matchup wiki(wiki_rule);
  Matchup sampler_kind(engine_rule);
  check_hit_rate(with_stats(wiki, gap.aim, gap.dodge).set("aim_math", gap.aim_math), gap.wiki);
  check_hit_rate(with_stats(sampler_kind, gap.aim, gap.dodge).set("aim_math", gap.aim_math),
                 gap.sampler_kind);

  int pairs_over_a_point = 0;
  double largest = 0;
  for (int aim = 1; aim <= 100; ++aim) {
    for (int dodge = 1; dodge <= 100; ++dodge) {
      const double difference = with_stats(sampler_kind, aim, dodge).formula("hit") -
                                with_stats(wiki, aim, dodge).formula("hit");
      pairs_over_a_point += std::abs(difference) > 0.01 + 1e-12 ? 1 : 0;
      largest = std::max(largest, difference);
    }
  }
  INFO(gap.aim_math);
  CHECK(pairs_over_a_point == gap.pairs_over_a_point);
  CHECK_THAT(largest, WithinAbs(gap.sampler_kind - gap.wiki, 1e-12));
}

}  // namespace truehit::test
