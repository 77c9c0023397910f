#include "tools/import/kancolle/battle/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::kancolle {
namespace {

constexpr std::size_t kMostListed = 20;

struct Named {
  std::string name;
  int id;
};

std::vector<Named> enemy_names(const Catalogue& catalogue) {
  std::vector<Named> names;
  for (const auto& [id, ship] : catalogue.master.ships) {
    if (!is_enemy_id(id)) continue;
    names.push_back({ship.name, id});
    if (!ship.grade.empty()) names.push_back({ship.name + " " + ship.grade, id});
    if (const auto enemy = catalogue.tables.enemies.find(id);
        enemy != catalogue.tables.enemies.end()) {
      names.push_back({enemy->second.name, id});
      names.push_back({enemy->second.japanese_name, id});
    }
  }
  return names;
}

std::vector<Named> item_names(const Catalogue& catalogue, bool is_enemys) {
  std::vector<Named> names;
  for (const auto& [id, item] : catalogue.master.items) {
    if (is_enemy_id(id) != is_enemys) continue;
    names.push_back({item.name, id});
    if (const auto english = catalogue.tables.item_names.find(id);
        english != catalogue.tables.item_names.end()) {
      names.push_back({english->second, id});
    }
  }
  return names;
}

std::string enemy_line(const Catalogue& catalogue, int id) {
  const auto found = catalogue.tables.enemies.find(id);
  if (found == catalogue.tables.enemies.end()) {
    return enemy_label(catalogue, id) + ": not in the tables";
  }
  const TableEnemy& enemy = found->second;
  const auto text = [](std::optional<int> stat) { return stat ? std::to_string(*stat) : "?"; };
  return fmt::format("{}: HP {}, armour {}, firepower {}, torpedo {}, evasion {}, luck {}",
                     enemy_label(catalogue, id), text(enemy.hp), text(enemy.armour),
                     text(enemy.firepower), text(enemy.torpedo), text(enemy.evasion),
                     text(enemy.luck));
}

std::string item_line(const Catalogue& catalogue, int id) {
  const MasterItem& item = catalogue.master.items.at(id);
  const auto english = catalogue.tables.item_names.find(id);
  return fmt::format("{} ({}{}): firepower {}, torpedo {}, accuracy {}", item.name,
                     english == catalogue.tables.item_names.end() ? "" : english->second + ", ", id,
                     item.firepower, item.torpedo, item.accuracy);
}

using Describe = std::string (*)(const Catalogue&, int);

std::string listed(const Catalogue& catalogue, const std::set<int>& ids, Describe describe) {
  std::string lines;
  std::size_t shown = 0;
  for (const int id : ids) {
    if (shown++ == kMostListed)
      return lines + fmt::format("\n  and {} more", ids.size() - kMostListed);
    lines += fmt::format("\n  {}", printable(describe(catalogue, id)));
  }
  return lines;
}

// `advice` is the hint for a name that is like no other.
int find_named(const Catalogue& catalogue, const std::vector<Named>& names, std::string_view typed,
               std::string_view noun, Describe describe, const Message& advice) {
  const std::string wanted = folded_name(typed);
  std::set<int> whole;
  std::set<int> partial;
  for (const Named& named : names) {
    const std::string name = folded_name(named.name);
    if (name == wanted) whole.insert(named.id);
    if (name.find(wanted) != std::string::npos) partial.insert(named.id);
  }
  if (whole.size() == 1) return *whole.begin();
  if (!whole.empty()) {
    throw InputError(fmt::format("more than one {} is named {}.", noun, backticked(typed)),
                     "Give the id of the one that you mean:" + listed(catalogue, whole, describe));
  }
  const std::string fault = fmt::format("no {} is named {}.", noun, backticked(typed));
  if (!partial.empty()) {
    throw InputError(fault, "Give a whole name, or an id:" + listed(catalogue, partial, describe));
  }
  const std::optional<std::string> nearest = nearest_name(typed, names_in(names));
  throw InputError(fault, nearest ? "Did you mean " + backticked(*nearest) + "?" : advice);
}

}  // namespace

std::vector<std::string> typed_parts(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::string part;
  const auto end_part = [&] {
    if (!trimmed(part).empty()) parts.emplace_back(trimmed(part));
    part.clear();
  };
  while (!text.empty()) {
    const char32_t character = narrowed(take_character(text).value_or(U'\uFFFD'));
    // A Japanese keyboard's comma key gives U+3001.
    if (character == static_cast<char32_t>(separator) ||
        (separator == ',' && character == 0x3001)) {
      end_part();
    } else {
      append_character(part, character);
    }
  }
  end_part();
  return parts;
}

std::optional<int> typed_number(std::string_view text) {
  if (text.empty() || text.size() > 5 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  return std::stoi(std::string(text));
}

bool is_none(std::string_view text) {
  return lowered(text) == "none";
}

int find_enemy(const Catalogue& catalogue, std::string_view typed) {
  if (const std::optional<int> id = typed_number(typed)) {
    if (is_enemy_id(*id)) return *id;
    throw InputError(fmt::format("{} is not an enemy's id: those start at 1501.", *id),
                     "For a cell of the deck's sortie, try " +
                         setting("enemy", fmt::format("cell:{}", *id)) + ".");
  }
  return find_named(catalogue, enemy_names(catalogue), typed, "enemy", enemy_line,
                    "List the enemies from the flagship on, with commas between them, as in " +
                        setting("enemy", "1548,1594,1594") +
                        ". For the last battle of the deck's sortie, try " +
                        setting("enemy", "sortie") + ".");
}

int find_item(const Catalogue& catalogue, std::string_view typed, bool is_enemys) {
  if (const std::optional<int> id = typed_number(typed)) {
    const int current = is_enemys ? current_enemy_item_id(*id) : *id;
    if (current > 0 && is_enemy_id(current) == is_enemys) return current;
    throw InputError(fmt::format("the id {} is not {}.", *id,
                                 is_enemys ? "an enemy's item: those start at 1501"
                                           : "a player's item: those are 1 to 1500"));
  }
  const bool lacks_english = std::ranges::none_of(
      catalogue.tables.item_names,
      [&](const auto& named) { return is_enemy_id(named.first) == is_enemys; });
  const Message table = is_enemys ? "enemyEquipment.json" : "equipment.json";
  return find_named(catalogue, item_names(catalogue, is_enemys), typed, "item", item_line,
                    "Give its id, or its name in the master data." +
                        (lacks_english ? " English names need the community's " + table + " in " +
                                             setting("data") + "."
                                       : Message()));
}

bool names_item(const Catalogue& catalogue, std::string_view typed) {
  const std::string wanted = folded_name(typed);
  return std::ranges::any_of(item_names(catalogue, false),
                             [&](const Named& item) { return folded_name(item.name) == wanted; });
}

std::string enemy_label(const Catalogue& catalogue, int id) {
  const MasterShip& ship = catalogue.master.ships.at(id);
  const std::string name = ship.grade.empty() ? ship.name : ship.name + " " + ship.grade;
  const auto enemy = catalogue.tables.enemies.find(id);
  if (enemy == catalogue.tables.enemies.end() || enemy->second.name == name) {
    return fmt::format("{} ({})", name, id);
  }
  return fmt::format("{} ({}, {})", name, enemy->second.name, id);
}

}  // namespace truehit::kancolle
