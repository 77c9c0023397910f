#include "tools/import/ohr/pairing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/text/numbers.h"

namespace truehit::ohr {
namespace {

struct AimMath {
  std::string_view name;
  std::optional<Stat> offence;
  std::optional<Stat> evasion;
};

constexpr std::array<AimMath, 9> kAimMaths{{{"normal", kAim, kDodge},
                                            {"poor", kAim, kDodge},
                                            {"bad", kAim, kDodge},
                                            {"never_misses"},
                                            {"magic", kMagic, kWill},
                                            {"percentage", kAim, kDodge},
                                            {"percentage_aim", kAim},
                                            {"percentage_magic_will", kMagic, kWill},
                                            {"percentage_magic", kMagic}}};

constexpr std::array<std::string_view, 4> kDamageMaths{"normal", "blunt", "sharp", "pure"};
constexpr int kPureDamage = 3;
constexpr int kNoDamage = 4;
constexpr int kPercentOfMaximum = 5;
constexpr int kPercentOfCurrent = 6;

constexpr int kMagicPower = 1;
constexpr int kRandomPower = 4;
constexpr int kPowerPerTarget = 59;

// The target classes of allies, of oneself and of the dead.
constexpr std::array kNoLivingFoe{1, 2, 4, 5, 10, 11, 12, 15};
constexpr int kSpawnedEnemy = 17;

// Keeps the largest damage within the whole numbers that a double holds.
constexpr double kLargestElementProduct = 1e6;

bool is_in(int value, int first, int count) {
  return value >= first && value < first + count;
}

// HP and MP are spent during a fight, so their current values are no constants.
std::optional<int> constant_stat(const Fighter& fighter, int stat) {
  return stat > kMp && stat < kStatCount ? std::optional(fighter.stats[stat]) : std::nullopt;
}

// The least power, or nothing if it changes during a fight. The numbers are the editor's choices of
// "Base ATK Stat": current stats from 6 (attacker) and 23 (target), and maximums from 35 and 47.
std::optional<int> power_of(const Pairing& pairing) {
  const int base = pairing.attack.base_attack;
  if (base == 0) return pairing.attacker.stats[kAtk];
  if (base == kMagicPower) return pairing.attacker.stats[kMagic];
  if (base == kRandomPower) return 0;
  if (base == 5 || base == kPowerPerTarget) return 100;
  if (is_in(base, 6, kStatCount)) return constant_stat(pairing.attacker, base - 6);
  if (is_in(base, 23, kStatCount)) return constant_stat(pairing.target, base - 23);
  if (is_in(base, 35, kStatCount)) return pairing.attacker.stats[base - 35];
  if (is_in(base, 47, kStatCount)) return pairing.target.stats[base - 47];
  return std::nullopt;
}

std::optional<int> defence_of(const Pairing& pairing) {
  const Attack& attack = pairing.attack;
  if (attack.base_defence > 0) return constant_stat(pairing.target, attack.base_defence - 1);
  return pairing.target.stats[attack.base_attack == kMagicPower ? kWill : kDef];
}

std::vector<float> factors_of(const Pairing& pairing) {
  std::vector<float> factors;
  for (const int element : pairing.attack.elements) {
    const float factor = pairing.target.element_factors[element];
    if (factor != 1) factors.push_back(factor);
  }
  return factors;
}

bool fits_the_rules(int stat) {
  return is_in(stat, -32768, 65536);
}

// Why the game would never let this attack meet this target.
std::optional<std::string_view> reason_never_used(const Pairing& pairing) {
  const Attack& attack = pairing.attack;
  const bool on_hero = pairing.target.is_hero;
  if (std::ranges::find(kNoLivingFoe, attack.target_class) != kNoLivingFoe.end() ||
      (on_hero && attack.target_class == kSpawnedEnemy)) {
    return "the attack cannot target a living foe.";
  }
  if (pairing.target.untargetable && !pairing.target.is_requested) {
    return "heroes cannot target the enemy.";
  }
  if (on_hero ? attack.bars_every_hero_slot : attack.bars_every_enemy_slot) {
    return "the attack cannot target any slot of the other side.";
  }
  const bool is_spell =
      pairing.access == Access::kSpellList || pairing.access == Access::kLaterSpell;
  if (is_spell && !attack.castable_in_battle) {
    return "the spell is not usable in battle.";
  }
  return std::nullopt;
}

std::optional<std::string_view> reason_to_skip_damage(const Pairing& pairing) {
  const Attack& attack = pairing.attack;
  if (attack.damage_math == kPercentOfMaximum || attack.damage_math == kPercentOfCurrent) {
    return "percentage damage is not modelled.";
  }
  if (!damage_math_name(attack)) return "custom damage math is not modelled.";
  if (attack.target_stat != kHp) return "the attack changes a stat other than HP.";
  if (attack.cures && !pairing.target.harmed_by_cure) return "the attack cures its target.";
  if (attack.only_shows_damage) return "the attack shows damage without dealing it.";
  if (attack.resets_stat_first) return "the attack refills its target's HP before each hit.";
  if (!power_of(pairing)) return "the attack's power changes during a fight.";
  if (attack.damage_math != kPureDamage && !defence_of(pairing)) {
    return "the target's defence changes during a fight.";
  }
  double product = 1;
  for (const float factor : factors_of(pairing)) {
    if (factor < 0) return "the target absorbs an element of the attack, and is healed.";
    product *= std::isnan(factor) ? HUGE_VALF : std::max(factor, 1.0F);
  }
  if (product > kLargestElementProduct) return "an element factor is out of range.";
  if (!is_in(attack.randomization, 0, 1001)) return "the attack's randomization is out of range.";
  return std::nullopt;
}

void add_aim(const Pairing& pairing, Members& inputs) {
  if (deals_no_damage(pairing.attack)) {
    inputs.push_back({"no_damage", true});
    return;
  }
  const AimMath& math = kAimMaths[pairing.attack.aim_math];
  inputs.push_back({"aim_math", std::string(math.name)});
  if (const auto stat = math.offence) {
    inputs.push_back({*stat == kAim ? "aim" : "magic", pairing.attacker.stats[*stat]});
  }
  if (const auto stat = math.evasion) {
    inputs.push_back({*stat == kDodge ? "dodge" : "will", pairing.target.stats[*stat]});
  }
}

void add_elements(const Pairing& pairing, Members& inputs) {
  // The rule narrows each to single precision again, so a float's shortest text is exact.
  std::vector<Members> others;
  bool is_first = true;
  for (const float factor : factors_of(pairing)) {
    const double shortest = parse_number(fmt::to_string(factor)).value_or(factor);
    if (std::exchange(is_first, false)) {
      inputs.push_back({"element_factor", shortest});
    } else {
      others.push_back({{"factor", shortest}});
    }
  }
  if (!others.empty()) inputs.push_back({"other_elements", others});
}

// Leaves out what equals the rule's default, so that a case shows what is special about it.
void add_damage(const Pairing& pairing, Members& inputs) {
  const Attack& attack = pairing.attack;
  const auto add_unless = [&](int usual, const char* name, int value) {
    if (value != usual) inputs.push_back({name, value});
  };
  if (attack.damage_math != 0) {
    inputs.push_back({"damage_math", std::string(kDamageMaths[attack.damage_math])});
  }
  inputs.push_back({"power", power_of(pairing).value_or(0)});
  if (attack.base_attack == kRandomPower) inputs.push_back({"max_power", 999});
  if (attack.damage_math != kPureDamage) {
    inputs.push_back({"defence", defence_of(pairing).value_or(0)});
  }
  add_unless(0, "extra_damage", attack.extra_damage);
  add_elements(pairing, inputs);
  add_unless(1, "hits", std::max(attack.hits, 0));
  add_unless(0, "extra_hits", extra_hits_of(pairing).value_or(0));
  if (attack.ignores_damage_cap) add_unless(pairing.game.damage_cap, "damage_cap", 0);
  if (attack.randomization != 20) {
    inputs.push_back({"damage_spread", attack.randomization / 100.0});
  }
  if (attack.can_be_zero) inputs.push_back({"damage_can_be_zero", true});
}

std::vector<std::string> caveats(const Pairing& pairing) {
  const Attack& attack = pairing.attack;
  std::vector<std::string> notes;
  if (!pairing.is_fight && (attack.instead_chain.can_happen() || attack.chain.can_happen() ||
                            attack.else_chain.can_happen())) {
    notes.emplace_back("The attack can chain to another, which is not counted.");
  }
  if (attack.can_fail) {
    notes.emplace_back("The attack has a fail condition, which is not counted.");
  }
  if (pairing.target.untargetable) notes.emplace_back("Heroes cannot target the enemy in battle.");
  if (pairing.access == Access::kOffMenu) {
    notes.emplace_back("The hero's battle menu does not offer the attack.");
  }
  if (pairing.access == Access::kLaterSpell) {
    notes.emplace_back("The hero learns the spell only at a higher level, or from an item.");
  }
  if (pairing.access == Access::kItem) notes.emplace_back("The attack is that of an item.");
  if (pairing.access == Access::kRequested && pairing.attacker.is_hero &&
      !attack.castable_in_battle) {
    notes.emplace_back("The attack is not usable in battle from a spell list.");
  }
  if (pairing.is_fight && pairing.target.dies_without_boss) {
    notes.emplace_back("The target also dies once no boss is left, which is not counted.");
  }
  if (!pairing.is_fight || deals_no_damage(attack)) return notes;

  const bool hits_several = attack.target_setting == 1 || attack.target_setting == 2;
  if (hits_several && (attack.divides_among_targets || attack.base_attack == kPowerPerTarget)) {
    notes.emplace_back("The attack's damage depends on the number of targets, taken to be one.");
  }
  if (attack.limited_to_stat) {
    notes.emplace_back("The attack deals no more than the HP left, but `damage` counts overkill.");
  }
  if (pairing.target.is_hero && !attack.elements.empty()) {
    notes.emplace_back("Any element resistance from the hero's equipment is not counted.");
  }
  return notes;
}

}  // namespace

std::optional<int> extra_hits_of(const Pairing& pairing) {
  if (pairing.attack.ignores_extra_hits || pairing.game.ignores_extra_hits) return std::nullopt;
  return pairing.attacker.stats[kExtraHits];
}

bool deals_no_damage(const Attack& attack) {
  return attack.damage_math == kNoDamage;
}

std::optional<std::string_view> aim_math_name(const Attack& attack) {
  if (!is_in(attack.aim_math, 0, kAimMaths.size())) return std::nullopt;
  return kAimMaths[attack.aim_math].name;
}

std::optional<std::string_view> damage_math_name(const Attack& attack) {
  if (!is_in(attack.damage_math, 0, kDamageMaths.size())) return std::nullopt;
  return kDamageMaths[attack.damage_math];
}

// The format notes do not say what the cure bit does to percentage or custom damage.
bool is_harmless(const Attack& attack, const Fighter& target) {
  const bool heals = attack.cures && !target.harmed_by_cure && attack.target_stat == kHp &&
                     damage_math_name(attack);
  return deals_no_damage(attack) || attack.only_shows_damage || heals;
}

std::optional<std::string_view> reason_to_skip(const Pairing& pairing) {
  const Attack& attack = pairing.attack;
  if (const auto reason = reason_never_used(pairing)) return reason;
  if (!deals_no_damage(attack) && !aim_math_name(attack)) {
    return "custom aim math (kinds 9 to 12) is not modelled.";
  }
  if (!std::ranges::all_of(pairing.attacker.stats, fits_the_rules) ||
      !std::ranges::all_of(pairing.target.stats, fits_the_rules)) {
    return "a stat is outside -32768..32767.";
  }
  if (!pairing.is_fight) return std::nullopt;
  if (pairing.target.stats[kHp] <= 0) return "the target has no HP.";
  if (attack.ends_battle) return "the attack ends the battle.";
  if (attack.transforms_enemy && !pairing.target.is_hero) {
    return "the attack transforms its target into another enemy.";
  }
  return deals_no_damage(attack) ? std::nullopt : reason_to_skip_damage(pairing);
}

ImportedCase case_of(const Pairing& pairing) {
  ImportedCase entry{.notes = caveats(pairing)};
  add_aim(pairing, entry.inputs);
  if (pairing.is_fight) {
    entry.inputs.push_back({"hp", pairing.target.stats[kHp]});
    if (!deals_no_damage(pairing.attack)) add_damage(pairing, entry.inputs);
  }
  return entry;
}

}  // namespace truehit::ohr
