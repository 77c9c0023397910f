#include "engine/commands/run/result_file/read.h"

#include <sstream>

#include "engine/methods/tally/abridged.h"
#include "engine/report/reports.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/stored.h"

namespace truehit::test {
namespace {

constexpr std::string_view kEveryKind = R"(input p: real = 0.5
    output hit = chance(p)
    output damage = dice(1, 3) given chance(p)
    output side = if chance(p) then "a" else "b")";
constexpr std::string_view kFewTrials = R"("trials": 100, "inputs": {"p": 0.3})";

std::string with_replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("what was measured comes back bit for bit, however the file was saved") {
  const CaseResult rolled = run_scenario(kEveryKind, kFewTrials).cases.at(0);
  const std::string json = result_json(kEveryKind, kFewTrials);
  std::string utf16 = "\xFF\xFE";  // as PowerShell's > writes it
  for (const char c : json) utf16 += {c, '\0'};
  for (const std::string& bytes : {json, utf16}) {
    const CaseResult read = read_results(TempDir().write("r.json", bytes)).cases.at(0);
    CHECK(read.inputs == rolled.inputs);
    CHECK(read.outputs.at(0).hits == rolled.outputs[0].hits);
    CHECK(read.outputs.at(1).figure.empirical == rolled.outputs[1].figure.empirical);
    CHECK(read.outputs.at(1).distribution->table == rolled.outputs[1].distribution->table);
    CHECK(read.outputs.at(1).distribution->histogram == rolled.outputs[1].distribution->histogram);
    CHECK(read.outputs.at(2).shares.at(1).count == rolled.outputs[2].shares[1].count);
  }
}

TEST_CASE("a file that is no whole result is refused with the reason") {
  const std::string json = result_json(kEveryKind, kFewTrials);
  const auto refused = [](const std::string& bytes, const std::string& reason) {
    CHECK_THROWS_WITH(parse_results("r.json", bytes),
                      ContainsSubstring("r.json") && ContainsSubstring(reason));
  };
  refused("", "empty");
  refused("id,hit\n", "Expected a result in JSON");
  refused("[]", "not a result");
  refused(R"({"rule": "ohr-wiki", "cases": [{}]})", "a scenario, not a result");
  refused(json.substr(0, json.size() / 2), "cut off");
  refused(with_replaced(json, "\"format\":1", "\"format\":2"), "newer truehit");
  refused(with_replaced(json, "\"interrupted\":false", "\"interrupted\":true"), "interrupted");
  refused(with_replaced(json, "\"n\":100", "\"n\":101"), "cases[0].outputs.hit.n");
  refused(with_replaced(json, "\"rate\"", "\"odds\""), "rate, mean or shares");
}

TEST_CASE("a skewed sample comes back abridged, and spans that do not fit its bins are refused") {
  constexpr std::string_view kRule = "output x = exp(normal(0, 3))";
  constexpr std::string_view kTrials = R"("trials": 20000)";
  const auto histogram = [](const Results& results) {
    return results.cases.at(0).outputs.at(0).distribution->histogram;
  };
  const std::string json = result_json(kRule, kTrials);
  CHECK(histogram(parse_results("r.json", json)) ==
        abridged(histogram(run_scenario(kRule, kTrials))));
  for (const std::string span : {"[0,0]", "[0,0,0]", "[0,0,1]", "[1e-30,0,1]", "[-1,-1,1]",
                                 "[0,1e9,1]", "[1e300,1e300,1]", "7"}) {
    const std::string spoiled = with_replaced(json, "\"spans\":[", "\"spans\":[" + span + ',');
    CHECK_THROWS_WITH(parse_results("r.json", spoiled), ContainsSubstring("empirical.spans["));
  }
  CHECK_THAT(result_json("output x = normal(0, 1)", kTrials), !ContainsSubstring("spans"));
}

TEST_CASE("a result with any one number spoiled is refused or compared") {
  const std::string json = result_json(kEveryKind, kFewTrials, GENERATE(true, false));
  const Results whole = stored_run(kEveryKind, kFewTrials, false);
  int refused = 0;
  int compared = 0;
  constexpr const char* kDigits = "0123456789";
  for (auto at = json.find_first_of(kDigits); at < json.find("\"summary\"");) {
    const auto end = json.find_first_not_of("0123456789.e-", at);
    for (const char* spoiled : {"0", "-1", "1e308", "-1e308", "null", "[]"}) {
      try {
        const Results read =
            parse_results("r.json", std::string(json).replace(at, end - at, spoiled));
        std::ostringstream out;
        write_html(out, document_of(compare_results(read, whole), {}));
        write_json(out, compare_results(whole, read), {});
        ++compared;
      } catch (const InputError&) {
        ++refused;
      }
    }
    at = json.find_first_of(kDigits, end);
  }
  CHECK(refused > 50);
  CHECK(compared > 50);
}

}  // namespace
}  // namespace truehit::test
