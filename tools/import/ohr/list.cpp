// What an OHRRPGCE game holds, for choosing what to import.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "tools/import/ohr/import.h"
#include "tools/import/ohr/names.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {
namespace {

constexpr std::array<std::string_view, kStatCount> kStatNames{
    "HP",    "MP",   "Atk",   "Aim",     "Def",   "Dodge",
    "Magic", "Will", "Speed", "Counter", "Focus", "Extra Hits"};

using Cells = std::vector<std::string>;

// `cells_of` gives the cells that follow a thing's id and name, or none to leave it out.
template <class Thing, class CellsOf>
Table table_of(const std::vector<Thing>& things, const Names& names, std::vector<Column> columns,
               CellsOf cells_of) {
  columns.insert(columns.begin(), {{"id", Align::kRight}, {"name"}});
  Table table{.columns = std::move(columns)};
  for (std::size_t id = 0; id < things.size(); ++id) {
    std::vector<Cell> row{{std::to_string(id)}, {names.by_id[id]}};
    for (std::string& cell : cells_of(things[id])) row.push_back({std::move(cell)});
    if (row.size() > 2) table.rows.push_back(std::move(row));
  }
  return table;
}

Cells hero_cells(const Hero& hero, const Names& items, const std::string& encoding) {
  if (hero.name.empty() && hero.at_level_99 == Stats{}) return {};
  Cells lists;
  for (const SpellList& list : hero.spell_lists) {
    Cells attacks;
    for (const Spell& spell : list.spells) attacks.push_back(std::to_string(spell.attack));
    if (attacks.empty()) continue;
    if (const std::string name = readable_name(list.name, encoding); !name.empty()) {
      attacks.insert(attacks.begin(), name + ':');
    }
    lists.push_back(fmt::to_string(fmt::join(attacks, " ")));
  }
  return {hero.default_level < 0 ? "party's" : std::to_string(hero.default_level),
          items.label(hero.weapon), fmt::to_string(fmt::join(lists, "; "))};
}

Cells enemy_cells(const Enemy& enemy) {
  if (enemy.is_blank()) return {};
  std::set<int> attacks;
  for (const std::vector<int>& list : enemy.attacks) attacks.insert(list.begin(), list.end());
  return {std::to_string(enemy.stats[kHp]), std::to_string(enemy.stats[kAim]),
          std::to_string(enemy.stats[kDodge]), fmt::to_string(fmt::join(attacks, " "))};
}

Cells attack_cells(const Attack& attack) {
  if (deals_no_damage(attack)) return {"always lands", "no damage"};
  return {std::string(aim_math_name(attack).value_or("not modelled")),
          std::string(damage_math_name(attack).value_or("not modelled"))};
}

Cells item_cells(const Item& item, const Names& attacks) {
  Cells effects;
  if (item.is_weapon()) {
    effects.push_back("weapon: " + attacks.label(std::max(item.weapon_attack, 0)));
  }
  for (std::size_t stat = 0; stat < kStatCount; ++stat) {
    const int bonus = item.bonuses[stat];
    if (bonus != 0) effects.push_back(fmt::format("{} {:+}", kStatNames[stat], bonus));
  }
  return effects.empty() ? Cells{} : Cells{fmt::to_string(fmt::join(effects, ", "))};
}

}  // namespace

Document contents_of(const Game& game, const std::string& encoding) {
  const Names items("item", game.items, encoding);
  const Names attacks("attack", game.attacks, encoding);
  constexpr Align kRight = Align::kRight;
  return {.blocks = {Heading{"Heroes"},
                     table_of(game.heroes, Names("hero", game.heroes, encoding),
                              {{"level", kRight}, {"weapon"}, {"spells"}},
                              [&](const Hero& hero) { return hero_cells(hero, items, encoding); }),
                     Heading{"Enemies"},
                     table_of(game.enemies, Names("enemy", game.enemies, encoding),
                              {{"HP", kRight}, {"Aim", kRight}, {"Dodge", kRight}, {"attacks"}},
                              enemy_cells),
                     Heading{"Attacks"},
                     table_of(game.attacks, attacks, {{"aim math"}, {"damage math"}}, attack_cells),
                     Heading{"Items"},
                     table_of(game.items, items, {{"effect"}},
                              [&](const Item& item) { return item_cells(item, attacks); })}};
}

}  // namespace truehit::ohr
