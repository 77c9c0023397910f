#include <algorithm>
#include <array>
#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "benchmarks/plain/loops.h"

namespace truehit::plain {
namespace {

using Whole = boost::random::uniform_int_distribution<int>;
using Real = boost::random::uniform_real_distribution<double>;

// Inlining all of Boost's code lets the compiler turn its divisions into multiplications.
template <class Trial>
[[gnu::flatten]] double mean_of(std::uint64_t trials, const Trial& trial) {
  boost::random::mt19937 generator(1);
  std::uint64_t total = 0;
  for (std::uint64_t i = 0; i < trials; ++i) total += trial(generator);
  return static_cast<double>(total) / static_cast<double>(trials);
}

// Of a real output, it also keeps what gives the variance, and a histogram from `low` to `high`.
template <class Trial>
[[gnu::flatten]] double real_mean_of(std::uint64_t trials, double low, double high,
                                     const Trial& trial) {
  constexpr int kBins = 1024;
  boost::random::mt19937 generator(1);
  std::array<std::uint64_t, kBins> histogram{};
  const double scale = kBins / (high - low);
  double sum = 0;
  double squares = 0;
  for (std::uint64_t i = 0; i < trials; ++i) {
    const double value = trial(generator);
    sum += value;
    squares += value * value;
    ++histogram[std::min(static_cast<int>((value - low) * scale), kBins - 1)];
  }
  keep(histogram);
  keep(squares);
  return sum / static_cast<double>(trials);
}

}  // namespace

double ohr_engine_hit(std::uint64_t trials) {
  return mean_of(trials, [](auto& random) { return Whole(5, 34)(random) >= Whole(1, 6)(random); });
}

double ohr_wiki_hit(std::uint64_t trials) {
  return mean_of(trials, [](auto& random) { return Real(20, 140)(random) > Real(4, 28)(random); });
}

double ohr_engine_bad_hit(std::uint64_t trials) {
  return mean_of(trials,
                 [](auto& random) { return Whole(12, 81)(random) >= Whole(6, 41)(random); });
}

// Accuracy 95 against evasion 58.
double night_strike_hit(std::uint64_t trials) {
  std::uint64_t criticals = 0;
  const double hit = mean_of(trials, [&](auto& random) {
    const int roll = Whole(0, 99)(random);
    criticals += roll <= 9;
    return roll <= 37;
  });
  keep(criticals);
  return hit;
}

double duel_win(std::uint64_t trials) {
  return mean_of(trials, [](auto& random) {
    int a = 120;
    int b = 150;
    while (a > 0 && b > 0) {
      if (Whole(0, 99)(random) < 80) b -= Whole(10, 19)(random);
      if (b > 0 && Whole(0, 99)(random) < 65) a -= Whole(8, 21)(random);
    }
    return b <= 0;
  });
}

double craps_win(std::uint64_t trials) {
  return mean_of(trials, [](auto& random) {
    const auto two_dice = [&] { return Whole(1, 6)(random) + Whole(1, 6)(random); };
    const int first = two_dice();
    if (first == 7 || first == 11) return true;
    if (first == 2 || first == 3 || first == 12) return false;
    while (true) {
      const int roll = two_dice();
      if (roll == first || roll == 7) return roll == first;
    }
  });
}

double long_kill_attacks(std::uint64_t trials) {
  std::array<std::uint64_t, 101> histogram{};
  const double mean = mean_of(trials, [&](auto& random) {
    int attacks = 0;
    for (int hp = 500; hp > 0 && attacks < 100; ++attacks) {
      if (Whole(0, 99)(random) < 85) hp -= Whole(24, 35)(random);
    }
    ++histogram[attacks];
    return attacks;
  });
  keep(histogram);
  return mean;
}

double many_dice_high(std::uint64_t trials) {
  return mean_of(trials, [](auto& random) {
    int total = 0;
    for (int die = 0; die < 100; ++die) total += Whole(1, 20)(random);
    return total >= 1100;
  });
}

double bell_damage(std::uint64_t trials) {
  std::array<std::uint64_t, 1024> histogram{};
  const double mean = mean_of(trials, [&](auto& random) {
    const auto damage =
        static_cast<int>(boost::random::normal_distribution<double>(100, 15)(random));
    ++histogram[damage & 1023];
    return damage;
  });
  keep(histogram);
  return mean;
}

double real_damage(std::uint64_t trials) {
  return real_mean_of(trials, 72, 132,
                      [](auto& random) { return Real(80, 120)(random) * Real(0.9, 1.1)(random); });
}

double exponential_wait(std::uint64_t trials) {
  return real_mean_of(trials, 0, 16,
                      [](auto& random) { return -std::log(1 - Real(0, 1)(random)); });
}

double ladder_tries(std::uint64_t trials) {
  using Chance = boost::random::bernoulli_distribution<double>;
  constexpr int kTop = 10;
  constexpr int kMostCounted = 8191;
  std::array<Chance, kTop> succeeds;
  for (int level = 0; level < kTop; ++level) succeeds[level] = Chance(0.9 - 0.08 * level);
  std::array<std::uint64_t, kMostCounted + 1> histogram{};
  const double mean = mean_of(trials, [&](auto& random) {
    int tries = 0;
    for (int level = 0; level < kTop; ++tries) {
      level = succeeds[level](random) ? level + 1 : std::max(0, level - 1);
    }
    ++histogram[std::min(tries, kMostCounted)];
    return tries;
  });
  keep(histogram);
  return mean;
}

double ability_score(std::uint64_t trials) {
  std::array<std::uint64_t, 19> histogram{};
  const double mean = mean_of(trials, [&](auto& random) {
    int total = 0;
    int lowest = 6;
    for (int die = 0; die < 4; ++die) {
      const int face = Whole(1, 6)(random);
      total += face;
      lowest = std::min(lowest, face);
    }
    ++histogram[total - lowest];
    return total - lowest;
  });
  keep(histogram);
  return mean;
}

// Five steps of a Fisher-Yates shuffle deal a hand, whatever order the last deal left the deck in.
// Two of a hand's ten pairs of cards match in rank if it is two pair, and four if a full house.
double poker_two_pair(std::uint64_t trials) {
  std::array<int, 52> deck{};
  std::iota(deck.begin(), deck.end(), 0);
  std::uint64_t full_houses = 0;
  const double mean = mean_of(trials, [&](auto& random) {
    std::array<std::uint8_t, 13> held{};
    int matches = 0;
    // Unrolled, each draw has a constant range and needs no division.
#pragma GCC unroll 5
    for (int card = 0; card < 5; ++card) {
      std::swap(deck[card], deck[Whole(card, 51)(random)]);
      matches += held[deck[card] / 4]++;
    }
    full_houses += matches == 4;
    return matches == 2;
  });
  keep(full_houses);
  return mean;
}

}  // namespace truehit::plain
