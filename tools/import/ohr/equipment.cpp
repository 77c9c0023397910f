#include "tools/import/ohr/equipment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "engine/text/error.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::ohr {
namespace {

constexpr Slots kEverySlot{0b11111};
constexpr Slots kWeaponSlot{0b00001};

// More items than `slots`, which fit nowhere else.
struct Crowd {
  Slots slots;
  std::vector<int> items;
};

// By Hall's theorem, `items` fit into the `free` slots unless there is a crowd.
std::optional<Crowd> find_crowd(const Game& game, const std::vector<int>& items, Slots free) {
  for (unsigned bits = 0; bits <= free.to_ulong(); ++bits) {
    Crowd crowd{Slots(bits) & free};
    for (const int id : items) {
      if ((game.items[id].slots & free & ~crowd.slots).none()) crowd.items.push_back(id);
    }
    if (crowd.items.size() > crowd.slots.count()) return crowd;
  }
  return std::nullopt;
}

int wearable_item(const Game& game, const Names& items, const std::string& text) {
  const std::vector<int> ids = items.matches(text);
  if (ids.size() > 1) {
    throw InputError(
        fmt::format("{} is the name of the items {}.", backticked(text), fmt::join(ids, ", ")),
        "Give one id.");
  }
  if (game.items[ids.front()].slots.none()) {
    throw InputError(items.label(ids.front()) + " is never equipped in this game.",
                     "Try another item.");
  }
  return ids.front();
}

InputError no_room_error(const Crowd& crowd, const Names& items) {
  std::vector<std::string> labels;
  labels.reserve(crowd.items.size());
  for (const int id : crowd.items) labels.push_back(items.label(id));
  return InputError(fmt::format("{}{} compete for {}.",
                                crowd.slots == kWeaponSlot ? "a hero holds one weapon, so " : "",
                                fmt::join(labels, " and "), counted(crowd.slots.count(), "slot")),
                    "Leave one out.");
}

}  // namespace

Equipment equip(const Game& game, const Names& items, std::span<const std::string> typed) {
  std::vector<int> ids;
  ids.reserve(typed.size());
  for (const std::string& text : typed) ids.push_back(wearable_item(game, items, text));
  if (const auto crowd = find_crowd(game, ids, kEverySlot)) throw no_room_error(*crowd, items);

  for (std::ptrdiff_t held = 0; held < std::ssize(ids); ++held) {
    if (!game.items[ids[held]].is_weapon()) continue;
    std::vector<int> armour = ids;
    armour.erase(armour.begin() + held);
    if (!find_crowd(game, armour, ~kWeaponSlot)) return {ids[held], std::move(armour)};
  }
  return {.armour = std::move(ids)};
}

}  // namespace truehit::ohr
