#include "tools/import/kancolle/tables.h"

#include "engine/text/json.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/deck.h"

namespace truehit::kancolle {
namespace {

constexpr SizeLimit kTableLimit{std::size_t{64} << 20, "a table"};
constexpr int kLargestTableNumber = 99999;
constexpr const char* kWhereTablesAre = "They are in the folder `wiki` of kcwiki/kancolle-data.";

using ItemIds = std::map<std::string, int, std::less<>>;

// The tables write null for "unknown", and false for "does not apply".
std::optional<int> known_number(JsonValue entry, std::string_view key) {
  const std::optional<JsonValue> value = entry.find(key);
  if (!value || value->is(JsonKind::kNull) || value->is(JsonKind::kBool)) return std::nullopt;
  if (value->number() < 0) return std::nullopt;
  return whole_number_in(*value, 0, kLargestTableNumber);
}

bool is_false(std::optional<JsonValue> value) {
  return value && value->is(JsonKind::kBool) && value->text() == "false";
}

std::optional<int> weapon_stat(JsonValue entry, std::string_view key) {
  return is_false(entry.find(key)) ? 0 : known_number(entry, key);
}

std::string table_name(std::string_view text) {
  return shortened(text, 80);
}

std::string name_at(JsonValue entry, std::string_view key) {
  const std::optional<JsonValue> value = entry.find(key);
  return value && value->is(JsonKind::kString) ? table_name(value->string()) : "";
}

std::optional<std::vector<EnemyItem>> read_enemy_gear(JsonValue entry, const ItemIds& ids) {
  const std::optional<JsonValue> slots = entry.find("_equipment");
  if (!slots || slots->is(JsonKind::kNull)) return std::nullopt;
  std::vector<EnemyItem> gear;
  // The tables come from Lua, which writes an empty list as {}.
  if (is_false(slots) || (slots->is(JsonKind::kObject) && slots->members().empty())) return gear;
  for (const JsonValue slot : slots->elements()) {
    if (is_false(slot.find("equipment"))) continue;
    EnemyItem item{.name = name_at(slot, "equipment"), .planes = known_number(slot, "size")};
    if (const auto id = ids.find(item.name); id != ids.end()) item.id = id->second;
    gear.push_back(std::move(item));
  }
  return gear;
}

TableEnemy read_table_enemy(JsonValue entry, const ItemIds& ids) {
  TableEnemy enemy{.name = table_name(entry.key()),
                   .japanese_name = name_at(entry, "_japanese_name"),
                   .hp = known_number(entry, "_hp"),
                   .firepower = weapon_stat(entry, "_firepower"),
                   .torpedo = weapon_stat(entry, "_torpedo"),
                   .armour = known_number(entry, "_armor"),
                   .evasion = known_number(entry, "_evasion"),
                   .luck = known_number(entry, "_luck"),
                   .gear = read_enemy_gear(entry, ids)};
  if (const auto night = entry.find("_night_bombing"); night && night->is(JsonKind::kBool)) {
    enemy.attacks_at_night = !is_false(night);
  }
  return enemy;
}

// A copy named .txt serves too, since `run` takes every .json in a folder for a scenario.
std::optional<std::filesystem::path> find_table(const std::filesystem::path& folder,
                                                const std::string& stem, const Files& files) {
  for (const char* extension : {".json", ".txt"}) {
    std::filesystem::path path = folder / (stem + extension);
    if (files.kind(path) == Files::Kind::kFile) return path;
  }
  return std::nullopt;
}

// Calls take(id, entry) for each entry that has an id. A missing file has no entries.
template <class Take>
void for_each_entry(const std::filesystem::path& folder, const std::string& stem,
                    std::string_view id_key, const Loader& loader, Take take) {
  const std::optional<std::filesystem::path> path = find_table(folder, stem, *loader.files);
  if (!path) return;
  const JsonDocument document(path->string(), loader.read_text(*path, kTableLimit));
  bool has_entry = false;
  if (document.root().is(JsonKind::kObject)) {
    for (const JsonValue entry : document.root().members()) {
      const auto id = entry.is(JsonKind::kObject) ? known_number(entry, id_key) : std::nullopt;
      if (id) take(*id, entry);
      has_entry = has_entry || id;
    }
  }
  if (!has_entry) {
    document.root().fail(
        "expected one of the community's tables, with an entry for each name "
        "and " +
            backticked(id_key) + " in it.",
        kWhereTablesAre);
  }
}

std::filesystem::path folder_of_tables(const std::filesystem::path& folder, const Files& files) {
  for (const std::filesystem::path& place : {folder, folder / "wiki"}) {
    if (find_table(place, "enemy", files)) return place;
  }
  const Files::Kind kind = files.kind(folder);
  const Message fault = kind == Files::Kind::kMissing ? "there is no such folder."
                        : kind == Files::Kind::kFile  ? "this is a file."
                                                      : "this folder has no enemy.json.";
  throw InputError(
      setting("data", printable(folder.string())) + ": " + fault,
      "Give the folder with the community's enemy.json, enemyEquipment.json and ship.json. " +
          Message(kWhereTablesAre));
}

}  // namespace

std::optional<int> TableShip::evasion_at(int level) const {
  if (!first_evasion || !last_evasion || *last_evasion < *first_evasion) return std::nullopt;
  return *first_evasion + (*last_evasion - *first_evasion) * level / 99;
}

Tables read_tables(const std::filesystem::path& folder, const Loader& loader) {
  const std::filesystem::path home = folder_of_tables(folder, *loader.files);
  Tables tables;
  ItemIds ids;
  for_each_entry(home, "enemyEquipment", "_id", loader, [&](int id, JsonValue entry) {
    ids.emplace(table_name(entry.key()), current_enemy_item_id(id));
    tables.item_names.emplace(current_enemy_item_id(id), table_name(entry.key()));
  });
  for_each_entry(home, "enemy", "_api_id", loader, [&](int id, JsonValue entry) {
    tables.enemies.emplace(id, read_table_enemy(entry, ids));
  });
  for_each_entry(home, "ship", "_api_id", loader, [&](int id, JsonValue entry) {
    tables.ships.emplace(id, TableShip{table_name(entry.key()), known_number(entry, "_evasion"),
                                       known_number(entry, "_evasion_max")});
  });
  for_each_entry(home, "equipment", "_id", loader, [&](int id, JsonValue entry) {
    tables.item_names.emplace(id, table_name(entry.key()));
  });
  return tables;
}

}  // namespace truehit::kancolle
