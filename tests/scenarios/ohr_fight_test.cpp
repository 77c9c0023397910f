#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/scenarios/ohr_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// An attack with bad aim math, and its target.
struct Fight {
  int aim = 0;
  int dodge = 0;
  std::size_t damage_math = 0;
  int power = 0;
  int max_power = 0;
  int defence = 0;
  int hp = 0;
  int extra_damage = 0;
  std::array<double, 2> elements{};
  int hits = 0;
  int extra_hits = 0;
  int cap = 0;
  int randomisation = 0;
  int targets = 0;
  bool can_be_zero = false;
  bool zero_when_immune = false;
  int max_uses = 0;
};

Fight random_fight(Picker& pick) {
  Fight fight;
  fight.aim = pick.between(0, 20);
  fight.dodge = pick.between(0, 12);
  fight.damage_math = pick.of<std::size_t>({0, 1, 2, 3});
  fight.power = pick.between(-2, 25);
  fight.max_power = fight.power + pick.of<int>({0, 0, 0, 4});
  fight.defence = pick.between(-5, 20);
  fight.hp = pick.between(1, 60);
  fight.extra_damage = pick.of<int>({0, 0, -100, -35, 50});
  fight.elements = {pick.of<double>({1, 1, 1, 0, 0.12, 0.5, 2}),
                    pick.of<double>({1, 1, 1.8, 1e-6})};
  fight.hits = pick.of<int>({1, 1, 2, 3});
  fight.extra_hits = pick.of<int>({0, 0, 1, 2, -1, -2, -4});
  fight.cap = pick.of<int>({0, 0, 9});
  fight.randomisation = pick.of<int>({20, 20, 0, 130});
  fight.targets = pick.of<int>({1, 1, 2, 3, 4});
  fight.can_be_zero = pick.one_in(3);
  fight.zero_when_immune = pick.one_in(2);
  fight.max_uses = pick.between(1, 20);
  return fight;
}

Matchup fight_matchup(const Rule& rule, const Fight& fight) {
  constexpr std::array kDamageMaths{"normal", "blunt", "sharp", "pure"};
  Matchup matchup(rule);
  return matchup.set("aim_math", "bad")
      .set("aim", fight.aim)
      .set("dodge", fight.dodge)
      .set("damage_math", kDamageMaths.at(fight.damage_math))
      .set("power", fight.power)
      .set("max_power", fight.max_power)
      .set("defence", fight.defence)
      .set("hp", fight.hp)
      .set("extra_damage", fight.extra_damage)
      .set("element_factor", fight.elements[0])
      .set("other_elements", R"([{"factor": )" + std::to_string(fight.elements[1]) + "}]")
      .set("hits", fight.hits)
      .set("extra_hits", fight.extra_hits)
      .set("damage_cap", fight.cap)
      .set("damage_spread", fight.randomisation / 100.0)
      .set("divided_among", fight.targets)
      .set("damage_can_be_zero", fight.can_be_zero ? 1 : 0)
      .set("zero_damage_when_immune", fight.zero_when_immune ? 1 : 0)
      .set("max_uses", fight.max_uses);
}

Chances swing_damage(const Fight& fight) {
  constexpr std::array kOfPower{1.0, 0.8, 1.3, 1.0};
  constexpr std::array kOfDefence{0.5, 0.1, 1.0, 0.0};
  const double hit = contest_rate(fight.aim, fight.dodge);
  Chances damage{{0, 1 - hit}};
  for (int power = fight.power; power <= fight.max_power; ++power) {
    double base =
        kOfPower.at(fight.damage_math) * power - kOfDefence.at(fight.damage_math) * fight.defence;
    bool immune = false;
    for (const double factor : fight.elements) {
      base *= static_cast<double>(static_cast<float>(factor));
      immune = immune || factor < 5e-6;
    }
    const std::vector<int> results =
        range_results(basic_integer(base * (1 + fight.extra_damage / 100.0)), fight.randomisation);
    for (const int result : results) {
      int harm = basic_integer(static_cast<double>(result) / fight.targets);
      if (harm <= 0) {
        harm = fight.can_be_zero || (immune && fight.zero_when_immune) ? 0 : 1;
      }
      damage[fight.cap > 0 ? std::min(harm, fight.cap) : harm] +=
          hit / static_cast<double>(results.size()) / (fight.max_power - fight.power + 1);
    }
  }
  return damage;
}

Chances sum_of(const Chances& first, const Chances& second) {
  Chances sum;
  for (const auto& [a, p] : first) {
    for (const auto& [b, q] : second) {
      sum[a + b] += p * q;
    }
  }
  return sum;
}

// The bonus swings are floor(u * (extra_hits + 1)) for a uniform u.
Chances use_damage(const Fight& fight) {
  const Chances range = swing_damage(fight);
  const int span = fight.extra_hits + 1;
  const int lowest = std::min(span, 0);
  const int count = std::max(std::abs(span), 1);
  Chances use;
  for (int bonus = lowest; bonus < lowest + count; ++bonus) {
    Chances total{{0, 1.0 / count}};
    for (int swings = 0; swings < fight.hits + bonus; ++swings) {
      total = sum_of(total, range);
    }
    for (const auto& [damage, chance] : total) {
      use[damage] += chance;
    }
  }
  return use;
}

// By the recurrence over the HP left.
double mean_uses(const Chances& use, int hp) {
  std::vector<double> means(hp + 1);
  for (int left = 1; left <= hp; ++left) {
    double sum = 1;
    double harmful = 0;
    for (const auto& [damage, chance] : use) {
      if (damage == 0) continue;
      harmful += chance;
      sum += chance * means[std::max(left - damage, 0)];
    }
    means[left] = sum / harmful;
  }
  return means[hp];
}

// What one use takes off on average, if no hit counts for more than the whole HP.
double mean_hp_per_use(Fight fight) {
  fight.cap = fight.cap > 0 ? std::min(fight.cap, fight.hp) : fight.hp;
  double mean = 0;
  for (const auto& [damage, chance] : use_damage(fight)) mean += damage * chance;
  return mean;
}

Matchup sure_hits(const Rule& rule) {
  Matchup matchup(rule);
  return matchup.set("aim_math", "never_misses").set("damage_spread", 0).set("hp", 100);
}

}  // namespace

TEST_CASE("ohr-fight equals a plain convolution of its swings") {
  const Rule rule = load_rule("ohr-fight");
  Picker pick(3);
  std::map<std::string, int> kinds;
  for (int round = 0; round < 200; ++round) {
    const Fight fight = random_fight(pick);
    const Chances use = use_damage(fight);
    Chances uses;
    Chances survivors{{0, 1.0}};
    double killed = 0;
    for (int used = 1; used <= fight.max_uses; ++used) {
      const Chances totals = sum_of(survivors, use);
      survivors.clear();
      for (const auto& [total, chance] : totals) {
        const bool dead = total >= fight.hp;
        killed += dead ? chance : 0;
        (dead ? uses[used] : survivors[total]) += chance;
      }
    }
    Matchup matchup = fight_matchup(rule, fight);
    INFO(matchup.describe());
    CHECK(matchup.distance("damage", use) < 1e-12);
    CHECK_THAT(matchup.exact("killed"), WithinAbs(killed, 1e-12));

    const double rate = mean_hp_per_use(fight);
    const double estimate = std::max(1.0, rate > 0 ? fight.hp / rate : HUGE_VAL);
    const bool has_uses = estimate <= fight.max_uses;
    const std::string kind = has_uses   ? "runs to its end"
                             : rate > 0 ? "is longer than max_uses"
                                        : "the target cannot be killed";
    if (std::abs(estimate - fight.max_uses) < 1e-9) continue;  // rounding decides
    ++kinds[kind];
    CHECK(matchup.share("fight", kind) == 1);
    CHECK(matchup.has_value("uses") == has_uses);
    CHECK(matchup.has_value("uses_estimate") == (rate > 0));
    if (rate > 0) CHECK_THAT(matchup.exact("uses_estimate"), WithinRel(estimate, 1e-12));
    if (!has_uses) continue;
    CHECK_THAT(matchup.exact("uses"), WithinRel(mean_uses(use, fight.hp), 1e-10));
    CHECK(estimate <= matchup.exact("uses") * (1 + 1e-12));
    for (const auto& [count, chance] : uses) {
      CHECK_THAT(matchup.chance_of("uses", count), WithinAbs(chance, 1e-12));
    }
  }
  CHECK(kinds.size() == 3);
}

TEST_CASE("a long fight has the uses of the recurrence, even past max_uses") {
  const Rule rule = load_rule("ohr-fight");
  const auto [power, hp, max_uses] =
      GENERATE(table<int, int, int>({{30, 4000, 310}, {1, 800, 1510}, {8, 1500, 1130}}));
  const Fight fight{.aim = 10,
                    .dodge = 10,
                    .power = power,
                    .max_power = power,
                    .defence = 10,
                    .hp = hp,
                    .elements = {1, 1},
                    .hits = 1,
                    .randomisation = 20,
                    .targets = 1,
                    .max_uses = max_uses};
  CHECK_THAT(fight_matchup(rule, fight).exact("uses"),
             WithinRel(mean_uses(use_damage(fight), hp), 1e-10));
}

TEST_CASE("each hit cuts the HP left to 32767") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_hits(rule).set("damage_math", "pure").set("power", 10'000);
  CHECK(matchup.set("hp", 100'000).exact("uses") == 5);
  CHECK(matchup.set("hp", 40'000).exact("uses") == 4);
  // The five hits that it takes fall in two uses of three, and in one of five.
  CHECK(matchup.set("hp", 1'000'000).set("hits", 3).exact("uses") == 2);
  CHECK(matchup.set("hits", 5).exact("uses") == 1);
  // A miss cuts nothing, so each of the five takes two uses.
  matchup.set("hits", 1).set("aim_math", "percentage_aim").set("aim", 50);
  CHECK_THAT(matchup.exact("uses"), WithinRel(10.0, 1e-12));
}

TEST_CASE("a rare blow that kills outright is not taken for a short fight") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_hits(rule).set("aim_math", "percentage_aim").set("aim", 1).set("hp", 1);
  matchup.set("damage_math", "pure")
      .set("power", 30'000)
      .set("element_factor", GENERATE(1.0, 1e20));
  CHECK_THAT(matchup.exact("uses_estimate"), WithinRel(100.0, 1e-12));
  CHECK_THAT(matchup.exact("uses"), WithinRel(100.0, 1e-10));
}

TEST_CASE("blunt 6 against 3 deals 5, since doubles put it above 4.5") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_hits(rule).set("damage_math", "blunt").set("power", 6).set("defence", 3);
  CHECK(matchup.exact("damage") == 5);
}

TEST_CASE("one use has at most 20 swings") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_hits(rule).set("damage_math", "pure").set("power", 1);
  matchup.set("hits", 18).set("extra_hits", 9);
  CHECK(matchup.distance("damage", {{18, 0.1}, {19, 0.1}, {20, 0.8}}) < 1e-12);
}

TEST_CASE("an attack without damage cannot kill") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup(rule);
  matchup.set("no_damage", "true").set("hp", 1);
  CHECK(matchup.exact("damage") == 0);
  CHECK(matchup.exact("killed") == 0);
  CHECK_FALSE(matchup.has_value("uses"));
  CHECK(matchup.share("fight", "the target cannot be killed") == 1);
}

TEST_CASE("a range of power that is upside down is refused") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_hits(rule).set("power", 10).set("max_power", 9).set("defence", 0);
  CHECK_THROWS_WITH(matchup.exact("uses"), ContainsSubstring("at least power"));
}

TEST_CASE("an element that heals the target is refused") {
  const Rule rule = load_rule("ohr-fight");
  Matchup first = sure_hits(rule).set("power", 10).set("defence", 0);
  Matchup further = first;
  CHECK_THROWS_WITH(first.set("element_factor", -1).exact("uses"), ContainsSubstring("heals"));
  CHECK_THROWS_WITH(further.set("other_elements", R"([{"factor": -0.5}])").exact("uses"),
                    ContainsSubstring("heals"));
}

}  // namespace truehit::test
