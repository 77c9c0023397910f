#include "engine/report/document/document.h"

#include <sstream>

#include "engine/report/charts/bins.h"
#include "engine/report/charts/chart_frame.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

std::string written(void (*write)(std::ostream&, const Document&), const Document& document) {
  std::ostringstream out;
  write(out, document);
  return out.str();
}

TEST_CASE("CSV quotes, guards and marks only what needs it") {
  const auto field = [](const Cell& cell) {
    return written(write_csv, {.data = Table{{{"a"}}, {{cell}}}});
  };
  CHECK(field({"-50%", -0.5}) == "a\n-0.5\n");
  CHECK(field({"-3"}) == "a\n-3\n");
  CHECK(field({"-3+A1"}) == "a\n'-3+A1\n");
  CHECK(field({" @SUM(A1)"}) == "a\n' @SUM(A1)\n");
  CHECK(field({"\t=1"}) == "a\n\\t=1\n");
  CHECK(field({"x;=\"1\""}) == "a\n\"x;=\"\"1\"\"\"\n");
  CHECK(field({"雪風"}) == "\ufeffa\n雪風\n");
}

TEST_CASE("Markdown's own marks stay text") {
  const Document document{
      .title = "t",
      .blocks = {Paragraph{"1. _a_ b_c\n[d](e)"}, Listing{"```"},
                 Table{{{"x"}, {"unused"}, {"y", Align::kRight}}, {{{"a|b"}, {}, {"1"}}}}}};
  CHECK(written(write_markdown, document) ==
        "# t\n\n1\\. \\_a\\_ b_c \\[d\\](e)\n\n``````\n```\n``````\n\n"
        "| x | y |\n| --- | --: |\n| a\\|b | 1 |\n");
}

TEST_CASE("without checks, the verdict is JUnit's one test") {
  CHECK_THAT(written(write_junit, {.title = "t", .verdict = {"No", Tone::kBad}, .summary = "a<b"}),
             ContainsSubstring(R"(tests="1" failures="1")") &&
                 ContainsSubstring(R"(<failure message="a&lt;b">)"));
}

TEST_CASE("JUnit's test names are unique, and only a suite counts what is skipped") {
  const std::string xml =
      written(write_junit, {.title = "t",
                            .checks = {{"a", "x"},
                                       {"a", "x"},
                                       {"a", "x (2)"},
                                       {"b", "x"},
                                       {"b", "x", JunitCheck::Outcome::kSkipped}}});
  CHECK_THAT(xml, ContainsSubstring(R"(<testsuites name="t" tests="5" failures="0" errors="0">)"));
  CHECK_THAT(xml, ContainsSubstring(R"(name="b" tests="2" failures="0" errors="0" skipped="1">)"));
  for (const std::string name : {"x", "x (2)", "x (2) (2)", "x (b)", "x (b) (2)"}) {
    CHECK_THAT(xml, ContainsSubstring(" name=\"" + name + '"'));
  }
}

TEST_CASE("an axis is labelled at round values") {
  const report::Scale scale =
      report::make_scale({.percent = true}, {0.12, 0.58}, 6, report::Ends::kAtTicks);
  std::string labels;
  for (const report::Tick& tick : scale.ticks) labels += tick.label + ' ';
  CHECK(labels == "10% 20% 30% 40% 50% 60% ");
}

TEST_CASE("a flat distribution stays flat in a chart's bins") {
  std::vector<Outcome> faces;
  for (int face = 1; face <= 100; ++face) faces.push_back({1.0 * face, 0.01});
  const report::Bins bins = report::choose_bins(faces, 60);
  CHECK(bins.start == 0.5);
  CHECK(bins.gather(faces) == std::vector(50, 0.02));
}

TEST_CASE("bins do not split the intervals that a sample was counted in") {
  std::vector<Outcome> middles(90);
  for (int i = 0; i < 90; ++i) middles[i] = {2.125 + 0.25 * i, 1};
  const report::Bins bins = report::choose_bins(middles, 60, 0.25);
  CHECK(bins.start == 2);
  CHECK(bins.width == 0.5);
  CHECK(bins.gather(middles) == std::vector(45, 2.0));
}

TEST_CASE("any values can be drawn, and a chart's labels stay text") {
  const double a = GENERATE(0.0, 1e-320, 1.0, -1.7e308);
  const double b = GENERATE(0.0, 1.0000000000000002, 1e18, 1.7e308);
  const std::string tag = "<b>";
  const ChartAxis named{tag, false, {tag, tag}};
  const std::vector<Chart> charts{
      LineChart{tag, {tag}, {tag}, {{tag, Series::Style::kLine, {{a, b}, {b, a}}}}, {{tag, a}}},
      HeatMap{tag, named, named, {tag}, {{0, 0, a}, {1, 1, b, true}}},
      HistogramChart{tag, {tag}, tag, {{a, 0.5}, {b, 0.5}}, tag, {{a, 1}}},
      ChangeChart{tag, {tag}, {{tag, a, b}}},
      LineChart{tag},
      HeatMap{tag},
      HistogramChart{tag},
      ChangeChart{tag}};
  for (const Chart& chart : charts) {
    CHECK_THAT(chart_figure(chart), ContainsSubstring("&lt;b&gt;") && !ContainsSubstring(tag) &&
                                        !ContainsSubstring("nan") && !ContainsSubstring("inf"));
  }
}

}  // namespace
}  // namespace truehit
