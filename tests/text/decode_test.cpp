#include "engine/text/decode.h"

#include <string_view>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

// The compiler has done the encoding. This only lays out its units as bytes.
template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> units, bool big_endian) {
  std::string bytes;
  for (const Unit unit : units) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i) {
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i));
    }
  }
  return bytes;
}

struct Decoded {
  std::string text;
  std::string warnings;
};

Decoded decoded(const std::string& bytes, const std::string& encoding = "") {
  Decoded result;
  result.text = decode_text(bytes, "f", encoding,
                            [&](const Message& warning) { result.warnings += warning.spelled(); });
  return result;
}

}  // namespace

TEST_CASE("UTF-16 and UTF-32 read in either order, with or without a mark") {
  const bool big_endian = GENERATE(false, true);
  const std::size_t skipped = GENERATE(0, 1);
  const std::u16string_view utf16 = u"\uFEFF夕立,é\r\n一,🎲\r\n";
  const std::u32string_view utf32 = U"\uFEFF夕立,é\r\n一,🎲\r\n";
  CAPTURE(big_endian, skipped);
  CHECK(decode_text(bytes_of(utf16.substr(skipped), big_endian)) == "夕立,é\n一,🎲\n");
  CHECK(decode_text(bytes_of(utf32.substr(skipped), big_endian)) == "夕立,é\n一,🎲\n");
}

TEST_CASE("broken UTF-16 is refused at its place") {
  using namespace std::string_literals;
  CHECK_THROWS_WITH(decoded("\xFF\xFEx\0\x00\xD8y\0"s),
                    ContainsSubstring("f:1:2: the byte 0x00 is not valid UTF-16LE."));
  CHECK_THROWS_WITH(decoded("\xFF\xFEx\0\r\0\n\0z"s), ContainsSubstring("f:2:1: the byte 0x7A"));
}

TEST_CASE("a byte order mark and any line ends are evened out") {
  CHECK(decode_text("\xEF\xBB\xBFx\r\ny\rz\n\r") == "x\ny\nz\n\n");
  CHECK(decode_text("x\n\x1A") == "x\n");
  CHECK(decode_text("").empty());
  CHECK(decode_text("x") == "x");
}

// The legacy bytes in these tests are from Python's codecs.
TEST_CASE("a legacy encoding is detected, and a warning names it and the setting") {
  const auto [bytes, text, encoding] = GENERATE(table<std::string, std::string, std::string>({
      {"caf\xE9 \x80 \x93x\x94 \x8E\x9F \xB1", "café € “x” ŽŸ ±", "WINDOWS-1252"},
      {"\x96\xBD\x92\x86,\x83\x7E\x83\x58\\", "命中,ミス\\", "SHIFT_JIS"},
      {"{\"name\": \"\x90\xE1\x95\x97\"}", "{\"name\": \"雪風\"}", "SHIFT_JIS"},
      {"\xCF\xF0\xE8\xE2\xE5\xF2 \xEC\xE8\xF0 \xEC\xE5\xF7", "Привет мир меч", "WINDOWS-1251"},
  }));
  const std::string ascii_above(200'000, '\n');
  const Decoded result = decoded(ascii_above + bytes);
  CHECK(result.text.substr(ascii_above.size()) == text);
  CHECK_THAT(result.warnings, ContainsSubstring("f:200001:") &&
                                  ContainsSubstring("read as " + encoding) &&
                                  ContainsSubstring("`encoding: NAME`"));
}

TEST_CASE("a stray byte in UTF-8 is refused at its place") {
  const std::string mark = GENERATE("", "\xEF\xBB\xBF");
  const std::string name = GENERATE("夜戦 café", "café");
  CHECK_THROWS_WITH(decoded(mark + "{\"name\": \"" + name + "\"}\r\n// é it\x92s"),
                    ContainsSubstring("f:2:8: the byte 0x92 is not valid UTF-8."));
}

TEST_CASE("one kanji is too little to tell by, so the guess is reported and can be overruled") {
  const std::string bytes = "{\"name\": \"\x96\x43\"}";
  CHECK_THAT(decoded(bytes).warnings,
             ContainsSubstring("f:1:11: the byte 0x96 is not valid UTF-8."));
  CHECK_THAT(
      decoded("\n" + bytes + "\n").warnings,
      ContainsSubstring("is a guess") && ContainsSubstring("`encoding: shift-jis` it reads `砲`"));
  CHECK_THROWS_WITH(decoded("{\"name\": \"\x90\xE1\"}"), ContainsSubstring("it reads `雪`"));
  CHECK_THAT(decoded("\"caf\xE9\"").warnings, !ContainsSubstring("shift-jis"));
  CHECK(decoded(bytes, "shift-jis").text == "{\"name\": \"砲\"}");
  CHECK(decoded(bytes, "shift-jis").warnings.empty());
}

TEST_CASE("a named encoding applies to the files that are not Unicode") {
  using namespace std::string_literals;
  CHECK(decoded("\x96\xBD", "windows-1252").text == "–½");
  CHECK(decoded("\x87\x40\\~", "Shift_JIS").text == "①\\~");
  CHECK(decoded("\xCC\xEB", "EUC-JP").text == "夜");
  CHECK(decoded("\x1B$BLk\x1B(B", "iso-2022-jp").text == "夜");
  CHECK(decoded("\xE9"
                "a",
                "windows-1258")
            .text == "éa");
  CHECK(decoded(std::string(50'000, '\x80'), "windows-1252").text.size() == 150'000);

  CHECK(decoded("夜戦", "shift-jis").text == "夜戦");
  CHECK(decoded("\x1B[1m夜戦", "shift-jis").text == "\x1B[1m夜戦");
  CHECK(decoded("\xFF\xFE\x1C\x59,\0"s, "shift-jis").text == "夜,");
  CHECK_THROWS_WITH(decoded("ab\x96", "shift-jis"),
                    ContainsSubstring("f:1:3: the byte 0x96 is not valid shift-jis."));
}

TEST_CASE("an unknown encoding is blamed on the setting, even if no file needs it") {
  CHECK_THROWS_WITH(decoded("x", "klingon"),
                    ContainsSubstring("`encoding`: there is no encoding `klingon`."));
}

TEST_CASE("UTF-8 is checked strictly") {
  CHECK(is_utf8("a\u07FF\u0800\uFFFF\U00010000\U0010FFFF"));
  CHECK_FALSE(is_utf8("\xC0\xAF"));          // overlong
  CHECK_FALSE(is_utf8("\xED\xA0\x80"));      // a surrogate
  CHECK_FALSE(is_utf8("\xF4\x90\x80\x80"));  // past the last character
  CHECK_FALSE(is_utf8("\xE3\x81"));          // cut short
  CHECK_THROWS_WITH(decoded("a\xF4\x90\x80\x80", "UTF-8"),
                    ContainsSubstring("f:1:2: the byte 0xF4 is not valid UTF-8."));
}

}  // namespace truehit
