// A KanColle fleet in the deck builder's JSON, version 4, as any of its writers spell it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/files.h"
#include "engine/text/json.h"

namespace truehit::kancolle {

inline constexpr SizeLimit kDeckLimit{std::size_t{16} << 20, "a deck"};
inline constexpr int kExtraSlot = 7;

// What stands before the JSON in each of the game's raw replies.
inline constexpr std::string_view kReplyPrefix = "svdata=";

struct DeckItem {
  int slot = 0;  // from 1
  int id = 0;
  int stars = 0;
  std::optional<int> planes;
};

// A stat is empty if the deck leaves it out. Those that it gives include the gear.
struct DeckShip {
  int position = 0;  // from 1
  int id = 0;
  std::optional<int> level;
  std::optional<int> luck;
  std::optional<int> firepower;
  std::optional<int> torpedo;
  int ribbon_firepower = 0;
  int ribbon_torpedo = 0;
  std::vector<DeckItem> items;

  // Read only for a battle.
  std::optional<int> hp;
  std::optional<int> armour;
  std::optional<int> evasion;
  int ribbon_armour = 0;
  int ribbon_evasion = 0;
};

struct DeckFleet {
  int number = 0;  // from 1
  std::vector<DeckShip> ships;
};

struct DeckEnemy {
  int id = 0;
  std::vector<int> items;  // empty if the deck does not say
};

// A battle of the deck's sortie. Formations go by the game's numbers, from 1.
struct DeckCell {
  int number = 0;
  std::optional<int> fleet_formation;
  std::optional<int> enemy_formation;
  std::vector<DeckEnemy> main;
  std::vector<DeckEnemy> escort;
};

struct Deck {
  std::vector<DeckFleet> fleets;  // those that have ships
  bool is_combined = false;       // fleets 1 and 2 are a main fleet and its escort
  bool has_sortie = false;
  std::vector<DeckCell> cells;         // those that have enemies; read only for a battle
  std::optional<int> empty_last_cell;  // its number, if the sortie ends at one without enemies
};

// A fault in a part of the deck that is not used does not stop an import.
enum class DeckUse : std::uint8_t { kAttacks, kBattle };

// Whether `text` is a deck or an address that holds one, rather than the name of a file.
bool is_pasted_deck(std::string_view text);

// `text` is the JSON or such an address. `name` is what an InputError calls it.
Deck read_deck(const std::string& name, std::string_view text, DeckUse use = DeckUse::kAttacks);

// A number or a numeric string. Throws an InputError unless it is whole and in the range.
int whole_number_in(JsonValue json, int low, int high);

}  // namespace truehit::kancolle
