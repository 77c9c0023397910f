// The assignments that reach into one ship of a battle, such as enemy.ships[2].evasion=40.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit::kancolle {

enum class Side : std::uint8_t { kFleet, kEnemy };

// As the rule's inputs name it.
constexpr std::string_view side_name(Side side) {
  return side == Side::kFleet ? "fleet" : "enemy";
}

// By the names of a ship's fields in the rule.
using ShipNumbers = std::map<std::string, double, std::less<>>;

struct ShipSetting {
  ShipNumbers numbers;
  std::optional<std::string> type;
  std::optional<std::string> gear;  // as typed
  bool is_left_out = false;
};

// The setting for a message, in quotes for the shell. `rest` is as in ".luck=N" or "=none".
Message ship_setting(Side side, int position, std::string_view rest);

class ShipSettings {
 public:
  // `rule` must outlive this. Throws an InputError for a field or a value that a ship cannot have.
  ShipSettings(const Rule& rule, std::span<const std::string> assignments);

  // Of two assignments to a field, the later one counts.
  ShipSetting of(Side side, int position) const;

  // Throws an InputError if an assignment names a ship that is not at one of `positions`.
  void check_positions(Side side, const std::vector<int>& positions) const;

  // The assignments to the rule's own inputs.
  const std::vector<std::string>& others() const { return others_; }

  // The fields of a ship, in the rule's order.
  const std::vector<Field>& fields() const { return fields_; }

 private:
  struct Entry {
    Side side;
    std::optional<int> position;  // empty for every ship
    ShipSetting setting;
  };

  Entry read_entry(Side side, std::string_view path, std::string_view value) const;
  ShipSetting read_field(Side side, std::string_view name, std::string_view value) const;
  void refuse_field_without_ship(std::string_view name) const;

  const Rule& rule_;
  const std::vector<Field>& fields_;
  std::vector<Entry> entries_;
  std::vector<std::string> others_;
};

}  // namespace truehit::kancolle
