#include "engine/text/json_writer.h"

#include <array>
#include <bit>
#include <boost/random/mersenne_twister.hpp>
#include <cmath>
#include <limits>
#include <sstream>

#include "tests/support/catch.h"

namespace truehit {
namespace {

template <class Value>
std::string as_json(const Value& value) {
  std::ostringstream out;
  JsonWriter(out).value(value).finish();
  return out.str().substr(0, out.str().size() - 1);
}

}  // namespace

TEST_CASE("the writer places commas and lines") {
  std::ostringstream out;
  JsonWriter json(out);
  json.open_object().field("a", 20.0).field_if_any("skipped", "").key("b").open_array();
  json.new_line().value(std::optional<double>()).new_line().values(std::array{true, false});
  json.close_array().close_object().finish();
  CHECK(out.str() == "{\"a\":20,\"b\":[\n  null,\n  [true,false]]}\n");
}

TEST_CASE("the readable style has spaces and indentation") {
  std::ostringstream out;
  JsonWriter json(out, JsonWriter::Style::kReadable);
  json.open_object().new_line().field("a", -1).new_line().key("b").open_array();
  json.raw("0.10").value(true).close_array().new_line().close_object().finish();
  CHECK(out.str() == "{\n  \"a\": -1,\n  \"b\": [0.10, true]\n}\n");
}

TEST_CASE("a parsed value is written as strict JSON with its own digits") {
  const JsonDocument document("f", R"([{"a": 0.10, /* c */ "b": ["x\"", null,],}, {}])");
  CHECK(json_text(document.root()) == R"([{"a":0.10,"b":["x\"",null]},{}])");
}

TEST_CASE("any text becomes a valid string that is safe on a terminal") {
  CHECK(as_json("a\"b\\c\n\x1b") == R"("a\"b\\c\n\u001b")");
  CHECK(as_json("雪風 ±") == "\"雪風 ±\"");
  CHECK(as_json("\x7f\xc2\x9b") == R"("\u007f\u009b")");
  CHECK(as_json("a\xff") == "\"a\xef\xbf\xbd\"");
}

TEST_CASE("numbers read back to the bit") {
  CHECK(as_json(std::numeric_limits<std::uint64_t>::max()) == "18446744073709551615");
  CHECK(as_json(std::numeric_limits<double>::infinity()) == "null");
  boost::random::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (std::isfinite(value)) REQUIRE(std::strtod(as_json(value).c_str(), nullptr) == value);
  }
}

}  // namespace truehit
