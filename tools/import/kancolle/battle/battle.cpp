#include "tools/import/kancolle/battle/battle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>
#include <utility>

#include "engine/scenario/layer.h"
#include "engine/scenario/load.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/battle/line_up.h"
#include "tools/import/kancolle/battle/swap.h"

namespace truehit::kancolle {
namespace {

constexpr const char* kBattleRule = "kancolle-night-battle";
constexpr std::uint64_t kBattleTrials = 1'000'000;

// By the game's numbers, from 1.
constexpr std::array kSingleFormations{"line_ahead", "double_line",  "diamond",
                                       "echelon",    "line_abreast", "vanguard"};

// Night fighters, torpedo bombers and dive bombers have icons of their own.
bool is_night_plane(const Gear& item) {
  return is_one_of(item.master->icon, {45, 46, 58});
}

bool is_repair_crew(const Gear& item) {
  return item.master->type == kRepairCrewType;
}

bool is_carrier(const Combatant& ship) {
  return ship.type.starts_with("CV");
}

bool may_attack_in_game(const Combatant& carrier) {
  return carrier.has_night_guns || std::ranges::any_of(carrier.gear, is_night_plane);
}

// "ship 2", "ships 1, 3"
template <class Positions>
std::string ships_at(const Positions& positions) {
  return fmt::format("ship{} {}", positions.size() > 1 ? "s" : "", fmt::join(positions, ", "));
}

// What the game would do with this ship, and the rule does not.
void add_caveats(const Combatant& ship, std::vector<std::string>& notes) {
  if (is_carrier(ship) && may_attack_in_game(ship)) {
    notes.push_back(ship.label() +
                    " is a carrier that may attack at night in the game, but does not here.");
  }
  if (ship.type != type_name(*ship.master) || !is_covered(kind_of(*ship.master))) {
    notes.push_back(fmt::format("{} is {}, and counts here as type {}, as set.", ship.label(),
                                described(kind_of(*ship.master)), ship.type));
  }
  const auto seaplanes = [&](bool has_planes) {
    return std::ranges::any_of(ship.gear, [&](const Gear& item) {
      return is_night_seaplane(item) && item.has_planes == has_planes;
    });
  };
  if (seaplanes(true) && seaplanes(false)) {
    notes.push_back(ship.label() +
                    " has a night seaplane in a slot with no planes, which flies here.");
  }
}

class BattleImporter {
 public:
  BattleImporter(const Deck& deck, const Catalogue& catalogue, const ImportRequest& request)
      : catalogue_(catalogue),
        request_(request),
        rule_(parse_scenario(scenario_text({.name = "deck", .rule = {kBattleRule}}),
                             "the imported scenario")
                  .rule),
        settings_(*rule_, request.set),
        line_(line_up(deck, request, settings_, catalogue)) {}

  ImportedScenario build() && {
    imported_ = {.name = "deck", .rule = {kBattleRule}, .trials = kBattleTrials};
    for (const Message& line : line_.notes) note(line);
    for (const Combatant& ship : line_.enemy) {
      note(fmt::format("{}: {} HP, {} armour.", ship.label(), ship.numbers.at("hp"),
                       ship.numbers.at("armour")));
    }
    note_assignments();
    assume_node();
    imported_.inputs.push_back({"enemy.ships", records(line_.enemy)});
    note_assumed_stats();
    add_case({.name = "as is", .ships = line_.fleet});
    for (const std::string& swap : request_.swaps) {
      reading_setting("swap", [&] { add_case(swapped(line_.fleet, swap, catalogue_)); });
    }
    note_gaps();
    apply_assignments(imported_, settings_.others());
    return std::move(imported_);
  }

 private:
  void note(const Message& line) {
    std::string text = line.spelled(request_.spelling);
    if (std::ranges::count(imported_.notes, text) == 0) imported_.notes.push_back(std::move(text));
  }

  bool is_set(std::string_view input) const {
    return std::ranges::any_of(settings_.others(), [&](const std::string& assignment) {
      return assigned_name(assignment) == input;
    });
  }

  std::vector<Members> records(const std::vector<Combatant>& ships) const {
    std::vector<Members> list;
    list.reserve(ships.size());
    for (const Combatant& ship : ships) list.push_back(ship_record(ship, settings_.fields()));
    return list;
  }

  void note_assignments() {
    std::vector<std::string> typed;
    typed.reserve(request_.set.size());
    for (const std::string& assignment : request_.set) typed.push_back(shortened(assignment, 80));
    if (!typed.empty()) note(fmt::format("Set at import: {}", fmt::join(typed, " ")));
  }

  void assume_node() {
    std::vector<std::string> from_sortie;
    std::vector<std::string> assumed;
    for (const auto& [input, number] : {std::pair{"fleet.formation", line_.fleet_formation},
                                        std::pair{"enemy.formation", line_.enemy_formation}}) {
      if (is_set(input)) continue;
      if (number > std::ssize(kSingleFormations)) {
        throw InputError(
            fmt::format("the sortie's {} is number {}, which is not a single fleet's.", input,
                        *number),
            "Choose one, as with " + setting("set", fmt::format("{}=line_ahead", input)) + ".");
      }
      const std::string formation = kSingleFormations.at(number.value_or(1) - 1);
      imported_.inputs.push_back({input, formation});
      (number ? from_sortie : assumed).push_back(fmt::format("{}={}", input, formation));
    }
    if (!from_sortie.empty()) note(fmt::format("From the sortie: {}", fmt::join(from_sortie, " ")));
    if (!is_set("battle.night_only")) {
      imported_.inputs.push_back({"battle.night_only", false});
      assumed.emplace_back("battle.night_only=false");
    }
    if (assumed.empty()) return;
    note("Assumed, to change with " + setting("set") +
         fmt::format(": {}", fmt::join(assumed, " ")));
  }

  // Ships of which the same was assumed share a line.
  void note_assumed_stats() {
    note(
        "Assumed, where not set: both sides reach the night unhurt, at 49 morale, with full fuel "
        "and ammunition. For a day's damage, import with " +
        ship_setting(Side::kEnemy, 1, ".hp=N"));
    if (std::ranges::any_of(line_.enemy,
                            [](const Combatant& ship) { return !ship.assumed.empty(); })) {
      note("Assumed level 1 for an enemy, where not set: the tables have no levels.");
    }
    std::map<std::vector<std::string>, std::vector<int>> positions;
    for (const Combatant& ship : line_.fleet) positions[ship.assumed].push_back(ship.position);
    for (const Combatant& ship : line_.fleet) {
      if (ship.assumed.empty()) continue;
      note(fmt::format("Assumed for {}: {}.", ships_at(positions[ship.assumed]),
                       fmt::join(ship.assumed, ", ")));
    }
  }

  void add_case(const SwappedFleet& fleet) {
    if (std::ranges::count(imported_.cases, fleet.name, &ImportedCase::name) > 0) {
      throw InputError(backticked(fleet.name) + " is given twice.", "Keep one.");
    }
    ImportedCase entry{.name = fleet.name, .inputs = {{"fleet.ships", records(fleet.ships)}}};
    for (const std::vector<Combatant>* side : {&fleet.ships, &std::as_const(line_).enemy}) {
      for (const Combatant& ship : *side) {
        add_caveats(ship, entry.notes);
        survey(ship);
      }
    }
    for (const std::string& caveat : entry.notes) note(caveat);
    entry.notes.insert(entry.notes.begin(), fleet.changes.begin(), fleet.changes.end());
    imported_.cases.push_back(std::move(entry));
  }

  // Gathers what note_gaps() says once for all cases.
  void survey(const Combatant& ship) {
    if (is_carrier(ship) && !may_attack_in_game(ship)) {
      note(ship.label() + " is a carrier: a target that does not attack.");
    }
    if (ship.side == Side::kFleet && std::ranges::any_of(ship.gear, is_repair_crew)) {
      repair_crews_.insert(ship.position);
    }
    if (ship.side == Side::kFleet && has_unknown_fit(*ship.master, ship.gear) &&
        !ship.numbers.contains("fit")) {
      unknown_fits_.insert(ship.position);
    }
    if (std::ranges::any_of(ship.gear, is_night_recon)) sides_with_recon_.insert(ship.side);
  }

  void note_gaps() {
    if (!unknown_fits_.empty()) {
      note("Gun fit is not counted for " + ships_at(unknown_fits_) + ". To give it, import with " +
           ship_setting(Side::kFleet, *unknown_fits_.begin(), ".fit=N") + ", and power_fit.");
    }
    if (!repair_crews_.empty())
      note("Repair crews are not counted for " + ships_at(repair_crews_) + ".");
    for (const Side side : sides_with_recon_) {
      const std::string input = fmt::format("{}.contact_possible", side_name(side));
      if (is_set(input)) continue;
      note(fmt::format("Assumed that the {}'s night recons fly only at a night-only node. If the "
                       "air state lets them: ",
                       side_name(side)) +
           setting("set", input + "=true"));
    }
    note(
        "The bonuses of particular ships with particular gear count only where the deck's own "
        "stats hold them.");
    if (!request_.swaps.empty()) {
      note(
          "A swap moves a ship's stats by the items' own, so it neither adds nor removes such a "
          "bonus. A new item has no stars unless it is written as ITEM+6. Whether the ship can "
          "carry it is not checked.");
      note("Gear also decides a ship's kind of attack, so a swap that moves no stat can matter.");
    }
  }

  Catalogue catalogue_;
  const ImportRequest& request_;
  std::shared_ptr<const Rule> rule_;
  ShipSettings settings_;
  LineUp line_;
  ImportedScenario imported_;
  std::set<int> unknown_fits_;  // places in the player's fleet, as is the next
  std::set<int> repair_crews_;
  std::set<Side> sides_with_recon_;
};

}  // namespace

ImportedScenario battle_of(const Deck& deck, const Master& master, const Tables& tables,
                           const ImportRequest& request) {
  return BattleImporter(deck, {master, tables}, request).build();
}

}  // namespace truehit::kancolle
