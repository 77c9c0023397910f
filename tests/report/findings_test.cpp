// A run's words claim no more than its figures show, in every format.
#include <sstream>
#include <string>

#include "engine/report/formats.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

std::string report_in(std::string_view format, const Results& results) {
  std::ostringstream out;
  const auto report = format_named(format).run_report(out, {});
  report->begin(results.facts);
  for (const CaseResult& result : results.cases) report->add(result);
  report->end(results.summary);
  return out.str();
}

TEST_CASE("a failure by the t test says so") {
  const std::string rule = "output x = exp(normal(0, 1))";  // whose mean is 1.649
  for (const Results& results :
       {test::run_scenario(rule + "\nformula x = 2", R"("trials": 1e4)"),
        test::run_scenario(rule, R"("trials": 1e4, "claims": [{"of": "x", "is": 2}])")}) {
    for (const char* format : {"table", "markdown", "html", "csv", "junit"}) {
      CAPTURE(format);
      CHECK_THAT(report_in(format, results), ContainsSubstring("only a t test was left"));
    }
    CHECK_THAT(report_in("csv", results), ContainsSubstring("by an approximate t test"));
    CHECK_THAT(report_in("json", results), ContainsSubstring(R"("approximate_interval":true)"));
  }
  const Results solved =
      test::run_scenario("output x = normal(0, 1)\nformula x = 2", R"("trials": 1e4)");
  CHECK_THAT(report_in("html", solved), !ContainsSubstring("t test"));
}

TEST_CASE("a claim about a number says that it is about the mean") {
  const Results results = test::run_scenario(
      "output x = dice(1, 12)",
      R"("trials": 0, "claims": [{"of": "x", "max": 8}, {"of": "x", "value": 3, "max": 0.1}])");
  CHECK_THAT(report_in("table", results),
             ContainsSubstring("claim holds: the mean of x is at most 8") &&
                 ContainsSubstring("claim holds: the share of x = 3 is at most 10%"));
}

TEST_CASE("trials show no never or always, and a formula alone is named") {
  const std::string rule = "let u = uniform(0, uniform(0, 1))\noutput x = u ";
  const auto table = [](const std::string& text, const std::string& is) {
    const Results results =
        test::run_scenario(text, R"("trials": 1000, "claims": [{"of": "x", "is": )" + is + "}]");
    CHECK(results.summary.passed());
    return report_in("markdown", results);
  };
  CHECK_THAT(table(rule + "> 0.9999", "0"),
             ContainsSubstring("claim not refuted: x is 0% (it never came up in 1,000 trials") &&
                 !ContainsSubstring("claim holds"));
  CHECK_THAT(table(rule + "< 0.9999", "1"),
             ContainsSubstring("claim not refuted: x is 100% (it always came up in 1,000 trials"));
  CHECK_THAT(table(rule + "> 0.9999\nformula x = 0", "0"),
             ContainsSubstring("claim holds: x is 0% (by the formula)"));
}

TEST_CASE("a formula reads 0% or 100% only if rounding did not make it so") {
  const auto table = [](const std::string& formula, bool exact) {
    return report_in("table",
                     test::run_scenario("output x = dice(60, 2) > 60\nformula x = " + formula,
                                        R"("trials": 0)", {.exact = exact}));
  };
  for (const bool exact : {false, true}) {
    CHECK_THAT(table("1 - pow(0.5, 60)", exact),
               ContainsSubstring(">99.9999999%") && !ContainsSubstring("100%"));
  }
  CHECK_THAT(table("pow(0.5, 2000)", false), !ContainsSubstring(" 0%"));
  CHECK_THAT(table("min(1, 1.2)", false), ContainsSubstring("100%"));
}

TEST_CASE("a run without any figure does not read as passed") {
  const std::string unsolved = "output area = uniform(0, uniform(0, 1))\n";
  const Results none = test::run_scenario(unsolved, R"("trials": 0)");
  CHECK(none.summary.exit_status() == 0);
  for (const char* format : {"table", "markdown", "html"}) {
    CAPTURE(format);
    CHECK_THAT(report_in(format, none),
               ContainsSubstring("No figure") && !ContainsSubstring("Passed"));
  }
  CHECK_THAT(report_in("junit", none), ContainsSubstring("<skipped"));
  const Results some = test::run_scenario(unsolved + "output hit = chance(0.5)", R"("trials": 0)");
  CHECK_THAT(report_in("table", some),
             ContainsSubstring("Passed") && ContainsSubstring("1 output has no figure"));
}

TEST_CASE("a case that is cut off agrees in no format, and its reason names the loop") {
  const Results results = test::run_scenario(
      "var n = 0\nwhile chance(0.9) limit 20 { n += 1 }\noutput n = n", R"("trials": 1000)");
  for (const char* format : {"table", "markdown", "html", "csv", "junit", "json"}) {
    CAPTURE(format);
    CHECK_THAT(report_in(format, results), !ContainsSubstring("agrees"));
  }
  CHECK_THAT(report_in("csv", results), ContainsSubstring("raise the limit of 20 at line 2"));
}

}  // namespace
}  // namespace truehit
