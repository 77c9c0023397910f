#include "tools/import/ohr/import.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/run/case_grid.h"
#include "engine/text/error.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"
#include "tools/import/ohr/equipment.h"
#include "tools/import/ohr/fight_plan.h"
#include "tools/import/ohr/heroes.h"
#include "tools/import/ohr/names.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {
namespace {

// A whole game has thousands of pairings. Their exact values are the answer, and the trials only
// have to check those.
constexpr std::uint64_t kHitTrials = 100'000;
constexpr std::uint64_t kFightTrials = 2'000;

// The most that ohr-fight takes.
constexpr int kMaxUses = 100'000;

// About as many as the largest scenario file holds.
constexpr std::size_t kMostPairings = 400'000;

// The first way to come by an attack is the one that counts.
void add_once(std::vector<KnownAttack>& attacks, KnownAttack attack) {
  if (std::ranges::count(attacks, attack.id, &KnownAttack::id) == 0) attacks.push_back(attack);
}

// The weapon's attack, and with `spells` all others that the hero has at `level`.
std::vector<KnownAttack> attacks_of(const Hero& hero, int weapon_attack, int level, bool spells) {
  std::vector<KnownAttack> attacks;
  std::vector<int> off_menu;
  const auto add = [&](int id, bool is_on_menu, Access access) {
    is_on_menu ? add_once(attacks, {id, access}) : off_menu.push_back(id);
  };
  add(weapon_attack, hero.menu.has_weapon, Access::kDirect);
  if (spells) {
    for (const int id : hero.menu.attacks) add_once(attacks, {id});
    for (std::size_t list = 0; list < hero.spell_lists.size(); ++list) {
      for (const Spell& spell : hero.spell_lists[list].spells) {
        if (spell.level < 0 || spell.level > level) continue;
        add(spell.attack, hero.menu.spell_lists[list], Access::kSpellList);
      }
    }
  }
  for (const int id : off_menu) add_once(attacks, {id, Access::kOffMenu});
  return attacks;
}

class GameImporter {
 public:
  GameImporter(const Game& game, const ImportRequest& request, const Settings& settings,
               const Control& control)
      : game_(game),
        request_(request),
        settings_(settings),
        control_(control),
        attack_names_("attack", game.attacks, settings.encoding),
        item_names_("item", game.items, settings.encoding) {
    for (const int id : attack_names_.select(request.attacks)) {
      chosen_attacks_.push_back({id, Access::kRequested});
    }
  }

  ImportedScenario build() && {
    imported_ = {.name = request_.name ? *request_.name
                                       : scenario_name(request_.game, control_.loader(settings_)),
                 .notes = game_.warnings};
    choose_rule();
    std::vector<Fighter> attackers = heroes();
    std::vector<Fighter> targets = enemies();
    if (request_.enemies_attack) std::swap(attackers, targets);
    pair_up(attackers, targets);
    if (imported_.cases.empty()) {
      throw InputError(
          "there is nothing to import.",
          setting("list") + fmt::format(" shows the heroes and enemies to choose from.\n{}",
                                        fmt::join(imported_.notes, "\n")));
    }
    apply_assignments(imported_, request_.set);
    if (request_.fights) plan_fights(imported_, control_);
    return std::move(imported_);
  }

 private:
  void note(std::string line) { imported_.notes.push_back(std::move(line)); }

  void choose_rule() {
    if (const auto least = request_.min_hit) {
      imported_.claims = {{{"of", "hit"}, {"min", *least}}};
    }
    imported_.rule = {request_.fights ? "ohr-fight" : "ohr-engine"};
    imported_.trials = request_.fights ? kFightTrials : kHitTrials;
    if (!request_.fights) return;

    if (request_.min_hit) {
      imported_.rule = {"use \"ohr-fight\"", "output hit = lands(roll_kind, offence, evasion)"};
    }
    imported_.inputs = {{"max_uses", kMaxUses},
                        {"damage_cap", game_.damage_cap},
                        {"zero_damage_when_immune", game_.zero_damage_when_immune}};
    note("The target stands still: its attacks and counterattacks, and scripts, are not counted.");
  }

  Fighter hero_fighter(int id, std::string label, const Equipment& equipment) {
    const Hero& hero = game_.heroes[id];
    const int level = request_.level.value_or(std::clamp(hero.default_level, 0, game_.max_level));
    const int weapon = equipment.weapon.value_or(hero.weapon);
    std::vector<int> items{weapon};
    std::vector<std::string> gear{item_names_.label(weapon)};
    for (const int item : equipment.armour) {
      items.push_back(item);
      gear.push_back(item_names_.label(item) + (game_.items[item].is_weapon() ? " as armour" : ""));
    }
    Fighter fighter{
        .label = std::move(label),
        .stats = battle_stats(game_, hero, level, items),
        .element_factors = hero.element_factors,
        .is_hero = true,
        .attacks = attacks_of(hero, weapon_attack(game_, weapon), level, request_.spells)};
    const bool is_guess = !request_.level && hero.default_level < 0;
    note(fmt::format(
        "{}: level {}{}, with {}.", fighter.label, level,
        is_guess ? (" (assumed: see " + setting("level") + ")").spelled(request_.spelling) : "",
        fmt::join(gear, ", ")));
    return fighter;
  }

  std::vector<Fighter> heroes() {
    if (request_.level > game_.max_level) {
      throw InputError(setting("level") +
                       fmt::format(": the game's maximum level is {}.", game_.max_level));
    }
    if (request_.level > game_.level_cap) {
      note(fmt::format("Heroes stop at level {}, unless a script raises the game's level cap.",
                       game_.level_cap));
    }
    if (game_.has_level_up_bug) {
      note("The game's level-up bug adds equipment bonuses at each level, which is not counted.");
    }
    const Names names("hero", game_.heroes, settings_.encoding);
    std::vector<int> ids = names.select(request_.heroes);
    for (int id = 0; id < std::ssize(game_.heroes) && request_.heroes.empty(); ++id) {
      if (!trimmed(game_.heroes[id].name).empty()) ids.push_back(id);
    }
    const Equipment equipment =
        reading_setting("equip", [this] { return equip(game_, item_names_, request_.equipment); });
    std::vector<Fighter> fighters;
    fighters.reserve(ids.size());
    for (const int id : ids) fighters.push_back(hero_fighter(id, names.label(id), equipment));
    return fighters;
  }

  std::vector<Fighter> enemies() {
    const Names names("enemy", game_.enemies, settings_.encoding);
    std::vector<int> ids = names.select(request_.enemies);
    if (ids.empty()) {
      for (int id = 0; id < std::ssize(game_.enemies); ++id) {
        if (!game_.enemies[id].is_blank()) ids.push_back(id);
      }
      if (const std::size_t blanks = game_.enemies.size() - ids.size(); blanks > 0) {
        note("Left out " + counted(blanks, "enemy slot") + " with no name and no stats.");
      }
    }
    std::vector<Fighter> fighters;
    for (const int id : ids) {
      const Enemy& enemy = game_.enemies[id];
      Fighter& fighter = fighters.emplace_back(Fighter{.label = names.label(id),
                                                       .stats = enemy.stats,
                                                       .element_factors = enemy.element_factors,
                                                       .harmed_by_cure = enemy.harmed_by_cure,
                                                       .dies_without_boss = enemy.dies_without_boss,
                                                       .untargetable = enemy.untargetable_by_heroes,
                                                       .is_requested = !request_.enemies.empty()});
      for (const std::vector<int>& list : enemy.attacks) {
        for (const int attack : list) add_once(fighter.attacks, {attack});
      }
    }
    return fighters;
  }

  void pair_up(const std::vector<Fighter>& attackers, const std::vector<Fighter>& targets) {
    // A lone weapon attack stays out of the name, so that a new weapon keeps the ids of a baseline.
    const bool names_attack =
        request_.enemies_attack || request_.spells || !chosen_attacks_.empty();
    std::size_t pairings = 0;
    for (const Fighter& attacker : attackers) {
      const std::vector<KnownAttack>& attacks =
          chosen_attacks_.empty() ? attacker.attacks : chosen_attacks_;
      if (attacks.empty()) skipped_attackers_.add("it has no attacks.");
      pairings += attacks.size() * targets.size();
      if (pairings > kMostPairings) {
        throw InputError("the limit is " + counted(kMostPairings, "pairing") + '.',
                         "Choose fewer with " + setting("hero") + " or " + setting("enemy") + ".");
      }
      for (const KnownAttack attack : attacks) {
        const std::string who =
            attacker.label + (names_attack ? " (" + attack_names_.label(attack.id) + ")" : "");
        for (const Fighter& target : targets) add_case(who, attacker, attack, target);
      }
    }
    skipped_attackers_.write("Skipped", "attacker", imported_.notes);
    skipped_pairings_.write("Skipped", "pairing", imported_.notes);
    caveats_.write("On", "case", imported_.notes);
  }

  void add_case(const std::string& who, const Fighter& attacker, KnownAttack attack,
                const Fighter& target) {
    if (attack.id < 0 || attack.id >= std::ssize(game_.attacks)) {
      skipped_pairings_.add("the attack does not exist.");
      return;
    }
    const Pairing pairing{game_,  attacker,      game_.attacks[attack.id],
                          target, attack.access, request_.fights};
    if (const auto reason = reason_to_skip(pairing)) {
      skipped_pairings_.add(*reason);
      return;
    }
    ImportedCase& entry = imported_.cases.emplace_back(case_of(pairing));
    entry.name = fmt::format("{}{}{}", who, report::kMatchupSeparator, target.label);
    for (const std::string& caveat : entry.notes) caveats_.add(caveat);
  }

  const Game& game_;
  const ImportRequest& request_;
  const Settings& settings_;
  const Control& control_;
  Names attack_names_;
  Names item_names_;
  std::vector<KnownAttack> chosen_attacks_;
  ImportedScenario imported_;
  RemarkCounts skipped_attackers_;
  RemarkCounts skipped_pairings_;
  RemarkCounts caveats_;
};

}  // namespace

ImportedScenario scenario_of(const Game& game, const ImportRequest& request,
                             const Settings& settings, const Control& control) {
  return GameImporter(game, request, settings, control).build();
}

ImportResult import_game(const ImportRequest& request, const Settings& settings,
                         const Control& control) {
  settings.check();
  const Game game = load_game(request.game, *control.files);
  return checked_result(scenario_of(game, request, settings, control), settings, control);
}

}  // namespace truehit::ohr
