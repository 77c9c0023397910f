// A document in a terminal, a block at a time. No line is wider than the page, and no user's text
// can act as a control code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "engine/report/document/document.h"

namespace truehit {

inline constexpr std::size_t kPageWidth = 100;
inline constexpr std::size_t kPageIndent = 2;

// Printable lines of at most `width` columns, broken at line ends, else at spaces where there are
// any. There is always at least one.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

class Terminal {
 public:
  Terminal(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  void show(const Block& block);

  // The document's highlights and verdict. They come last, since the end is what stays in view.
  void conclude(const Document& document);

  // Pieces that together fit the page, as one line.
  void line(const std::vector<StyledText>& pieces = {});

  // Text of any length. Its later lines are indented by `hang` more.
  void paragraph(const StyledText& text, std::size_t indent = 0, std::size_t hang = 0);

 private:
  enum class Last : std::uint8_t { kNothing, kText, kIndented };

  std::ostream& out_;
  bool colour_;
  Last last_ = Last::kNothing;
};

// Lines up the columns to fit the page without losing any text.
void print_table(Terminal& terminal, const Table& table);

}  // namespace truehit
