// Writes CSV a row at a time, for a spreadsheet or a data frame.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace truehit {

class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  // Call this before the first row, with the text to come. Excel reads UTF-8 only after a byte
  // order mark, which some other readers take for part of the first heading, so ASCII goes without.
  void expect(std::string_view text);

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  CsvWriter& text(std::string_view content);
  CsvWriter& number(std::optional<double> value);  // with every bit; empty if there is none
  CsvWriter& count(std::uint64_t value);
  void end_row();
  std::string take_row();  // its fields so far, in place of writing them

 private:
  std::ostream& out_;
  std::string row_;  // with a comma after each field
  bool is_marked_ = false;
};

}  // namespace truehit
