#include <sstream>

#include "engine/report/formats.h"
#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("a short file is marked by what it holds, whatever was expected") {
  const auto written = [](const std::string& expected, const std::string& note) {
    const RunFacts facts{.scenarios = {{.case_text = expected}}};
    std::ostringstream out;
    const auto csv = format_named("csv").run_report(out, {});
    csv->begin(facts);
    csv->add({.note = "a"});
    csv->add({.note = note});
    csv->end({});
    return out.str();
  };
  CHECK(written("", "命").starts_with("\ufeffid,"));
  CHECK(written("", "命").ends_with(",命\n"));
  CHECK(written("命", "b").starts_with("id,"));
  CHECK(written("命", "b").ends_with(",b\n"));
}

TEST_CASE("a long file is streamed, and goes beyond ASCII only after a mark") {
  const bool is_expected = GENERATE(false, true);
  const std::string long_note(100'000, 'a');
  const RunFacts facts{.scenarios = {{.case_text = is_expected ? "命" : ""}}};
  std::ostringstream out;
  const auto csv = format_named("csv").run_report(out, {});
  csv->begin(facts);
  csv->add({.note = long_note});
  const std::string start = out.str();
  CHECK(start.starts_with(is_expected ? "\ufeffid," : "id,"));
  CHECK(start.ends_with(long_note + '\n'));
  csv->add({.note = "命🎲"});
  csv->end({});
  CHECK(out.str().starts_with(start));
  CHECK(out.str().ends_with(is_expected ? ",命🎲\n" : ",\\u547d\\U0001f3b2\n"));
}

}  // namespace truehit
