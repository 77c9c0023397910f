#include "tools/import/kancolle/log/strike_table.h"

#include <fmt/format.h>

#include <iterator>
#include <string>

#include "tools/import/kancolle/log/left_out.h"
#include "tools/import/kancolle/ship_kind.h"

namespace truehit::kancolle {
namespace {

// A miss of a special attack shows as a hit for a scratch, which is at most 6% of the HP and 8% of
// one less. Only a larger damage is sure to be a hit.
std::string_view seen(const Strike& strike) {
  const int hp = strike.target.hp;
  const int largest_scratch = hp == 0 ? 0 : (14 * hp - 8) / 100;
  if (strike.flag != 1) return strike.flag == 0 ? "miss" : "critical";
  return strike.damage > largest_scratch ? "large" : "small";
}

std::string_view formation_name(Formation formation) {
  switch (formation) {
    case Formation::kLineAhead: return "line_ahead";
    case Formation::kDoubleLine: return "double_line";
    case Formation::kDiamond: return "diamond";
    case Formation::kEchelon: return "echelon";
    case Formation::kLineAbreast: return "line_abreast";
    case Formation::kVanguard: return "vanguard";
    case Formation::kCruising1: return "cf1";
    case Formation::kCruising2: return "cf2";
    case Formation::kCruising3: return "cf3";
    case Formation::kCruising4: return "cf4";
  }
  return {};
}

std::string_view attacker_formation(const Strike& strike) {
  const LoggedFleet& fleet = strike.own_fleet;
  if (fleet.formation != Formation::kVanguard) return formation_name(fleet.formation);
  return strike.attacker.position <= fleet.size / 2 ? "vanguard_top" : "vanguard_bottom";
}

// A cut-in's light helps only later ships, so not its own second strike.
bool follows_zuiun(const LoggedBattle& battle, std::size_t index) {
  const Strike& strike = battle.strikes[index];
  return std::any_of(battle.strikes.data(), &strike, [&](const Strike& earlier) {
    return earlier.kind == kNightZuiunKind && earlier.is_by_enemy == strike.is_by_enemy &&
           earlier.attacker.position != strike.attacker.position;
  });
}

std::string gear_json(const LoggedShip& ship) {
  std::string json = "[";
  for (const Gear& item : ship.gear) {
    fmt::format_to(std::back_inserter(json),
                   R"({}{{"id":{},"type":{},"accuracy":{},"los":{},"stars":{}}})",
                   json.size() > 1 ? "," : "", item.held.id, item.master->type,
                   item.master->accuracy, item.master->los, item.held.stars);
  }
  return json + ']';
}

bool has_radar_and_lookouts(const LoggedShip& ship) {
  const auto is_surface_radar = [](const Gear& item) {
    return is_one_of(item.master->type, {12, 13, 93}) && item.master->los >= 5;
  };
  const auto is_lookouts = [](const Gear& item) { return is_one_of(item.held.id, {129, 412}); };
  return std::ranges::any_of(ship.gear, is_surface_radar) &&
         std::ranges::any_of(ship.gear, is_lookouts);
}

// Writes either the headings or the cells, so that one list of columns serves both.
struct ColumnWriter {
  CsvWriter& csv;
  bool is_header;

  void text(std::string_view heading, std::string_view value) const {
    csv.text(is_header ? heading : value);
  }
  void number(std::string_view heading, std::optional<double> value) const {
    is_header ? csv.text(heading) : csv.number(value);
  }
};

void write_battle(const ColumnWriter& column, const StrikeRow& row) {
  const LoggedBattle& battle = row.battle;
  column.text("file", row.file);
  column.number("battle", static_cast<double>(row.battle_number));
  // A spreadsheet would take "2-3" for a date.
  column.text("map", battle.world && battle.map ? fmt::format("W{}-{}", *battle.world, *battle.map)
                                                : std::string());
  column.number("node", battle.node);
  column.number("event", is_event(battle));
}

void write_outcome(const ColumnWriter& column, const Strike& strike) {
  column.text("side", strike.is_by_enemy ? "enemy" : "player");
  column.number("attacker.id", strike.attacker.id);
  column.number("target.id", strike.target.id);
  column.text("attack", attack_name(strike.kind));
  column.number("flag", strike.flag);
  column.number("damage", strike.damage);
  column.number("target.hp", strike.target.hp);
  column.text("seen", seen(strike));
  column.number("hit", strike.flag > 0);
  column.number("critical", strike.flag == 2);
  column.number("covered", strike.is_covered);
}

void write_night(const ColumnWriter& column, const StrikeRow& row) {
  const Strike& strike = row.battle.strikes[row.strike];
  const MasterItem* recon = strike.own_fleet.recon;
  column.number("battle.night_only", row.battle.is_night_only);
  column.number("battle.combined", row.battle.is_combined);
  column.number("contact", recon == nullptr ? 0 : std::clamp(recon->accuracy, 1, 3));
  column.number("star_shell", strike.own_fleet.star_shell);
  column.number("searchlight", strike.own_fleet.searchlight);
  column.number("after_zuiun", follows_zuiun(row.battle, row.strike));
  column.number("enemy.star_shell", strike.target_fleet.star_shell);
  column.number("enemy.searchlight", strike.target_fleet.searchlight);
}

void write_attacker(const ColumnWriter& column, const Strike& strike) {
  const LoggedShip& ship = strike.attacker;
  column.number("attacker.position", ship.position);
  column.number("attacker.flagship", ship.is_flagship);
  column.text("attacker.type", ship.master == nullptr ? "" : type_name(*ship.master));
  column.text("attacker.formation", attacker_formation(strike));
  column.number("attacker.level", ship.level);
  column.number("attacker.luck", ship.luck);
  column.number("attacker.morale", ship.morale);
  column.number("attacker.hp_percent", percent_left(ship.hp, ship.max_hp));
  column.number("attacker.ammo", ship.ammo);
  column.number("attacker.firepower", ship.firepower);
  column.number("attacker.torpedo", ship.torpedo);
  column.text("attacker.gear", gear_json(ship));
}

void write_target(const ColumnWriter& column, const Strike& strike) {
  const LoggedShip& ship = strike.target;
  column.number("target.position", ship.position);
  column.text("target.type", ship.master == nullptr ? "" : type_name(*ship.master));
  column.text("target.formation", formation_name(strike.target_fleet.formation));
  column.number("target.evasion", ship.evasion);
  column.number("target.luck", ship.luck);
  column.number("target.morale", ship.morale);
  column.number("target.fuel", ship.fuel);
  column.number("target.armour", ship.armour + armour_from_stars(ship.gear));
  column.number("target.protected", ship.is_protected);
  column.number("target.searchlight", ship.carries_searchlight());
  column.number("target.radar_and_lookout", has_radar_and_lookouts(ship));
}

}  // namespace

bool is_strike_table(std::string_view bytes) {
  return bytes.starts_with(kStrikeTableStart) ||
         (bytes.starts_with("\xEF\xBB\xBF") && bytes.substr(3).starts_with(kStrikeTableStart));
}

// The standing worlds are numbered from 1, and have stayed below 10. Events began at 22.
bool is_event(const LoggedBattle& battle) {
  return battle.world > 20;
}

void StrikeTable::write(const StrikeRow& row) {
  const Strike& strike = row.battle.strikes[row.strike];
  const auto write_line = [&](bool is_header) {
    const ColumnWriter column{csv_, is_header};
    write_battle(column, row);
    write_outcome(column, strike);
    write_night(column, row);
    write_attacker(column, strike);
    write_target(column, strike);
    if (has_left_out_) column.text("left_out", row.left_out);
    csv_.end_row();
  };
  if (rows_++ == 0) {
    csv_.expect(wide_name_);
    write_line(true);
  }
  write_line(false);
}

}  // namespace truehit::kancolle
