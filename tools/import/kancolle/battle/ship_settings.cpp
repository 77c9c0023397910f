#include "tools/import/kancolle/battle/ship_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/scenario/layer.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"
#include "tools/import/kancolle/battle/names.h"

namespace truehit::kancolle {
namespace {

[[noreturn]] void refuse_path() {
  throw InputError(
      "expected a ship's place, from 1, and then one of its fields.",
      "Try " + ship_setting(Side::kEnemy, 2, ".evasion=40") + ", or [*] for every ship of a side.");
}

}  // namespace

Message ship_setting(Side side, int position, std::string_view rest) {
  return setting("set", fmt::format("\"{}.ships[{}]{}\"", side_name(side), position, rest));
}

ShipSettings::ShipSettings(const Rule& rule, std::span<const std::string> assignments)
    : rule_(rule), fields_(rule.inputs[input_named(rule, "fleet.ships")].fields) {
  for (const std::string& assignment : assignments) {
    const std::string_view name = assigned_name(assignment);
    const Side side = name.starts_with("enemy") ? Side::kEnemy : Side::kFleet;
    const std::string list = fmt::format("{}.ships", side_name(side));
    reading_setting("set", printable(name), [&] {
      if (name.starts_with(list)) {
        const std::string_view value =
            std::string_view(assignment).substr(assignment.find('=') + 1);
        entries_.push_back(read_entry(side, name.substr(list.size()), trimmed(value)));
      } else {
        refuse_field_without_ship(name);
        others_.push_back(assignment);
      }
    });
  }
}

// `path` is as in "[2].evasion".
ShipSettings::Entry ShipSettings::read_entry(Side side, std::string_view path,
                                             std::string_view value) const {
  const std::size_t end = path.find(']');
  if (!path.starts_with('[') || end == std::string_view::npos) refuse_path();
  const std::string_view place = trimmed(path.substr(1, end - 1));
  const std::optional<int> position = typed_number(place);
  if (!position && place != "*") refuse_path();
  const std::string_view field = path.substr(end + 1);
  if (field.empty() && is_none(value)) return {side, position, {.is_left_out = true}};
  if (!field.starts_with('.')) refuse_path();
  return {side, position, read_field(side, field.substr(1), value)};
}

ShipSetting ShipSettings::read_field(Side side, std::string_view name,
                                     std::string_view value) const {
  const auto field = std::ranges::find(fields_, name, &Field::name);
  if (field == fields_.end()) {
    const std::vector<std::string> names = names_in(fields_);
    throw InputError(fmt::format("a ship has no field {}.", backticked(name)),
                     nearest_name(name, names)
                         ? spelling_hint(name, names)
                         : fmt::format("Its fields are {}.", fmt::join(names, ", ")));
  }
  if (name == "gear") {
    if (side == Side::kFleet) {
      throw InputError("your ships' gear comes from the deck.",
                       "Change it with " + setting("swap", "\"1:2=ITEM\"") + ".");
    }
    if (typed_parts(value, ',').empty()) {
      throw InputError("expected the ids or names of items, or `none`.");
    }
    return {.gear = std::string(value)};
  }
  if (value.find(',') != std::string_view::npos || value.find("..") != std::string_view::npos) {
    throw InputError("a ship's field takes one value, and cannot be swept.",
                     "Import the deck once for each value.");
  }
  const double number = parse_scalar(rule_, name, field->type, value);
  // Armour and gun fit count points too, which their types do not show.
  if (value.ends_with('%')) {
    throw InputError(
        fmt::format("{} counts points, and does not take {}.", backticked(name), backticked(value)),
        kPointsHint);
  }
  if (name == "type") return {.type = scalar_text(rule_, field->type, number)};
  return {.numbers = {{field->name, number}}};
}

// Such as fleet.morale, or the target.evasion and attacker.formation of the rule for one attack.
void ShipSettings::refuse_field_without_ship(std::string_view name) const {
  if (find_input(rule_, name)) return;
  const std::string_view field = name.substr(name.rfind('.') + 1);
  const std::string owner = lowered(name);
  const Side side =
      owner.starts_with("enem") || owner.starts_with("target") ? Side::kEnemy : Side::kFleet;
  if (field == "formation") {
    throw InputError(
        "in a battle, each side has one formation.",
        "Try " + setting("set", fmt::format("{}.formation=VALUE", side_name(side))) + ".");
  }
  if (std::ranges::find(fields_, field, &Field::name) == fields_.end()) return;
  throw InputError(fmt::format("in a battle, each ship has its own {}.", backticked(field)),
                   "Try " + ship_setting(side, 1, fmt::format(".{}=VALUE", field)) +
                       ", or [*] for every ship of that side.");
}

ShipSetting ShipSettings::of(Side side, int position) const {
  ShipSetting merged;
  for (const Entry& entry : entries_) {
    if (entry.side != side || entry.position.value_or(position) != position) continue;
    for (const auto& [field, number] : entry.setting.numbers) merged.numbers[field] = number;
    if (entry.setting.type) merged.type = entry.setting.type;
    if (entry.setting.gear) merged.gear = entry.setting.gear;
    merged.is_left_out = merged.is_left_out || entry.setting.is_left_out;
  }
  return merged;
}

void ShipSettings::check_positions(Side side, const std::vector<int>& positions) const {
  for (const Entry& entry : entries_) {
    if (entry.side != side || !entry.position) continue;
    if (std::ranges::find(positions, *entry.position) != positions.end()) continue;
    reading_setting("set", fmt::format("{}.ships[{}]", side_name(side), *entry.position), [&] {
      throw InputError(fmt::format("the {} has no ship {}.", side_name(side), *entry.position),
                       fmt::format("It has ships at {}.", fmt::join(positions, ", ")));
    });
  }
}

}  // namespace truehit::kancolle
