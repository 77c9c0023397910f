// A run in each format, as those who read it would see it.
#include <algorithm>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

class FormatsFolder {
 protected:
  FormatsFolder() {
    folder.write("bet.rule", "input p: real\noutput win = chance(p)\noutput gain = -2 * p\n");
    folder.write("hostile.json", R"json({"name": "=1+1 <script>alert(1)</script>", "trials": 0,
        "rule": "bet.rule", "sweep": {"p": [0.25, 0.5]},
        "claims": [{"of": "win", "max": 0.3, "note": "\u001b | ]]> \uffff"}]})json");
  }

  CommandResult shell(const std::string& line) const {
    return run_shell(line, {.folder = folder.path()});
  }

  std::string hostile(const std::string& format) const {
    const CommandResult result = shell("truehit run hostile.json --format " + format);
    CHECK(result.status == 1);
    return result.out;
  }

  TempDir folder;
};

TEST_CASE_METHOD(FormatsFolder, "CSV guards text from a spreadsheet, and leaves numbers alone") {
  const std::string csv = hostile("csv");
  CHECK(csv.starts_with("id,scenario,p,output,choice,kind,n,empirical,low,high,exact,"));
  CHECK(std::ranges::count(csv, '\n') == 5);
  CHECK_THAT(csv, ContainsSubstring(",'=1+1 <script>alert(1)</script>,0.25,gain,,mean,0,,,,-0.5,"));
  CHECK_THAT(csv, !ContainsSubstring("\n=") && !ContainsSubstring(",="));
}

TEST_CASE_METHOD(FormatsFolder,
                 "CSV has a byte order mark for any text beyond ASCII, and only so") {
  const auto is_marked = [&](const std::string& rule, const std::string& cases) {
    folder.write("r.rule", "input a: int = 1\n" + rule);
    folder.write("s.json", R"({"rule": "r.rule", "trials": 10, "cases": [)" + cases + "]}");
    const std::string csv = shell("truehit run s.json --format csv").out;
    REQUIRE_THAT(csv, ContainsSubstring("id,scenario,"));
    return csv.starts_with("\ufeff");
  };
  const std::string plain = "output x = 1 / a  # 命中";
  const std::string long_sweep = R"({"sweep": {"a": {"from": 1, "to": 1500}}})";
  CHECK(!is_marked(plain, "{}"));
  CHECK(!is_marked(plain, long_sweep));
  CHECK(is_marked(R"(output x = if chance(0.5) then "命中" else "miss")", "{}"));
  CHECK(is_marked(plain, R"({"name": "命中"})"));
  CHECK(is_marked(plain, R"({"inputs": {"a": 0}})"));  // the error quotes the rule's line
  CHECK(is_marked(plain, long_sweep + R"(, {"note": "命中"})"));
}

TEST_CASE_METHOD(FormatsFolder, "a case that is cut off reads as agreeing in no format") {
  folder.write("short.rule", R"(var misses = 0
while not chance(0.03) limit 20 { misses += 1 }
output misses = misses)");
  const auto written = [&](const std::string& format) {
    return shell("truehit run short.rule --trials 1000 --format " + format).out;
  };
  for (const char* format : {"table", "markdown", "html"}) {
    CHECK_THAT(written(format), ContainsSubstring("CUT OFF") && !ContainsSubstring("agree"));
  }
  CHECK_THAT(written("csv"), ContainsSubstring(",cut_off,1000,") && !ContainsSubstring("agree"));
  CHECK_THAT(written("junit"), ContainsSubstring("<failure") && !ContainsSubstring("agree"));
}

TEST_CASE_METHOD(FormatsFolder, "cases get a heat map if all are named as matchups") {
  const auto page = [&](const std::string& second) {
    folder.write("m.json", R"({"rule": "bet.rule", "trials": 0, "inputs": {"p": 0.5},
        "cases": [{"name": "Bob vs Bat"}, {"name": ")" +
                               second + R"("}]})");
    return shell("truehit run m.json --format html").out;
  };
  CHECK_THAT(page("Ada vs Bat"), ContainsSubstring("<td>Ada</td><td class=\"n on-"));
  CHECK_THAT(page("Ada alone"), !ContainsSubstring("by matchup"));
}

TEST_CASE_METHOD(FormatsFolder, "a heat map marks each case that fails, even in its first row") {
  folder.write("grid.rule", "input a: int\ninput b: int\noutput x = 6 / (randint(a, a) * b)\n");
  const auto [sweeps, errors] = GENERATE(table<std::string, int>(
      {{"a=0..2 --set b=1..3", 3}, {"a=-1..1 --set b=1..3", 3}, {"a=0..2 --set b=0..2", 5}}));
  const std::string page =
      shell("truehit run grid.rule --trials 100 --format html --set " + sweeps +
            " > page.html; grep -o 'path class=\"cross\"' page.html | wc -l; cat page.html")
          .out;
  CHECK(std::stoi(page) == errors);
  CHECK_THAT(page,
             ContainsSubstring("b = 2, a = 0: no figure") && ContainsSubstring("b = 2, a = 1: 3"));
}

TEST_CASE_METHOD(FormatsFolder, "outputs that are certain, or nearly, are not among the z-scores") {
  folder.write("z.rule", R"(input i: int
output coin = chance(0.5)
output die = randint(1, 6)
output sure = chance(1)
output tenth = 0.1 * i
output rare = chance(1e-9)
output jackpot = if chance(1e-9) then 1000 else 0)");
  CHECK_THAT(shell("truehit run z.rule --set i=1..20 --trials 1000 --format html").out,
             ContainsSubstring("Histogram of 40 z-scores") && ContainsSubstring("vary too seldom"));
}

TEST_CASE_METHOD(FormatsFolder, "before has one colour on a diff's page, and after another") {
  folder.write("die.rule", "output roll = randint(1, 6)");
  REQUIRE(shell("truehit run die.rule --trials 0 --out old.json").status == 0);
  folder.write("die.rule", "output roll = randint(1, 8)");
  CHECK_THAT(shell("truehit run die.rule --trials 0 --baseline old.json --format html").out,
             ContainsSubstring(R"(ring c1"></i>before)") &&
                 ContainsSubstring(R"(line c1"></i>before)") &&
                 ContainsSubstring(R"(dot c0"></i>after)"));
}

TEST_CASE_METHOD(FormatsFolder, "a name stays text in Markdown and in the table") {
  const std::string markdown = hostile("markdown");
  CHECK(markdown.starts_with("# =1+1 &lt;script&gt;alert(1)&lt;/script&gt;\n\n**FAILED** 1 of 2"));
  CHECK_THAT(markdown, ContainsSubstring(R"(\\x1b \| \]\]&gt;)") && !ContainsSubstring("<"));
  CHECK(hostile("table").starts_with("=1+1 <script>alert(1)</script>"));
}

TEST_CASE_METHOD(FormatsFolder, "an XML parser finds the name and the failure in JUnit") {
  SKIP_UNLESS(shell("command -v xmllint").status == 0, "needs xmllint");
  folder.write("r.xml", hostile("junit"));
  const CommandResult read = shell(
      "xmllint --xpath 'concat(//testsuite/@name, \"|\", count(//testcase), \"|\", "
      "/testsuites/@failures, \"|\", //testcase[failure]/@name)' r.xml");
  CHECK(read.out.starts_with("=1+1 <script>alert(1)</script>|2|1|p=0.5"));
}

TEST_CASE_METHOD(FormatsFolder, "in a browser the page sorts, filters, and does nothing else") {
  SKIP_UNLESS(shell("command -v \"${CHROMIUM:-chromium}\"").status == 0, "needs Chromium");
  std::string page = hostile("html --set p=0.01..0.4:0.01");
  page.insert(page.find("<title>"), R"js(<script>
    const faults = [];
    window.alert = () => faults.push("alert");
    for (const kind of ["error", "securitypolicyviolation"]) {
      addEventListener(kind, () => faults.push(kind), true);
    }
    addEventListener("load", () => {
      const table = document.querySelectorAll("table")[1];
      const exact = [...table.rows[0].cells].find((cell) => cell.textContent === "exact");
      const seen = [document.querySelector("h1").textContent, table.tBodies[0].rows.length];
      for (let click = 0; click < 3; ++click) {
        exact.click();
        seen.push(table.rows[1].cells[exact.cellIndex].dataset.value);
      }
      const filter = table.parentElement.nextElementSibling.querySelector("input");
      filter.value = "p=0.37";  // two outputs and a claim
      filter.dispatchEvent(new Event("input"));
      seen.push(table.tBodies[0].rows.length, document.querySelectorAll("svg").length,
                performance.getEntriesByType("resource").length, faults.length);
      document.body.textContent = seen.join("|");
    });
  </script>)js");
  const std::string browse = (source_dir() / "tools/browse").string();
  const CommandResult result =
      shell("'" + browse + "' --dump-dom '" + folder.write("r.html", page).string() + "'");
  CHECK_THAT(result.out, ContainsSubstring("<body>=1+1 &lt;script&gt;alert(1)&lt;/script&gt;"
                                           "|25|-0.8|0.4|0.01|3|2|0|0"));
}

TEST_CASE_METHOD(FormatsFolder, "a long sweep is thinned, but for its failures, and says so") {
  folder.write(
      "long.json",
      R"({"rule": "bet.rule", "trials": 0, "sweep": {"p": {"from": 0, "to": 1, "step": 0.001}},
                                "claims": [{"of": "win", "max": 0.9985}]})");
  const std::string thinned = shell("truehit run long.json --format markdown").out;
  CHECK(std::ranges::count(thinned, '\n') < 700);
  CHECK_THAT(thinned, ContainsSubstring(" shown of 1,001 cases: ") &&
                          ContainsSubstring("--all lists each") &&
                          ContainsSubstring("| p=0.999 | win |") &&
                          !ContainsSubstring("| p=0.001 | win |"));
  CHECK_THAT(shell("truehit run long.json --format markdown --all").out,
             ContainsSubstring("| p=0.001 | win |"));
}

TEST_CASE_METHOD(FormatsFolder, "a missed precision and a case's note reach each format") {
  folder.write("rough.json", R"({"rule": "bet.rule",
      "cases": [{"name": "even", "inputs": {"p": 0.5}, "note": "No chains."}]})");
  const auto rough = [&](const std::string& format) {
    return shell("truehit run rough.json --precision 1e-4 --trials 1000 --format " + format).out;
  };
  CHECK_THAT(rough("csv"), ContainsSubstring(",true,,false,,,,No chains.\n"));
  for (const char* format : {"table", "markdown", "html", "junit"}) {
    CHECK_THAT(rough(format), ContainsSubstring("1 case did not reach the precision"));
  }
}

TEST_CASE_METHOD(FormatsFolder, "a report says what --set changed in a scenario") {
  folder.write("fair.json", R"({"rule": "bet.rule", "note": "Fair.", "inputs": {"p": 0.5}})");
  for (const std::string format : {"table", "markdown", "html", "json"}) {
    const std::string command = "truehit run fair.json --trials 0 --format " + format;
    CHECK_THAT(shell(command + " --set p=0.25").out,
               ContainsSubstring("Changed for this run: p=0.25"));
    CHECK_THAT(shell(command).out, ContainsSubstring("Fair.") && !ContainsSubstring("Changed for"));
  }
}

TEST_CASE_METHOD(FormatsFolder, "the table gives a note for each case, but once for a sweep") {
  folder.write("noted.json", R"({"rule": "bet.rule", "trials": 0, "cases": [
      {"inputs": {"p": 0.5}, "note": "@"}, {"sweep": {"p": [0.1, 0.2]}, "note": "@"}]})");
  CHECK(std::ranges::count(shell("truehit run noted.json").out, '@') == 2);
}

TEST_CASE_METHOD(FormatsFolder, "each CSV row has the range of its own figure") {
  folder.write("vague.rule", R"(input p: real = 0.5 within 0.25..0.625
input prize: real = 2 within 1..
output side = if chance(p) then "heads" else "tails"
output gain = p * prize)");
  const std::string csv =
      shell("truehit run vague.rule --uncertainty --trials 0 --format csv | cut -d, -f3,4,21-23")
          .out;
  CHECK(csv ==
        "output,choice,range_low,range_high,moved_by\n"
        "side,heads,0.25,0.625,p\n"
        "side,tails,0.375,0.75,p\n"
        "gain,,0.25,,prize p\n");
}

TEST_CASE_METHOD(FormatsFolder, "a chart of changes labels its rows by what sets them apart") {
  REQUIRE(shell("truehit run hostile.json --out old.json").status == 1);
  folder.write("bet.rule", "input p: real\noutput win = chance(p / 2)\noutput gain = -2 * p\n");
  CHECK_THAT(shell("truehit run hostile.json --baseline old.json --format html").out,
             ContainsSubstring(">p=0.25</text>"));
}

TEST_CASE_METHOD(FormatsFolder, "a batch's file opens with a row for each scenario") {
  folder.write("a.json", R"({"rule": "bet.rule", "trials": 1000, "sweep": {"p": [0, 0.5, 1]}})");
  const std::string command = "truehit run a.json hostile.json --format ";
  CHECK_THAT(shell(command + "markdown").out,
             ContainsSubstring("| a | bet | 3 | 6 |  |  | Passed |\n") &&
                 ContainsSubstring("| bet | 2 |  | 4 | 2 | **FAILED** |\n"));
  CHECK_THAT(shell(command + "html").out, ContainsSubstring("<h2>Scenarios</h2>"));
}

TEST_CASE_METHOD(FormatsFolder, "claims leave a Markdown table all of its 400 rows") {
  folder.write("full.json", R"({"rule": "bet.rule", "trials": 0,
      "sweep": {"p": {"from": 0.005, "to": 1, "step": 0.005}}, "claims": [{"of": "win", "max": 1}]})");
  CHECK_THAT(shell("truehit run full.json --format markdown").out,
             ContainsSubstring("Passed** 200 cases") && !ContainsSubstring("shown of"));
}

TEST_CASE_METHOD(FormatsFolder, "of many scenarios, those that pass are folded") {
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    folder.write(std::string(name) + ".json",
                 R"({"rule": "bet.rule", "trials": 1000, "sweep": {"p": [0, 0.125, 0.75]}})");
  }
  const std::string folded = shell("truehit run ?.json hostile.json").out;
  CHECK_THAT(folded, ContainsSubstring("(3 cases: 6 outputs agree)") &&
                         ContainsSubstring("12.500%  agrees") && !ContainsSubstring("75.000%"));
  CHECK_THAT(folded, ContainsSubstring("25.000%") && ContainsSubstring("FAILED claim refuted"));
  CHECK_THAT(shell("truehit run ?.json hostile.json --all").out, ContainsSubstring("75.000%"));
}

}  // namespace
}  // namespace truehit::test
