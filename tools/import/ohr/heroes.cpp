#include "tools/import/ohr/heroes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/text/numbers.h"
#include "tools/import/ohr/reload.h"

namespace truehit::ohr {
namespace {

constexpr int kSpellSlots = 24;
constexpr std::size_t kLongestHeroName = 200;

// Far past what the editor allows, and small enough that no sum of stats overflows.
constexpr double kLargestNodeValue = 1e8;

int whole_value(const ReloadNode& node) {
  if (!std::isfinite(node.number) || std::abs(node.number) > kLargestNodeValue) {
    throw damaged_game("heroes.reld is corrupted: a `" + std::string(node.name) + "` is " +
                       number_text(node.number) + '.');
  }
  return static_cast<int>(node.number);
}

// Calls visit(index, child) for the children named `name` whose own value is an index below `size`.
template <class Visit>
void for_each_indexed(const ReloadDocument& document, const ReloadNode& parent,
                      std::string_view name, std::size_t size, Visit visit) {
  for (const ReloadNode& node : document.children(parent, name)) {
    const int index = whole_value(node);
    if (index >= 0 && static_cast<std::size_t>(index) < size) visit(index, node);
  }
}

Stats stats_of_node(const ReloadDocument& document, const ReloadNode& parent) {
  Stats stats{};
  for_each_indexed(document, parent, "stat", kStatCount, [&](int stat, const ReloadNode& node) {
    stats[stat] = whole_value(document.child(node, "value"));
  });
  return stats;
}

SpellList spells_of_node(const ReloadDocument& document, const ReloadNode& parent) {
  SpellList list{.name = std::string(document.child(parent, "name").text)};
  for_each_indexed(
      document, document.child(parent, "spells"), "spell", kSpellSlots,
      [&](int slot, const ReloadNode& node) {
        const bool from_item = document.find(node, "itemlearn").has_value();
        list.spells.push_back({slot, whole_value(document.child(node, "attack")),
                               from_item ? -1 : whole_value(document.child(node, "learnlev"))});
      });
  return list;
}

BattleMenu menu_of_node(const ReloadDocument& document, const ReloadNode& parent) {
  BattleMenu menu{.has_weapon = false, .spell_lists = {}};
  for (const ReloadNode& entry : document.children(parent, "menu")) {
    const ReloadNode kind = document.child(entry, "kind");
    menu.has_weapon |= document.find(kind, "weapon").has_value();
    for_each_indexed(document, kind, "spells", menu.spell_lists.size(),
                     [&](int list, const ReloadNode&) { menu.spell_lists.set(list); });
    if (const auto attack = document.find(kind, "attack")) {
      menu.attacks.push_back(whole_value(*attack));
    }
  }
  return menu;
}

float narrowed(double factor) {
  return std::abs(factor) <= std::numeric_limits<float>::max()
             ? static_cast<float>(factor)
             : std::numeric_limits<float>::infinity();
}

Hero hero_of_node(const ReloadDocument& document, const ReloadNode& node, int element_count) {
  Hero hero{.name = std::string(document.child(node, "name").text.substr(0, kLongestHeroName)),
            .weapon = whole_value(document.child(node, "default_weapon")),
            .at_level_0 = stats_of_node(document, document.child(node, "stats_at_zero")),
            .at_level_99 = stats_of_node(document, document.child(node, "stats_at_max")),
            .element_factors = ElementFactors(element_count, 1)};
  if (const auto level = document.find(node, "default_level")) {
    hero.default_level = whole_value(*level);
  }
  if (const auto menu = document.find(node, "battle_menus")) {
    hero.menu = menu_of_node(document, *menu);
  }
  for_each_indexed(document, document.child(node, "elements"), "element", element_count,
                   [&](int element, const ReloadNode& child) {
                     if (const auto damage = document.find(child, "damage")) {
                       hero.element_factors[element] = narrowed(damage->number);
                     }
                   });
  for_each_indexed(document, document.child(node, "spell_lists"), "list", hero.spell_lists.size(),
                   [&](int list, const ReloadNode& child) {
                     hero.spell_lists[list] = spells_of_node(document, child);
                   });
  return hero;
}

const Item* find_item(const Game& game, int id) {
  return id >= 0 && id < std::ssize(game.items) ? &game.items[id] : nullptr;
}

}  // namespace

Hero read_hero(const Record& record, int element_count, bool has_element_floats) {
  constexpr auto kLowByte = Record::WideWords::kLowByte;
  Hero hero{.name = record.text(1, record.word(0), 16, kLowByte),
            .default_level = record.word(21),
            .weapon = record.word(22),
            .at_level_0 = record.stats(23, 2),
            .at_level_99 = record.stats(24, 2),
            .element_factors = has_element_floats ? record.factors(301, element_count)
                                                  : record.factors_from_bits(240, element_count)};
  std::size_t name = 243;
  std::size_t pair = 47;
  for (SpellList& list : hero.spell_lists) {
    list.name = record.text(name + 1, record.word(name), 10, kLowByte);
    name += 11;
    for (int slot = 0; slot < kSpellSlots; ++slot, pair += 2) {
      const Spell spell{slot, record.word(pair) - 1, record.word(pair + 1) - 1};
      if (spell.attack >= 0) list.spells.push_back(spell);
    }
  }
  return hero;
}

void read_newer_heroes(std::string_view document, Game& game) {
  const ReloadDocument heroes(document);
  for_each_indexed(heroes, heroes.root(), "hero", game.heroes.size(),
                   [&](int id, const ReloadNode& node) {
                     game.heroes[id] = hero_of_node(heroes, node, game.element_count);
                   });
}

Stats stats_at_level(const Hero& hero, int level) {
  Stats stats{};
  for (std::size_t stat = 0; stat < kStatCount; ++stat) {
    const double base = hero.at_level_0[stat];
    const double step = (hero.at_level_99[stat] - base) / 275.222;
    // In the OHRRPGCE's order, and with halves to even.
    stats[stat] = static_cast<int>(std::rint((0.8 + level / 50.0) * level * step + base + 0.1));
  }
  return stats;
}

Stats battle_stats(const Game& game, const Hero& hero, int level, std::span<const int> items) {
  Stats stats = stats_at_level(hero, level);
  for (std::size_t stat = 0; stat < kStatCount; ++stat) {
    for (const int id : items) {
      if (const Item* item = find_item(game, id)) stats[stat] += item->bonuses[stat];
    }
    if (game.stat_caps[stat] > 0) stats[stat] = std::min(stats[stat], game.stat_caps[stat]);
    if (game.floors_stats_at_zero) stats[stat] = std::max(stats[stat], 0);
  }
  return stats;
}

int weapon_attack(const Game& game, int item) {
  const Item* weapon = find_item(game, item);
  return weapon != nullptr ? std::max(weapon->weapon_attack, 0) : 0;
}

}  // namespace truehit::ohr
