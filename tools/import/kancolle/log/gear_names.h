// Finds gear by the names that ElectronicObserver writes, in Japanese or translated.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

class GearNames {
 public:
  // Knows the master data's names, and the English ones of the community's tables.
  explicit GearNames(const GameData& data);

  // `text` is ElectronicObserver's own equipment.json, which words many names otherwise than the
  // tables do. Throws an InputError that names the place.
  void add_translation(const std::string& name, std::string text);

  // The id of one side's item. A name that stands for several is settled by `usual`, the gear that
  // the ship is known to carry, or else taken only if it makes no difference.
  std::optional<int> find(std::string_view name, bool is_enemy,
                          const std::vector<int>& usual = {}) const;

 private:
  using Ids = std::map<std::string, std::vector<int>>;  // by folded name

  const Master& master_;
  Ids translated_;
  Ids in_tables_;
};

}  // namespace truehit::kancolle
