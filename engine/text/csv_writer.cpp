#include "engine/text/csv_writer.h"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "engine/report/document/document.h"
#include "engine/report/document/table_cells.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

bool looks_like_formula(std::string_view text) {
  text = trimmed(text);
  return text.find_first_of("=+-@") == 0 && !parse_number(text);
}

// That of a document without a table.
Table verdict_table(const Document& document) {
  return {{{"title"}, {"verdict"}, {"summary"}},
          {{{document.title}, {document.verdict.text}, {document.summary}}}};
}

void write_csv_table(std::ostream& out, const Table& table) {
  CsvWriter csv(out);
  for (const Column& column : table.columns) csv.expect(column.heading);
  for (const std::vector<Cell>& row : table.rows) {
    for (const Cell& cell : row) csv.expect(cell.value ? "" : cell.text);
  }
  for (const Column& column : table.columns) csv.text(column.heading);
  csv.end_row();
  for (const std::vector<Cell>& row : table.rows) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Cell cell = report::cell_at(row, column);
      cell.value ? csv.number(cell.value) : csv.text(cell.text);
    }
    csv.end_row();
  }
}

}  // namespace

void CsvWriter::expect(std::string_view text) {
  if (is_marked_ || std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; }))
    return;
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
  if (!row_.empty()) row_.pop_back();
  out_ << row_ << '\n';
  row_.clear();
}

void write_csv(std::ostream& out, const Document& document) {
  if (document.data) return write_csv_table(out, *document.data);
  for (const Block& block : document.blocks) {
    if (const auto* table = std::get_if<Table>(&block)) return write_csv_table(out, *table);
  }
  write_csv_table(out, verdict_table(document));
}

}  // namespace truehit
