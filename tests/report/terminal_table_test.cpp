#include <algorithm>
#include <array>
#include <boost/random/mersenne_twister.hpp>
#include <sstream>

#include "engine/report/document/terminal.h"
#include "engine/text/strings.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

std::string printed_table(const Table& table, bool colour = false) {
  std::ostringstream out;
  write_text(out, {.blocks = {table}}, colour);
  return out.str();
}

}  // namespace

TEST_CASE("text wraps at spaces, at line ends, and within a word that is too long") {
  using Lines = std::vector<std::string>;
  CHECK(wrapped("", 5) == Lines{""});
  CHECK(wrapped("ab cd ef", 5) == Lines{"ab cd", "ef"});
  CHECK(wrapped("a\n\n b", 5) == Lines{"a", "", " b"});
  CHECK(wrapped("abcdefg", 5) == Lines{"abcde", "fg"});
  CHECK(wrapped("夜戦命中", 5) == Lines{"夜戦", "命中"});
}

TEST_CASE("columns line up, wide characters too, and an empty one is left out") {
  CHECK(printed_table({{{"ship"}, {"unused"}, {"hit", Align::kRight}, {"note"}},
                       {{{"雪風"}, {}, {"9%"}, {"lucky"}},
                        {{"雪風"}, note_cell("between")},
                        {{"Ayanami"}, {}, {"100%"}}}}) ==
        "  ship      hit  note\n"
        "  雪風       9%  lucky\n"
        "    between\n"
        "  Ayanami  100%\n");
}

TEST_CASE("names nest as an outline, and one that all rows share heads it") {
  Table table{.columns = {{"case"}, {"output"}, {"value"}},
              .rows = {{{"a"}, {"hit"}, {"1"}}, {{"b"}, {"hit"}, {"2"}}},
              .name_columns = 2};
  CHECK(printed_table(table) == "  hit  value\n  a    1\n  b    2\n");
  table.rows.push_back({{"b"}, {"harm"}, {"3"}});
  table.rows.push_back({{"b"}, note_cell("of b")});
  CHECK(printed_table(table) ==
        "          value\n"
        "  a\n"
        "    hit   1\n"
        "  b\n"
        "    hit   2\n"
        "    harm  3\n"
        "    of b\n");
}

TEST_CASE("columns of numbers that do not fit go on below") {
  const std::string a(55, 'a');
  const std::string b(55, 'b');
  const std::string gap(56, ' ');
  CHECK(printed_table({{{"", Align::kRight}, {a, Align::kRight}, {b, Align::kRight}},
                       {{{"x"}, {"1"}, {"2"}}, {note_cell("end")}}}) ==
        "     " + a + "\n  x" + gap + "1\n     " + b + "\n  x" + gap + "2\n  end\n");
}

TEST_CASE("colour is only added when asked for, and users' control codes never pass") {
  const auto printed = [](const std::string& text, bool colour) {
    return printed_table({.columns = {Column{}}, .rows = {{Cell{text, {}, Tone::kGood}}}}, colour);
  };
  CHECK(printed("a\x1b[2Jb", false) == "  a\\x1b[2Jb\n");
  CHECK(printed("a", true) == "  \x1b[32ma\x1b[0m\n");
}

TEST_CASE("any cells fit the page, and none of their text is lost") {
  boost::random::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::size_t marks = 0;
    const auto text = [&] {
      std::string made;
      const std::size_t longest = random() % 4 == 0 ? 150 : 12;
      for (std::size_t left = random() % longest; left > 0; --left) {
        const std::size_t kind = random() % 5;
        made += std::array{"#", "艦", " ", "\t", "w"}[kind];
        marks += kind == 0 ? 1 : 0;
      }
      return Cell{made};
    };
    std::vector<Column> columns(1 + random() % 5);
    for (Column& column : columns)
      column = {"head", random() % 2 == 0 ? Align::kLeft : Align::kRight};
    Table table{columns};
    for (int row = 0; row < 3; ++row) {
      std::ranges::generate(table.rows.emplace_back(columns.size()), text);
      // The names of a table of numbers may be printed twice, so those are left without marks.
      const auto is_numeric = [](const Column& column) { return column.align == Align::kRight; };
      if (std::ranges::all_of(columns, is_numeric)) {
        marks -= std::erase(table.rows.back().front().text, '#');
      }
      table.rows.push_back({note_cell(text().text)});
    }
    const std::string printed = printed_table(table);
    INFO(printed);
    REQUIRE(is_utf8(printed));
    REQUIRE(static_cast<std::size_t>(std::ranges::count(printed, '#')) == marks);
    std::istringstream lines(printed);
    for (std::string line; std::getline(lines, line);) REQUIRE(display_width(line) <= kPageWidth);
  }
}

}  // namespace truehit
