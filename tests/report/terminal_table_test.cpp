#include "engine/report/document/columns.h"

#include <algorithm>
#include <array>
#include <boost/random/mersenne_twister.hpp>
#include <sstream>

#include "engine/text/strings.h"
#include "engine/text/utf8.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

std::string printed_columns(Columns& table, bool colour = false) {
  std::ostringstream out;
  Page page(out, colour);
  table.print(page);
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
  Columns table({{"ship"}, {"unused"}, {"hit", Align::kRight}, {"note"}});
  table.add_row({{"雪風"}, {}, {"9%"}, {"lucky"}});
  table.add_note({"between"}, 2);
  table.add_row({{"Ayanami"}, {}, {"100%"}});
  CHECK(printed_columns(table) ==
        "  ship      hit  note\n"
        "  雪風       9%  lucky\n"
        "    between\n"
        "  Ayanami  100%\n");
  CHECK(printed_columns(table).empty());
}

TEST_CASE("colour is only added when asked for, and users' control codes never pass") {
  Columns table({Column{}});
  table.add_row({{"a\x1b[2Jb", Tone::kGood}});
  CHECK(printed_columns(table) == "  a\\x1b[2Jb\n");
  table.add_row({{"a", Tone::kGood}});
  CHECK(printed_columns(table, true) == "  \x1b[32ma\x1b[0m\n");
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
      return StyledText{made};
    };
    std::vector<Column> columns(1 + random() % 5);
    for (Column& column : columns)
      column = {"head", random() % 2 == 0 ? Align::kLeft : Align::kRight};
    Columns table(columns);
    for (int row = 0; row < 3; ++row) {
      std::vector<StyledText> cells(columns.size());
      std::ranges::generate(cells, text);
      table.add_row(cells);
      table.add_note(text(), 4);
    }
    const std::string printed = printed_columns(table);
    INFO(printed);
    REQUIRE(is_utf8(printed));
    REQUIRE(static_cast<std::size_t>(std::ranges::count(printed, '#')) == marks);
    std::istringstream lines(printed);
    for (std::string line; std::getline(lines, line);) REQUIRE(display_width(line) <= kPageWidth);
  }
}

}  // namespace truehit
