#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/scenarios/night_attack_model.h"
#include "tests/scenarios/night_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// A set that allows some special attack, and then a few more items.
std::vector<Item> random_gear(Picker& pick, const std::string& ship_type) {
  const auto gun = [&] { return pick.of<Item>({{267, 1}, {366, 1}, {90, 2}, {9, 3}, {128, 38}}); };
  const auto secondary = [&] { return pick.of<Item>({{11, 4}, {12, 4}, {66, 4}, {1, 95}}); };
  const auto torpedo = [&] { return pick.of<Item>({{58, 5}, {58, 5}, {95, 32}}); };
  const auto radar = [&] { return Item{88, pick.of<int>({12, 13, 93}), 0, pick.between(4, 7)}; };
  const Item squadron{412, 39};
  const Item lookouts{129, 39};
  const Item zuiun{490, 11};
  const Item drum{75, 30};
  std::vector<std::vector<Item>> sets{{},
                                      {gun(), secondary()},
                                      {gun(), gun(), gun()},
                                      {gun(), gun(), secondary()},
                                      {gun(), gun(), zuiun},
                                      {gun(), gun(), zuiun, zuiun, radar()},
                                      {torpedo(), torpedo()}};
  if (ship_type == "DD" ? !pick.one_in(5) : pick.one_in(5)) {
    sets = {{gun(), torpedo(), radar()},
            {gun(), gun(), torpedo(), radar(), lookouts},
            {{366, 1}, {366, 1}, torpedo(), radar()},
            {torpedo(), torpedo(), squadron},
            {torpedo(), drum, squadron}};
  }
  std::vector<Item> gear = pick.of(sets);
  for (int more = pick.between(0, 2); more > 0; --more) {
    gear.push_back(pick.of<Item>({gun(), torpedo(), radar(), squadron, lookouts, zuiun, drum,
                                  Item{1, pick.between(14, 55)}}));
  }
  for (Item& item : gear) {
    item.accuracy = pick.between(0, 4);
    item.stars = pick.between(0, 10);
  }
  return gear;
}

NightAttack random_attack(Picker& pick) {
  NightAttack attack;
  attack.battle = random_battle(pick);
  attack.battle.gear = random_gear(pick, attack.battle.attacker.type);
  // Weak ships scratch, and strong ones pass the cap. Thin armour keeps the walk short.
  const int strength = pick.of<int>({10, 25, 220});
  attack.firepower = pick.between(0, strength);
  attack.torpedo = pick.between(0, strength);
  attack.power_fit = pick.of<int>({0, 0, 3});
  attack.hp_percent = pick.of<int>({100, 100, 100, 100, 100, 100, 51, 50, 26, 25});
  attack.ammo = pick.of<int>({100, 100, 50, 40, 15, 0});
  attack.flagship = pick.one_in(3);
  attack.planes_left = !pick.one_in(8);
  attack.target_hp = pick.between(1, 70);
  attack.armour_tenths = pick.between(0, 300);
  attack.target_protected = pick.one_in(3);
  attack.star_shells = pick.of<int>({0, 0, 1, 2});
  attack.enemy_star_shells = pick.of<int>({0, 0, 0, 1});
  attack.searchlight = pick.one_in(3);
  attack.enemy_searchlight = pick.one_in(3);
  attack.after_zuiun = pick.one_in(5);
  for (int planes = pick.of<int>({0, 0, 1, 2}); planes > 0; --planes) {
    attack.recons.push_back({pick.between(0, 4), pick.between(3, 7), pick.between(1, 150)});
  }
  return attack;
}

Matchup attack_matchup(const Rule& rule, const NightAttack& attack) {
  std::string recons;
  for (const Recon& recon : attack.recons) {
    recons += recons.empty() ? "" : ",";
    recons += R"({"accuracy":)" + std::to_string(recon.accuracy) + R"(,"los":)" +
              std::to_string(recon.los) + R"(,"level":)" + std::to_string(recon.level) + "}";
  }
  return night_matchup(rule, attack.battle)
      .set("attacker.firepower", attack.firepower)
      .set("attacker.torpedo", attack.torpedo)
      .set("attacker.power_fit", attack.power_fit)
      .set("attacker.hp_percent", attack.hp_percent)
      .set("attacker.ammo", attack.ammo)
      .set("attacker.flagship", attack.flagship ? 1 : 0)
      .set("attacker.planes_left", attack.planes_left ? 1 : 0)
      .set("target.hp", attack.target_hp)
      .set("target.armour", attack.armour_tenths / 10.0)
      .set("target.protected", attack.target_protected ? 1 : 0)
      .set("fleet.star_shells", attack.star_shells)
      .set("enemy.star_shells", attack.enemy_star_shells)
      .set("fleet.searchlight", attack.searchlight ? 1 : 0)
      .set("enemy.searchlight", attack.enemy_searchlight ? 1 : 0)
      .set("after_zuiun", attack.after_zuiun ? 1 : 0)
      .set("fleet.night_recons", "[" + recons + "]");
}

// An attack that a flagship could make with no fleet, on an enemy with none.
NightAttack lone_attack(Picker& pick) {
  NightAttack attack = random_attack(pick);
  NightBattle& battle = attack.battle;
  if (battle.attacker.formation == "vanguard_top" || battle.attacker.formation.starts_with("cf")) {
    battle.attacker.formation = "vanguard_bottom";
  }
  if (battle.target.formation.starts_with("cf")) battle.target.formation = "echelon";
  battle.combined = attack.target_protected = attack.after_zuiun = false;
  attack.flagship = true;

  // The triggers follow from the gear.
  attack.recons.resize(attack.planes_left ? attack.recons.size() : 0);
  for (Recon& recon : attack.recons) {
    recon.level = battle.level;
    battle.gear.push_back({102, 10, recon.accuracy, recon.los});
  }
  if (attack.star_shells > 0) battle.gear.push_back({101, 33});
  if (attack.searchlight) battle.gear.push_back({74, 29});
  attack.star_shells = std::min(battle.count_types({33}), 1);
  attack.searchlight = battle.count_types({29, 42}) > 0;
  attack.enemy_star_shells = attack.target_hp >= 5 ? attack.enemy_star_shells : 0;
  attack.enemy_searchlight = battle.target_searchlight && attack.target_hp >= 2;
  return attack;
}

// The target has a quarter of its HP, so it loses its turn.
Matchup battle_matchup(const Rule& rule, const NightAttack& attack) {
  const NightBattle& battle = attack.battle;
  std::vector<Item> gear;
  if (battle.radar_and_lookout) gear = {{88, 12, 0, 5}, {129, 39}};
  if (battle.target_searchlight) gear.push_back({74, 29});
  if (attack.enemy_star_shells > 0) gear.push_back({101, 33});
  const std::string fleet = fmt::format(
      R"([{{"type": "{}", "level": {}, "luck": {}, "morale": {}, "firepower": {}, "torpedo": {},
      "power_fit": {}, "hp": {}, "max_hp": 100, "ammo": {}, "planes_left": {}, "gear": {},
      "armour": 0, "evasion": 0}}])",
      battle.attacker.type, battle.level, battle.attacker.luck, battle.attacker.morale,
      attack.firepower, attack.torpedo, attack.power_fit, attack.hp_percent, attack.ammo,
      attack.planes_left, gear_json(battle.gear));
  const std::string enemy = fmt::format(
      R"([{{"type": "{}", "luck": {}, "morale": {}, "evasion": {}, "fuel": {}, "armour": {},
      "hp": {}, "max_hp": {}, "gear": {}, "level": 1, "firepower": 99, "torpedo": 99}}])",
      battle.target.type, battle.target.luck, battle.target.morale, battle.evasion, battle.fuel,
      attack.armour_tenths / 10.0, attack.target_hp, 4 * attack.target_hp, gear_json(gear));
  const std::string& formation = battle.attacker.formation;
  Matchup matchup(rule);
  matchup.set("fleet.ships", fleet).set("enemy.ships", enemy).set("fleet.contact_possible", 1);
  matchup.set("fleet.formation", formation == "vanguard_bottom" ? "vanguard" : formation);
  matchup.set("enemy.formation", battle.target.formation).set("evasion_reading", battle.reading);
  return matchup.set("battle.night_only", battle.night_only ? 1 : 0);
}

// A lucky flagship that always fires its torpedo cut-in, with a power of 300.
Matchup sure_cut_in(const Rule& rule) {
  Matchup matchup(rule);
  matchup.set("attacker.level", 99).set("attacker.luck", 999).set("attacker.flagship", "true");
  matchup.set("attacker.gear", R"([{"type": 5}, {"type": 5}])").set("fleet.searchlight", "true");
  matchup.set("attacker.firepower", 100).set("attacker.torpedo", 100);
  return matchup.set("target.evasion", 0).set("target.luck", 0).set("target.armour", 0);
}

}  // namespace

TEST_CASE("kancolle-night-attack equals a walk over every branch") {
  const Rule rule = load_rule("kancolle-night-attack");
  Picker pick(5);
  std::set<std::string> kinds_seen;
  for (int round = 0; round < 200; ++round) {
    const NightAttack attack = random_attack(pick);
    const AttackChances expected = enumerate_attack(attack);
    Matchup matchup = attack_matchup(rule, attack);
    INFO(matchup.describe());
    for (const auto& [kind, share] : expected.kinds) {
      INFO(kind);
      CHECK_THAT(matchup.share("kind", kind), WithinAbs(share, 1e-12));
      kinds_seen.insert(kind);
    }
    CHECK_THAT(matchup.formula("hit"), WithinAbs(expected.first_hit, 1e-12));
    CHECK_THAT(matchup.exact("hit"), WithinAbs(expected.first_hit, 1e-12));
    CHECK(matchup.distance("hits", expected.hits) < 1e-12);
    CHECK(matchup.distance("damage", expected.damage) < 1e-12);
    double sunk = 0;
    for (const auto& [damage, chance] : expected.damage) {
      sunk += damage >= attack.target_hp ? chance : 0;
    }
    CHECK_THAT(matchup.exact("sunk"), WithinAbs(sunk, 1e-12));
  }
  // Every kind but the Nelson touch, and "none".
  CHECK(kinds_seen.size() == 12);
}

TEST_CASE("a battle against one ship that cannot strike back is one kancolle-night-attack") {
  const Rule attack_rule = load_rule("kancolle-night-attack");
  const Rule battle_rule = load_rule("kancolle-night-battle");
  Picker pick(8);
  for (int round = 0; round < 80; ++round) {
    const NightAttack attack = lone_attack(pick);
    Matchup battle = battle_matchup(battle_rule, attack);
    INFO(battle.describe());
    Matchup alone = attack_matchup(attack_rule, attack);
    // The battle counts no overkill.
    Chances dealt{{attack.target_hp, alone.exact("sunk")}};
    for (int damage = 0; damage < attack.target_hp; ++damage) {
      dealt[damage] = alone.chance_of("damage", damage);
    }
    CHECK(battle.distance("damage_dealt", dealt) < 1e-12);
    CHECK_THAT(battle.exact("flagship_sunk"), WithinAbs(alone.exact("sunk"), 1e-12));
    CHECK(battle.exact("damage_taken") == 0);
  }
}

TEST_CASE("a second strike is made on a sunk target, and a protected one never sinks") {
  const Rule rule = load_rule("kancolle-night-attack");
  Matchup matchup = sure_cut_in(rule).set("target.hp", 1);
  REQUIRE(matchup.share("kind", "torpedo") == 1);
  // Each strike is a critical for 450 in 15 rolls of 100, and a hit for 300 in 82.
  CHECK_THAT(matchup.exact("damage"), WithinRel(2 * (0.15 * 450 + 0.82 * 300), 1e-12));
  CHECK(matchup.set("target.protected", "true").exact("damage") == 0);
  CHECK(matchup.set("target.hp", 50).exact("sunk") == 0);
}

TEST_CASE("a carrier's night attack is refused") {
  const Rule rule = load_rule("kancolle-night-attack");
  Matchup matchup = sure_cut_in(rule).set("target.hp", 50);
  CHECK_THROWS_WITH(matchup.set("attacker.type", GENERATE("CV", "CVB", "CVL")).exact("hit"),
                    ContainsSubstring("a carrier's night attack"));
}

}  // namespace truehit::test
