#include "engine/report/run/marked_output.h"

#include <sstream>

#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("a short file is marked by what it holds, whatever was expected") {
  const auto written = [](std::string_view expected, std::string_view last) {
    std::ostringstream out;
    report::MarkedOutput marked(out);
    marked.expect(expected);
    marked.write("a\n");
    marked.write(last);
    marked.release();
    return out.str();
  };
  CHECK(written("", "命") == "\ufeffa\n命");
  CHECK(written("命", "b") == "a\nb");
}

TEST_CASE("a long file is streamed, and goes beyond ASCII only after a mark") {
  const bool is_expected = GENERATE(false, true);
  const std::string start(100'000, 'a');
  const std::string mark = is_expected ? "\ufeff" : "";
  std::ostringstream out;
  report::MarkedOutput marked(out);
  marked.expect(is_expected ? "命" : "");
  marked.write(start);
  CHECK(out.str() == mark + start);
  marked.write("命🎲");
  marked.release();
  CHECK(out.str() == mark + start + (is_expected ? "命🎲" : "\\u547d\\U0001f3b2"));
}

}  // namespace truehit
