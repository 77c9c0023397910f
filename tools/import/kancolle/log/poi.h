// A file of poi's folder battle-detail: the game's replies at one node, and the player's ships.
#pragma once

#include <cstdint>
#include <string>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

struct PoiFile {
  enum class Kind : std::uint8_t { kNight, kNoNight, kNightToDay, kOtherJson };

  Kind kind = Kind::kOtherJson;
  LoggedBattle battle;  // if it is a night
};

// `bytes` are unpacked. Throws an InputError that names the place, and quotes nothing of the file.
PoiFile read_poi(const std::string& name, std::string bytes, const GameData& data);

}  // namespace truehit::kancolle
