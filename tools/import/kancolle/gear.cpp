#include "tools/import/kancolle/gear.h"

#include <fmt/format.h>

#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

// Numbers from the game's master data.
constexpr int kNightReconIcon = 50;
constexpr int kNightZuiunId = 490;

template <class Entry>
const Entry& look_up(const Master& master, const std::map<int, Entry>& table, int id,
                     std::string_view place, std::string_view kind) {
  const auto found = table.find(id);
  if (found == table.end()) {
    throw InputError(
        fmt::format("{}: {} has no {} with the id {}.", place, printable(master.name), kind, id),
        "The master data may be old: try a newer api_start2.");
  }
  return found->second;
}

}  // namespace

const MasterShip& ship_with_id(const Master& master, int id, std::string_view place) {
  return look_up(master, master.ships, id, place, "ship");
}

Gear gear_of(const DeckItem& item, const MasterShip& ship, const Master& master,
             std::string_view place) {
  const int room = item.slot <= std::ssize(ship.planes) ? ship.planes[item.slot - 1] : 1;
  return {item, &look_up(master, master.items, item.id, place, "item"),
          item.planes.value_or(room) > 0};
}

bool is_night_recon(const Gear& item) {
  return item.master->icon == kNightReconIcon;
}

bool is_night_zuiun(const Gear& item) {
  return item.held.id == kNightZuiunId;
}

bool has_unknown_fit(const MasterShip& ship, const std::vector<Gear>& gear) {
  const bool is_light_cruiser_or_battleship = is_one_of(ship.type, {3, 4, 21, 8, 9, 10, 12});
  return is_light_cruiser_or_battleship && std::ranges::any_of(gear, [](const Gear& item) {
           return is_one_of(item.master->type, {1, 2, 3, 4});
         });
}

int gear_total(const std::vector<Gear>& gear, int MasterItem::*stat) {
  int total = 0;
  for (const Gear& item : gear) total += item.master->*stat;
  return total;
}

double armour_from_stars(const std::vector<Gear>& gear) {
  int tenths = 0;
  for (const Gear& item : gear) {
    if (item.master->type == 27) tenths += 2 * item.held.stars;
    if (item.master->type == 28) tenths += 3 * item.held.stars;
  }
  return tenths / 10.0;
}

std::vector<Members> gear_records(const std::vector<Gear>& gear) {
  std::vector<Members> records;
  records.reserve(gear.size());
  for (const Gear& item : gear) {
    records.push_back({{"id", item.held.id},
                       {"type", item.master->type},
                       {"accuracy", item.master->accuracy},
                       {"los", item.master->los},
                       {"stars", item.held.stars},
                       {"note", item.master->name}});
  }
  return records;
}

}  // namespace truehit::kancolle
