// One row of ElectronicObserver's night export, which is one strike.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "engine/commands/fit/log/records.h"
#include "tools/import/kancolle/log/battle.h"
#include "tools/import/kancolle/log/gear_names.h"

namespace truehit::kancolle {

inline constexpr std::string_view kKindHeading = "砲撃種別";
inline constexpr std::string_view kDamageHeading = "ダメージ";

// A heading that the export lacks. It is a fault of the file, and not of one row.
class MissingHeading : public InputError {
 public:
  using InputError::InputError;
};

// Reads cells by heading, since the columns differ between versions. The errors quote no cell.
class ObserverRow {
 public:
  ObserverRow(std::string name, const logs::Record& header, const GameData& data,
              const GearNames& gear_names);

  logs::Record record;  // the row to read

  // Throws an InputError unless the row is as wide as the header.
  void check_width() const;
  bool is_header() const;

  LoggedBattle battle() const;  // without strikes
  Strike strike() const;
  std::string_view text_if_any(std::string_view heading) const;

 private:
  [[noreturn]] void fail(std::string_view heading, const std::string& expected) const;
  bool has(std::string_view heading) const { return columns_.contains(heading); }
  const std::string& text(std::string_view heading) const;
  int whole(std::string_view heading, int low, int high) const;
  int whole_if_any(std::string_view heading, int high) const;  // 0 if empty, or without a column
  bool is_combined(std::string_view heading) const;
  LoggedFleet fleet(bool is_enemy) const;
  LoggedShip ship(const std::string& prefix, bool is_enemy) const;
  void read_gear(const std::string& prefix, LoggedShip& ship) const;

  std::string name_;
  std::size_t header_line_;
  std::size_t width_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  const GameData& data_;
  const GearNames& gear_names_;
};

}  // namespace truehit::kancolle
