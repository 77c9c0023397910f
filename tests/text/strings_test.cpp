#include "engine/text/strings.h"

#include <vector>

#include "engine/text/suggest.h"
#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("printable text cannot drive a terminal") {
  CHECK(printable("a\x1b[2Jb\r\n\t\x7f") == "a\\x1b[2Jb\\x0d\\n\\t\\x7f");
  CHECK(printable("\xC2\x9B") == "\\u009b");
  CHECK(printable(std::string{'\xE2', '\x80', '\xAE'}) == "\\u202e");
  CHECK(printable("\x9B\xE3\x81") == "\\x9b\\xe3\\x81");
  CHECK(printable("夕立 é 🎲") == "夕立 é 🎲");
  CHECK(printable_lines("a\n\x07") == "a\n\\x07");
}

TEST_CASE("text is measured and cut in columns") {
  CHECK(display_width("夕立 Kai") == 8);
  CHECK(display_width("e\xCC\x81") == 1);
  CHECK(shortened("abcdef", 6) == "abcdef");
  CHECK(shortened("abcdefg", 6) == "abc...");
  CHECK(shortened("夕立改二", 6) == "夕...");
  CHECK(shortened("abc", 2) == "..");
  CHECK(backticked(std::string(100'000, 'x')).size() < 110);
}

TEST_CASE("trimming and lowering leave other scripts alone") {
  CHECK(trimmed(" \xC2\xA0 a b\xE3\x80\x80\n") == "a b");
  CHECK(trimmed("voilà") == "voilà");
  CHECK(trimmed("  ").empty());
  CHECK(lowered("Line_AHEAD É") == "line_ahead É");
}

TEST_CASE("the nearest name is suggested only when it is near") {
  const std::vector<std::string> names = {"aim", "aim_math", "dodge", "attacker.luck", "x"};
  CHECK(nearest_name("dogde", names) == "dodge");
  CHECK(nearest_name("AIM", names) == "aim");
  CHECK(nearest_name("aimmath", names) == "aim_math");
  CHECK(nearest_name("luck", names) == "attacker.luck");
  CHECK_FALSE(nearest_name("y", names));
  CHECK_FALSE(nearest_name("speed", names));

  CHECK(spelling_hint("dodg", names) == "Did you mean `dodge`?");
  CHECK(spelling_hint("speed", std::span(names).first(3)) ==
        "Expected `aim`, `aim_math` or `dodge`.");
  CHECK(spelling_hint("speed", std::vector<std::string>(50, "aim")).empty());
}

}  // namespace truehit
