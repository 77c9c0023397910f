#include <algorithm>
#include <sstream>

#include "engine/report/formats.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

OutputResult agreeing_rate(double chance) {
  return {.name = "hit",
          .n = 1'000'000,
          .figure = {.empirical = chance,
                     .interval = Interval{chance - 0.001, chance + 0.001},
                     .exact = chance,
                     .comparison = Comparison{.resolution = 0.002}},
          .verdict = Verdict::kAgrees};
}

CaseResult case_with(std::string id, const OutputResult& output) {
  return {.id = std::move(id), .trials = output.n, .outputs = {output}};
}

void make_it_differ(CaseResult& result) {
  OutputResult& output = result.outputs.front();
  output.figure.formula = *output.figure.exact + 1e-8;
  output.verdict = Verdict::kDiffers;
  output.mismatches = {Mismatch::kExactAndFormula};
}

// Of one scenario, "s", with one group.
std::string table_of(const std::vector<CaseResult>& cases, std::vector<AxisFacts> axes = {},
                     const ReportOptions& options = {}, std::string_view format = "table") {
  const GroupFacts group{"s", std::move(axes), cases.size()};
  const RunFacts facts{.confidence = 0.95,
                       .cases = cases.size(),
                       .scenarios = {{"s", "What it shows.", "duel", {}, {group}}}};
  std::ostringstream out;
  const auto report = format_named(format).run_report(out, options);
  RunSummary summary{.seconds = 0.25};
  report->begin(facts);
  for (const CaseResult& result : cases) {
    report->add(result);
    summary.add(result);
  }
  report->end(summary);
  return out.str();
}

// The chance is (10 x + y + 1) / 2000.
std::vector<CaseResult> swept_cases(int xs, int ys) {
  std::vector<CaseResult> cases;
  for (int x = 0; x < xs; ++x) {
    for (int y = 0; y < ys; ++y) {
      cases.push_back(case_with("s[x=" + std::to_string(x) + ",y=" + std::to_string(y) + "]",
                                agreeing_rate((10 * x + y + 1) / 2000.0)));
      cases.back().inputs = {{"x", ScalarValue(1.0 * x)}, {"y", ScalarValue(1.0 * y)}};
    }
  }
  return cases;
}

}  // namespace

TEST_CASE("a scenario is a heading, rows with their claims, and a summary") {
  CaseResult towel = case_with("s/towel", agreeing_rate(0.75));
  towel.claims = {{.of = "hit",
                   .is = 0.75,
                   .is_text = "3/4",
                   .basis = Basis::kExact,
                   .actual = 0.75,
                   .verdict = ClaimVerdict::kHolds},
                  {.of = "hit",
                   .about = "70%",
                   .expect_refuted = true,
                   .basis = Basis::kExact,
                   .actual = 0.75,
                   .verdict = ClaimVerdict::kRefuted}};
  CHECK(table_of({towel}) ==
        "s  (duel, 1 million trials)\n"
        "What it shows.\n"
        "  hit                       simulated       95% interval    exact  resolution  verdict\n"
        "  towel                       75.000%  74.900 to 75.100%  75.000%       0.20%  agrees\n"
        "    claim holds: hit is 3/4\n"
        "    claim refuted, as expected: hit is about 70% (exact: 75.000%)\n"
        "\n"
        "Passed 1 case: 1 output agrees, 2 claims passed. 1 million trials in 0.25 s.\n");
}

TEST_CASE("a failure is marked in its row, and explained at the end with enough digits") {
  CaseResult result = case_with("s/off", agreeing_rate(0.5));
  make_it_differ(result);
  const std::string table = table_of({result});
  CHECK_THAT(table, ContainsSubstring("DIFFERS\n"));
  CHECK_THAT(table, ContainsSubstring("Failures\n  s/off\n    hit: the exact value is 50.000000%, "
                                      "but the formula gives 50.000001%\n\nFAILED 1 of 1 case"));
}

TEST_CASE("trials that all miss do not show 0%, and a missing exact value is explained") {
  const OutputResult output{.name = "hit",
                            .n = 1000,
                            .figure = {.empirical = 0, .interval = Interval{0, 0.00368}},
                            .no_exact = "too many states"};
  const std::string table = table_of({case_with("s", output)});
  CHECK_THAT(table, ContainsSubstring("none           < 0.368%  unchecked"));
  CHECK_THAT(table, ContainsSubstring("no exact value: too many states"));
  CHECK_THAT(table, !ContainsSubstring(" 0%"));
}

TEST_CASE("a share's own resolution is in Markdown, and not in a terminal") {
  OutputResult output = agreeing_rate(0.5);
  output.kind = OutputKind::kShares;
  output.shares = {{"heads", 500'000, output.figure}};
  output.shares[0].figure.comparison->resolution = 0.0017;
  CHECK_THAT(table_of({case_with("s", output)}), !ContainsSubstring("0.17%"));
  CHECK_THAT(table_of({case_with("s", output)}, {}, {}, "markdown"), ContainsSubstring("0.17%"));
}

TEST_CASE("a sweep of two inputs is a grid that marks its failures") {
  std::vector<CaseResult> cases = swept_cases(5, 4);
  make_it_differ(cases[4 * 4 + 1]);
  const std::string table = table_of(cases, {{"x", 5}, {"y", 4}});
  CHECK_THAT(table, ContainsSubstring("hit (exact), by x (down) and y (across)\n"));
  CHECK_THAT(table, ContainsSubstring("!2.1%"));
  CHECK_THAT(table, ContainsSubstring("Failures\n  s[x=4,y=1]\n"));
}

TEST_CASE("a terminal shows a scenario as soon as its last case has come") {
  const RunFacts facts{.cases = 2,
                       .scenarios = {{"s", "", "", {}, {{"s"}}}, {"t", "", "", {}, {{"t"}}}}};
  std::ostringstream out;
  const auto report = format_named("table").run_report(out, {});
  report->begin(facts);
  report->add(case_with("s", agreeing_rate(0.5)));
  CHECK_THAT(out.str(), ContainsSubstring("50.000%       0.20%  agrees\n"));
}

TEST_CASE("ten thousand cases fit a screen, hide no failure, and can all be listed") {
  std::vector<CaseResult> cases = swept_cases(100, 100);
  make_it_differ(cases[4321]);
  const auto axes = GENERATE(std::vector<AxisFacts>{{"x", 100}, {"y", 100}},
                             std::vector<AxisFacts>{{"x", 10'000}});
  const std::string table = table_of(cases, axes);
  CHECK(std::ranges::count(table, '\n') < 40);
  CHECK_THAT(table, ContainsSubstring("Failures\n  s[x=43,y=21]\n"));
  CHECK_THAT(table, ContainsSubstring("10,000 cases: 1 output differs, 9,999 agree"));
  CHECK_THAT(table, ContainsSubstring("54.5"));  // the last case
  CHECK(std::ranges::count(table_of(cases, axes, {.every_row = true}), '%') > 30'000);
}

}  // namespace truehit
