// The two sides of a battle that poi recorded, as night falls.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tools/import/kancolle/log/battle.h"
#include "tools/import/kancolle/log/discreet_json.h"

namespace truehit::kancolle {

// The game's replies at one node.
struct Replies {
  DiscreetValue first;
  DiscreetValue night;

  // An older night reply does not repeat the ships and formations that the day's gave.
  std::optional<DiscreetValue> find(std::string_view key) const {
    return night.find(key) ? night.find(key) : first.find(key);
  }
  DiscreetValue at(std::string_view key) const { return find(key) ? *find(key) : night.at(key); }
};

// A side's ships by their place in the game's lists: from 0, escorts from 6. A place may be empty.
using Places = std::vector<std::optional<LoggedShip>>;

// `fleet` is poi's record of the player's ships before the node.
Places player_places(DiscreetValue fleet, const Replies& replies, const GameData& data);
Places enemy_places(const Replies& replies, const GameData& data);

}  // namespace truehit::kancolle
