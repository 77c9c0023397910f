// A Table that is built and printed a row at a time. New code builds a Document instead.
#pragma once

#include "engine/report/document/page.h"

namespace truehit {

class Columns {
 public:
  static constexpr std::size_t kIndent = kPageIndent;

  explicit Columns(std::vector<Column> columns) : table_{std::move(columns)} {}

  void add_row(const std::vector<StyledText>& cells) {
    TableRow& row = table_.rows.emplace_back();
    for (const StyledText& cell : cells) row.push_back({cell.text, {}, cell.tone});
  }

  void add_note(const StyledText& text, std::size_t indent = 0) {
    table_.rows.push_back({note_cell(std::string(indent, ' ') + text.text, text.tone)});
  }

  void print(Page& page) {
    print_table(page, table_);
    table_.rows.clear();
  }

 private:
  Table table_;
};

}  // namespace truehit
