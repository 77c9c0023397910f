#include "tools/import/ohr/arsenal.h"

#include <algorithm>
#include <set>

#include "engine/text/strings.h"
#include "tools/import/ohr/heroes.h"

namespace truehit::ohr {
namespace {

std::vector<KnownAttack> first_of_each(const std::vector<KnownAttack>& attacks) {
  std::set<int> seen;
  std::vector<KnownAttack> firsts;
  for (const KnownAttack attack : attacks) {
    if (seen.insert(attack.id).second) firsts.push_back(attack);
  }
  return firsts;
}

// A hero whose bit is not read is taken to be allowed, so that no weapon goes untried.
bool may_wield(const Game& game, std::size_t hero, int id) {
  const Item& item = game.items[id];
  return id == game.heroes[hero].weapon ||
         (item.is_weapon() && (hero >= item.wearers.size() || item.wearers[hero]));
}

}  // namespace

std::vector<KnownAttack> attacks_of(const Game& game, const Hero& hero, int weapon, int level,
                                    Repertoire repertoire) {
  std::vector<KnownAttack> attacks;
  std::vector<KnownAttack> off_menu;
  const auto add = [&](int id, bool is_on_menu, Access access) {
    is_on_menu ? attacks.push_back({id, access}) : off_menu.push_back({id, Access::kOffMenu});
  };
  const auto add_spells = [&](int lowest, int highest, Access access) {
    for (std::size_t list = 0; list < hero.spell_lists.size(); ++list) {
      for (const Spell& spell : hero.spell_lists[list].spells) {
        if (spell.level < lowest || spell.level > highest) continue;
        add(spell.attack, hero.menu.spell_lists[list], access);
      }
    }
  };
  add(weapon_attack(game, weapon), hero.menu.has_weapon, Access::kDirect);
  if (repertoire >= Repertoire::kLearnt) {
    for (const int id : hero.menu.attacks) add(id, true, Access::kDirect);
    add_spells(0, level, Access::kSpellList);
  }
  if (repertoire == Repertoire::kAll) {
    for (const Item& item : game.items) {
      if (item.battle_attack >= 0) add(item.battle_attack, true, Access::kItem);
    }
    add_spells(-1, game.max_level, Access::kLaterSpell);
  }
  attacks.insert(attacks.end(), off_menu.begin(), off_menu.end());
  return first_of_each(attacks);
}

std::vector<KnownAttack> attacks_of(const Enemy& enemy) {
  std::vector<KnownAttack> attacks;
  for (const std::vector<int>& list : enemy.attacks) {
    for (const int id : list) attacks.push_back({id});
  }
  return first_of_each(attacks);
}

std::vector<int> weapons_of_nobody(const Game& game) {
  std::vector<std::size_t> named;
  for (std::size_t hero = 0; hero < game.heroes.size(); ++hero) {
    if (!trimmed(game.heroes[hero].name).empty()) named.push_back(hero);
  }
  std::vector<int> weapons;
  for (int id = 0; id < std::ssize(game.items); ++id) {
    const auto wields = [&](std::size_t hero) { return may_wield(game, hero, id); };
    if (game.items[id].is_weapon() && std::ranges::none_of(named, wields)) weapons.push_back(id);
  }
  return weapons;
}

std::vector<int> weapons_of(const Game& game, int hero, const std::vector<int>& spare) {
  std::vector<int> weapons;
  for (int id = 0; id < std::ssize(game.items); ++id) {
    if (may_wield(game, hero, id) || std::ranges::binary_search(spare, id)) weapons.push_back(id);
  }
  return weapons;
}

}  // namespace truehit::ohr
