// A CSV file that starts with a byte order mark just if it goes beyond ASCII, and is yet streamed.
// Excel reads UTF-8 only after the mark, which other readers take for part of the first heading.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

namespace truehit::report {

// The first 64 KB are held back, so a file of that size is judged on all that it holds. A longer
// file is judged on those and on the text that was expected. Should a file without the mark then
// meet other text after all, as an error may quote, it stays ASCII by writing \uXXXX.
class MarkedOutput {
 public:
  explicit MarkedOutput(std::ostream& out) : out_(out) {}

  // Before the first write(), with any of the text to come.
  void expect(std::string_view text);

  void write(std::string_view text);

  // Writes what is held back. Call it at the end.
  void release();

 private:
  std::ostream& out_;
  std::string held_;
  bool is_released_ = false;
  bool is_marked_ = false;
  bool expects_mark_ = false;
};

}  // namespace truehit::report
