#include "engine/text/csv_writer.h"

#include <cmath>
#include <ostream>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

bool looks_like_formula(std::string_view text) {
  text = trimmed(text);
  return text.find_first_of("=+-@") == 0 && !parse_number(text);
}

}  // namespace

void CsvWriter::expect(std::string_view text) {
  if (is_marked_ || is_ascii(text)) return;
  out_ << "\xef\xbb\xbf";
  is_marked_ = true;
}

CsvWriter& CsvWriter::text(std::string_view content) {
  std::string field = printable(content);
  if (looks_like_formula(field)) field.insert(0, 1, '\'');
  // A semicolon is the separator where the comma is the decimal mark.
  if (field.find_first_of(",;\"") == std::string::npos) {
    row_.append(field) += ',';
    return *this;
  }
  row_ += '"';
  for (const char byte : field) row_.append(byte == '"' ? 2 : 1, byte);
  row_ += "\",";
  return *this;
}

CsvWriter& CsvWriter::number(std::optional<double> value) {
  if (value && std::isfinite(*value)) row_ += number_text(*value);
  row_ += ',';
  return *this;
}

CsvWriter& CsvWriter::count(std::uint64_t value) {
  row_.append(std::to_string(value)) += ',';
  return *this;
}

void CsvWriter::end_row() {
  out_ << take_row() << '\n';
}

std::string CsvWriter::take_row() {
  if (!row_.empty()) row_.pop_back();
  return std::exchange(row_, {});
}

}  // namespace truehit
