#include "engine/rule/faults.h"

#include <cmath>

#include "engine/rule/limits.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

std::string pointing_at(const std::string& word, const std::string& text) {
  const Position at{0, static_cast<std::uint32_t>(text.find(word)),
                    static_cast<std::uint32_t>(word.size())};
  return InputError(place_of(Source{"a.rule", text}, at), "here").what();
}

}  // namespace

TEST_CASE("the caret stands under its place") {
  CHECK(pointing_at("bad", "one\r\ntwo bad\r\nthree") == "a.rule:2:5: here\n  two bad\n      ^~~");
  CHECK(pointing_at("bad", "\ta\tbad") == "a.rule:1:4: here\n    a  bad\n       ^~~");
  CHECK(pointing_at("bad", "é 夜戦 bad") == "a.rule:1:6: here\n  é 夜戦 bad\n         ^~~");
  CHECK(pointing_at("bad", "\x1b bad") == "a.rule:1:3: here\n  \\x1b bad\n       ^~~");
  CHECK(pointing_at("b\nc", "ab\ncd") == "a.rule:1:2: here\n  ab\n   ^");
  CHECK(pointing_at("\n", "ab\ncd") == "a.rule:1:3: here\n  ab\n    ^");
  CHECK(pointing_at("", "") == "a.rule:1:1: here\n  \n  ^");
}

TEST_CASE("a place counts characters, not bytes") {
  const Place place = place_of(Source{"a.rule", "x\né \"夜戦\" y"}, {0, 5, 8});
  CHECK(place.file == "a.rule");
  CHECK(place.line == 2);
  CHECK(place.column == 3);
  CHECK(place.length == 4);
}

TEST_CASE("a long line is cut around the place") {
  const std::string side(5000, 'x');
  CHECK(pointing_at("bad", side + "bad" + side) ==
        "a.rule:1:5001: here\n  ..." + side.substr(0, 60) + "bad" + side.substr(0, 47) + "...\n" +
            std::string(65, ' ') + "^~~");
  std::string wide;
  for (int i = 0; i < 100; ++i) wide += "夜";
  CHECK_THAT(pointing_at("bad", wide + "xbad" + wide + "x"), !ContainsSubstring("\\x"));
}

TEST_CASE("draws are defined up to their edges and no further") {
  CHECK(can_draw(Draw::kChance, -5, 0));
  CHECK(can_draw(Draw::kRandint, 3, 3));
  CHECK(can_draw(Draw::kRandint, 1, kMaxWhole));
  CHECK_FALSE(can_draw(Draw::kRandint, 0, kMaxWhole));
  CHECK_FALSE(can_draw(Draw::kRandint, kMaxWhole, kMaxWhole + 2));
  CHECK_FALSE(can_draw(Draw::kRandint, 3, 2));
  CHECK_FALSE(can_draw(Draw::kRandint, 0.5, 2));
  CHECK(can_draw(Draw::kDice, 0, 6));
  CHECK(can_draw(Draw::kDice, 1e6, 1));
  CHECK(can_draw(Draw::kDice, 2, kMaxWhole / 2));
  CHECK_FALSE(can_draw(Draw::kDice, 3, 3002399751580331));  // 2^53 + 1 in all
  CHECK_FALSE(can_draw(Draw::kDice, 1e6 + 1, 1));
  CHECK_FALSE(can_draw(Draw::kDice, -1, 6));
  CHECK_FALSE(can_draw(Draw::kDice, 0, 0));
  CHECK(can_draw(Draw::kUniform, 2, 2));
  CHECK_FALSE(can_draw(Draw::kUniform, 2, 1));
  CHECK_FALSE(can_draw(Draw::kUniform, -1e308, 1e308));
  CHECK(can_draw(Draw::kNormal, 1, 0));
  CHECK_FALSE(can_draw(Draw::kNormal, 1, -1));
  CHECK_FALSE(can_draw(Draw::kNormal, 0, 1e307));
}

TEST_CASE("a range can be walked if it is whole and short") {
  CHECK(can_walk(1, 1e6));
  CHECK(can_walk(1, -1e9));
  CHECK_FALSE(can_walk(0, 1e6));
  CHECK_FALSE(can_walk(1, 2.5));
  CHECK_FALSE(can_walk(1e300, 1e300));
}

TEST_CASE("a value fits a type by its kind and range") {
  using Kind = ScalarType::Kind;
  CHECK(fits({Kind::kInt, {0, 9}}, 9));
  CHECK_FALSE(fits({Kind::kInt, {0, 9}}, 10));
  CHECK_FALSE(fits({Kind::kInt, {0, 9}}, 0.5));
  CHECK(fits({Kind::kReal, {0, 9}}, 0.5));
  CHECK_FALSE(fits({Kind::kReal}, HUGE_VAL));
  CHECK_FALSE(fits({Kind::kBool}, 2));
  CHECK(fits({Kind::kChoice, {}, {4, 2}}, 2));
  CHECK_FALSE(fits({Kind::kChoice, {}, {4, 2}}, 3));
}

}  // namespace truehit::test
