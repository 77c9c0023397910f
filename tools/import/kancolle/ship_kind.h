// What a ship is to the night rules.
#pragma once

#include <cstdint>
#include <string_view>

#include "tools/import/kancolle/master.h"

namespace truehit::kancolle {

enum class ShipKind : std::uint8_t {
  kSurface,
  kCarrier,
  kSubmarine,
  kInstallation,
  kPtImp,
  kUnknown,  // of a type that is newer than the rules
};

ShipKind kind_of(const MasterShip& ship);

// The rules cover a carrier only as a target.
constexpr bool is_covered(ShipKind kind) {
  return kind == ShipKind::kSurface || kind == ShipKind::kCarrier;
}

// "a submarine", "an installation".
std::string_view described(ShipKind kind);

// As the rules name it, such as "DD" or "CVL". Empty for a submarine or an unknown type. An
// installation or a PT imp has the type that the game gives it, so ask kind_of() first.
std::string_view type_name(const MasterShip& ship);

}  // namespace truehit::kancolle
