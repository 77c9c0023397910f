// What the formats share in reading a Table.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/report/document/document.h"

namespace truehit::report {

inline bool is_note(const TableRow& row) {
  return !row.empty() && row.back().is_note;
}

inline Cell cell_at(const TableRow& row, std::size_t column) {
  return column < row.size() ? row[column] : Cell{};
}

// The names of what a note is about.
inline std::vector<std::string> subject_of(const TableRow& note) {
  std::vector<std::string> names;
  for (const Cell& cell : note) {
    if (!cell.is_note && !cell.text.empty()) names.push_back(cell.text);
  }
  return names;
}

// The places of the columns that have text in some row. A note's own text is in no column.
inline std::vector<std::size_t> used_columns(const Table& table) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto has_text = [&](const TableRow& row) {
      return column < row.size() && !row[column].text.empty() && !row[column].is_note;
    };
    if (std::ranges::any_of(table.rows, has_text)) used.push_back(column);
  }
  return used;
}

}  // namespace truehit::report
