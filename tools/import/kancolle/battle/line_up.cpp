#include "tools/import/kancolle/battle/line_up.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

constexpr std::size_t kMostShips = 6;

const DeckFleet& choose_fleet(const Deck& deck, std::optional<int> wanted, LineUp& line) {
  const auto fleet =
      wanted ? std::ranges::find(deck.fleets, *wanted, &DeckFleet::number) : deck.fleets.begin();
  if (fleet == deck.fleets.end()) {
    throw InputError(fmt::format("the deck has no ship in fleet {}.", wanted.value_or(1)),
                     "Try " + setting("fleet", std::to_string(deck.fleets[0].number)) + ".");
  }
  if (deck.is_combined && fleet->number <= 2) {
    if (!wanted) {
      throw InputError(
          "fleets 1 and 2 are a combined fleet, which the rule does not cover.",
          "To let the escort fight as a single fleet, add " + setting("fleet", "2") + ".");
    }
    line.notes.emplace_back(fmt::format(
        "Fleet {} is half of a combined fleet, and fights here as a single one.", fleet->number));
  } else if (!wanted && deck.fleets.size() > 1) {
    line.notes.push_back(fmt::format("Fleet {} fights. For another: ", fleet->number) +
                         setting("fleet", std::to_string(deck.fleets[1].number)));
  }
  return *fleet;
}

std::string ids_of(const std::vector<DeckEnemy>& enemies) {
  std::string ids;
  for (const DeckEnemy& enemy : enemies)
    ids += fmt::format("{}{}", ids.empty() ? "" : ",", enemy.id);
  return ids;
}

// `typed` is "sortie", for the last cell, or as in "cell:12".
const DeckCell& choose_cell(const Deck& deck, std::string_view typed) {
  if (deck.cells.empty()) {
    throw InputError(
        "the deck has no sortie with enemies in it.",
        "Export it with its enemies, or list them, as in " + setting("enemy", "1548,1594") + ".");
  }
  if (typed == "sortie") return deck.cells.back();
  const std::optional<int> number = typed_number(typed.substr(typed.starts_with("cell:") ? 5 : 4));
  std::string cells;
  for (const DeckCell& cell : deck.cells) {
    if (cell.number == number) return cell;
    cells += fmt::format("\n  cell:{} has {}", cell.number, ids_of(cell.main));
  }
  throw InputError("the deck's sortie has no such cell.",
                   "A deck knows its cells by number, not by letter:" + cells);
}

std::vector<DeckEnemy> enemies_at(const DeckCell& cell, const Deck& deck, LineUp& line) {
  if (!cell.escort.empty()) {
    throw InputError(
        fmt::format("cell {} has a combined fleet, which the rule does not cover.", cell.number),
        "To fight one half as a single fleet, try " + setting("enemy", ids_of(cell.main)) +
            " for the main fleet, or " + setting("enemy", ids_of(cell.escort)) +
            " for the escort.");
  }
  line.fleet_formation = cell.fleet_formation;
  line.enemy_formation = cell.enemy_formation;
  line.notes.emplace_back(fmt::format("Cell {} is battle {} of {} in the deck's sortie.",
                                      cell.number, &cell - deck.cells.data() + 1,
                                      deck.cells.size()));
  return cell.main;
}

std::vector<DeckEnemy> choose_enemies(const Deck& deck, const std::vector<std::string>& lists,
                                      const Catalogue& catalogue, LineUp& line) {
  const std::vector<std::string> parts = typed_parts(fmt::to_string(fmt::join(lists, ",")), ',');
  if (parts.empty()) throw InputError("expected ids or names, such as 1548,1594.");
  std::vector<DeckEnemy> enemies;
  enemies.reserve(parts.size());
  for (const std::string& part : parts) {
    const std::string word = folded_name(part);
    if (word == "sortie" && deck.empty_last_cell) {
      line.notes.emplace_back(fmt::format(
          "The sortie ends at cell {}, which is passed over: the deck lists no enemies there.",
          *deck.empty_last_cell));
    }
    if (word == "sortie" || word.starts_with("cell")) {
      if (parts.size() == 1) return enemies_at(choose_cell(deck, word), deck, line);
      throw InputError("a cell is a whole enemy fleet.",
                       "Give one cell, or else a list of enemies.");
    }
    enemies.push_back({.id = find_enemy(catalogue, part)});
  }
  if (deck.has_sortie) {
    line.notes.push_back(
        "The deck's sortie, with its formations, is not used. For its last battle: " +
        setting("enemy", "sortie"));
  }
  return enemies;
}

Diagnostic uncovered(const Combatant& ship) {
  const ShipKind kind = kind_of(*ship.master);
  const char* stand_in = kind == ShipKind::kInstallation ? ".type=BB" : ".type=DD";
  return {.message = fmt::format("{} is {}, which the rule does not cover.",
                                 printable(ship.label()), described(kind)),
          .hint = "Leave it out with " + ship_setting(ship.side, ship.position, "=none") +
                  ", or count it as a surface ship with " +
                  ship_setting(ship.side, ship.position, stand_in) +
                  ". Either changes the battle."};
}

Diagnostic incomplete(const Combatant& ship) {
  Message hint = "Add";
  for (const std::string& field : ship.unknown) {
    hint += " " + ship_setting(ship.side, ship.position,
                               fmt::format(".{}={}", field, field == "gear" ? "ID,ID" : "N"));
  }
  hint += ". A stat includes the gear";
  const int evasion = gear_total(ship.gear, &MasterItem::evasion);
  if (evasion != 0 && std::ranges::count(ship.unknown, "evasion") > 0) {
    hint += fmt::format(", which gives {} evasion", evasion);
  }
  const char* sources = ship.side == Side::kEnemy ? "the tables" : "the deck or the tables";
  return {.message = fmt::format("{} has no {} in {}.", printable(ship.label()),
                                 fmt::join(ship.unknown, ", no "), sources),
          .hint = hint + "."};
}

// Takes out the ships that are set to none, and adds a fault for each that the rule cannot take.
void muster(Side side, std::vector<Combatant>& ships, const ShipSettings& settings,
            std::vector<Message>& notes, std::vector<Diagnostic>& faults) {
  std::vector<int> positions;
  std::vector<Combatant> kept;
  for (Combatant& ship : ships) {
    positions.push_back(ship.position);
    if (settings.of(side, ship.position).is_left_out) {
      notes.emplace_back(ship.label() + " is left out, as set. Any behind it move up.");
      continue;
    }
    if (ship.type.empty()) faults.push_back(uncovered(ship));
    if (!ship.unknown.empty()) faults.push_back(incomplete(ship));
    kept.push_back(std::move(ship));
  }
  settings.check_positions(side, positions);
  ships = std::move(kept);
  if (ships.empty()) {
    faults.push_back(
        {.message = fmt::format("every ship of the {} is left out.", side_name(side))});
  } else if (ships.size() > kMostShips) {
    faults.push_back({.message = fmt::format("the {} has {} ships, and the rule covers up to {}.",
                                             side_name(side), ships.size(), kMostShips),
                      .hint = "To leave out " + printable(ships.back().label()) + ", add " +
                              ship_setting(side, ships.back().position, "=none") + "."});
  }
}

}  // namespace

LineUp line_up(const Deck& deck, const ImportRequest& request, const ShipSettings& settings,
               const Catalogue& catalogue) {
  LineUp line;
  for (const DeckShip& ship : choose_fleet(deck, request.fleet, line).ships) {
    line.fleet.push_back(player_ship(ship, settings.of(Side::kFleet, ship.position), catalogue));
  }
  const std::vector<DeckEnemy> enemies = reading_setting(
      "enemy", [&] { return choose_enemies(deck, request.enemies, catalogue, line); });
  for (const DeckEnemy& enemy : enemies) {
    const int position = static_cast<int>(line.enemy.size()) + 1;
    line.enemy.push_back(
        enemy_ship(enemy, position, settings.of(Side::kEnemy, position), catalogue));
  }
  std::vector<Diagnostic> faults;
  muster(Side::kFleet, line.fleet, settings, line.notes, faults);
  muster(Side::kEnemy, line.enemy, settings, line.notes, faults);
  if (!faults.empty()) throw InputError(std::move(faults));
  return line;
}

}  // namespace truehit::kancolle
