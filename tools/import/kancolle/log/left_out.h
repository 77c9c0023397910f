// Which strikes the night rules cannot speak of. It never depends on how a strike turned out, since
// that would bias a fit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

// A strike gets the first that applies.
enum class Reason : std::uint8_t {
  kDuplicate,
  kExercise,
  kFleetAttack,
  kCarrier,
  kSubmarine,
  kInstallation,
  kPtImp,
  kUnknownAttack,
  kUnknownShip,
  kUnknownEnemyStats,
  kUnknownGear,
  kRepairCrew,
};

struct LeftOut {
  Reason reason;
  std::string culprit;  // the id or name of what is unknown, if something is
};

std::optional<LeftOut> left_out(const LoggedBattle& battle, const Strike& strike);

struct ReasonText {
  std::string_view word;  // for the column `left_out`
  Message meaning;
};

ReasonText text_of(Reason reason);

inline constexpr int kNightZuiunKind = 200;

// As the rules name a kind of attack, or else "carrier", "fleet_attack" or "unknown".
std::string_view attack_name(int kind);

}  // namespace truehit::kancolle
