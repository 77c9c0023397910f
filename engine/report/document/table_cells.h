// What the formats share in reading a Table.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/report/document/document.h"

namespace truehit::report {

// The places of the columns that have text in some row.
inline std::vector<std::size_t> used_columns(const Table& table) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto has_text = [&](const std::vector<Cell>& row) {
      return column < row.size() && !row[column].text.empty();
    };
    if (std::ranges::any_of(table.rows, has_text)) used.push_back(column);
  }
  return used;
}

inline Cell cell_at(const std::vector<Cell>& row, std::size_t column) {
  return column < row.size() ? row[column] : Cell{};
}

}  // namespace truehit::report
