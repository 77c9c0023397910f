#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "engine/rule/compile.h"
#include "tests/scenarios/ohr_fight_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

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
