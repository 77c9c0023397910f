#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/commands/fit/fitted.h"
#include "tests/scenarios/matchup.h"
#include "tests/scenarios/night_model.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// What the damage of a strike depends on. Its functions work in whole numbers, so floors are exact.
struct Blow {
  int power = 0;
  int ammo = 100;
  int hp = 0;
  int armour = 0;
  bool is_protected = false;

  int pierced(bool critical, int roll) const {
    const int strength = critical ? power * 3 / 2 : power;
    return (10 * strength - 7 * armour - 6 * roll) * std::min(ammo, 50) / 500;
  }
  int scratch(int roll) const { return (6 * hp + 8 * roll) / 100; }
  int spared(int roll) const { return (5 * hp + 3 * roll) / 10; }
  int largest_scratch() const { return hp == 0 ? 0 : scratch(hp - 1); }
};

void add_scratches(const Blow& blow, double weight, Chances& damage) {
  const int rolls = std::max(blow.hp, 1);
  for (int roll = 0; roll < rolls; ++roll) damage[blow.scratch(roll)] += weight / rolls;
}

void add_hits(const Blow& blow, bool critical, double weight, Chances& damage) {
  const double each = weight / blow.armour;
  for (int roll = 0; roll < blow.armour; ++roll) {
    const int harm = blow.pierced(critical, roll);
    if (harm <= 0) {
      add_scratches(blow, each, damage);
    } else if (blow.is_protected && harm >= blow.hp) {
      for (int left = 0; left < blow.hp; ++left) damage[blow.spared(left)] += each / blow.hp;
    } else {
      damage[harm] += each;
    }
  }
}

// One strike by the game's own steps, as the last three cells of a row: hit, seen and damage.
std::string rolled_strike(Picker& pick, int hit_value, bool special, const Blow& blow) {
  const auto below = [&](int n) { return pick.between(0, n - 1); };
  const int roll = below(100);
  const bool critical = roll <= 1.5 * std::sqrt(hit_value);
  const bool hit = critical || roll <= hit_value;
  if (!hit && !special) return "0,miss,0";
  int damage = hit ? blow.pierced(critical, below(blow.armour)) : 0;
  if (damage <= 0) {
    damage = blow.scratch(below(blow.hp));
  } else if (blow.is_protected && damage >= blow.hp) {
    damage = blow.spared(below(blow.hp));
  }
  const char* size = damage > blow.largest_scratch() ? "large" : "small";
  return fmt::format("1,{},{}", critical ? "critical" : size, damage);
}

// Normal attacks and torpedo cut-ins, whose accuracy is `factor` times as high, on three targets.
// The attacker has a power of 100 and an accuracy of 69 + 2 sqrt(16) + 1.5 sqrt(4) = 80.
std::string log_with_torpedo_factor(double factor) {
  struct Foe {
    int evasion;
    int evasion_term;  // with no luck
    Blow blow;
  };
  const std::array foes{Foe{30, 30, {.hp = 200, .armour = 150}},
                        Foe{56, 52, {.hp = 40, .armour = 70, .is_protected = true}},
                        Foe{90, 65, {.hp = 90, .armour = 120}}};
  std::string log =
      "attack,target.evasion,target.hp,target.armour,target.protected,hit,seen,damage\n";
  Picker pick(13);
  for (std::size_t row = 0; row < 6000; ++row) {
    Foe foe = foes.at(row % foes.size());
    const bool special = !pick.one_in(4);
    foe.blow.power = special ? 150 : 100;
    const int accuracy = true_floor(80 * (special ? factor : 1));
    const int hit_value = std::clamp(accuracy - foe.evasion_term, 10, 96);
    log += fmt::format("{},{},{},{},{},{}\n", special ? "torpedo" : "normal", foe.evasion,
                       foe.blow.hp, foe.blow.armour, foe.blow.is_protected,
                       rolled_strike(pick, hit_value, special, foe.blow));
  }
  return log;
}

}  // namespace

TEST_CASE("kancolle-night-logged gives the likelihood of each flag, size and damage") {
  const std::vector<std::pair<std::string, int>> power_percents{
      {"normal", 100},     {"normal", 100},   {"double_attack", 120}, {"mixed_torpedo", 130},
      {"torpedo", 150},    {"main_gun", 200}, {"mixed_gun", 175},     {"gtr", 130},
      {"tlr", 120},        {"tlt", 150},      {"tdl", 130},           {"nelson_touch", 200},
      {"night_zuiun", 124}};
  constexpr std::array kContactPower{0, 5, 7, 9};
  const Rule rule = load_rule("kancolle-night-logged");
  Picker pick(5);
  for (int round = 0; round < 300; ++round) {
    const NightBattle battle = random_battle(pick);
    const auto [kind, percent] = pick.of(power_percents);
    const Triggers triggers{pick.between(0, 3), pick.one_in(2), pick.one_in(2)};
    const int firepower = pick.between(0, pick.of<int>({40, 300}));
    const int hp_percent = pick.of<int>({100, 51, 50});
    const long double precap =
        (firepower + 10 + kContactPower.at(static_cast<std::size_t>(triggers.contact))) *
        (percent / 100.0L) * (hp_percent <= 50 ? 0.7L : 1) *
        (battle.attacker.formation == "vanguard_top" ? 0.5L : 1);
    Blow blow{true_floor(precap <= 360 ? precap : 360 + std::sqrt(precap - 360)),
              pick.of<int>({100, 100, 35}), pick.between(0, pick.of<int>({2, 90, 90})),
              pick.between(1, 60)};
    blow.is_protected = blow.hp > 0 && pick.one_in(3);

    Matchup matchup = night_matchup(rule, battle);
    matchup.set("attack", kind).set("contact", triggers.contact);
    matchup.set("star_shell", triggers.star_shell ? 1 : 0);
    matchup.set("searchlight", triggers.searchlight ? 1 : 0);
    matchup.set("attacker.firepower", firepower).set("attacker.torpedo", 10);
    matchup.set("attacker.hp_percent", hp_percent).set("attacker.ammo", blow.ammo);
    matchup.set("target.hp", blow.hp).set("target.armour", blow.armour);
    matchup.set("target.protected", blow.is_protected ? 1 : 0);
    INFO(matchup.describe());

    const StrikeTerms terms = strike_terms(battle, triggers, kind);
    const double h = terms.hit_percent / 100.0;
    const double c = terms.critical_percent / 100.0;
    const double miss = kind == "normal" ? 1 - h : 0;
    Chances damage{{0, miss}};
    add_hits(blow, false, h - c, damage);
    double large = 0;
    for (const auto& [harm, chance] : damage) large += harm > blow.largest_scratch() ? chance : 0;
    add_hits(blow, true, c, damage);
    add_scratches(blow, 1 - h - miss, damage);

    CHECK_THAT(matchup.share("seen", "miss"), WithinAbs(miss, 1e-12));
    CHECK_THAT(matchup.share("seen", "small"), WithinAbs(1 - miss - large - c, 1e-12));
    CHECK_THAT(matchup.share("seen", "large"), WithinAbs(large, 1e-12));
    CHECK_THAT(matchup.share("seen", "critical"), WithinAbs(c, 1e-12));
    CHECK(matchup.distance("flag", {{0, miss}, {1, 1 - miss - c}, {2, c}}) < 1e-12);
    CHECK(matchup.distance("damage", damage) < 1e-12);
  }
}

TEST_CASE("a logged night Zuiun cut-in is each variant with its chance, given that one fired") {
  const Rule rule = load_rule("kancolle-night-logged");
  Matchup matchup(rule);
  matchup.set("attack", "night_zuiun").set("attacker.level", 16).set("attacker.luck", 27);
  matchup.set("attacker.gear", R"([{"id": 490, "type": 11}, {"id": 490, "type": 11},
                                   {"type": 12, "los": 5}])");
  matchup.set("attacker.firepower", 100).set("attacker.torpedo", 0);
  matchup.set("target.evasion", 0).set("target.luck", 0).set("target.hp", 1);
  matchup.set("target.armour", 0);

  // Without armour, a plain hit deals 100 times the variant's power.
  const auto check_variants = [&](int cut_in_value) {
    const double fires = cut_in_value / 135.0;
    double chance =
        (matchup.exact("hit") - matchup.exact("critical")) * fires / (1 - std::pow(1 - fires, 4));
    for (const int damage : {136, 132, 128, 124}) {
      CHECK_THAT(matchup.chance_of("damage", damage), WithinAbs(chance, 1e-12));
      chance *= 1 - fires;
    }
  };
  check_variants(15 + 27 + 3);
  matchup.set("attacker.flagship", 1);
  check_variants(45 + 15);
  matchup.set("enemy.star_shell", 1).set("enemy.searchlight", 1);
  check_variants(60 - 10 - 5);
  matchup.set("after_zuiun", 1).set("searchlight", 1);
  check_variants(45 - 10 - 10);

  matchup.set("attacker.type", "CVL");
  CHECK_THROWS_WITH(matchup.exact("damage"), ContainsSubstring("a carrier's attack"));
}

TEST_CASE("a planted cut-in factor is recovered from a log whose misses show as scratches",
          "[long]") {
  const double planted = GENERATE(1.2, 1.35);
  const std::string log = log_with_torpedo_factor(planted);
  const auto fit_of = [&](const char* rule, const char* outcome, std::vector<std::string> unknown) {
    ScenarioText scenario{fmt::format(R"({{"rule": "{}"}})", rule),
                          {"attacker.level=16", "attacker.luck=4", "target.luck=0"}};
    if (std::string_view(outcome) != "hit")
      scenario.set.insert(scenario.set.end(), {"attacker.firepower=60", "attacker.torpedo=40"});
    return fitted(scenario, log, {.outcome = outcome, .unknown = std::move(unknown)});
  };
  for (const char* outcome : {"seen", "damage"}) {
    CAPTURE(planted, outcome);
    const FitResult result = fit_of("kancolle-night-logged", outcome, {"mod_cutin.torpedo"});
    const Interval found = result.fit.unknowns.at(0).interval;
    CAPTURE(found.low, found.high);
    CHECK(result.passed());
    CHECK(found.contains(planted));
    CHECK(found.high - found.low < 0.1);
    CHECK(fit_of("kancolle-night-logged", outcome, {}).fit.refuted());  // at the study's 1.5
  }
  // The flags alone are what misleads.
  const FitResult naive = fit_of("kancolle-night-hit", "hit", {"mod_cutin.torpedo"});
  CHECK(naive.fit.unknowns.at(0).interval.low > 1.9);
}

}  // namespace truehit::test
