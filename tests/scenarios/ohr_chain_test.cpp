#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/scenarios/ohr_fight_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// An attack as the editor shows it: three chains, each to a later attack or to none.
struct ChainingAttack {
  struct Link {
    std::size_t attack = 0;
    int rate = 0;
  };

  Fight settings;
  Link instead;
  Link chain;
  Link otherwise;
  bool stops_on_miss = false;
};
using ChainingAttacks = std::vector<ChainingAttack>;

ChainingAttacks random_chains(Picker& pick) {
  ChainingAttacks attacks(pick.between(2, 4));
  for (std::size_t i = 0; i < attacks.size(); ++i) {
    ChainingAttack& attack = attacks[i];
    attack.settings = random_fight(pick);
    attack.settings.aim = attacks[0].settings.aim;
    attack.settings.dodge = attacks[0].settings.dodge;
    attack.settings.hp = attacks[0].settings.hp;
    attack.settings.zero_when_immune = attacks[0].settings.zero_when_immune;
    attack.stops_on_miss = pick.one_in(2);
    for (ChainingAttack::Link* link : {&attack.instead, &attack.chain, &attack.otherwise}) {
      if (i + 1 == attacks.size() || pick.one_in(3)) continue;
      link->attack = pick.between(static_cast<int>(i) + 1, static_cast<int>(attacks.size()) - 1);
      link->rate = pick.of<int>({5, 30, 50, 100});
    }
  }
  return attacks;
}

// Writes out every way through the chains, as the rule takes them.
void list_chains(const ChainingAttacks& attacks, std::size_t id, std::vector<std::string>& list) {
  constexpr std::array kDamageMaths{"normal", "blunt", "sharp", "pure"};
  const ChainingAttack& from = attacks[id];
  const std::size_t number = list.size();
  for (const ChainingAttack::Link* link : {&from.chain, &from.instead, &from.otherwise}) {
    if (link->rate == 0) continue;
    const bool instead = link == &from.instead;
    const Fight& to = attacks[link->attack].settings;
    list.push_back(fmt::format(
        R"({{"from": {}, "instead": {}, "rate": {}, "needs_hit": {}, "aim_math": "bad",
        "damage_math": "{}", "power": {}, "max_power": {}, "defence": {}, "extra_damage": {},
        "element_factor": {}, "other_elements": [{{"factor": {}}}], "hits": {}, "extra_hits": {},
        "damage_cap": {}, "damage_spread": {}, "divided_among": {}, "damage_can_be_zero": {}}})",
        number, instead, link->rate, from.stops_on_miss && !instead,
        kDamageMaths.at(to.damage_math), to.power, to.max_power, to.defence, to.extra_damage,
        to.elements[0], to.elements[1], to.hits, to.extra_hits, to.cap, to.randomisation / 100.0,
        to.targets, to.can_be_zero));
    list_chains(attacks, link->attack, list);
  }
}

void add_scaled(Chances& sum, const Chances& part, double weight) {
  for (const auto& [damage, chance] : part) sum[damage] += weight * chance;
}

// The damage of one attack's swings: where the last one lands, and where it does not.
std::pair<Chances, Chances> by_last_swing(const Fight& fight) {
  const Chances swing = swing_damage(fight);
  const double miss = 1 - contest_rate(fight.aim, fight.dodge);
  Chances landing = swing;
  landing[0] -= miss;
  const int span = fight.extra_hits + 1;
  const int count = std::max(std::abs(span), 1);
  Chances landed;
  Chances missed;
  for (int bonus = std::min(span, 0); bonus < std::min(span, 0) + count; ++bonus) {
    Chances before{{0, 1.0 / count}};
    for (int done = 1; done < fight.hits + bonus; ++done) before = sum_of(before, swing);
    const bool swings = fight.hits + bonus > 0;
    if (swings) add_scaled(landed, sum_of(before, landing), 1);
    add_scaled(missed, before, swings ? miss : 1);
  }
  return {landed, missed};
}

// In the engine's order: the instead-chain, the swings, the chain, and then the else-chain.
Chances chained_damage(const ChainingAttacks& attacks, std::size_t id) {
  const ChainingAttack& attack = attacks[id];
  const auto either = [&](ChainingAttack::Link link, const Chances& if_not) {
    Chances mixed;
    add_scaled(mixed, if_not, 1 - link.rate / 100.0);
    if (link.rate > 0) add_scaled(mixed, chained_damage(attacks, link.attack), link.rate / 100.0);
    return mixed;
  };
  const Chances after = either(attack.chain, either(attack.otherwise, {{0, 1.0}}));
  const auto [landed, missed] = by_last_swing(attack.settings);
  Chances made = sum_of(landed, after);
  add_scaled(made, attack.stops_on_miss ? missed : sum_of(missed, after), 1);
  return either(attack.instead, made);
}

Matchup sure_blow(const Rule& rule, int power) {
  Matchup matchup(rule);
  matchup.set("aim_math", "never_misses").set("damage_spread", 0).set("damage_math", "pure");
  return matchup.set("power", power).set("hp", 100);
}

}  // namespace

TEST_CASE("chained attacks equal a plain recursion over the editor's three chains") {
  const Rule rule = load_rule("ohr-fight");
  Picker pick(5);
  int compared = 0;
  for (int round = 0; round < 100; ++round) {
    ChainingAttacks attacks = random_chains(pick);
    std::vector<std::string> list;
    list_chains(attacks, 0, list);
    const int hp = attacks[0].settings.hp;
    Matchup matchup = fight_matchup(rule, attacks[0].settings).set("max_uses", 500);
    matchup.set("chained_attacks", fmt::format("[{}]", fmt::join(list, ",")));
    INFO(matchup.describe());
    const Chances use = chained_damage(attacks, 0);
    CHECK(matchup.distance("damage", use) < 1e-12);

    for (ChainingAttack& attack : attacks) {
      int& cap = attack.settings.cap;
      cap = cap > 0 ? std::min(cap, hp) : hp;
    }
    double rate = 0;
    for (const auto& [damage, chance] : chained_damage(attacks, 0)) rate += damage * chance;
    REQUIRE(matchup.has_value("uses_estimate") == (rate > 0));
    if (rate == 0) continue;
    CHECK_THAT(matchup.exact("uses_estimate"), WithinRel(std::max(1.0, hp / rate), 1e-11));
    if (!matchup.has_value("uses")) continue;
    CHECK_THAT(matchup.exact("uses"), WithinRel(mean_uses(use, hp), 1e-10));
    ++compared;
  }
  CHECK(compared > 60);
}

TEST_CASE("a chained attack has the first one's power, unless it gives its own") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_blow(rule, 10);
  const std::string sure =
      R"("aim_math": "never_misses", "damage_math": "pure", "damage_spread": 0)";
  CHECK(matchup.set("chained_attacks", "[{" + sure + "}]").exact("uses") == 5);
  CHECK(matchup.set("chained_attacks", "[{" + sure + R"(, "power": 40}])").exact("uses") == 2);
  CHECK(matchup.set("no_damage", "true").exact("uses") == 3);
}

TEST_CASE("a chained hit cuts the HP left to 32767, and one without damage does not") {
  const Rule rule = load_rule("ohr-fight");
  Matchup matchup = sure_blow(rule, 32'767).set("no_damage", "true").set("hp", 100'000);
  matchup.set("chained_attacks",
              R"([{"aim_math": "never_misses", "damage_math": "pure", "damage_spread": 0}])");
  CHECK(matchup.exact("uses") == 2);
  CHECK(matchup.set("no_damage", "false").exact("uses") == 1);
}

TEST_CASE("chains that make no sense are refused") {
  const auto [chains, message] = GENERATE(table<std::string, std::string>({
      {R"([{"from": 1, "no_damage": true}])", "the number of one before it"},
      {R"([{"instead": true, "needs_hit": true, "no_damage": true}])", "cannot have `needs_hit`"},
      {R"([{"aim_math": "never_misses", "damage_math": "pure", "element_factor": -1}])", "heals"},
      {R"([{"aim_math": "never_misses", "damage_math": "pure", "max_power": 1}])",
       "at least power"},
  }));
  const Rule rule = load_rule("ohr-fight");
  CHECK_THROWS_WITH(sure_blow(rule, 10).set("chained_attacks", chains).exact("uses"),
                    ContainsSubstring(message));
}

}  // namespace truehit::test
