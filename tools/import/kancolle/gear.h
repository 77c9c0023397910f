// A ship's gear: what the deck says of each item, joined to what the master data says.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "tools/import/imported_scenario.h"
#include "tools/import/kancolle/deck.h"
#include "tools/import/kancolle/master.h"

namespace truehit::kancolle {

inline constexpr int kAssumedLevel = 99;
inline constexpr int kMostStars = 10;
inline constexpr int kRepairCrewType = 23;

struct Gear {
  DeckItem held;
  const MasterItem* master = nullptr;
  bool has_planes = false;
};

// These throw an InputError that starts with `place` if the master data lacks the id.
const MasterShip& ship_with_id(const Master& master, int id, std::string_view place);
Gear gear_of(const DeckItem& item, const MasterShip& ship, const Master& master,
             std::string_view place);

inline bool is_one_of(int value, std::initializer_list<int> values) {
  return std::ranges::find(values, value) != values.end();
}

bool is_night_recon(const Gear& item);
bool is_night_zuiun(const Gear& item);

inline bool is_night_seaplane(const Gear& item) {
  return is_night_recon(item) || is_night_zuiun(item);
}

// Whether the ship's guns may have a fit that the rules cannot work out.
bool has_unknown_fit(const MasterShip& ship, const std::vector<Gear>& gear);

int gear_total(const std::vector<Gear>& gear, int MasterItem::*stat);

// A star is worth 0.2 on a medium bulge and 0.3 on a large one. The game does not display it.
double armour_from_stars(const std::vector<Gear>& gear);

// As the rules take a list of gear.
std::vector<Members> gear_records(const std::vector<Gear>& gear);

}  // namespace truehit::kancolle
