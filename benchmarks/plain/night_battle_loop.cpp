// The first case of tests/acceptance/scenarios/kancolle-night-battle.json.
#include <algorithm>
#include <array>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "benchmarks/plain/loops.h"
#include "benchmarks/plain/night_draws.h"

namespace truehit::plain {
namespace {

constexpr int kShips = 6;

// A special attack fires with the chance of the ship's cut-in value over a divisor.
struct Special {
  double accuracy = 1;
  double power = 1;
  double divisor = 0;  // 0 for the double attack's flat 99%
  double two_strike_divisor = divisor;
  double two_strike_chance = 1;
};

constexpr Special kDouble{1.1, 1.2};
constexpr Special kMixed{1.5, 1.3, 115};
constexpr Special kTorpedo{1.5, 1.5, 122};
constexpr Special kGtr{1.1, 1.3 * 1.4 * 1.05, 115, 130, 0.65};  // with both Model D guns
constexpr Special kTlr{1.65, 1.2, 140, 140, 0.5};
constexpr Special kTlt{1.65, 1.5, 125, 125, 0.875};

struct Ship {
  int level;
  int luck;
  int power;  // firepower and torpedo
  int armour;
  int evasion;
  int hp;
  int gear_accuracy;
  std::vector<Special> specials;  // in the order of their rolls
  double stars = 0;               // the sum of their roots
  int evasion_bonus = 0;
  int cut_in_bonus = 0;
  bool sparkled = false;
};

using Fleet = std::array<Ship, kShips>;

Fleet player_fleet() {
  const double root_10 = std::sqrt(10.0);
  return {
      {{96, 24, 78 + 98, 70, 86, 50, 7, {kDouble}, 2},
       {99, 63, 66 + 128, 58, 96, 35, 5, {kTlt, kTorpedo}, std::sqrt(6.0) + root_10, 0, 8, true},
       {88, 20, 76 + 104, 54, 92, 33, 14, {kGtr, kMixed}, 3},
       {72, 17, 74 + 92, 52, 84, 32, 2, {kDouble}, 2 * root_10},
       {91, 42, 62 + 106, 53, 90, 31, 10, {kTlr}, 0, 10, 5},
       {98, 33, 63 + 163, 63, 83, 43, 2, {kTorpedo}, 2}}};
}

Fleet enemy_fleet() {
  return {{{1, 70, 150 + 110, 160, 65, 260, 24, {kMixed}, 0, 5},
           {1, 50, 110 + 84, 89, 69, 88, 15, {kDouble}, 0, 5},
           {1, 20, 88 + 58, 70, 50, 76, 0, {kMixed}, 0, 5},
           {1, 30, 53 + 120, 60, 44, 60, 0, {kTorpedo}},
           {1, 36, 60 + 98, 36, 66, 43, 0, {kMixed}},
           {1, 36, 60 + 98, 36, 66, 43, 0, {kMixed}}}};
}

int whole(double x) {
  return static_cast<int>(std::floor(x + 1e-9));
}

// All besides the two ships that an attack depends on.
struct Conditions {
  bool lit;
  bool foe_lit;
  bool contact;
  bool flagship;
  bool damaged;
};

// One way for a ship's turn to go.
struct Option {
  double up_to;  // the chance of this option or an earlier one
  int strikes;
  bool special;
  int power;
  int critical_power;
  std::array<int, kShips> hit_up_to;  // by target
  std::array<int, kShips> critical_up_to;
};

Option make_option(const Ship& ship, const Fleet& foes, Conditions under, const Special& kind) {
  const double precap =
      (ship.power + ship.stars + 5 * under.contact) * kind.power * (under.damaged ? 0.7 : 1);
  const int power = whole(precap <= 360 ? precap : 360 + std::sqrt(precap - 360));
  const double night = (under.contact ? 1.1 : 1) * (69 + 5 * under.lit);
  const double own = 2 * std::sqrt(ship.level) + 1.5 * std::sqrt(ship.luck) + ship.gear_accuracy +
                     1.3 * ship.stars;
  const int accuracy = whole((night + own) * (ship.sparkled ? 1.2 : 1) * kind.accuracy);

  Option option{.up_to = 1, .strikes = 1, .power = power, .critical_power = power * 3 / 2};
  for (int target = 0; target < kShips; ++target) {
    const Ship& foe = foes[target];
    const double stat = foe.evasion + std::sqrt(2 * foe.luck);  // never below 40 here
    const int evasion = foe.evasion_bonus + whole(stat < 65 ? 40 + 3 * std::sqrt(stat - 40)
                                                            : 55 + 2 * std::sqrt(stat - 65));
    const double value =
        std::min(96.0, std::max(10, accuracy - evasion) * (foe.sparkled ? 0.7 : 1));
    option.hit_up_to[target] = whole(value);
    option.critical_up_to[target] = whole((under.contact ? 1.57 : 1.5) * std::sqrt(value));
  }
  return option;
}

// The ship's chain of rolls for the kind of attack, as a table that takes one draw.
std::vector<Option> make_options(const Ship& ship, const Fleet& foes, Conditions under) {
  const double root = std::sqrt(ship.level);
  const int base = ship.luck < 50 ? whole(15 + ship.luck + 0.75 * root)
                                  : 65 + whole(std::sqrt(ship.luck - 50)) + whole(0.8 * root);
  const int value = base + ship.cut_in_bonus + 15 * under.flagship + 18 * under.damaged +
                    4 * under.lit - 10 * under.foe_lit;
  std::vector<Option> options;
  double fired = 0;
  for (const Special& kind : ship.specials) {
    const double reached = 1 - fired;
    Option option = make_option(ship, foes, under, kind);
    const auto add = [&](int strikes, double share, double divisor) {
      fired += reached * share * (divisor == 0 ? 0.99 : std::min(1.0, value / divisor));
      option.up_to = fired;
      option.strikes = strikes;
      option.special = true;
      if (share > 0) options.push_back(option);
    };
    add(2, kind.two_strike_chance, kind.two_strike_divisor);
    add(1, 1 - kind.two_strike_chance, kind.divisor);
  }
  options.push_back(make_option(ship, foes, under, {}));
  return options;
}

// By place, then by whether the ship is moderately damaged.
using Turns = std::array<std::array<std::vector<Option>, 2>, kShips>;

Turns make_turns(const Fleet& fleet, const Fleet& foes, bool lit, bool foe_lit, bool contact) {
  Turns turns;
  for (int place = 0; place < kShips; ++place) {
    for (const bool damaged : {false, true}) {
      turns[place][damaged] =
          make_options(fleet[place], foes, {lit, foe_lit, contact, place == 0, damaged});
    }
  }
  return turns;
}

// A fleet during the battle.
struct Side {
  const Fleet& ships;
  std::array<int, kShips> hp{};
  std::array<int, kShips> afloat{0, 1, 2, 3, 4, 5};
  int afloat_count = kShips;

  explicit Side(const Fleet& fleet) : ships(fleet) {
    std::ranges::transform(fleet, hp.begin(), &Ship::hp);
  }

  bool is_heavily_damaged(int place) const { return 4 * hp[place] <= ships[place].hp; }
  int total_hp() const { return std::accumulate(hp.begin(), hp.end(), 0); }
};

int choose_target(Generator& random, const Side& side) {
  const int target = side.afloat[below(random, side.afloat_count)];
  if (target != 0 || !happens(random, 0.45)) return target;
  std::array<int, kShips> escorts{};
  int count = 0;
  for (int place = 1; place < kShips; ++place) {
    if (4 * side.hp[place] > 3 * side.ships[place].hp) escorts[count++] = place;
  }
  return count == 0 ? 0 : escorts[below(random, count)];
}

void take_turn(Generator& random, const Turns& turns, int place, const Side& own, Side& foe,
               bool foe_is_protected) {
  if (own.is_heavily_damaged(place) || foe.afloat_count == 0) return;
  const Option* option = turns[place][2 * own.hp[place] <= own.ships[place].hp].data();
  for (const double u = boost::random::uniform_01<double>()(random); u >= option->up_to;) ++option;

  const int target = choose_target(random, foe);
  const int armour = foe.ships[target].armour;
  int& hp = foe.hp[target];
  for (int strike = 0; strike < option->strikes && hp > 0; ++strike) {
    const int roll = below(random, 100);
    const bool hit = roll <= option->hit_up_to[target];
    int damage = 0;
    if (hit) {
      const bool critical = roll <= option->critical_up_to[target];
      damage = through_armour(random, critical ? option->critical_power : option->power, armour);
    }
    if (damage == 0 && (hit || option->special)) {
      damage = scratch(random, hp);
    } else if (foe_is_protected && damage >= hp) {
      damage = (5 * hp + 3 * below(random, hp)) / 10;
    }
    hp = std::max(0, hp - damage);
  }
  if (hp == 0) *std::ranges::find(foe.afloat, target) = foe.afloat[--foe.afloat_count];
}

// 0 for S to 4 for D. None of the player's ships can sink. `dealt` and `taken` are percentages.
int rank_of(int sunk, bool flagship_sunk, int dealt, int taken) {
  if (sunk == kShips) return 0;
  if (sunk >= 4) return 1;
  if (flagship_sunk || 2 * dealt > 5 * taken) return 2;
  return 10 * dealt > 9 * taken ? 3 : 4;
}

// By whether the player has a star shell, then night contact. The enemy can have neither.
struct Battle {
  Fleet player = player_fleet();
  Fleet enemy = enemy_fleet();
  std::array<std::array<Turns, 2>, 2> player_turns;
  std::array<Turns, 2> enemy_turns;

  Battle() {
    for (const bool lit : {false, true}) {
      for (const bool contact : {false, true}) {
        player_turns[lit][contact] = make_turns(player, enemy, lit, false, contact);
      }
      enemy_turns[lit] = make_turns(enemy, player, false, lit, false);
    }
  }
};

// Counts the same eight outputs as the rule does.
[[gnu::flatten]] double mean_damage_dealt(const Battle& battle, std::uint64_t trials) {
  Generator random(1);
  struct {
    std::uint64_t flagship_sunk;
    std::uint64_t any_heavily_damaged;
    std::array<std::uint64_t, kShips + 1> enemy_sunk, fleet_sunk, heavily_damaged, ranks;
    std::array<std::uint64_t, 1024> dealt, taken;
  } counts{};
  const Side fresh_player(battle.player);
  const Side fresh_enemy(battle.enemy);
  const int player_hp = fresh_player.total_hp();
  const int enemy_hp = fresh_enemy.total_hp();
  std::uint64_t total = 0;
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    Side player = fresh_player;
    Side enemy = fresh_enemy;
    const bool lit = happens(random, 1 - 0.3 * 0.3);  // either of two star shells
    const bool contact = happens(random, 16.0 / 25);
    for (int place = 0; place < kShips; ++place) {
      take_turn(random, battle.player_turns[lit][contact], place, player, enemy, false);
      take_turn(random, battle.enemy_turns[lit], place, enemy, player, true);
    }

    const int sunk = kShips - enemy.afloat_count;
    const int dealt = enemy_hp - enemy.total_hp();
    const int taken = player_hp - player.total_hp();
    int wrecks = 0;
    for (int place = 0; place < kShips; ++place) wrecks += player.is_heavily_damaged(place);
    counts.flagship_sunk += enemy.hp[0] == 0;
    counts.any_heavily_damaged += wrecks > 0;
    ++counts.enemy_sunk[sunk];
    ++counts.fleet_sunk[kShips - player.afloat_count];
    ++counts.heavily_damaged[wrecks];
    ++counts
          .ranks[rank_of(sunk, enemy.hp[0] == 0, 100 * dealt / enemy_hp, 100 * taken / player_hp)];
    ++counts.dealt[dealt];
    ++counts.taken[taken];
    total += dealt;
  }
  keep(counts);
  return static_cast<double>(total) / static_cast<double>(trials);
}

}  // namespace

double night_battle_damage_dealt(std::uint64_t trials) {
  static const Battle battle;
  return mean_damage_dealt(battle, trials);
}

}  // namespace truehit::plain
