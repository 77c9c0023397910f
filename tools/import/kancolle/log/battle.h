// A night battle as a logger recorded it, in the same terms whichever logger that was.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "tools/import/kancolle/gear.h"
#include "tools/import/kancolle/tables.h"

namespace truehit::kancolle {

// What a log's ids are looked up in. A battle points into it.
struct GameData {
  Master master;
  Tables tables;
};

// The ranges of the night rules' inputs. A reader refuses a number outside them.
inline constexpr int kMostId = 99'999;
inline constexpr int kMostHp = 99'999;
inline constexpr int kMostPower = 9'999;  // firepower, torpedo and armour
inline constexpr int kMostStat = 999;     // level, luck and evasion
inline constexpr int kMostMorale = 100;
inline constexpr int kMostDamage = 999'999;

inline constexpr int kFirstEscort = 7;  // the position of a combined fleet's second flagship

// As api_formation numbers them.
enum class Formation : std::uint8_t {
  kLineAhead = 1,
  kDoubleLine,
  kDiamond,
  kEchelon,
  kLineAbreast,
  kVanguard,
  kCruising1 = 11,
  kCruising2,
  kCruising3,
  kCruising4,
};

// A ship just before a strike. Stats include gear, and are empty if they are unknown.
struct LoggedShip {
  int id = 0;
  const MasterShip* master = nullptr;  // null if the master data lacks the ship
  int position = 0;                    // from 1
  bool is_flagship = false;
  bool is_protected = false;  // from a lethal blow
  int level = 0;
  int hp = 0;
  int max_hp = 0;
  int firepower = 0;
  int torpedo = 0;
  int armour = 0;
  std::optional<int> luck;
  std::optional<int> evasion;
  std::optional<int> morale;
  std::optional<double> fuel;  // in percent, as is the ammunition
  std::optional<double> ammo;
  std::vector<Gear> gear;
  std::string unknown_item;  // the id or name of one that is missing from `gear`

  bool carries_type(std::initializer_list<int> types) const {
    return std::ranges::any_of(
        gear, [&](const Gear& item) { return is_one_of(item.master->type, types); });
  }
  bool carries_searchlight() const { return carries_type({29, 42}); }
};

// What holds for a whole side through the night.
struct LoggedFleet {
  Formation formation = Formation::kLineAhead;
  int size = 0;  // sunk ships included
  bool star_shell = false;
  bool searchlight = false;
  const MasterItem* recon = nullptr;  // the night recon in contact
  std::string unknown_recon;          // its id or name, if the master data lacks it
};

struct Strike {
  bool is_by_enemy = false;
  int kind = 0;  // as api_sp_list numbers it
  int flag = 0;  // 0 miss, 1 hit or a special attack's miss, 2 critical
  int damage = 0;
  int number_in_attack = 0;  // from 0. Only an export gives it, to tell two equal rows apart.
  bool is_covered = false;   // the target took the blow for its flagship
  LoggedShip attacker;
  LoggedShip target;
  LoggedFleet own_fleet;
  LoggedFleet target_fleet;
};

struct LoggedBattle {
  std::string time;  // whatever tells this battle from the same player's others
  std::optional<int> world;
  std::optional<int> map;
  std::optional<int> node;
  bool is_exercise = false;
  bool is_night_only = false;
  bool is_combined = false;  // on either side
  bool logs_searchlights = true;
  std::vector<Strike> strikes;  // in order
};

// Fills in `ship.master`, and an enemy's luck and evasion, which no log has. Call it last, since it
// counts the gear.
void look_up_ship(LoggedShip& ship, const GameData& data);

// Gives the ship an item, or else notes that the master data lacks it.
void add_item(LoggedShip& ship, int id, int stars, const Master& master);

// `left` in percent of `full`. Nothing if `full` is unknown.
std::optional<double> percent_left(int left, int full);

}  // namespace truehit::kancolle
