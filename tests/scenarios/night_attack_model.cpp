#include "tests/scenarios/night_attack_model.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace truehit::test {
namespace {

// One way in which a roll for the kind of attack can succeed.
struct AttackForm {
  std::string kind;
  double chance = 0;
  int strikes = 0;
  long double power = 0;
};

// The rolls in their order. The forms of one roll exclude each other.
using KindRolls = std::vector<std::vector<AttackForm>>;

int floor_root(long double value) {
  return true_floor(std::sqrt(value));
}

double out_of(int value, int divisor) {
  return std::clamp(value, 0, divisor) / static_cast<double>(divisor);
}

long double model_d(const NightBattle& battle) {
  constexpr std::array kEither{1.0L, 1.25L, 1.4L};
  constexpr std::array kNewer{1.0L, 1.05L, 1.1L};
  return kEither.at(static_cast<std::size_t>(std::min(2, battle.count_ids({267, 366})))) *
         kNewer.at(static_cast<std::size_t>(std::min(2, battle.count_ids({366}))));
}

int one_if(bool condition) {
  return condition ? 1 : 0;
}

KindRolls kind_rolls(const NightAttack& attack, bool lit, bool enemy_lit) {
  const NightBattle& battle = attack.battle;
  const std::string& type = battle.attacker.type;
  const int luck = battle.attacker.luck;
  const int guns = battle.count_types({1, 2, 3, 38});
  const int secondaries = battle.count_types({4, 95});
  const int torpedoes = battle.count_types({5, 32});
  const int zuiuns = battle.count_ids({490});
  const bool lookouts = battle.count_ids({129}) > 0;
  const bool squadron = battle.count_ids({412}) > 0;
  const bool radar = std::ranges::any_of(battle.gear, [](const Item& item) {
    return is_among(item.type, {12, 13, 93}) && item.los >= 5;
  });

  int base = luck < 50 ? 15 + luck + floor_root(0.5625L * battle.level)
                       : 65 + floor_root(luck - 50) + floor_root(0.64L * battle.level);
  base += 15 * one_if(attack.flagship) + 18 * one_if(attack.hp_percent <= 50) -
          10 * one_if(enemy_lit) - 5 * one_if(attack.enemy_searchlight);
  const int ci = base + 5 * one_if(lookouts) + 4 * one_if(lit) + 7 * one_if(attack.searchlight) +
                 8 * one_if(squadron && (type == "DD" || type == "CL" || type == "CLT"));
  const double zuiun =
      out_of(base + 8 * one_if(lookouts) - 10 * (one_if(lit) + one_if(attack.searchlight)), 135);

  KindRolls rolls;
  const auto add = [&](bool fits, const AttackForm& form) {
    if (fits) {
      rolls.push_back({form});
    }
    return fits;
  };
  if ((type == "CL" || type == "CAV" || type == "BBV" || type == "AV") && attack.hp_percent > 50 &&
      attack.planes_left && guns >= 2) {
    add(zuiuns >= 2 && radar, {"night_zuiun", zuiun, 2, 1.36L});
    add(zuiuns >= 2, {"night_zuiun", zuiun, 2, 1.32L});
    add(zuiuns >= 1 && radar, {"night_zuiun", zuiun, 2, 1.28L});
    add(zuiuns >= 1, {"night_zuiun", zuiun, 2, 1.24L});
  }
  const auto add_destroyer = [&](bool fits, const std::string& kind, std::array<int, 2> divisors,
                                 double twice, long double power) {
    if (fits && type == "DD" && torpedoes >= 1) {
      twice *= one_if(battle.level >= 80);
      rolls.push_back({{kind, (1 - twice) * out_of(ci, divisors[0]), 1, power},
                       {kind, twice * out_of(ci, divisors[1]), 2, power}});
    }
  };
  add_destroyer(guns >= 1 && radar, "gtr", {115, 130}, 0.65, 1.3L * model_d(battle));
  add_destroyer((lookouts || squadron) && radar, "tlr", {140, 140}, 0.5, 1.2L * model_d(battle));
  add_destroyer(torpedoes >= 2 && squadron, "tlt", {125, 125}, 0.875, 1.5L);
  add_destroyer(battle.count_ids({75}) > 0 && squadron, "tdl", {122, 122}, 0.55, 1.3L);
  if (!add(guns >= 3, {"main_gun", out_of(ci, 140), 1, 2}) &&
      !add(guns >= 2 && secondaries >= 1, {"mixed_gun", out_of(ci, 130), 1, 1.75L}) &&
      !add(torpedoes >= 2, {"torpedo", out_of(ci, 122), 2, 1.5L}) &&
      !add(guns >= 1 && torpedoes >= 1, {"mixed_torpedo", out_of(ci, 115), 2, 1.3L})) {
    add(guns + secondaries >= 2, {"double_attack", 0.99, 2, 1.2L});
  }
  add(true, {"normal", 1, 1, 1});
  return rolls;
}

int attack_power(const NightAttack& attack, int contact, long double kind_power) {
  constexpr std::array kContactPower{0, 5, 7, 9};
  long double power = attack.firepower + attack.torpedo + attack.power_fit +
                      kContactPower.at(static_cast<std::size_t>(contact));
  for (const Item& item : attack.battle.gear) {
    if (is_among(item.id, {12, 234, 247, 463, 467})) {
      power += 0.3L * item.stars;
    } else if (item.type == 32 || is_among(item.id, {10, 66, 71, 220, 275, 358, 464, 524})) {
      power += 0.2L * item.stars;
    } else if (is_among(item.type, {1,  2,  3,  4,  5,  18, 19, 22, 24, 29, 34,
                                    35, 36, 37, 38, 39, 42, 46, 52, 54, 95})) {
      power += std::sqrt(static_cast<long double>(item.stars));
    }
  }
  power *= kind_power * (attack.hp_percent <= 50 ? 0.7L : 1);
  power /= attack.battle.attacker.formation == "vanguard_top" ? 2 : 1;
  return power > 360 ? 360 + floor_root(power - 360) : true_floor(power);
}

// What a strike would deal before HP comes into it: 0 is a scratch, and kClean a miss without one.
constexpr int kClean = -1;

Chances blows(const NightAttack& attack, const StrikeTerms& terms, int power, bool special) {
  Chances result{{special ? 0 : kClean, 1 - terms.hit_percent / 100.0}};
  const int armour_rolls = std::max(1, attack.armour_tenths / 10);
  const auto add = [&](int strength, int percent) {
    for (int roll = 0; roll < armour_rolls; ++roll) {
      const int hundredths = 100 * strength - 7 * attack.armour_tenths - 60 * roll;
      result[std::max(0, hundredths * std::min(attack.ammo, 50) / 5000)] +=
          percent / 100.0 / armour_rolls;
    }
  };
  add(power * 3 / 2, terms.critical_percent);
  add(power, terms.hit_percent - terms.critical_percent);
  return result;
}

Chances after_strike(const NightAttack& attack, const Chances& dealt, const Chances& strike) {
  Chances next;
  for (const auto& [so_far, p] : dealt) {
    const int hp = attack.target_hp - so_far;
    double saved = 0;
    for (const auto& [blow, q] : strike) {
      if (blow >= hp && attack.target_protected) {
        saved += q;
      } else if (blow != 0 || hp <= 0) {
        next[so_far + std::max(blow, 0)] += p * q;
      }
    }
    const double scratched = strike.contains(0) ? strike.at(0) : 0;
    for (int roll = 0; roll < hp; ++roll) {
      next[so_far + (6 * hp + 8 * roll) / 100] += p * scratched / hp;
      next[so_far + (5 * hp + 3 * roll) / 10] += p * saved / hp;
    }
  }
  return next;
}

void add_form(const NightAttack& attack, const Triggers& triggers, const AttackForm& form,
              double weight, AttackChances& total) {
  const StrikeTerms terms = strike_terms(attack.battle, triggers, form.kind);
  const double hit = terms.hit_percent / 100.0;
  const double second_hit = form.strikes == 2 ? hit : 0;
  total.kinds[form.kind] += weight;
  total.first_hit += weight * hit;
  total.hits[0] += weight * (1 - hit) * (1 - second_hit);
  total.hits[1] += weight * (hit * (1 - second_hit) + (1 - hit) * second_hit);
  total.hits[2] += weight * hit * second_hit;

  const int power = attack_power(attack, triggers.contact, form.power);
  const Chances strike = blows(attack, terms, power, form.kind != "normal");
  Chances dealt{{0, weight}};
  for (int made = 0; made < form.strikes; ++made) {
    dealt = after_strike(attack, dealt, strike);
  }
  for (const auto& [damage, chance] : dealt) {
    total.damage[damage] += chance;
  }
}

Chances contact_chances(const std::vector<Recon>& recons) {
  Chances best{{0, 1.0}};
  for (const Recon& recon : recons) {
    const double found = out_of(floor_root(recon.los * recon.level), 25);
    Chances next;
    for (const auto& [grade, chance] : best) {
      next[grade] += chance * (1 - found);
      next[std::max(grade, std::clamp(recon.accuracy, 1, 3))] += chance * found;
    }
    best = next;
  }
  return best;
}

std::map<bool, double> shell_chances(int ships) {
  if (ships == 0) {
    return {{false, 1.0}};
  }
  return {{false, std::pow(0.3, ships)}, {true, 1 - std::pow(0.3, ships)}};
}

void add_kinds(const NightAttack& attack, const Triggers& triggers, bool enemy_lit, double weight,
               AttackChances& total) {
  for (const std::vector<AttackForm>& roll : kind_rolls(attack, triggers.star_shell, enemy_lit)) {
    const double reached = weight;
    for (const AttackForm& form : roll) {
      add_form(attack, triggers, form, reached * form.chance, total);
      weight -= reached * form.chance;
    }
  }
}

}  // namespace

AttackChances enumerate_attack(const NightAttack& attack) {
  if (attack.hp_percent <= 25) {
    return {{{"none", 1.0}}, 0, {{0, 1.0}}, {{0, 1.0}}};
  }
  AttackChances total;
  for (const auto& [contact, p] : contact_chances(attack.recons)) {
    for (const auto& [fired, q] : shell_chances(attack.star_shells)) {
      for (const auto& [enemy_lit, r] : shell_chances(attack.enemy_star_shells)) {
        const Triggers triggers{contact, fired || attack.after_zuiun, attack.searchlight};
        add_kinds(attack, triggers, enemy_lit, p * q * r, total);
      }
    }
  }
  return total;
}

}  // namespace truehit::test
