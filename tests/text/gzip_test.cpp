#include "engine/text/gzip.h"

#include <random>

#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/gzipped.h"

namespace truehit {
namespace {

using test::gzipped;

std::string gunzipped(const std::string& bytes, std::size_t limit = 1 << 20) {
  return gunzip_if_compressed(bytes, "f.gz", {limit, "a test"});
}

}  // namespace

TEST_CASE("a gzip file written out by hand from RFC 1952 is unpacked") {
  using namespace std::string_literals;
  const std::string header = "\x1F\x8B\x08\x08\0\0\0\0\0\x03name\0"s;
  const std::string stored_block = "\x01\x09\0\xF6\xFF"s + "123456789";
  const std::string check_and_size = "\x26\x39\xF4\xCB\x09\0\0\0"s;  // CRC-32's published check
  CHECK(gunzipped(header + stored_block + check_and_size) == "123456789");
}

TEST_CASE("bytes that are not gzip come back as they are") {
  for (const std::string bytes : {"", "\x1F", "aim,hit\n"}) CHECK(gunzipped(bytes) == bytes);
}

TEST_CASE("text of any length and redundancy survives gzip") {
  const std::size_t size = GENERATE(0U, 1U, 16'383U, 16'384U, 16'385U, 100'000U);
  const unsigned letters = GENERATE(1U, 4U, 256U);
  std::mt19937 random(letters);
  std::string text(size, '\0');
  for (char& letter : text) letter = static_cast<char>(random() % letters);
  CHECK((gunzipped(gzipped(text), size) == text));
}

TEST_CASE("members are joined, and only zeros may follow the last") {
  const std::string two = gzipped("one\n") + gzipped("") + gzipped("two\n");
  CHECK(gunzipped(two) == "one\ntwo\n");
  CHECK(gunzipped(two + std::string(9, '\0')) == "one\ntwo\n");
  CHECK_THROWS_WITH(gunzipped(two + "three\n"),
                    ContainsSubstring("follows byte " + std::to_string(two.size())));
  CHECK_THROWS_AS(gunzipped(two + '\0' + two), InputError);
  CHECK_THROWS_AS(gunzipped(two + '\x1F'), InputError);
}

TEST_CASE("a gzip file that is cut off anywhere is refused") {
  const std::string whole = gzipped("aim,hit\n50,1\n50,0\n50,1\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    for (const std::string& before : {std::string(), whole}) {
      CHECK_THROWS_WITH(gunzipped(before + whole.substr(0, size)),
                        ContainsSubstring("f.gz: this gzip file is cut off"));
    }
  }
}

TEST_CASE("a changed byte of a gzip file's data, checksum or size is noticed") {
  const std::string whole = gzipped("aim,hit\n50,1\n50,0\n50,1\n");
  constexpr std::size_t kHeaderSize = 10;
  for (std::size_t at = kHeaderSize; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(~changed[at]);
    CHECK_THROWS_WITH(gunzipped(changed), ContainsSubstring("f.gz: this gzip file is c"));
  }
  CHECK_THROWS_WITH(gunzipped("\x1F\x8B and no more of gzip"), ContainsSubstring("is corrupt"));
}

TEST_CASE("the limit holds for all members together, once unpacked") {
  const std::string half = gzipped(std::string(50'000, 'a'));
  CHECK(gunzipped(half + half, 100'000).size() == 100'000);
  CHECK_THROWS_WITH(gunzipped(half + half, 99'999),
                    "f.gz: too large: the limit for a test, once unpacked, is 99999 bytes.");
}

}  // namespace truehit
