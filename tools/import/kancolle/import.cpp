#include "tools/import/kancolle/import.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/scenario/layer.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/battle/battle.h"
#include "tools/import/kancolle/gear.h"
#include "tools/import/kancolle/ship_kind.h"

namespace truehit::kancolle {
namespace {

constexpr std::uint64_t kNightTrials = 1'000'000;
constexpr int kStarShellType = 33;

struct Ship {
  std::string label;
  const DeckShip& held;
  const MasterShip& master;
  std::vector<Gear> gear;

  int level() const { return held.level.value_or(kAssumedLevel); }

  template <class Test>
  bool carries(Test test) const {
    return std::ranges::any_of(gear, test);
  }
};

bool is_flying_zuiun(const Gear& item) {
  return is_night_zuiun(item) && item.has_planes;
}

Ship identify(const DeckShip& held, int fleet, const Master& master) {
  const std::string place = fmt::format("fleet {}, ship {}", fleet, held.position);
  const MasterShip& known = ship_with_id(master, held.id, place);
  // With its place in the label, two copies of a ship get different case ids.
  Ship ship{fmt::format("{}-{} {}", fleet, held.position, known.name), held, known};
  for (const DeckItem& item : held.items) {
    ship.gear.push_back(gear_of(item, known, master, place));
  }
  return ship;
}

// Every ship lends its night gear to the fleet, even one that the rule does not cover.
Members night_gear(const std::vector<Ship>& fleet) {
  int star_shells = 0;
  bool searchlight = false;
  std::vector<Members> recons;
  for (const Ship& ship : fleet) {
    if (ship.carries([](const Gear& item) { return item.master->type == kStarShellType; })) {
      ++star_shells;
    }
    for (const Gear& item : ship.gear) {
      searchlight = searchlight || is_one_of(item.master->type, {29, 42});
      if (is_night_recon(item) && item.has_planes) {
        recons.push_back({{"accuracy", item.master->accuracy},
                          {"los", item.master->los},
                          {"level", ship.level()}});
      }
    }
  }
  return {{"fleet.star_shells", star_shells},
          {"fleet.searchlight", searchlight},
          {"fleet.night_recons", recons}};
}

Members ship_inputs(const Ship& ship, const ShipStats& stats) {
  const DeckShip& held = ship.held;
  const int firepower = held.firepower.value_or(stats.firepower + held.ribbon_firepower +
                                                gear_total(ship.gear, &MasterItem::firepower));
  const int torpedo = held.torpedo.value_or(stats.torpedo + held.ribbon_torpedo +
                                            gear_total(ship.gear, &MasterItem::torpedo));
  Members inputs{{"attacker.type", std::string(type_name(ship.master))},
                 {"attacker.level", ship.level()},
                 {"attacker.luck", held.luck.value_or(stats.starting_luck)},
                 {"attacker.firepower", std::max(firepower, 0)},
                 {"attacker.torpedo", std::max(torpedo, 0)},
                 {"attacker.gear", gear_records(ship.gear)}};
  if (ship.carries(is_night_zuiun)) {
    inputs.push_back({"attacker.planes_left", ship.carries(is_flying_zuiun)});
  }
  return inputs;
}

std::optional<std::string_view> reason_to_skip(const MasterShip& ship, bool is_main_fleet) {
  if (is_main_fleet) return "in a combined fleet, the escort fights the night battle";
  if (kind_of(ship) == ShipKind::kCarrier) return "the rule does not cover carriers";
  if (kind_of(ship) == ShipKind::kSubmarine) return "the rule does not cover submarines";
  if (type_name(ship).empty()) return "the rule does not know its type of ship";
  return std::nullopt;
}

// What a deck never holds. The target is a made-up heavy cruiser.
Members example_battle() {
  return {{"target.type", "CA"},
          {"target.hp", 80},
          {"target.armour", 70},
          {"target.evasion", 60},
          {"target.luck", 20},
          {"target.formation", "line_ahead"},
          {"target.morale", 49},
          {"target.fuel", 100},
          {"target.searchlight", false},
          {"enemy.star_shells", 0},
          {"enemy.searchlight", false},
          {"battle.night_only", false},
          {"attacker.formation", "line_ahead"},
          {"attacker.morale", 49},
          {"attacker.hp_percent", 100},
          {"attacker.ammo", 100}};
}

std::string plain_text(const Member::Value& example) {
  if (const bool* truth = std::get_if<bool>(&example)) return fmt::to_string(*truth);
  if (const int* number = std::get_if<int>(&example)) return fmt::to_string(*number);
  return std::get<std::string>(example);
}

class DeckImporter {
 public:
  DeckImporter(const Deck& deck, const ImportRequest& request)
      : deck_(deck), spelling_(request.spelling), assignments_(request.set) {
    // The rule has a formation for each half of vanguard, and only the deck knows who is in which.
    is_vanguard_ =
        std::erase_if(assignments_, [](const std::string& assignment) {
          return assigned_name(assignment) == "attacker.formation" &&
                 lowered(trimmed(assignment.substr(assignment.find('=') + 1))) == "vanguard";
        }) > 0;
  }

  ImportedScenario build(const Master& master) && {
    imported_ = {.name = "deck", .rule = {"kancolle-night-attack"}, .trials = kNightTrials};
    assume_battle();
    for (const DeckFleet& fleet : deck_.fleets) {
      std::vector<Ship> ships;
      ships.reserve(fleet.ships.size());
      for (const DeckShip& ship : fleet.ships) {
        ships.push_back(identify(ship, fleet.number, master));
      }
      add_fleet(ships, deck_.is_combined ? fleet.number : 0);
    }
    if (imported_.cases.empty()) {
      throw InputError(fmt::format("there is nothing to import.\n{}", fmt::join(skips_, "\n")));
    }
    imported_.notes.insert(imported_.notes.end(), skips_.begin(), skips_.end());
    apply_assignments(imported_, assignments_);
    return std::move(imported_);
  }

 private:
  void note(const Message& line) { imported_.notes.push_back(line.spelled(spelling_)); }

  bool is_set(std::string_view input) const {
    return (is_vanguard_ && input == "attacker.formation") ||
           std::ranges::any_of(assignments_, [&](const std::string& assignment) {
             return assigned_name(assignment) == input;
           });
  }

  void assume_battle() {
    std::vector<std::string> assumed;
    for (Member& input : example_battle()) {
      if (is_set(input.key)) continue;
      assumed.push_back(fmt::format("{}={}", input.key, plain_text(input.value)));
      imported_.inputs.push_back(std::move(input));
    }
    if (!assumed.empty()) {
      note("Assumed, as an example to change with " + setting("set") +
           fmt::format(": {}", fmt::join(assumed, " ")));
    }
    if (deck_.has_sortie) note("The deck's sortie, with its enemies and formations, is not used.");
  }

  // `part` is 1 for the main fleet of a combined one, and 2 for its escort.
  void add_fleet(const std::vector<Ship>& ships, int part) {
    const Members shared = night_gear(ships);
    bool follows_zuiun = false;
    for (std::size_t index = 0; index < ships.size(); ++index) {
      const Ship& ship = ships[index];
      const auto reason = reason_to_skip(ship.master, part == 1);
      if (reason || !ship.master.stats) {
        skips_.push_back(fmt::format("Skipped {}: {}.", ship.label,
                                     reason.value_or("the master data has no stats for it")));
        continue;
      }
      ImportedCase entry{.name = ship.label, .inputs = ship_inputs(ship, *ship.master.stats)};
      entry.inputs.insert(entry.inputs.end(), shared.begin(), shared.end());
      if (index == 0) entry.inputs.push_back({"attacker.flagship", true});
      if (part == 2) entry.inputs.push_back({"battle.combined", true});
      if (is_vanguard_) {
        entry.inputs.push_back(
            {"attacker.formation", index < ships.size() / 2 ? "vanguard_top" : "vanguard_bottom"});
      } else if (part == 2 && !is_set("attacker.formation")) {
        entry.inputs.push_back({"attacker.formation", "cf4"});
        entry.notes.emplace_back("Assumed attacker.formation=cf4, for a combined fleet.");
      }
      add_caveats(ship, follows_zuiun, entry.notes);
      follows_zuiun = follows_zuiun || ship.carries(is_flying_zuiun);
      for (const std::string& caveat : entry.notes) note(ship.label + ": " + caveat);
      imported_.cases.push_back(std::move(entry));
    }
    const bool has_recon = !std::get<std::vector<Members>>(shared.back().value).empty();
    if (has_recon && part != 1 && !is_set("fleet.night_recons")) {
      note("Assumed that the air state lets night recons fly. If not: " +
           setting("set", "fleet.night_recons=[]"));
    }
  }

  void add_caveats(const Ship& ship, bool follows_zuiun, std::vector<std::string>& notes) const {
    std::vector<std::string_view> assumed;
    if (!ship.held.level && !is_set("attacker.level")) assumed.emplace_back("level 99");
    if (!ship.held.luck && !is_set("attacker.luck")) assumed.emplace_back("starting luck");
    if ((!ship.held.firepower && !is_set("attacker.firepower")) ||
        (!ship.held.torpedo && !is_set("attacker.torpedo"))) {
      assumed.emplace_back("full modernisation without ship-specific gear bonuses");
    }
    if (!assumed.empty()) notes.push_back(fmt::format("Assumed {}.", fmt::join(assumed, ", ")));

    if (has_unknown_fit(ship.master, ship.gear) && !is_set("attacker.fit")) {
      notes.emplace_back("Gun fit is not counted: set attacker.fit and attacker.power_fit.");
    }
    if (follows_zuiun && !is_set("after_zuiun")) {
      notes.emplace_back("An earlier ship's night Zuiun cut-in is not counted: see after_zuiun.");
    }
  }

  const Deck& deck_;
  Spelling spelling_;
  std::vector<std::string> assignments_;
  bool is_vanguard_ = false;
  ImportedScenario imported_;
  std::vector<std::string> skips_;
};

void check_battle_settings(const ImportRequest& request) {
  if (!request.enemies.empty()) {
    if (request.data) return;
    throw InputError(setting("enemy") + " needs the enemies' stats, which the master data lacks.",
                     "Add " + setting("data", "FOLDER") +
                         ", with the tables from the folder `wiki` of kcwiki/kancolle-data.");
  }
  if (request.swaps.empty() && !request.fleet && !request.data) return;
  throw InputError(setting(!request.swaps.empty() ? "swap"
                           : request.fleet        ? "fleet"
                                                  : "data") +
                       " is for a whole battle, which needs an enemy.",
                   "Add " + setting("enemy", "1548,1594") +
                       " with your enemies' ids or names, or " + setting("enemy", "sortie") +
                       " for the last battle of the deck's sortie.");
}

}  // namespace

ImportedScenario scenario_of(const Deck& deck, const Master& master, const ImportRequest& request) {
  return DeckImporter(deck, request).build(master);
}

ImportResult import_deck(const ImportRequest& request, const Settings& settings,
                         const Control& control) {
  settings.check();
  check_battle_settings(request);
  if (request.name && trimmed(*request.name).empty()) {
    throw InputError(setting("name") + " is blank.", "Give a name, or leave it out.");
  }
  const Loader loader = control.loader(settings);
  const bool is_pasted =
      is_pasted_deck(request.deck) && control.files->kind(request.deck) != Files::Kind::kFile;
  const bool is_file = !is_pasted && request.deck != "-";
  const Deck deck = read_deck(is_file ? request.deck : "the deck",
                              is_pasted ? loader.decode("the deck", request.deck)
                                        : loader.read_text(request.deck, kDeckLimit),
                              request.data ? DeckUse::kBattle : DeckUse::kAttacks);
  const Master master = read_master(request.master, loader.read_text(request.master, kMasterLimit));
  ImportedScenario imported =
      request.data ? battle_of(deck, master, read_tables(*request.data, loader), request)
                   : scenario_of(deck, master, request);
  if (request.name) {
    imported.name = *request.name;
  } else if (is_file) {
    imported.name = scenario_name(request.deck, loader);
  }
  return checked_result(imported, settings, control);
}

}  // namespace truehit::kancolle
