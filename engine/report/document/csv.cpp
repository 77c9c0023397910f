// A document as CSV.
#include "engine/report/document/document.h"
#include "engine/report/document/table_cells.h"
#include "engine/text/csv_writer.h"

namespace truehit {
namespace {

void write_csv_table(std::ostream& out, const Table& table) {
  CsvWriter csv(out);
  for (const Column& column : table.columns) csv.expect(column.heading);
  for (const TableRow& row : table.rows) {
    for (const Cell& cell : row) csv.expect(cell.value ? "" : cell.text);
  }
  for (const Column& column : table.columns) csv.text(column.heading);
  csv.end_row();
  for (const TableRow& row : table.rows) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Cell cell = report::cell_at(row, column);
      cell.value ? csv.number(cell.value) : csv.text(cell.text);
    }
    csv.end_row();
  }
}

}  // namespace

void write_csv(std::ostream& out, const Document& document) {
  if (document.data) return write_csv_table(out, *document.data);
  for (const Block& block : document.blocks) {
    if (const auto* table = std::get_if<Table>(&block)) return write_csv_table(out, *table);
  }
  write_csv_table(out, {{{"title"}, {"verdict"}, {"summary"}},
                        {{{document.title}, {document.verdict.text}, {document.summary}}}});
}

}  // namespace truehit
