#include "tools/import/kancolle/log/left_out.h"

#include <array>

#include "tools/import/kancolle/ship_kind.h"

namespace truehit::kancolle {
namespace {

ShipKind logged_kind(const LoggedShip& ship) {
  return ship.master == nullptr ? ShipKind::kUnknown : kind_of(*ship.master);
}

}  // namespace

std::string_view attack_name(int kind) {
  // 11 to 14 are the destroyer cut-ins again, with two strikes.
  constexpr std::array<std::string_view, 15> kNames{
      "normal",   "double_attack", "mixed_torpedo", "torpedo", "mixed_gun",
      "main_gun", "carrier",       "gtr",           "tlr",     "tlt",
      "tdl",      "gtr",           "tlr",           "tlt",     "tdl"};
  if (kind >= 0 && kind < std::ssize(kNames)) return kNames[kind];
  if (kind == kNightZuiunKind) return "night_zuiun";
  return kind >= 100 ? "fleet_attack" : "unknown";
}

std::optional<LeftOut> left_out(const LoggedBattle& battle, const Strike& strike) {
  const std::array ships{&strike.attacker, &strike.target};
  const auto either_is = [&](ShipKind kind) {
    return logged_kind(strike.attacker) == kind || logged_kind(strike.target) == kind;
  };
  const std::string_view attack = attack_name(strike.kind);
  if (battle.is_exercise) return LeftOut{Reason::kExercise};
  if (attack == "fleet_attack") return LeftOut{Reason::kFleetAttack};
  if (attack == "carrier" || logged_kind(strike.attacker) == ShipKind::kCarrier) {
    return LeftOut{Reason::kCarrier};
  }
  if (either_is(ShipKind::kSubmarine)) return LeftOut{Reason::kSubmarine};
  if (either_is(ShipKind::kInstallation)) return LeftOut{Reason::kInstallation};
  if (either_is(ShipKind::kPtImp)) return LeftOut{Reason::kPtImp};
  if (attack == "unknown") return LeftOut{Reason::kUnknownAttack, std::to_string(strike.kind)};
  for (const LoggedShip* ship : ships) {
    const bool lacks_supplies = !is_enemy_id(ship->id) && (!ship->fuel || !ship->ammo);
    if (logged_kind(*ship) == ShipKind::kUnknown || lacks_supplies) {
      return LeftOut{Reason::kUnknownShip, std::to_string(ship->id)};
    }
  }
  for (const LoggedShip* ship : ships) {
    if (!ship->luck || (ship == &strike.target && !ship->evasion)) {
      return LeftOut{Reason::kUnknownEnemyStats, std::to_string(ship->id)};
    }
  }
  for (const std::string* item : {&strike.attacker.unknown_item, &strike.target.unknown_item,
                                  &strike.own_fleet.unknown_recon}) {
    if (!item->empty()) return LeftOut{Reason::kUnknownGear, *item};
  }
  // The game does not say that a crew was used, so HP is unknown from then on.
  for (const LoggedShip* ship : ships) {
    if (ship->hp == 0 && ship->carries_type({kRepairCrewType})) return LeftOut{Reason::kRepairCrew};
  }
  return std::nullopt;
}

ReasonText text_of(Reason reason) {
  switch (reason) {
    case Reason::kDuplicate:
      return {"duplicate", "the same strike of the same battle was read before"};
    case Reason::kExercise:
      return {"exercise", "an opponent's luck, evasion and morale are unknown"};
    case Reason::kFleetAttack:
      return {"fleet_attack", "the log does not say which ship made each strike"};
    case Reason::kCarrier: return {"carrier", "the rules do not cover a carrier's attack"};
    case Reason::kSubmarine: return {"submarine", "the rules do not cover submarines"};
    case Reason::kInstallation: return {"installation", "the rules do not cover installations"};
    case Reason::kPtImp: return {"pt_imp", "the rules do not cover PT imps"};
    case Reason::kUnknownAttack:
      return {"unknown_attack", "the rules do not know this kind of attack"};
    case Reason::kUnknownShip:
      return {"unknown_ship", "the ship needs newer data in " + setting("master")};
    case Reason::kUnknownEnemyStats:
      return {"unknown_enemy_stats", "enemy.json lacks the enemy's luck or evasion"};
    case Reason::kUnknownGear:
      return {"unknown_gear", "the item needs newer data in " + setting("master") +
                                  ", or for an English name " + setting("translation")};
    case Reason::kRepairCrew:
      return {"repair_crew", "a ship's HP is unknown once a repair crew has saved it"};
  }
  return {};
}

}  // namespace truehit::kancolle
