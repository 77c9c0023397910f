// Strikes as the rows of a log for `fit`, under the input and output names of kancolle-night-hit
// and kancolle-night-logged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "engine/text/csv_writer.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

// How a table of strikes begins, after any byte order mark.
inline constexpr std::string_view kStrikeTableStart = "file,battle,map,node,event,side,";

bool is_strike_table(std::string_view bytes);

// Events give ships bonuses that no log holds.
bool is_event(const LoggedBattle& battle);

struct StrikeRow {
  std::string_view file;
  std::uint64_t battle_number;  // from 1, in the order read
  const LoggedBattle& battle;
  std::size_t strike;  // an index in the battle's
  std::string_view left_out;
};

class StrikeTable {
 public:
  StrikeTable(std::ostream& out, bool has_left_out) : csv_(out), has_left_out_(has_left_out) {}

  // Call this for each file before the first row.
  void expect_file(std::string_view name) {
    if (!is_ascii(name)) wide_name_ = name;
  }

  // The header comes with the first row, so that an import of nothing writes nothing.
  void write(const StrikeRow& row);

  std::uint64_t rows() const { return rows_; }

 private:
  CsvWriter csv_;
  bool has_left_out_;
  std::string wide_name_;
  std::uint64_t rows_ = 0;
};

}  // namespace truehit::kancolle
