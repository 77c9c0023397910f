// A report in no format yet. A command builds one, and every format but JSON is made from it.
// All of its text is plain: each format escapes it, so users' text can go anywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "engine/report/charts/charts.h"

namespace truehit {

// What a piece of text is for. A tone shows only in colour, so the words must be enough without it.
enum class Tone : std::uint8_t { kPlain, kFaint, kStrong, kGood, kDoubtful, kBad };

struct StyledText {
  std::string text;
  Tone tone = Tone::kPlain;
};

enum class Align : std::uint8_t { kLeft, kRight };

struct Column {
  std::string heading;
  Align align = Align::kLeft;
  std::size_t min_width = 0;  // in a terminal, so that tables of one kind line up
  bool is_detail = false;     // worth sorting by, but not worth a terminal's width
};

struct Cell {
  std::string text;             // what people read: "98.889%"
  std::optional<double> value;  // what CSV gives and HTML sorts by, if it is a number: 0.98888...
  Tone tone = Tone::kPlain;
  bool is_note = false;
  bool is_detail = false;  // a terminal leaves it blank
};

// A note ends its row and runs across the other columns. Any cells before it name its subject.
inline Cell note_cell(std::string text, Tone tone = Tone::kFaint) {
  return {std::move(text), {}, tone, true};
}

// Cells that are left off a row's end are empty. Only CSV keeps a column with no text in any row.
using TableRow = std::vector<Cell>;

struct Table {
  std::vector<Column> columns;
  std::vector<TableRow> rows;
  // The first columns name a row, from the general to the particular: a case, then its output. A
  // terminal nests them as an outline.
  std::size_t name_columns = 1;
  std::string caption;
  bool is_card = false;  // on a page it stands beside its like, and shows fewer rows at first
  bool is_snug = false;  // on a page it is no wider than it needs to be
};

struct Heading {
  // On a page, what follows a folded heading is hidden until it is opened, up to the next heading.
  // kEndOfFold has no text.
  enum class Level : std::uint8_t { kSection, kPart, kFolded, kEndOfFold };

  std::string text;
  std::string remark;  // beside the text, and fainter
  Tone tone = Tone::kStrong;
  Level level = Level::kSection;
};

using Paragraph = StyledText;

// Lines that keep their breaks and spacing, such as a rule's text.
struct Listing {
  std::string text;
};

using Block = std::variant<Heading, Paragraph, Listing, Table, Chart>;

// A test case of JUnit.
struct JunitCheck {
  enum class Outcome : std::uint8_t { kPassed, kFailed, kError, kSkipped };

  std::string suite;  // neighbours that share it are one test suite
  std::string name;   // the writer tells apart those that repeat
  Outcome outcome = Outcome::kPassed;
  std::string message;  // why it did not pass
  std::string output;   // lines of text that go with it
};

struct Document {
  std::string title;
  // The verdict and summary may be empty. They come first in a file, and last in a terminal.
  StyledText verdict;   // a word or two: "Passed"
  std::string summary;  // a sentence that follows it

  std::vector<Block> blocks;

  std::optional<Table> data;       // what CSV gives; without it, the first table of `blocks`
  std::vector<JunitCheck> checks;  // what JUnit gives; without any, the verdict is the one check

  // These go with the verdict, wherever it is.
  std::vector<std::string> aside;  // wordings of a minor fact; the first that fits is shown
  std::vector<Paragraph> remarks;
  std::vector<Block> highlights;  // what a reader must not miss, such as the failures
  std::string scope;              // what the verdict rests on, which a file says under it
};

inline std::string_view first_lines(std::string_view text, std::size_t count) {
  std::size_t end = text.find('\n');
  while (--count > 0 && end != std::string_view::npos) end = text.find('\n', end + 1);
  return text.substr(0, end);
}

// Of an error, the first line is its message without the line that it quotes.
inline std::string first_line(std::string_view text) {
  return std::string(first_lines(text, 1));
}

void write_text(std::ostream& out, const Document& document, bool colour = false);
void write_markdown(std::ostream& out, const Document& document);
void write_html(std::ostream& out, const Document& document);
void write_csv(std::ostream& out, const Document& document);
void write_junit(std::ostream& out, const Document& document);

}  // namespace truehit
