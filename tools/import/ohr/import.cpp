#include "tools/import/ohr/import.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "engine/report/run/case_grid.h"
#include "engine/scenario/layer.h"
#include "engine/text/error.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"
#include "tools/import/ohr/arsenal.h"
#include "tools/import/ohr/chains.h"
#include "tools/import/ohr/coverage.h"
#include "tools/import/ohr/equipment.h"
#include "tools/import/ohr/fight_plan.h"
#include "tools/import/ohr/heroes.h"
#include "tools/import/ohr/levels.h"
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
constexpr std::size_t kMostChainedAttacks = 2'000'000;

// Pairings are checked in batches, since each check loads the rule.
constexpr std::size_t kPairingsPerCheck = 1'000;

// A pairing, before its levels are joined.
struct Draft {
  std::string name;
  std::vector<CaseAtLevel> cases;
  std::string skipped;  // why it lacks some level, if it does
};

std::string only_a_chain_harms(const std::string& uncounted_harm, bool is_swept = false) {
  return fmt::format("only a chain could do harm{}. {}",
                     is_swept ? ", in some or all of the sweep" : "", uncounted_harm);
}

// A hero with one weapon, or an enemy.
struct Entrant {
  std::vector<Fighter> by_level;  // just one, unless it is a hero at several levels
  std::string weapon;             // its label, if the names of cases need it

  const Fighter& at(std::size_t step) const { return by_level[by_level.size() > 1 ? step : 0]; }
};

void check_request(const ImportRequest& request) {
  if (request.uses && !request.fights) {
    throw InputError(setting("uses") + " bounds the length of fights.",
                     "Add " + setting("fights") + ".");
  }
  const auto refuse_both = [](const char* first, const char* second, const char* reason) {
    throw InputError(setting(first) + " cannot go with " + setting(second) + ", " + reason,
                     "Leave one out.");
  };
  if (request.enemies_attack && (request.all_weapons || request.all_attacks)) {
    refuse_both(request.all_weapons ? "all-weapons" : "all-attacks", "enemies-attack",
                "since it chooses the heroes' attacks.");
  }
  if (request.all_attacks && !request.attacks.empty()) {
    refuse_both("all-attacks", "attack", "since both choose the attacks.");
  }
  for (const std::string& assignment : request.set) {
    if (assigned_name(assignment) != kLevelInput) continue;
    throw InputError(setting("set") + " cannot give the level, since stats change with it.",
                     "Use " + setting("level") + ".");
  }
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
    check_request(request_);
    imported_ = {.name = request_.name ? *request_.name
                                       : scenario_name(request_.game, control_.loader(settings_)),
                 .description = coverage_of(request_),
                 .notes = game_.warnings};
    choose_rule();
    std::vector<Entrant> attackers = heroes();
    std::vector<Entrant> targets = enemies();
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

  bool sweeps_level() const { return request_.levels.size() > 1; }

  void choose_rule() {
    if (const auto least = request_.min_hit) {
      imported_.claims = {{{"of", "hit"}, {"min", *least}}};
    }
    if (const auto bounds = request_.uses) {
      Members& claim = imported_.claims.emplace_back(Members{{"of", "uses"}});
      if (bounds->fewest) claim.push_back({"min", *bounds->fewest});
      if (bounds->most) claim.push_back({"max", *bounds->most});
    }
    const std::string built_in = request_.fights ? "ohr-fight" : "ohr-engine";
    imported_.rule = {"use \"" + built_in + '"'};
    // A built-in rule cannot declare it, since the rules that use one may have that name already.
    if (sweeps_level()) imported_.rule.push_back(fmt::format("input {}: int 0..99", kLevelInput));
    if (request_.fights && request_.min_hit) {
      imported_.rule.emplace_back("output hit = lands(roll_kind, offence, evasion)");
    }
    if (imported_.rule.size() == 1) imported_.rule = {built_in};
    imported_.trials = request_.fights ? kFightTrials : kHitTrials;
    if (!request_.fights) return;

    imported_.inputs = {{"max_uses", kMaxUses},
                        {"damage_cap", game_.damage_cap},
                        {"zero_damage_when_immune", game_.zero_damage_when_immune}};
    note("The target stands still: its attacks and counterattacks, and scripts, are not counted.");
  }

  void add_hero(int id, const std::string& label, const Equipment& equipment,
                const std::vector<int>& other_weapons, std::vector<Entrant>& entrants) {
    const Hero& hero = game_.heroes[id];
    std::vector<int> levels = request_.levels;
    if (levels.empty()) levels = {std::clamp(hero.default_level, 0, game_.max_level)};
    const auto add_with = [&](int weapon, Repertoire repertoire, bool names_weapon) {
      std::vector<int> items = equipment.armour;
      items.push_back(weapon);
      Entrant& entrant = entrants.emplace_back();
      if (names_weapon) entrant.weapon = item_names_.label(weapon);
      for (const int level : levels) {
        entrant.by_level.push_back({.label = label,
                                    .stats = battle_stats(game_, hero, level, items),
                                    .element_factors = hero.element_factors,
                                    .is_hero = true,
                                    .attacks = attacks_of(game_, hero, weapon, level, repertoire)});
      }
    };
    const int own = equipment.weapon.value_or(hero.weapon);
    const Repertoire usual = request_.spells ? Repertoire::kLearnt : Repertoire::kWeapon;
    add_with(own, request_.all_attacks ? Repertoire::kAll : usual, request_.all_weapons);
    std::vector<std::string> others;
    for (const int weapon : other_weapons) {
      if (weapon == own) continue;
      add_with(weapon, Repertoire::kWeapon, true);
      others.push_back(item_names_.label(weapon));
    }

    std::vector<std::string> gear{item_names_.label(own)};
    for (const int item : equipment.armour) {
      gear.push_back(item_names_.label(item) + (game_.items[item].is_weapon() ? " as armour" : ""));
    }
    const bool is_guess = request_.levels.empty() && hero.default_level < 0;
    note(fmt::format(
        "{}: {}{}, with {}.{}", label, levels_text(levels),
        is_guess ? (" (assumed: see " + setting("level") + ")").spelled(request_.spelling) : "",
        fmt::join(gear, ", "),
        others.empty() ? "" : fmt::format(" Other weapons: {}.", fmt::join(others, ", "))));
  }

  std::vector<Entrant> heroes() {
    const int highest = request_.levels.empty() ? 0 : request_.levels.back();
    if (highest > game_.max_level) {
      throw InputError(setting("level") +
                       fmt::format(": the game's maximum level is {}.", game_.max_level));
    }
    if (highest > game_.level_cap) {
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
    const bool tries_weapons = request_.all_weapons || request_.all_attacks;
    const std::vector<int> spare = tries_weapons ? weapons_of_nobody(game_) : std::vector<int>();
    if (!spare.empty()) {
      note("The game lets no hero equip " + counted(spare.size(), "weapon") +
           ", which a script could still hand out, so each hero is tried with those too.");
    }
    std::vector<Entrant> entrants;
    for (const int id : ids) {
      const std::vector<int> weapons =
          tries_weapons ? weapons_of(game_, id, spare) : std::vector<int>();
      check_size(entrants.size() + weapons.size());
      add_hero(id, names.label(id), equipment, weapons, entrants);
    }
    return entrants;
  }

  std::vector<Entrant> enemies() {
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
    std::vector<Entrant> entrants;
    for (const int id : ids) {
      const Enemy& enemy = game_.enemies[id];
      entrants.emplace_back().by_level.push_back({.label = names.label(id),
                                                  .stats = enemy.stats,
                                                  .element_factors = enemy.element_factors,
                                                  .harmed_by_cure = enemy.harmed_by_cure,
                                                  .dies_without_boss = enemy.dies_without_boss,
                                                  .untargetable = enemy.untargetable_by_heroes,
                                                  .is_requested = !request_.enemies.empty(),
                                                  .attacks = attacks_of(enemy)});
    }
    return entrants;
  }

  std::size_t level_count() const { return std::max<std::size_t>(request_.levels.size(), 1); }

  static InputError too_many(std::size_t limit, std::string_view noun) {
    return InputError("the limit is " + counted(limit, noun) + '.',
                      "Choose fewer with " + setting("hero") + " or " + setting("enemy") + ".");
  }

  void check_size(std::size_t pairings) const {
    if (pairings > kMostPairings) throw too_many(kMostPairings, "pairing");
    if (pairings * level_count() > kMaxCases) throw too_many(kMaxCases, "case");
  }

  const std::vector<KnownAttack>& attacks_used_by(const Fighter& attacker) const {
    return chosen_attacks_.empty() ? attacker.attacks : chosen_attacks_;
  }

  void pair_up(const std::vector<Entrant>& attackers, const std::vector<Entrant>& targets) {
    // A lone weapon attack stays out of the name, so that a new weapon keeps the ids of a baseline.
    const bool names_attack = request_.enemies_attack || request_.spells || request_.all_attacks ||
                              !chosen_attacks_.empty();
    std::size_t pairings = 0;
    for (const Entrant& attacker : attackers) {
      // No attack is lost with a level, so the highest has them all.
      pairings += attacks_used_by(attacker.by_level.back()).size() * targets.size();
    }
    check_size(pairings);
    for (const Entrant& attacker : attackers) {
      const Fighter& strongest = attacker.by_level.back();
      if (attacks_used_by(strongest).empty()) skipped_attackers_.add("it has no attacks.");
      for (const KnownAttack attack : attacks_used_by(strongest)) {
        control_.throw_if_stopped();
        std::vector<std::string> means;
        if (!attacker.weapon.empty()) means.push_back(attacker.weapon);
        if (names_attack) means.push_back(attack_names_.label(attack.id));
        const std::string who =
            means.empty() ? strongest.label
                          : fmt::format("{} ({})", strongest.label, fmt::join(means, ", "));
        for (const Entrant& target : targets) add_pairing(who, attacker, attack.id, target);
      }
    }
    add_drafts();
    skipped_attackers_.write("Skipped", "attacker", imported_.notes);
    skipped_pairings_.write("Skipped", "pairing", imported_.notes);
    skipped_levels_.write("Skipped some levels of", "pairing", imported_.notes);
    caveats_.write("On", sweeps_level() ? "pairing" : "case", imported_.notes);
  }

  void add_pairing(const std::string& who, const Entrant& attacker, int attack,
                   const Entrant& target) {
    if (attack < 0 || attack >= std::ssize(game_.attacks)) {
      skipped_pairings_.add("the attack does not exist.");
      return;
    }
    Draft draft{fmt::format("{}{}{}", who, report::kMatchupSeparator, target.at(0).label)};
    for (std::size_t step = 0; step < level_count(); ++step) {
      const std::vector<KnownAttack>& known = attacks_used_by(attacker.at(step));
      const auto found = std::ranges::find(known, attack, &KnownAttack::id);
      if (found == known.end()) continue;
      const Pairing pairing{game_,           attacker.at(step), game_.attacks[attack],
                            target.at(step), found->access,     request_.fights};
      if (const auto reason = reason_to_skip(pairing)) {
        draft.skipped = *reason;
        continue;
      }
      ImportedCase entry = case_of(pairing);
      const Chains chains = request_.fights ? add_chains(pairing, entry) : Chains();
      if (!chains.has_blow && !chains.uncounted_harm.empty()) {
        draft.skipped = only_a_chain_harms(chains.uncounted_harm);
        continue;
      }
      chained_attacks_ += chains.attacks;
      draft.cases.push_back(
          {sweeps_level() ? request_.levels[step] : 0, std::move(entry), chains.uncounted_harm});
    }
    if (chained_attacks_ > kMostChainedAttacks) {
      throw too_many(kMostChainedAttacks, "chained attack");
    }
    drafts_.push_back(std::move(draft));
    if (drafts_.size() == kPairingsPerCheck) add_drafts();
  }

  // Where the counted blows come to nothing, as against an immune target, the rule would say that
  // the target cannot be killed. That is not known if a chain is left out.
  void skip_harmless_blows() {
    ImportedScenario doubtful{
        .name = imported_.name, .rule = imported_.rule, .inputs = imported_.inputs};
    for (const Draft& draft : drafts_) {
      for (const CaseAtLevel& each : draft.cases) {
        if (each.uncounted_harm.empty()) continue;
        doubtful.cases.push_back({std::to_string(doubtful.cases.size()), each.found.inputs});
      }
    }
    if (doubtful.cases.empty()) return;
    apply_assignments(doubtful, request_.set);
    const std::vector<bool> harmless = harmless_fights(doubtful, control_);
    std::size_t next = 0;
    for (Draft& draft : drafts_) {
      for (CaseAtLevel& each : std::exchange(draft.cases, {})) {
        if (!each.uncounted_harm.empty() && harmless[next++]) {
          draft.skipped = only_a_chain_harms(each.uncounted_harm, !doubtful.sweep.empty());
        } else {
          draft.cases.push_back(std::move(each));
        }
      }
    }
  }

  void add_drafts() {
    skip_harmless_blows();
    for (auto& [name, cases, skipped] : drafts_) {
      if (!skipped.empty()) (cases.empty() ? skipped_pairings_ : skipped_levels_).add(skipped);
      if (cases.empty()) continue;
      for (const std::string& caveat : distinct_notes(cases)) caveats_.add(caveat);
      ImportedCase& entry = imported_.cases.emplace_back(
          sweeps_level() ? swept_over_levels(cases) : std::move(cases.front().found));
      entry.name = std::move(name);
    }
    drafts_.clear();
  }

  const Game& game_;
  const ImportRequest& request_;
  const Settings& settings_;
  const Control& control_;
  Names attack_names_;
  Names item_names_;
  std::vector<KnownAttack> chosen_attacks_;
  ImportedScenario imported_;
  std::vector<Draft> drafts_;
  RemarkCounts skipped_attackers_;
  RemarkCounts skipped_pairings_;
  RemarkCounts skipped_levels_;
  RemarkCounts caveats_;
  std::size_t chained_attacks_ = 0;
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
