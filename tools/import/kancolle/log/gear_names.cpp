#include "tools/import/kancolle/log/gear_names.h"

#include <tuple>
#include <utility>

#include "engine/text/json.h"

namespace truehit::kancolle {

GearNames::GearNames(const GameData& data) : master_(data.master) {
  for (const auto& [id, name] : data.tables.item_names) {
    if (master_.items.contains(id)) in_tables_[folded_name(name)].push_back(id);
  }
}

void GearNames::add_translation(const std::string& name, std::string text) {
  const JsonDocument document(name, std::move(text));
  for (const JsonValue english : document.root().at("equipment").members()) {
    const std::vector<int> named = items_named(master_, english.key());
    std::vector<int>& ids = translated_[folded_name(english.string())];
    ids.insert(ids.end(), named.begin(), named.end());
  }
}

std::optional<int> GearNames::find(std::string_view name, bool is_enemy,
                                   const std::vector<int>& usual) const {
  const auto on_side = [&](std::vector<int> ids) {
    std::erase_if(ids, [&](int id) { return is_enemy_id(id) != is_enemy; });
    return ids;
  };
  std::vector<int> ids = on_side(items_named(master_, name));
  for (const Ids* english : {&translated_, &in_tables_}) {
    if (!ids.empty()) break;
    const auto found = english->find(folded_name(name));
    if (found != english->end()) ids = on_side(found->second);
  }
  if (ids.empty()) return std::nullopt;
  if (const auto carried = std::ranges::find_first_of(ids, usual); carried != ids.end()) {
    return *carried;
  }
  // The rules know some of a player's items by id. Of an enemy's they read only these.
  const auto effect = [this](int id) {
    const MasterItem& item = master_.items.at(id);
    const bool is_gun = item.type >= 1 && item.type <= 4;
    return std::tuple(is_gun ? 1 : item.type, item.accuracy, item.evasion, item.los);
  };
  const auto is_like_first = [&](int id) {
    return id == ids.front() || (is_enemy && effect(id) == effect(ids.front()));
  };
  return std::ranges::all_of(ids, is_like_first) ? std::optional(ids.front()) : std::nullopt;
}

}  // namespace truehit::kancolle
