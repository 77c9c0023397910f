// Rows of cells, lined up to fit the page without losing any text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/report/document/page.h"

namespace truehit {

enum class Align : std::uint8_t { kLeft, kRight };

struct Column {
  std::string heading;
  Align align = Align::kLeft;
  std::size_t min_width = 0;  // so that tables of one kind line up with one another
};

// A first cell that is too wide gets a line of its own, a last cell that is too wide is wrapped,
// and a column with no text in any row is left out.
class Columns {
 public:
  static constexpr std::size_t kIndent = 2;
  static constexpr std::size_t kGap = 2;

  explicit Columns(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // Cells that are left off its end are empty.
  void add_row(std::vector<StyledText> cells);

  // Text between the rows, which runs across the columns.
  void add_note(StyledText text, std::size_t indent = 0);

  void set_heading(std::size_t column, std::string text) {
    columns_[column].heading = std::move(text);
  }

  // Prints the headings, if there are any, and all that was added, which it then forgets.
  void print(Page& page);

 private:
  struct Line {
    std::vector<StyledText> cells;  // none for a note
    StyledText note;
    std::size_t indent = 0;
  };

  // 0 for a column that is left out; empty if the cells cannot fit side by side.
  std::vector<std::size_t> fitted_widths() const;
  void print_row(Page& page, std::vector<StyledText> cells,
                 const std::vector<std::size_t>& widths) const;
  void print_as_prose(Page& page, const std::vector<StyledText>& cells) const;

  std::vector<Column> columns_;
  std::vector<Line> lines_;
};

}  // namespace truehit
