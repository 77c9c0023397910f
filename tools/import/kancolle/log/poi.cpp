#include "tools/import/kancolle/log/poi.h"

#include <array>
#include <cmath>
#include <utility>

#include "tools/import/kancolle/log/poi_fleets.h"

namespace truehit::kancolle {
namespace {

// The game's index of a side.
constexpr int kPlayerSide = 0;
constexpr int kEnemySide = 1;

// A night has at most 14 attacks of a few strikes each.
constexpr std::size_t kMostLoggedStrikes = 200;

bool path_has(DiscreetValue reply, std::string_view word) {
  const std::optional<DiscreetValue> path = reply.find("poi_path");
  return path && path->text().find(word) != std::string_view::npos;
}

// A strike as the game's parallel lists give it. `attacker` and `target` are places.
struct ListedStrike {
  int side;
  int kind;
  int flag;
  double damage;  // an added 0.1 marks cover for the flagship
  DiscreetValue attacker;
  DiscreetValue target;
};

std::vector<ListedStrike> listed_strikes(DiscreetValue phase) {
  std::vector<ListedStrike> strikes;
  const std::optional<DiscreetValue> lists = phase.find("api_hougeki");
  if (!lists || !lists->find("api_at_list")) return strikes;
  const auto parallel = [](DiscreetValue list, std::size_t size) {
    std::vector<DiscreetValue> entries = list.elements();
    if (entries.size() != size) list.fail("this list differs in length from those beside it.");
    return entries;
  };
  const auto attackers = lists->at("api_at_list").elements();
  const auto sides = parallel(lists->at("api_at_eflag"), attackers.size());
  const auto kinds = parallel(lists->at("api_sp_list"), attackers.size());
  const auto all_targets = parallel(lists->at("api_df_list"), attackers.size());
  const auto all_flags = parallel(lists->at("api_cl_list"), attackers.size());
  const auto all_damage = parallel(lists->at("api_damage"), attackers.size());
  for (std::size_t attack = 0; attack < attackers.size(); ++attack) {
    const auto targets = all_targets[attack].elements();
    const auto flags = parallel(all_flags[attack], targets.size());
    const auto damage = parallel(all_damage[attack], targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const int flag = flags[i].whole(-1, 2);
      if (flag < 0 || targets[i].whole(-1, kMostId) < 0) continue;  // padding, and not a miss
      if (strikes.size() == kMostLoggedStrikes) lists->fail("a night has at most 200 strikes.");
      strikes.push_back({sides[attack].whole(0, 1), kinds[attack].whole(0, kMostId), flag,
                         damage[i].number(0, kMostDamage), attackers[attack], targets[i]});
    }
  }
  return strikes;
}

void take_damage(LoggedShip& ship, double damage) {
  ship.hp = std::max(0, ship.hp - static_cast<int>(damage));
}

// Plays the night again, to know each ship's HP at each strike.
class NightReplay {
 public:
  NightReplay(DiscreetValue fleet, const Replies& replies, const GameData& data)
      : replies_(replies),
        master_(data.master),
        sides_{player_places(fleet, replies, data), enemy_places(replies, data)} {}

  std::vector<Strike> strikes() && {
    apply_support();
    apply_friendly_fleet();
    const std::array fleets{fleet_of(kPlayerSide), fleet_of(kEnemySide)};
    const std::vector<ListedStrike> all = listed_strikes(replies_.night);
    std::vector<Strike> strikes;
    strikes.reserve(all.size());
    for (const ListedStrike& listed : all) {
      LoggedShip& target = ship_at(1 - listed.side, listed.target);
      strikes.push_back({.is_by_enemy = listed.side == kEnemySide,
                         .kind = listed.kind,
                         .flag = listed.flag,
                         .damage = static_cast<int>(listed.damage),
                         .is_covered = listed.damage != std::floor(listed.damage),
                         .attacker = ship_at(listed.side, listed.attacker),
                         .target = target,
                         .own_fleet = fleets[listed.side],
                         .target_fleet = fleets[1 - listed.side]});
      take_damage(target, listed.damage);
    }
    return strikes;
  }

 private:
  LoggedShip& ship_at(int side, DiscreetValue place) {
    const std::size_t index = place.whole(0, kMostId);
    if (index < sides_[side].size()) {
      if (std::optional<LoggedShip>& ship = sides_[side][index]) return *ship;
    }
    place.fail("the fleet has no ship in this place.");
  }

  void apply_support() {
    const auto support = replies_.night.find("api_n_support_info");
    if (!support) return;
    const auto apply = [this](std::optional<DiscreetValue> part, std::string_view key,
                              std::size_t place) {
      if (!part || !part->find(key)) return;
      Places& enemies = sides_[kEnemySide];
      for (const DiscreetValue damage : part->at(key).elements()) {
        if (place == enemies.size()) return;
        if (auto& ship = enemies[place++]) {
          take_damage(*ship, std::max(0.0, damage.number(-1, kMostDamage)));
        }
      }
    };
    apply(support->find("api_support_hourai"), "api_damage", 0);
    if (const auto air = support->find("api_support_airatack")) {
      apply(air->find("api_stage3"), "api_edam", 0);
      if (has_escort(kEnemySide)) {
        apply(air->find("api_stage3_combined"), "api_edam", kFirstEscort - 1);
      }
    }
  }

  void apply_friendly_fleet() {
    const auto phase = replies_.night.find("api_friendly_battle");
    if (!phase) return;
    for (const ListedStrike& listed : listed_strikes(*phase)) {
      if (listed.side == kPlayerSide)
        take_damage(ship_at(kEnemySide, listed.target), listed.damage);
    }
  }

  bool has_escort(int side) const {
    return replies_.night
        .find(side == kPlayerSide ? "api_f_nowhps_combined" : "api_e_nowhps_combined")
        .has_value();
  }

  // Of a combined fleet only one half fights: the escort, unless the reply says otherwise.
  bool is_fighting(int side, const LoggedShip& ship) const {
    const auto active = replies_.night.find("api_active_deck");
    const bool is_escort = has_escort(side) && ship.position >= kFirstEscort;
    const bool escort_fights =
        has_escort(side) && (!active || active->elements(2)[side].whole(1, 2) == 2);
    return is_escort == escort_fights;
  }

  bool has_retreated(int side, const LoggedShip& ship) const {
    const bool is_escort = has_escort(side) && ship.position >= kFirstEscort;
    const auto gone = replies_.find(is_escort ? "api_escape_idx_combined" : "api_escape_idx");
    if (side == kEnemySide || !gone) return false;
    return std::ranges::any_of(gone->elements(), [&](DiscreetValue position) {
      return position.whole(-1, kMostId) == ship.position - (is_escort ? kFirstEscort - 1 : 0);
    });
  }

  LoggedFleet fleet_of(int side) const {
    const DiscreetValue formation = replies_.at("api_formation").elements(2)[side];
    const int code = formation.whole(1, 14);
    if (code > 6 && code < 11) formation.fail("expected a formation: 1 to 6, or 11 to 14.");
    const auto of_side = [&](std::string_view key) {
      const auto pair = replies_.night.find(key);
      return pair ? pair->elements(2)[side].whole(-1, kMostId) : -1;
    };
    LoggedFleet fleet{.formation = static_cast<Formation>(code),
                      .star_shell = of_side("api_flare_pos") >= 0};
    if (const int logged = of_side("api_touch_plane"); logged > 0) {
      const auto& flagship = sides_[side].empty() ? std::nullopt : sides_[side].front();
      const int id = flagship && is_enemy_id(flagship->id) ? current_enemy_item_id(logged) : logged;
      if (master_.items.contains(id)) {
        fleet.recon = &master_.items.at(id);
      } else {
        fleet.unknown_recon = std::to_string(id);
      }
    }
    for (const std::optional<LoggedShip>& ship : sides_[side]) {
      if (!ship || !is_fighting(side, *ship)) continue;
      ++fleet.size;
      if (ship->hp >= 2 && ship->carries_searchlight() && !has_retreated(side, *ship)) {
        fleet.searchlight = true;
      }
    }
    return fleet;
  }

  const Replies& replies_;
  const Master& master_;
  std::array<Places, 2> sides_;
};

LoggedBattle night_of(DiscreetValue record, const Replies& replies, const GameData& data) {
  const DiscreetValue fleet = record.at("fleet");
  const auto time = record.find("time");
  const auto type = record.find("type");
  const auto fleet_type = fleet.find("type");
  LoggedBattle battle{
      .time = std::string(time ? time->text() : ""),
      // poi's own spelling.
      .is_exercise = (type && type->text() == "Pratice") || path_has(replies.night, "practice"),
      .is_night_only = path_has(replies.night, "sp_midnight"),
      .is_combined = (fleet_type && fleet_type->whole(0, kMostId) != 0) ||
                     replies.find("api_ship_ke_combined").has_value(),
      .strikes = NightReplay(fleet, replies, data).strikes()};
  if (const auto map = record.find("map"); map && map->elements().size() == 3) {
    const auto part = [parts = map->elements()](std::size_t index) -> std::optional<int> {
      if (parts[index].is_null()) return std::nullopt;
      return parts[index].whole(-1, kMostId);
    };
    battle.world = part(0);
    battle.map = part(1);
    battle.node = part(2);
  }
  return battle;
}

}  // namespace

bool has_poi_key(std::string_view bytes) {
  return bytes.find(R"("poi_path")") != bytes.npos || bytes.find(R"("poi_slot")") != bytes.npos;
}

PoiFile read_poi(const std::string& name, std::string bytes, const GameData& data) {
  const std::unique_ptr<JsonDocument> document = parse_discreetly(name, std::move(bytes));
  const JsonValue root = document->root();
  if (!root.is(JsonKind::kObject) || !root.find("packet")) return {};
  const DiscreetValue record(root);
  const DiscreetValue version = record.at("version");
  if (version.text() != "2.1") {
    version.fail(version.text() == "2.0"
                     ? "this is poi's version 2.0, which numbers ships otherwise. Only 2.1 is read."
                     : "only version 2.1 of poi's records is read.");
  }
  const std::vector<DiscreetValue> replies = record.at("packet").elements();
  for (const DiscreetValue reply : replies) {
    if (path_has(reply, "night_to_day")) return {PoiFile::Kind::kNightToDay};
    if (path_has(reply, "midnight")) {
      return {PoiFile::Kind::kNight, night_of(record, {replies.front(), reply}, data)};
    }
  }
  return {PoiFile::Kind::kNoNight};
}

}  // namespace truehit::kancolle
