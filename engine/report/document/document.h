// A report in no format yet. A command builds one, and every format but JSON is made from it.
// All of its text is plain: each format escapes it, so users' text can go anywhere.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/report/charts/charts.h"
#include "engine/report/document/columns.h"
#include "engine/report/document/page.h"

namespace truehit {

struct Cell {
  std::string text;             // what people read: "98.889%"
  std::optional<double> value;  // what CSV gives and HTML sorts by, if it is a number: 0.98888...
  Tone tone = Tone::kPlain;
};

// Cells that are left off a row's end are empty. Only CSV keeps a column with no text in any row.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

struct Heading {
  std::string text;
  std::string remark;  // beside it, and fainter
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::kPlain;
};

// Lines that keep their breaks and spacing, such as a rule's text.
struct Listing {
  std::string text;
};

using Block = std::variant<Heading, Paragraph, Listing, Table, Chart>;

// A test case of JUnit.
struct JunitCheck {
  enum class Outcome : std::uint8_t { kPassed, kFailed, kError, kSkipped };

  std::string suite;  // neighbours that share it are one test suite
  std::string name;
  Outcome outcome = Outcome::kPassed;
  std::string message;  // why it did not pass
};

struct Document {
  std::string title;
  // Both are optional. They come first on a page, and last in a terminal, where that stays in view.
  StyledText verdict;   // a word or two: "Passed"
  std::string summary;  // a sentence that follows it

  std::vector<Block> blocks;

  std::optional<Table> data;       // what CSV gives; without it, the first table of `blocks`
  std::vector<JunitCheck> checks;  // what JUnit gives; without any, the verdict is the one check
};

void print_table(Page& page, const Table& table);

void write_text(std::ostream& out, const Document& document, bool colour = false);
void write_markdown(std::ostream& out, const Document& document);
void write_html(std::ostream& out, const Document& document);
void write_csv(std::ostream& out, const Document& document);
void write_junit(std::ostream& out, const Document& document);

}  // namespace truehit
