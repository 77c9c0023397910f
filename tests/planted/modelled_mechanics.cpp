// The ways in which a modelled rule rolls its output. Each has its text, and beside it the truth.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/planted/modelled_rule.h"

namespace truehit::test::modelled {
namespace {

Chances dice_chances(int count, int sides) {
  Chances sums{{0, 1}};
  for (int die = 0; die < count; ++die) {
    Chances next;
    for (const auto& [sum, chance] : sums) {
      for (int face = 1; face <= sides; ++face) next[sum + face] += chance / sides;
    }
    sums = next;
  }
  return sums;
}

Truth truth_of(Chances chances) {
  std::erase_if(chances, [](const auto& entry) { return entry.second == 0; });
  double mean = 0;
  for (const auto& [value, chance] : chances) mean += value * chance;
  return {mean, chances};
}

double chance_up_to(const Chances& chances, double most) {
  if (chances.rbegin()->first <= most) return 1;
  double sum = 0;
  for (const auto& [value, chance] : chances) sum += value <= most ? chance : 0;
  return sum;
}

Mechanic percent_roll(Picker& /*pick*/) {
  return {.text = "let roll = dice(1, 100)\noutput y = roll <= level",
          .formula = "floor(claimed) / 100",
          .truth = [](double level) { return Truth{std::floor(level) / 100}; },
          .is_chance = true,
          .roll = dice_chances(1, 100)};
}

Mechanic plain_chance(Picker& /*pick*/) {
  return {.text = "output y = chance(level / 100)",
          .formula = "claimed / 100",
          .truth = [](double level) { return Truth{level / 100}; },
          .is_chance = true};
}

Mechanic graded_roll(Picker& pick) {
  const int count = pick.between(2, 3);
  const Chances roll = dice_chances(count, 6);
  return {
      .text = fmt::format("let roll = dice({}, 6)\noutput y = if roll <= level / 5 then \"hit\" "
                          "else if roll < 9 then \"graze\" else \"miss\"",
                          count),
      .truth = [=](double level) { return Truth{chance_up_to(roll, level / 5)}; },
      .is_chance = true,
      .quantity = "y.hit",
      .roll = roll};
}

Mechanic armoured_damage(Picker& pick) {
  const int count = pick.between(1, 3);
  const int sides = pick.between(3, 6);
  const int armour = pick.between(3, 12);
  const double critical = pick.between(1, 6) / 20.0;
  const Chances roll = dice_chances(count, sides);
  const auto truth = [=](double level) {
    Chances damage;
    for (const auto& [value, chance] : roll) {
      const double dealt = std::max(0.0, value + std::floor(level / 10) - armour);
      damage[dealt] += chance * (1 - critical);
      damage[std::min(std::floor(1.5 * dealt), 30.0)] += chance * critical;
    }
    return truth_of(damage);
  };
  return {.text = fmt::format("let roll = dice({}, {})\n"
                              "var dealt = max(0, roll + floor(level / 10) - {})\n"
                              "if chance({}) {{ dealt = min(floor(1.5 * dealt), 30) }}\n"
                              "output y = dealt",
                              count, sides, armour, critical),
          .truth = truth,
          .scale = 30,
          .roll = roll};
}

// The number of misses before a hit, which stops at `most`.
Truth misses_up_to(int most, double level) {
  const double miss = 1 - level / 100;
  Chances misses{{most, std::pow(miss, most)}};
  for (int count = 0; count < most; ++count) misses[count] = std::pow(miss, count) * (level / 100);
  return truth_of(misses);
}

Mechanic few_attempts(Picker& pick) {
  const int most = pick.between(2, 8);
  return {.text = fmt::format("var n = 0\nwhile n < {} and not chance(level / 100) limit 50 "
                              "{{ n += 1 }}\noutput y = n",
                              most),
          .truth = [=](double level) { return misses_up_to(most, level); },
          .scale = static_cast<double>(most)};
}

Mechanic endless_attempts(Picker& pick) {
  const int limit = pick.between(15, 30);
  const auto truth = [=](double level) {
    Truth misses = misses_up_to(limit, level);
    misses.cut_off = std::pow(1 - level / 100, limit + 1);
    return misses;
  };
  return {.text = fmt::format("var n = 0\nwhile not chance(level / 100) limit {} {{ n += 1 }}\n"
                              "output y = n",
                              limit),
          .truth = truth,
          .scale = static_cast<double>(limit),
          .is_total = false};
}

// Nearly certain at a high level, and never quite.
Mechanic any_of_many(Picker& /*pick*/) {
  return {.text =
              "var won = false\nfor i in 1..floor(level / 2) { won = won or chance(0.5) }\n"
              "output y = won",
          .formula = "1 - pow(0.5, floor(claimed / 2))",
          .truth = [](double level) { return Truth{1 - std::pow(0.5, std::floor(level / 2))}; },
          .is_chance = true};
}

// At a low level its `given` cannot hold, though its formula has a value.
Mechanic conditional_roll(Picker& /*pick*/) {
  const auto truth = [](double level) {
    const int most = static_cast<int>(level / 10) - 1;
    return most < 1 ? Truth{} : truth_of(dice_chances(1, most));
  };
  return {.text = "let roll = dice(1, 10)\noutput y = roll given roll < floor(level / 10)",
          .formula = "floor(claimed / 10) / 2",
          .truth = truth,
          .scale = 10,
          .is_total = false,
          .roll = dice_chances(1, 10)};
}

// At a low level it draws from an empty range, though its formula has a value.
Mechanic shrinking_die(Picker& /*pick*/) {
  const auto truth = [](double level) {
    const int sides = static_cast<int>(level / 12);
    return sides < 1 ? Truth{.is_faulty = true} : truth_of(dice_chances(1, sides));
  };
  return {.text = "output y = randint(1, floor(level / 12))",
          .formula = "(floor(claimed / 12) + 1) / 2",
          .truth = truth,
          .scale = 8,
          .is_total = false};
}

Mechanic rare_jackpot(Picker& /*pick*/) {
  return {.text = "output y = normal(level, 5) + (if chance(1e-5) then 1e6 else 0)",
          .formula = "claimed + 10",
          .truth = [](double level) { return Truth{level + 10}; },
          .scale = 100,
          .has_jackpot = true};
}

// A uniform draw up to another is their product, which is below p with the chance p - p ln p.
Mechanic product_chance(Picker& /*pick*/) {
  const auto truth = [](double level) {
    const double p = level / 100;
    return Truth{p == 0 ? 0 : p - p * std::log(p)};
  };
  return {.text = "output y = uniform(0, uniform(0, 1)) < level / 100",
          .formula = "if claimed == 0 then 0 else claimed / 100 * (1 - log(claimed / 100))",
          .truth = truth,
          .is_chance = true,
          .is_solved = false};
}

Mechanic product_mean(Picker& /*pick*/) {
  return {.text = "output y = level + 40 * uniform(0, uniform(0, 1))",
          .formula = "claimed + 10",
          .truth = [](double level) { return Truth{level + 10}; },
          .scale = 40,
          .is_solved = false};
}

Mechanic unbounded_mean(Picker& /*pick*/) {
  return {.text = "output y = level / 10 - 5 + normal(0, abs(normal(0, 1)))",
          .formula = "claimed / 10 - 5",
          .truth = [](double level) { return Truth{level / 10 - 5}; },
          .scale = 10,
          .is_solved = false};
}

}  // namespace

Mechanic make_mechanic(Picker& pick) {
  constexpr std::array kMakers{percent_roll,  plain_chance,     graded_roll,    armoured_damage,
                               few_attempts,  endless_attempts, any_of_many,    conditional_roll,
                               shrinking_die, rare_jackpot,     product_chance, product_mean,
                               unbounded_mean};
  return kMakers.at(pick.between(0, static_cast<int>(kMakers.size()) - 1))(pick);
}

}  // namespace truehit::test::modelled
