#include "tools/import/kancolle/battle/swap.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

struct Change {
  std::size_t ship = 0;  // an index in the fleet
  DeckItem item;         // its id is 0 if the slot is emptied
  std::string item_name;
};

[[noreturn]] void refuse_change(std::string_view text) {
  throw InputError(
      fmt::format("expected SHIP:SLOT=ITEM, but found {}.", backticked(text)),
      "Ships and slots count from 1, and a semicolon parts the changes of one case, as in " +
          setting("swap", "\"4:1=ITEM; 4:2=ITEM+6; 4:x=none\"") + ".");
}

// A deck may write the extra slot as the one after the ship's last.
int plain_slot(int slot, const MasterShip& ship) {
  return slot > ship.slots.value_or(kExtraSlot - 1) ? kExtraSlot : slot;
}

std::size_t find_ship(const std::vector<Combatant>& fleet, std::string_view typed) {
  std::string ships;
  for (std::size_t index = 0; index < fleet.size(); ++index) {
    if (typed_number(typed) == fleet[index].position) return index;
    ships += fmt::format("\n  {} {}", fleet[index].position, printable(fleet[index].name));
  }
  throw InputError(fmt::format("the fleet has no ship {}.", backticked(typed)),
                   "A ship goes by its place:" + ships);
}

int find_slot(const Combatant& ship, std::string_view typed) {
  const std::string word = lowered(typed);
  if (word == "x" || word == "ex" || word == "ix") return kExtraSlot;
  const int slots = std::min(ship.master->slots.value_or(kExtraSlot - 2), kExtraSlot - 1);
  const int slot = typed_number(typed).value_or(0);
  if (slot >= 1 && slot <= slots + 1) return plain_slot(slot, *ship.master);
  throw InputError(fmt::format("{} has no slot {}.", printable(ship.label()), backticked(typed)),
                   fmt::format("It has {}, counted from 1, and `x` is the extra one.",
                               counted(std::max(slots, 0), "slot")));
}

// Takes the stars off the end of an item: +6, ★6, ☆6, ★+6 or ★max.
int take_stars(std::string_view& item) {
  for (const std::string_view mark : {"★+", "★", "☆+", "☆", "+"}) {
    const std::size_t start = item.rfind(mark);
    if (start == std::string_view::npos) continue;
    const std::string count = lowered(trimmed(item.substr(start + mark.size())));
    const std::optional<int> stars = count == "max" ? kMostStars : typed_number(count);
    if (!stars) continue;
    if (*stars > kMostStars) {
      throw InputError(fmt::format("an item has at most {} stars, not {}.", kMostStars, *stars));
    }
    item = trimmed(item.substr(0, start));
    return *stars;
  }
  return 0;
}

Change read_change(std::string_view text, const std::vector<Combatant>& fleet,
                   const Catalogue& catalogue) {
  const std::vector<std::string> sides = typed_parts(text, '=');
  if (sides.size() != 2) refuse_change(text);
  const std::vector<std::string> place = typed_parts(sides[0], ':');
  if (place.size() != 2) refuse_change(text);
  Change change{.ship = find_ship(fleet, place[0]), .item_name = "none"};
  change.item.slot = find_slot(fleet[change.ship], place[1]);
  std::string_view item = sides[1];
  if (is_none(item)) return change;
  if (!names_item(catalogue, item)) change.item.stars = take_stars(item);
  if (item.empty()) refuse_change(text);
  change.item.id = find_item(catalogue, item, false);
  const Gear gear =
      gear_of(change.item, *fleet[change.ship].master, catalogue.master, printable(text));
  change.item_name = typed_number(item) ? gear.master->name : std::string(item);
  return change;
}

std::string with_stars(const std::string& name, int stars) {
  return stars > 0 ? fmt::format("{}+{}", name, stars) : name;
}

// The names of the items of `ship` that `other` does not hold in the same slot.
std::vector<std::string> items_beyond(const Combatant& ship, const Combatant& other) {
  std::vector<std::string> names;
  for (const Gear& item : ship.gear) {
    const bool is_kept = std::ranges::any_of(other.gear, [&](const Gear& kept) {
      return plain_slot(kept.held.slot, *ship.master) == plain_slot(item.held.slot, *ship.master) &&
             kept.held.id == item.held.id && kept.held.stars == item.held.stars;
    });
    if (!is_kept) names.push_back(with_stars(item.master->name, item.held.stars));
  }
  return names;
}

std::string describe_change(const Combatant& before, const Combatant& after) {
  const std::vector<std::string> removed = items_beyond(before, after);
  if (removed.empty() && items_beyond(after, before).empty()) {
    return after.label() + " has this gear already.";
  }
  std::string line = fmt::format("{} gives up {}{}", after.label(), fmt::join(removed, ", "),
                                 removed.empty() ? "nothing" : "");
  for (const char* field : {"firepower", "torpedo", "armour", "evasion"}) {
    const std::string from = rounded_text(before.numbers.at(field));
    const std::string to = rounded_text(after.numbers.at(field));
    if (from != to) line += fmt::format("; {} {} to {}", field, from, to);
  }
  if (after.numbers.contains("fit") || after.numbers.contains("power_fit")) {
    line += "; its gun fit stays as set";
  }
  return line + ".";
}

void make_change(const Change& change, Combatant& ship, const Master& master) {
  std::vector<Gear> gear = ship.gear;
  std::erase_if(gear, [&](const Gear& item) {
    return plain_slot(item.held.slot, *ship.master) == change.item.slot;
  });
  const auto next = std::ranges::find_if(gear, [&](const Gear& item) {
    return plain_slot(item.held.slot, *ship.master) > change.item.slot;
  });
  if (change.item.id != 0) gear.insert(next, gear_of(change.item, *ship.master, master, {}));
  ship.refit(std::move(gear));
}

}  // namespace

SwappedFleet swapped(const std::vector<Combatant>& fleet, std::string_view swap,
                     const Catalogue& catalogue) {
  SwappedFleet result{.ships = fleet};
  std::set<std::pair<std::size_t, int>> slots;
  std::set<std::size_t> ships;
  for (const std::string& text : typed_parts(swap, ';')) {
    const Change change = read_change(text, fleet, catalogue);
    const int slot = change.item.slot;
    const std::string place = fmt::format("{}:{}", fleet[change.ship].position,
                                          slot == kExtraSlot ? "x" : std::to_string(slot));
    if (!slots.emplace(change.ship, slot).second) {
      throw InputError(fmt::format("the slot {} is changed twice.", place),
                       "To compare two items, give " + setting("swap") + " once for each.");
    }
    result.name += fmt::format("{}{}={}", ships.empty() ? "" : "; ", place,
                               with_stars(change.item_name, change.item.stars));
    ships.insert(change.ship);
    make_change(change, result.ships[change.ship], catalogue.master);
  }
  if (ships.empty()) refuse_change(swap);
  result.changes.reserve(ships.size());
  for (const std::size_t index : ships) {
    result.changes.push_back(describe_change(fleet[index], result.ships[index]));
  }
  return result;
}

}  // namespace truehit::kancolle
