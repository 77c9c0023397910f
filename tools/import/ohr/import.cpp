#include "tools/import/ohr/import.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/commands/run/run.h"
#include "engine/report/run/case_grid.h"
#include "engine/scenario/layer.h"
#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"
#include "tools/import/ohr/heroes.h"
#include "tools/import/ohr/names.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {
namespace {

// A whole game has thousands of pairings. Their exact values are the answer, and the trials only
// have to check those.
constexpr std::uint64_t kHitTrials = 100'000;
constexpr std::uint64_t kFightTrials = 2'000;
// The solver's work grows with the square of a fight's length, and no one plays one out this far.
constexpr int kLongestFight = 50;
// Enough to find 99% of the targets that outlast it one time in 40.
constexpr std::uint64_t kLongFightTrials = 200;

// About as many as the largest scenario file holds.
constexpr std::size_t kMostPairings = 400'000;

void add_once(std::vector<int>& ids, int id) {
  if (std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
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
        item_names_("item", game.items, settings.encoding),
        chosen_attacks_(attack_names_.select(request.attacks)) {}

  ImportedScenario build() && {
    imported_ = {.name = scenario_name(request_.game, control_.loader(settings_)),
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
    // A sweep, or a limit of the user's own, could make the search for long fights as slow as a
    // run.
    const auto limits = std::ranges::count(request_.set, "max_uses", assigned_name);
    if (request_.fights && imported_.sweep.empty() && limits == 0) note_long_fights();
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
    imported_.inputs = {{"max_uses", kLongestFight},
                        {"damage_cap", game_.damage_cap},
                        {"zero_damage_when_immune", game_.zero_damage_when_immune}};
    note("A fight stops after `max_uses` uses. Where `killed` is below 100%, `uses` is too low.");
  }

  // A fight that is stopped has a `uses` that looks like any other, so its own case must say so.
  void note_long_fights() {
    const Scenario scenario = parse_scenario(scenario_text(imported_), "the imported scenario",
                                             {.trials = kLongFightTrials});
    RemarkCounts remarks;
    for (const CaseResult& result :
         run({&scenario, 1}, {.exact = false}, settings_, control_).cases) {
      const auto killed = std::ranges::find(result.outputs, "killed", &OutputResult::name);
      if (killed == result.outputs.end() || killed->hits == killed->n) continue;
      remarks.add(imported_.cases[result.group].notes.emplace_back(
          "The target can outlast the imported `max_uses`, and then `uses` is too low."));
    }
    control_.throw_if_stopped();
    remarks.write("On", "case", imported_.notes);
  }

  std::vector<int> equipment() const {
    std::vector<int> items;
    for (const std::string& text : request_.equipment) {
      const std::vector<int> ids = item_names_.matches(text);
      if (ids.size() > 1) {
        throw InputError(
            fmt::format("{} is the name of the items {}.", backticked(text), fmt::join(ids, ", ")),
            "Give one id.");
      }
      if (game_.items[ids.front()].slots.none()) {
        throw InputError(item_names_.label(ids.front()) + " is never equipped in this game.",
                         "Try another item.");
      }
      items.push_back(ids.front());
    }
    if (std::ranges::count_if(items, [&](int id) { return game_.items[id].is_weapon(); }) > 1) {
      throw InputError("a hero holds one weapon, but more than one is given.");
    }
    check_room(items);
    return items;
  }

  // By Hall's theorem, all fit unless some set of slots has more items that go nowhere else.
  void check_room(const std::vector<int>& items) const {
    for (unsigned bits = 1; bits < 1U << Slots().size(); ++bits) {
      const Slots slots(bits);
      std::vector<std::string> rivals;
      for (const int id : items) {
        if ((game_.items[id].slots & ~slots).none()) rivals.push_back(item_names_.label(id));
      }
      if (rivals.size() > slots.count()) {
        throw InputError(fmt::format("{} compete for {}.", fmt::join(rivals, " and "),
                                     counted(slots.count(), "slot")),
                         "Leave one out.");
      }
    }
  }

  Fighter hero_fighter(int id, std::string label, std::vector<int> items) {
    const Hero& hero = game_.heroes[id];
    const int level = request_.level.value_or(std::clamp(hero.default_level, 0, game_.max_level));
    const auto held =
        std::ranges::find_if(items, [&](int i) { return game_.items[i].is_weapon(); });
    const int weapon = held == items.end() ? hero.weapon : *held;
    if (held == items.end()) items.insert(items.begin(), weapon);

    Fighter fighter{.label = std::move(label),
                    .stats = battle_stats(game_, hero, level, items),
                    .element_factors = hero.element_factors,
                    .is_hero = true,
                    .attacks = {weapon_attack(game_, weapon)}};
    for (const SpellList& list : hero.spell_lists) {
      for (const Spell& spell : list.spells) {
        if (request_.spells && spell.level >= 0 && spell.level <= level) {
          add_once(fighter.attacks, spell.attack);
        }
      }
    }
    std::vector<std::string> gear(items.size());
    std::ranges::transform(items, gear.begin(), [&](int i) { return item_names_.label(i); });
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
    const Names names("hero", game_.heroes, settings_.encoding);
    std::vector<int> ids = names.select(request_.heroes);
    for (int id = 0; id < std::ssize(game_.heroes) && request_.heroes.empty(); ++id) {
      if (!trimmed(game_.heroes[id].name).empty()) ids.push_back(id);
    }
    const std::vector<int> items = reading_setting("equip", [this] { return equipment(); });
    std::vector<Fighter> fighters;
    fighters.reserve(ids.size());
    for (const int id : ids) fighters.push_back(hero_fighter(id, names.label(id), items));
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
                                                       .harmed_by_cure = enemy.harmed_by_cure});
      for (const std::vector<int>& list : enemy.attacks) {
        for (const int attack : list) add_once(fighter.attacks, attack);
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
      const std::vector<int>& attacks =
          chosen_attacks_.empty() ? attacker.attacks : chosen_attacks_;
      if (attacks.empty()) skipped_attackers_.add("it has no attacks.");
      pairings += attacks.size() * targets.size();
      if (pairings > kMostPairings) {
        throw InputError("the limit is " + counted(kMostPairings, "pairing") + '.',
                         "Choose fewer with " + setting("hero") + " or " + setting("enemy") + ".");
      }
      for (const int attack : attacks) {
        const std::string who =
            attacker.label + (names_attack ? " (" + attack_names_.label(attack) + ")" : "");
        for (const Fighter& target : targets) add_case(who, attacker, attack, target);
      }
    }
    skipped_attackers_.write("Skipped", "attacker", imported_.notes);
    skipped_pairings_.write("Skipped", "pairing", imported_.notes);
    caveats_.write("On", "case", imported_.notes);
  }

  void add_case(const std::string& who, const Fighter& attacker, int attack,
                const Fighter& target) {
    if (attack < 0 || attack >= std::ssize(game_.attacks)) {
      skipped_pairings_.add("the attack does not exist.");
      return;
    }
    const Pairing pairing{game_, attacker, game_.attacks[attack], target, request_.fights};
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
  std::vector<int> chosen_attacks_;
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
