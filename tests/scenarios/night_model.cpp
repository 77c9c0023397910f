#include "tests/scenarios/night_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace truehit::test {
namespace {

// Modifiers are in hundredths.
int formation_accuracy(const std::string& formation) {
  const std::map<std::string, int> table{
      {"line_ahead", 100},  {"double_line", 90},  {"diamond", 70},          {"echelon", 90},
      {"line_abreast", 80}, {"vanguard_top", 80}, {"vanguard_bottom", 120}, {"cf2", 90},
      {"cf3", 70},          {"cf4", 100}};
  return table.at(formation);
}

int formation_evasion(const std::string& formation) {
  const std::map<std::string, int> table{{"echelon", 130}, {"line_abreast", 120}, {"cf3", 110}};
  return table.contains(formation) ? table.at(formation) : 100;
}

int kind_accuracy(const std::string& kind) {
  const std::map<std::string, int> table{
      {"normal", 100},    {"double_attack", 110}, {"mixed_torpedo", 150}, {"torpedo", 150},
      {"mixed_gun", 150}, {"main_gun", 200},      {"gtr", 110},           {"tlr", 165},
      {"tlt", 165},       {"tdl", 150},           {"nelson_touch", 105},  {"night_zuiun", 107}};
  return table.at(kind);
}

// From 0 for the most tired to 3 for sparkled.
std::size_t morale_band(const NightBattle& battle, int morale) {
  if (!battle.night_only) {
    morale -= morale < 30 ? 9 : 3;
  }
  if (!battle.combined) {
    morale -= 2;
  }
  constexpr std::array kEdges{20, 30, 50};
  return static_cast<std::size_t>(std::ranges::upper_bound(kEdges, morale) - kEdges.begin());
}

long double root(long double value) {
  return std::sqrt(value);
}

bool is_heavy_cruiser(const Ship& ship) {
  return ship.type == "CA" || ship.type == "CAV";
}

int accuracy_of(const NightBattle& battle, const Triggers& triggers, const std::string& kind) {
  constexpr std::array kContact{1.0L, 1.1L, 1.15L, 1.2L};
  constexpr std::array kMorale{0.5L, 0.8L, 1.0L, 1.2L};
  long double term =
      kContact.at(static_cast<std::size_t>(triggers.contact)) * (triggers.star_shell ? 74 : 69) +
      2 * root(battle.level) + 1.5L * root(battle.attacker.luck);
  for (const Item& item : battle.gear) {
    term += item.accuracy;
    if (is_among(item.type, {12, 13, 93}) && item.accuracy >= 3) {
      term += 1.6L * root(item.stars);
    } else if (!is_among(item.type, {6,  7,  8,  9,  10, 11, 14, 15, 16, 17,
                                     21, 25, 26, 27, 28, 40, 41, 43, 45, 94})) {
      term += 1.3L * root(item.stars);
    }
  }
  term *= formation_accuracy(battle.attacker.formation) * kind_accuracy(kind) / 10000.0L;
  term *= kMorale.at(morale_band(battle, battle.attacker.morale));
  if (battle.attacker.formation.starts_with("vanguard") && battle.target.type == "DD") {
    term *= 1.1L;
  }
  if (is_heavy_cruiser(battle.attacker) && battle.count_ids({6, 50, 90, 520}) > 0) {
    term += battle.count_ids({6}) > 0 ? 10 : 15;
  }
  return true_floor(term) + (triggers.searchlight ? 7 : 0);
}

int evasion_of(const NightBattle& battle) {
  const long double formation = formation_evasion(battle.target.formation) / 100.0L;
  long double term = root(2 * battle.target.luck) * formation +
                     battle.evasion * (battle.reading == "literal" ? 1 : formation);
  if (battle.reading == "floored") {
    term = true_floor(term);
  }
  if (term >= 65) {
    term = 55 + true_floor(root(4 * (term - 65)));
  } else if (term >= 40) {
    term = 40 + true_floor(root(9 * (term - 40)));
  }
  term += is_heavy_cruiser(battle.target) ? 5 : 0;
  term += battle.target.type == "DD" && battle.radar_and_lookout ? 10 : 0;
  term += std::min(battle.fuel - 75, 0);
  return true_floor(battle.target_searchlight ? term / 5 : term);
}

}  // namespace

int NightBattle::count_ids(const std::vector<int>& ids) const {
  return static_cast<int>(
      std::ranges::count_if(gear, [&](const Item& item) { return is_among(item.id, ids); }));
}

int NightBattle::count_types(const std::vector<int>& types) const {
  return static_cast<int>(
      std::ranges::count_if(gear, [&](const Item& item) { return is_among(item.type, types); }));
}

int true_floor(long double value) {
  return static_cast<int>(std::floor(value + 1e-12L));
}

bool is_among(int value, const std::vector<int>& values) {
  return std::ranges::find(values, value) != values.end();
}

StrikeTerms strike_terms(const NightBattle& battle, const Triggers& triggers,
                         const std::string& kind) {
  constexpr std::array kMoraleTenths{14, 12, 10, 7};
  constexpr std::array kCriticalHundredths{150, 157, 164, 170};
  StrikeTerms terms{accuracy_of(battle, triggers, kind), evasion_of(battle), 0, 0};
  const int tenths = std::min(960, std::max(10, terms.accuracy - terms.evasion) *
                                       kMoraleTenths.at(morale_band(battle, battle.target.morale)));
  const int factor = kCriticalHundredths.at(static_cast<std::size_t>(triggers.contact));
  // In whole numbers: roll <= factor * sqrt(value) is squared.
  for (int roll = 0; roll < 100; ++roll) {
    terms.hit_percent += 10 * roll <= tenths ? 1 : 0;
    terms.critical_percent += 100'000 * roll * roll <= factor * factor * tenths ? 1 : 0;
  }
  return terms;
}

std::string gear_json(const std::vector<Item>& gear) {
  std::string json;
  for (const Item& item : gear) {
    json += json.empty() ? "" : ",";
    json += R"({"id":)" + std::to_string(item.id) + R"(,"type":)" + std::to_string(item.type) +
            R"(,"accuracy":)" + std::to_string(item.accuracy) + R"(,"los":)" +
            std::to_string(item.los) + R"(,"stars":)" + std::to_string(item.stars) + "}";
  }
  return "[" + json + "]";
}

NightBattle random_battle(Picker& pick) {
  const std::vector<std::string> types{"DD", "DD",  "DD",  "CL", "CLT",
                                       "CA", "CAV", "BBV", "AV", "BB"};
  NightBattle battle;
  battle.attacker = {
      pick.of(types),
      pick.of<std::string>({"line_ahead", "double_line", "diamond", "echelon", "line_abreast",
                            "vanguard_top", "vanguard_bottom", "cf2", "cf3", "cf4"}),
      pick.between(0, 110), pick.between(0, 70)};
  battle.level = pick.one_in(4) ? pick.between(79, 81) : pick.between(1, 180);
  battle.target = {pick.of(types),
                   pick.of<std::string>({"line_ahead", "double_line", "diamond", "echelon",
                                         "line_abreast", "vanguard", "cf3", "cf4"}),
                   pick.between(0, 100), pick.between(0, 70)};
  battle.evasion = pick.between(0, 110);
  battle.fuel = pick.one_in(3) ? pick.between(0, 100) : 100;
  battle.target_searchlight = pick.one_in(5);
  battle.radar_and_lookout = pick.one_in(2);
  battle.night_only = pick.one_in(2);
  battle.combined = pick.one_in(2);
  battle.reading = pick.of<std::string>({"grouped", "floored", "literal"});
  return battle;
}

Matchup night_matchup(const Rule& rule, const NightBattle& battle) {
  Matchup matchup(rule);
  const auto set_ship = [&](const std::string& side, const Ship& ship) {
    matchup.set(side + ".type", ship.type).set(side + ".formation", ship.formation);
    matchup.set(side + ".luck", ship.luck).set(side + ".morale", ship.morale);
  };
  set_ship("attacker", battle.attacker);
  set_ship("target", battle.target);
  return matchup.set("attacker.level", battle.level)
      .set("attacker.gear", gear_json(battle.gear))
      .set("target.evasion", battle.evasion)
      .set("target.fuel", battle.fuel)
      .set("target.searchlight", battle.target_searchlight ? 1 : 0)
      .set("target.radar_and_lookout", battle.radar_and_lookout ? 1 : 0)
      .set("battle.night_only", battle.night_only ? 1 : 0)
      .set("battle.combined", battle.combined ? 1 : 0)
      .set("evasion_reading", battle.reading);
}

}  // namespace truehit::test
