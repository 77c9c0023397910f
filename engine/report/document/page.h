// The terminal writer's own means, which nothing else includes. No line is wider than the page,
// and no user's text can act as a control code.
#pragma once

#include <cstddef>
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

class Page {
 public:
  Page(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  // Pieces that together fit the page, as one line.
  void line(const std::vector<StyledText>& pieces = {});

  // Text of any length. Its later lines are indented by `hang` more.
  void paragraph(const StyledText& text, std::size_t indent = 0, std::size_t hang = 0);

  // The remark goes beside the title if there is room, and below it if not.
  void heading(const StyledText& title, const StyledText& remark);

  void flush();

 private:
  std::ostream& out_;
  bool colour_;
};

// Lines up the columns to fit the page without losing any text.
void print_table(Page& page, const Table& table);

}  // namespace truehit
