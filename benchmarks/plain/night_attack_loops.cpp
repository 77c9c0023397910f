// The two cases of tests/acceptance/scenarios/kancolle-night-attack.json.
#include <algorithm>
#include <array>
#include <cmath>

#include "benchmarks/plain/loops.h"
#include "benchmarks/plain/night_draws.h"

namespace truehit::plain {
namespace {

// All that one kind of attack needs, worked out before the loop.
struct Kind {
  int index;
  int hit_up_to;
  int critical_up_to;
  int power;
  int critical_power;
};

Kind make_kind(int index, double accuracy, int evasion, double power) {
  const int margin = std::clamp(static_cast<int>(accuracy) - evasion, 10, 96);
  const auto capped = static_cast<int>(power <= 360 ? power : 360 + std::sqrt(power - 360));
  return {index, margin, static_cast<int>(1.5 * std::sqrt(margin)), capped, capped * 3 / 2};
}

struct Attack {
  const Kind* kind;
  int strikes;
};

// Counts the same five outputs as the rule does. Kind 0 is the normal attack.
template <int kHp, int kArmour, class RollAttack>
[[gnu::flatten]] double mean_damage(std::uint64_t trials, const RollAttack& roll_attack) {
  Generator random(1);
  struct {
    std::array<std::uint64_t, 4> kinds;
    std::array<std::uint64_t, 3> hits;
    std::array<std::uint64_t, 2048> damage;
    std::uint64_t first_hits;
    std::uint64_t sunk;
  } counts{};
  std::uint64_t total = 0;
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    const auto [kind, strikes] = roll_attack(random);
    int hp = kHp;
    int hits = 0;
    for (int strike = 0; strike < strikes; ++strike) {
      const int roll = below(random, 100);
      const bool hit = roll <= kind->hit_up_to;
      int damage = 0;
      if (hit) {
        const int power = roll <= kind->critical_up_to ? kind->critical_power : kind->power;
        damage = through_armour(random, power, kArmour);
      }
      if (damage == 0 && hp > 0 && (hit || kind->index != 0)) {
        damage = scratch(random, hp);
      }
      hp -= damage;
      hits += hit;
      counts.first_hits += hit && strike == 0;
    }
    ++counts.kinds[kind->index];
    ++counts.hits[hits];
    ++counts.damage[kHp - hp];
    counts.sunk += hp <= 0;
    total += kHp - hp;
  }
  keep(counts);
  return static_cast<double>(total) / static_cast<double>(trials);
}

}  // namespace

double torpedo_cut_in_damage(std::uint64_t trials) {
  const double stars = std::sqrt(10.0) + std::sqrt(6.0);
  const double accuracy = 69 + 2 * std::sqrt(99.0) + 1.5 * std::sqrt(60.0) + 3 + 1.3 * stars;
  const double power = 59 + 125 + stars;
  const Kind normal = make_kind(0, accuracy, 77, power);
  const Kind torpedo = make_kind(1, accuracy * 1.65, 77, power * 1.5);
  return mean_damage<240, 160>(trials, [&](Generator& random) {
    return happens(random, 90.0 / 122) ? Attack{&torpedo, 2} : Attack{&normal, 1};
  });
}

double cut_in_chain_damage(std::uint64_t trials) {
  const double stars = std::sqrt(10.0) + 2;
  const double accuracy =
      (69 + 2 * std::sqrt(120.0) + 1.5 * std::sqrt(45.0) + 14 + 1.3 * stars) * 0.9 * 0.8;
  const double power = (79 + 103 + stars) * 0.7;
  const Kind normal = make_kind(0, accuracy + 7, 54, power);
  const Kind gtr = make_kind(1, accuracy * 1.1 + 7, 54, power * 1.3 * 1.25);
  const Kind tlr = make_kind(2, accuracy * 1.65 + 7, 54, power * 1.2 * 1.25);
  const Kind mixed = make_kind(3, accuracy * 1.5 + 7, 54, power * 1.3);
  return mean_damage<210, 135>(trials, [&](Generator& random) {
    const bool twice = happens(random, 0.65);
    if (happens(random, twice ? 96.0 / 130 : 96.0 / 115)) return Attack{&gtr, 1 + twice};
    if (happens(random, 96.0 / 140)) return Attack{&tlr, 1 + happens(random, 0.5)};
    return happens(random, 96.0 / 115) ? Attack{&mixed, 2} : Attack{&normal, 1};
  });
}

}  // namespace truehit::plain
