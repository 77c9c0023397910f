#include "tools/import/ohr/list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/report/document/columns.h"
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
void print_things(Page& page, const std::string& title, const std::vector<Thing>& things,
                  std::vector<Column> headings, CellsOf cells_of) {
  headings.insert(headings.begin(), {{"id", Align::kRight}, {"name"}});
  Columns columns(std::move(headings));
  for (std::size_t id = 0; id < things.size(); ++id) {
    std::vector<StyledText> row{{std::to_string(id)}, {readable_name(things[id].name)}};
    for (std::string& cell : cells_of(things[id])) row.push_back({std::move(cell)});
    if (row.size() > 2) columns.add_row(std::move(row));
  }
  page.line({{title, Tone::kStrong}});
  columns.print(page);
  page.line();
}

Cells hero_cells(const Hero& hero, const Names& items) {
  if (hero.name.empty() && hero.at_level_99 == Stats{}) return {};
  Cells lists;
  for (const SpellList& list : hero.spell_lists) {
    Cells attacks;
    for (const Spell& spell : list.spells) attacks.push_back(std::to_string(spell.attack));
    if (attacks.empty()) continue;
    if (const std::string name = readable_name(list.name); !name.empty()) {
      attacks.insert(attacks.begin(), name + ':');
    }
    lists.push_back(fmt::format("{}", fmt::join(attacks, " ")));
  }
  return {hero.default_level < 0 ? "party's" : std::to_string(hero.default_level),
          items.label(hero.weapon), fmt::format("{}", fmt::join(lists, "; "))};
}

Cells enemy_cells(const Enemy& enemy) {
  if (is_blank(enemy)) return {};
  std::set<int> attacks;
  for (const std::vector<int>& list : enemy.attacks) attacks.insert(list.begin(), list.end());
  return {std::to_string(enemy.stats[kHp]), std::to_string(enemy.stats[kAim]),
          std::to_string(enemy.stats[kDodge]), fmt::format("{}", fmt::join(attacks, " "))};
}

Cells attack_cells(const Attack& attack) {
  if (deals_no_damage(attack)) return {"always lands", "no damage"};
  return {std::string(aim_math_name(attack).value_or("not modelled")),
          std::string(damage_math_name(attack).value_or("not modelled"))};
}

Cells item_cells(const Item& item, const Names& attacks) {
  Cells effects;
  if (item.is_weapon())
    effects.push_back("weapon: " + attacks.label(std::max(item.weapon_attack, 0)));
  for (std::size_t stat = 0; stat < kStatCount; ++stat) {
    const int bonus = item.bonuses[stat];
    if (bonus != 0) effects.push_back(fmt::format("{} {:+}", kStatNames[stat], bonus));
  }
  return effects.empty() ? Cells{} : Cells{fmt::format("{}", fmt::join(effects, ", "))};
}

}  // namespace

void print_contents(Page& page, const Game& game) {
  const Names items("item", game.items);
  const Names attacks("attack", game.attacks);
  print_things(page, "Heroes", game.heroes, {{"level", Align::kRight}, {"weapon"}, {"spells"}},
               [&](const Hero& hero) { return hero_cells(hero, items); });
  print_things(
      page, "Enemies", game.enemies,
      {{"HP", Align::kRight}, {"Aim", Align::kRight}, {"Dodge", Align::kRight}, {"attacks"}},
      enemy_cells);
  print_things(page, "Attacks", game.attacks, {{"aim math"}, {"damage math"}}, attack_cells);
  print_things(page, "Items", game.items, {{"effect"}},
               [&](const Item& item) { return item_cells(item, attacks); });
}

}  // namespace truehit::ohr
