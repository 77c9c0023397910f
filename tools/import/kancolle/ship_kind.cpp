#include "tools/import/kancolle/ship_kind.h"

#include <array>

namespace truehit::kancolle {

ShipKind kind_of(const MasterShip& ship) {
  if (ship.is_on_land) return ShipKind::kInstallation;
  // To the master data, a pack of torpedo boats is a destroyer. Only its name, "imp pack", tells.
  if (ship.name.find("小鬼群") != std::string::npos) return ShipKind::kPtImp;
  if (ship.type == 13 || ship.type == 14) return ShipKind::kSubmarine;
  const std::string_view type = type_name(ship);
  if (type.empty()) return ShipKind::kUnknown;
  return type.starts_with("CV") ? ShipKind::kCarrier : ShipKind::kSurface;
}

std::string_view described(ShipKind kind) {
  switch (kind) {
    case ShipKind::kSurface: return "a surface ship";
    case ShipKind::kCarrier: return "a carrier";
    case ShipKind::kSubmarine: return "a submarine";
    case ShipKind::kInstallation: return "an installation";
    case ShipKind::kPtImp: return "a PT imp";
    case ShipKind::kUnknown: break;
  }
  return "of an unknown type";
}

std::string_view type_name(const MasterShip& ship) {
  constexpr std::array<std::string_view, 23> kNames{
      "",   "DE", "DD", "CL", "CLT", "CA",  "CAV", "CVL", "FBB", "BB", "BBV", "CV",
      "BB", "",   "",   "AP", "AV",  "LHA", "CVB", "AR",  "AS",  "CT", "AO"};
  return ship.type >= 0 && ship.type < std::ssize(kNames) ? kNames[ship.type] : "";
}

}  // namespace truehit::kancolle
