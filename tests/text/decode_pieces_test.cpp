#include "engine/text/decode.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

using namespace std::string_view_literals;

// A line repeated to a few megabytes.
std::string many_lines(std::string_view line) {
  std::string text;
  for (int i = 0; i < 300'000; ++i) text += line;
  return text;
}

std::string decoded_in_pieces(std::string bytes, const std::string& encoding = {},
                              const std::function<void(const Message&)>& warn = {}) {
  const Pieces pieces = decode_pieces(pieces_of(std::move(bytes)), "a.json", encoding, warn);
  std::string text;
  for (std::string piece; !(piece = pieces()).empty(); text += piece) {
    REQUIRE(piece.size() < 2'000'000);
  }
  return text;
}

TEST_CASE("a long file reads the same in pieces, however it was saved") {
  const std::string text = many_lines("\"表\", 1\n");
  CHECK((decoded_in_pieces("\xEF\xBB\xBF" + many_lines("\"表\", 1\r\n") + "\x1A") == text));
  CHECK((decoded_in_pieces(many_lines("\"\x95\\\", 1\r\n"), "shift-jis") == text));
  const std::string utf16 = many_lines("\"\0\x68\x88\"\0,\0 \0\x31\0\r\0\n\0"sv);
  CHECK((decoded_in_pieces("\xFF\xFE" + utf16) == text));
  CHECK((decoded_in_pieces(utf16) == text));
}

TEST_CASE("a byte far into a file that is read in pieces is named by its line") {
  CHECK_THROWS_WITH(decoded_in_pieces(many_lines("\"表\", 1\r\n") + "ab\xFF"),
                    ContainsSubstring("a.json:300001:3: the byte 0xFF is not valid UTF-8."));

  std::vector<std::string> warnings;
  const std::string ascii = many_lines("\"a\", 1\n");
  const std::string text =
      decoded_in_pieces(ascii + many_lines("un caf\xE9 tr\xE8s serr\xE9\n"), {},
                        [&](const Message& warning) { warnings.push_back(warning.spelled()); });
  CHECK((text == ascii + many_lines("un café très serré\n")));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], ContainsSubstring("a.json:300001:7:"));
}

}  // namespace
}  // namespace truehit::test
