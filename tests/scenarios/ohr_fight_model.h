// An OHRRPGCE fight in plain C++, by listing the damage of every swing.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "tests/scenarios/matchup.h"
#include "tests/scenarios/ohr_model.h"

namespace truehit::test {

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

inline Fight random_fight(Picker& pick) {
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

inline Matchup fight_matchup(const Rule& rule, const Fight& fight) {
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

inline Chances swing_damage(const Fight& fight) {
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

inline Chances sum_of(const Chances& first, const Chances& second) {
  Chances sum;
  for (const auto& [a, p] : first) {
    for (const auto& [b, q] : second) {
      sum[a + b] += p * q;
    }
  }
  return sum;
}

// The bonus swings are floor(u * (extra_hits + 1)) for a uniform u.
inline Chances use_damage(const Fight& fight) {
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
inline double mean_uses(const Chances& use, int hp) {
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
inline double mean_hp_per_use(Fight fight) {
  fight.cap = fight.cap > 0 ? std::min(fight.cap, fight.hp) : fight.hp;
  double mean = 0;
  for (const auto& [damage, chance] : use_damage(fight)) mean += damage * chance;
  return mean;
}

}  // namespace truehit::test
