// A file of poi's folder battle-detail: the game's replies at one node, and the player's ships.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

struct PoiFile {
  enum class Kind : std::uint8_t { kNight, kNoNight, kNightToDay, kOtherJson };

  Kind kind = Kind::kOtherJson;
  LoggedBattle battle;  // if it is a night
};

// Whether the bytes hold one of poi's own keys, even if they are not valid JSON.
bool has_poi_key(std::string_view bytes);

// `bytes` are unpacked. Throws an InputError that names the place, and quotes nothing of the file.
PoiFile read_poi(const std::string& name, std::string bytes, const GameData& data);

}  // namespace truehit::kancolle
