// Text for a terminal. No line is wider than the page, and no user's text can act as a control
// code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace truehit {

inline constexpr std::size_t kPageWidth = 100;

// What a piece of text is for. It shows only in colour, so the words must be enough without it.
enum class Tone : std::uint8_t { kPlain, kFaint, kStrong, kGood, kDoubtful, kBad };

struct StyledText {
  std::string text;
  Tone tone = Tone::kPlain;
};

// Printable lines of at most `width` columns, broken at line ends, else at spaces where there are
// any. There is always at least one.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

// Of an error, this is its message without the line that it quotes.
std::string first_line(std::string_view text);

class Page {
 public:
  Page(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  // Pieces that together fit the page, as one line.
  void line(const std::vector<StyledText>& pieces = {});

  // Text of any length. Its later lines are indented by `hang` more.
  void paragraph(const StyledText& text, std::size_t indent = 0, std::size_t hang = 0);

  // A title, with a remark beside it if there is room and below it if not.
  void heading(const StyledText& title, const StyledText& remark);

  void flush();

 private:
  std::ostream& out_;
  bool colour_;
};

}  // namespace truehit
