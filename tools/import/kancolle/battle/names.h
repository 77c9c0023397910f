// Enemies and items as a player types them: by id, or by name in Japanese or English.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/kancolle/master.h"
#include "tools/import/kancolle/tables.h"

namespace truehit::kancolle {

// All that is known of ships and items.
struct Catalogue {
  const Master& master;
  const Tables& tables;
};

// The parts of `text` between separators, trimmed, without the empty ones.
std::vector<std::string> typed_parts(std::string_view text, char separator);

// Up to five digits, and nothing else.
std::optional<int> typed_number(std::string_view text);

bool is_none(std::string_view text);

// The id that `typed` stands for. A name that none or several have is an InputError that lists
// the likely ones with their stats.
int find_enemy(const Catalogue& catalogue, std::string_view typed);
int find_item(const Catalogue& catalogue, std::string_view typed, bool is_enemys);

// Whether `typed` is the whole name of some item.
bool names_item(const Catalogue& catalogue, std::string_view typed);

// "駆逐イ級 elite (Destroyer I-Class Elite, 1514)", for an id in the master data.
std::string enemy_label(const Catalogue& catalogue, int id);

}  // namespace truehit::kancolle
