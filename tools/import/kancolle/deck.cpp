#include "tools/import/kancolle/deck.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/text/decode.h"
#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

constexpr int kFleets = 4;
constexpr int kShipsInFleet = 7;
constexpr int kLargestId = 99999;

[[noreturn]] void refuse_master_data(const std::string& name) {
  throw InputError({name}, "this is the game's own data, not a deck.",
                   "Master data goes in " + setting("master") + ".");
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '%' && i + 2 < text.size()) {
      const char* digits = &text[i + 1];
      unsigned char code = 0;
      if (std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
        byte = code;
        i += 2;
      }
    }
    bytes += static_cast<char>(byte);
  }
  return decode_text(std::move(bytes), "the deck", "UTF-8");
}

// The object that `text` starts with, without the parameters that follow it in an address.
std::string_view leading_object(std::string_view text) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && text[i] == '{') {
      ++depth;
    } else if (!is_quoted && text[i] == '}' && --depth == 0) {
      return text.substr(0, i + 1);
    }
  }
  return text;
}

// The part of a deck builder's address that follows `predeck=` or `#import:`.
std::optional<std::string_view> deck_in_address(std::string_view text) {
  if (trimmed(text).starts_with('{')) return std::nullopt;
  for (const std::string_view mark : {"predeck=", "#import:"}) {
    const std::size_t start = text.find(mark);
    if (start != std::string_view::npos) return text.substr(start + mark.size());
  }
  return std::nullopt;
}

// Writers mark an empty place with no key, null, "", {} or [].
std::optional<JsonValue> filled(JsonValue object, const std::string& key) {
  const std::optional<JsonValue> value = object.find(key);
  if (!value || value->is(JsonKind::kNull)) return std::nullopt;
  if (value->is(JsonKind::kString) && value->text().empty()) return std::nullopt;
  if (value->is(JsonKind::kList) && value->elements().empty()) return std::nullopt;
  return value;
}

// -1 asks for the default, as leaving the key out does.
std::optional<int> given(JsonValue object, const std::string& key, int high) {
  const std::optional<JsonValue> value = filled(object, key);
  if (!value || value->number() == -1) return std::nullopt;
  return whole_number_in(*value, 0, high);
}

// For a number that cannot be 0, which some writers put for "not known".
std::optional<int> given_above_zero(JsonValue object, const std::string& key, int high) {
  const std::optional<int> value = given(object, key, high);
  return value == 0 ? std::nullopt : value;
}

// The id of a ship or an item, or 0 for an empty place.
int id_at(std::optional<JsonValue> place) {
  return place ? given(*place, "id", kLargestId).value_or(0) : 0;
}

std::vector<DeckItem> read_items(JsonValue items) {
  std::vector<DeckItem> found;
  // The extra slot is `ix`, or else the one after the ship's last, which may be the sixth.
  for (int slot = 1; slot <= kExtraSlot; ++slot) {
    const auto item = filled(items, slot == kExtraSlot ? "ix" : fmt::format("i{}", slot));
    if (const int id = id_at(item); item && id > 0) {
      found.push_back({slot, id, given(*item, "rf", 10).value_or(0), given(*item, "ac", 999)});
    }
  }
  return found;
}

DeckShip read_ship(JsonValue json, int position, DeckUse use) {
  DeckShip ship{.position = position,
                .id = id_at(json),
                .level = given_above_zero(json, "lv", 999),
                .luck = given(json, "luck", 999),
                .firepower = given(json, "fp", 9999),
                .torpedo = given(json, "tp", 9999)};
  if (const auto items = filled(json, "items")) ship.items = read_items(*items);
  if (const auto ribbons = filled(json, "spi")) {
    for (const JsonValue ribbon : ribbons->elements()) {
      ship.ribbon_firepower += given(ribbon, "fp", 99).value_or(0);
      ship.ribbon_torpedo += given(ribbon, "tp", 99).value_or(0);
      if (use != DeckUse::kBattle) continue;
      ship.ribbon_armour += given(ribbon, "ar", 99).value_or(0);
      ship.ribbon_evasion += given(ribbon, "ev", 99).value_or(0);
    }
  }
  if (use == DeckUse::kBattle) {
    ship.hp = given_above_zero(json, "hp", 9999);
    ship.armour = given_above_zero(json, "ar", 9999);
    ship.evasion = given_above_zero(json, "ev", 999);
  }
  return ship;
}

std::vector<JsonValue> list_at(std::optional<JsonValue> object, const std::string& key) {
  const std::optional<JsonValue> list = object ? filled(*object, key) : std::nullopt;
  return list ? list->elements() : std::vector<JsonValue>();
}

std::vector<DeckEnemy> read_enemies(std::optional<JsonValue> fleet) {
  std::vector<DeckEnemy> enemies;
  for (const JsonValue ship : list_at(fleet, "s")) {
    if (ship.is(JsonKind::kNull) || id_at(ship) == 0) continue;
    DeckEnemy enemy{.id = id_at(ship)};
    for (const JsonValue item : list_at(ship, "items")) {
      if (!item.is(JsonKind::kNull) && id_at(item) > 0) enemy.items.push_back(id_at(item));
    }
    enemies.push_back(std::move(enemy));
  }
  return enemies;
}

void read_cells(std::optional<JsonValue> sortie, Deck& deck) {
  for (const JsonValue json : list_at(sortie, "c")) {
    DeckCell cell{given(json, "c", 9999).value_or(0), given_above_zero(json, "pf", 99),
                  given_above_zero(json, "ef", 99), read_enemies(filled(json, "f1")),
                  read_enemies(filled(json, "f2"))};
    deck.empty_last_cell = cell.main.empty() ? std::optional(cell.number) : std::nullopt;
    if (!cell.main.empty()) deck.cells.push_back(std::move(cell));
  }
}

void refuse_other_files(const std::string& name, JsonValue top) {
  const auto refuse = [&](std::string_view kind) {
    throw InputError({name}, fmt::format("this is {}, not a deck.", kind),
                     "Export one from a deck builder.");
  };
  if (top.find("format") && top.find("cases")) refuse("a result of `truehit run`");
  if (top.find("rule")) refuse("a scenario");
  if (top.find("api_data") || top.find("api_mst_ship")) refuse_master_data(name);
}

Deck read_fleets(JsonValue top, DeckUse use) {
  if (const auto version = filled(top, "version"); version && std::floor(version->number()) != 4) {
    version->fail("expected version 4. Export the deck again from a current program.");
  }
  Deck deck{.has_sortie = filled(top, "s").has_value()};
  if (use == DeckUse::kBattle) read_cells(filled(top, "s"), deck);
  for (int number = 1; number <= kFleets; ++number) {
    const auto json = filled(top, fmt::format("f{}", number));
    if (!json) continue;
    DeckFleet fleet{.number = number};
    for (int position = 1; position <= kShipsInFleet; ++position) {
      const auto ship = filled(*json, fmt::format("s{}", position));
      if (ship && id_at(ship) > 0) fleet.ships.push_back(read_ship(*ship, position, use));
    }
    if (number <= 2 && given(*json, "t", 99) > 0) deck.is_combined = true;
    if (!fleet.ships.empty()) deck.fleets.push_back(std::move(fleet));
  }
  if (deck.fleets.empty()) {
    top.fail(R"(expected a deck with a ship in it, such as {"f1": {"s1": {"id": 1, "lv": 99}}}.)");
  }
  // Without an escort, the first fleet sails alone.
  deck.is_combined = deck.is_combined && deck.fleets.size() > 1 && deck.fleets[1].number == 2;
  return deck;
}

}  // namespace

int whole_number_in(JsonValue json, int low, int high) {
  const double value = json.number();
  if (value < low || value > high || value != std::floor(value)) {
    json.fail_expecting(fmt::format("a whole number from {} to {}", low, high));
  }
  return static_cast<int>(value);
}

bool is_pasted_deck(std::string_view text) {
  return trimmed(text).starts_with('{') || deck_in_address(text);
}

Deck read_deck(const std::string& name, std::string_view text, DeckUse use) {
  if (trimmed(text).starts_with(kReplyPrefix)) refuse_master_data(name);
  const std::optional<std::string_view> encoded = deck_in_address(text);
  const JsonDocument document(
      name, encoded ? std::string(leading_object(percent_decoded(*encoded))) : std::string(text));
  const JsonValue top = document.root();
  refuse_other_files(name, top);
  return read_fleets(top.find("predeck").value_or(top), use);
}

}  // namespace truehit::kancolle
