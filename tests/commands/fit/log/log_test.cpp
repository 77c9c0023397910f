#include <map>
#include <random>
#include <tuple>
#include <utility>

#include "engine/report/reports.h"
#include "engine/text/strings.h"
#include "tests/commands/fit/fitted.h"

namespace truehit::test {
namespace {

ScenarioText aim_scenario() {
  return scenario_of(R"(input hero.aim: real = 0.25
input range: int = 1000
input kind: "plain" | "夜戦" | "épée" = "plain"
output hit = chance(hero.aim * 1000 / range / (if kind == "plain" then 1 else 2))
formula hit = hero.aim * 1000 / range / (if kind == "plain" then 1 else 2))");
}

std::string reading_error(const std::string& log, const FitRequest& request = {}) {
  return input_error_of([&] { fitted(aim_scenario(), log, request); });
}

TEST_CASE("a log reads the same however it was saved") {
  using namespace std::string_literals;
  const std::string log = GENERATE(
      "hero.aim,hit\n0.5,1\n0.5,0\n,1\n"s,
      "\xEF\xBB\xBFHero Aim\tHIT\r\n0.5\tyes\r\n50%\tNo\r\n\tTRUE"s,
      "Night log, day 2\n\nhero_aim;hit;\n0,5;hit;\n;;\n\"0,50\";miss;\n;1,0;\n"s,
      "sep=;\nnote;hero aim;hit\n\"a;\n\"\"b\"\"\";0,5;1\nnote;hero aim;hit\nx; .5 ;0\n# so far\ny;;1\n"s,
      "```csv\nhero.aim,hit\n0.5,1\n0.5,0\n,1\n```\n"s,
      "```json\n// day 2\n[{\"hit\": 1, \"note\": \"}\\\"\"},\n {\"hit\": 1,\n  \"hero.aim\": 0.5},"
      "{\"hit\": 0, \"hero.aim\": 0.5}]\n```"s,
      "hero.aim,hits,trials\n0.5,1,2\n0.9,0,0\n0.25,1,1\n"s,
      "hero.aim;range;hit\n1,0;2.000;1\n1;2 000;0\n;;1\n"s,
      "hero.aim,range,hit\n1.0,\"2,000\",1\n1,2000,0\n,,1\n"s,
      "\x89\xCE\x97\x6A\x93\xFA\x82\xCC\x96\xE9\x90\xED\x82\xCC\x8B\x4C\x98\x5E\x82\xC5\x82\xB7\n"
      "hero.aim,kind,hit\n1,\x96\xE9\x90\xED,1\n1,\x96\xE9\x90\xED,0\n,,1\n"s,
      "hero.aim,kind,hit\n1,\xE9p\xE9\x65,1\n1,\xE9p\xE9\x65,0\n,,1\n"s,
      "{\"hit\": true, \"hero\": {\"aim\": null}}\n\n{\"hit\": 1, \"hero\": {\"aim\": 0.5}}\n"
      "{\"hero.aim\": \"0.5\", \"hit\": \"miss\", \"more\": [1]}"s);
  CAPTURE(log);
  const CountTest total = total_of(fitted(aim_scenario(), log));
  CHECK(total.attempts == 3);
  CHECK(total.observed == 2);
  CHECK(total.expected == 1.25);
}

TEST_CASE("a bad row is an error with its line and column") {
  const auto [log, message] = GENERATE(table<std::string, std::string>({
      {"hero.aim,hit\n0.5,1\nhigh,0\n", "log.csv:3: column 1 (`hero.aim`): expected a number"},
      {"hero.aim,hit\n0.5,maybe\n", "log.csv:2: column 2 (`hit`): expected yes/no"},
      {"hero.aim,hit\n0.5,\n", "log.csv:2: column 2 (`hit`): the outcome is missing"},
      {"hero.aim,hit\n0.5\n", "log.csv:2: column 2 (`hit`): the row ends"},
      {"hit,hero.aim\n1,0,5\n", "log.csv:2: column 3: `5` is past"},
      {"hit,note\n1,\"open\n0,x\n", "log.csv:2: column 2: this quote is never closed"},
      {"hit,trials\n3,2\n", "log.csv:2: column 1 (`hit`): 3 is more than"},
      {"hero.aim;hit\n1,234;1\n", "could be 1234 or 1.234"},
      {"hero.aim;hit\n1.234;1\n", "could be 1.234 or 1234"},
      {"range,hit\n5,1\n0,1\n", "log.csv:3: in this row"},
      {"hit,Count\n1,90\n0,10\n", "`count` suggests groups of attempts"},
      {"hit,Hit\n1,1\n", "columns 1 and 2 both stand for `hit`"},
      {"hero.aim,hitt\n1,1\n", "no column holds the outcome `hit`. Did you mean `hitt`?"},
      {"{\"hit\": 1}\n{\"hit\": }\n", "log.csv:2:"},
      {"hero.aim,hit\n1/2,1\n", "log.csv:2: column 1 (`hero.aim`): expected a number"},
      {"hit,trials\n4/2,6\n", "log.csv:2: column 1 (`hit`): expected a count"},
      {"hit,trials\n1,6/2\n", "log.csv:2: column 2 (`trials`): expected a count"},
      {R"({"hit": 1, "range": "4/2"})", "log.csv:1: column 2 (`range`): expected a whole number"},
      {"PK\x03\x04", "Save the sheet as CSV"},
      {"hit\n", "no rows"},
      {"", "empty"},
  }));
  CHECK_THAT(reading_error(log), ContainsSubstring(message));
}

TEST_CASE("columns are renamed, filtered and grouped, and what is left over is named") {
  const FitResult result = fitted(
      aim_scenario(),
      "Accuracy,Result,side,node,note\n0.5,1,Us,1,\n,0,us,1.0,\n0.5,1,us,2,\nbad,?,them,1,\n",
      {.by = {"node"}, .where = {"Side=US"}, .column = {"accuracy=hero.aim", "Result = hit"}});
  CHECK(result.log.rows == 3);
  CHECK(result.log.filtered_out == 1);
  CHECK(result.log.ignored_columns == std::vector<std::string>{"note"});
  const std::vector<GroupTest>& groups = result.fit.events.front().groups;
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].test.expected == 0.75);
  REQUIRE(result.fit.filled.size() == 3);
  CHECK(result.fit.filled[0].value == "0.25");
  CHECK(result.fit.filled[0].rows == 1);
  CHECK_THAT(reading_error("a,hit\n1,1\n", {.column = {"a=hero.am"}}),
             ContainsSubstring("Did you mean `hero.aim`?"));
  CHECK_THAT(reading_error("a,hit\n1,1\n", {.where = {"a=2"}}), ContainsSubstring("no row passes"));
  CHECK_THAT(reading_error("a,hit\n1,1\n", {.where = {"a"}}),
             ContainsSubstring("`where`: expected a column, then `=`"));
}

TEST_CASE("a default is counted once for each row that reads it, whatever the row's attempts") {
  const FitResult result =
      fitted(aim_scenario(), "hero.aim,hits,trials\n,1,5\n0.5,1,5\n,1,5\n,0,3\n,0,0\n");
  CHECK(result.fit.filled.at(0).rows == 3);
  CHECK(result.fit.filled.at(1).rows == 4);
}

TEST_CASE("a log may reach the limit on rows, but not pass it") {
  CHECK(LogRequest{}.most_rows == 10'000'000);
  const std::string log =
      GENERATE("hit,n\n1,\n\n0,0\n1,\n", R"({"hit": 1} {"hit": 0, "n": 0} {"hit": 1})");
  LogRequest request{.name = "log.csv", .outcome = "hit", .most_rows = 3};
  CHECK(read_log(log, request, {}).facts.rows == 3);
  const std::string message = "log.csv: too long: the limit for a log is 2 rows.";
  request.most_rows = 2;
  CHECK(input_error_of([&] { read_log(log, request, {}); }) == message);
  request.where = {{"n", "0"}};
  CHECK(input_error_of([&] { read_log(log, request, {}); }) == message);
}

TEST_CASE("in a log of one column, `hit` is an attempt among words and a header among numbers") {
  const auto [log, attempts, hits, repeats] =
      GENERATE(table<std::string, unsigned, unsigned, unsigned>({
          {"hit\nhit\nhit\nmiss\nhit\n", 4, 3, 0},
          {"hit\nhit\nhit\n", 2, 2, 0},
          {"hit,\nhit,\n\n# so far\nMISS,\n", 2, 1, 0},
          {"# Tuesday\nhit\nmiss\nhit\n", 2, 1, 0},
          {"hit\n1\n0\nhit\n0\n", 3, 1, 1},
          {"Tuesday\nhit\nhit\nyes\nno\n", 2, 1, 1},
          {"foe,hit\norc,hit\nfoe,hit\norc,miss\n", 2, 1, 1},
      }));
  CAPTURE(log);
  const FitResult result = fitted(aim_scenario(), log);
  CHECK(total_of(result).attempts == attempts);
  CHECK(total_of(result).observed == hits);
  CHECK(result.log.repeated_headers == repeats);
}

TEST_CASE("a row of data is not taken for the header") {
  const std::string log =
      GENERATE("range,result\n800,hit\n800,hit\n800,miss\n", "800,hit\n800,miss\n",
               "foe,result\norc,miss\norc,hit\nelf,hit\n", "result\nhit\nmiss\n",
               "Tuesday\n;foe;result\nx;orc;hit\ny;orc;miss\n");
  CAPTURE(log);
  CHECK_THAT(reading_error(log), ContainsSubstring("no column holds the outcome `hit`") &&
                                     ContainsSubstring("column: HEADER=hit"));
  if (log.find("result") == std::string::npos) return;
  CHECK(total_of(fitted(aim_scenario(), log, {.column = {"result=hit"}})).observed > 0);
}

TEST_CASE("a choice that has its output's name is not taken for the header") {
  const ScenarioText blow = scenario_of(R"(output crit = if chance(0.5) then "crit" else "plain")");
  CHECK(fitted(blow, "crit\ncrit\nplain\ncrit\n").attempts == 3);
  CHECK_THAT(input_error_of([&] { fitted(blow, "kind\ncrit\nplain\n"); }),
             ContainsSubstring("no column holds"));
}

TEST_CASE("a title may hold separators, a quote or the outcome's name, and have 100 lines") {
  const auto [title, table_text] = GENERATE(table<std::string, std::string>({
      {"Hit\n", "range,hit\n1000,hit\n1000,miss\n"},
      {"outcome,hit\nrange,1000\n\n", "range;hit\n1000;1\n1000;0\n"},
      {"\"Night battles, day 2\n", "\thit\n0\t1\n1\t0\n"},
      {"Tuesday,,\nsaved by Ann, at noon\n", "foe,ship,hit\norc,a,hit\norc,b,miss\n"},
      {numbered_copies("note @\n", 100), "hit|foe\nhit|orc\nmiss|orc\n"},
  }));
  CAPTURE(title);
  const FitResult result = fitted(aim_scenario(), title + table_text);
  CHECK(std::cmp_equal(result.log.title_lines, std::ranges::count(title, '\n')));
  CHECK((result.attempts == 2 && total_of(result).observed == 1));
}

TEST_CASE("every row that is passed over is counted, in the report and in its JSON") {
  const ScenarioText damage = scenario_of("output damage = dice(1, 6) given chance(0.5)");
  const FitResult result = fitted(
      damage, "Tuesday\n\nside,damage\nus,3\n,\n\n\n# lunch\nside,damage\nus,\nthem,2\nthem,4\n",
      {.where = {"side=us"}});
  std::ostringstream out;
  write_json(out, result, {});
  const JsonDocument json("result", out.str());
  for (const auto& [field, count] : std::map<std::string, double>{{"title_lines", 2},
                                                                  {"empty_rows", 3},
                                                                  {"comments", 1},
                                                                  {"repeated_headers", 1},
                                                                  {"filtered_rows", 2},
                                                                  {"rows_without_outcome", 1},
                                                                  {"attempts", 1}}) {
    CAPTURE(field);
    CHECK(json.root().at(field).number() == count);
  }
  out.str("");
  write_report(out, result, format_named("markdown"),
               {.spelling = [](const SettingName& named) { return "the setting " + named.name; }});
  CHECK_THAT(out.str(),
             ContainsSubstring(
                 "Left out: 2 lines above the header, 3 empty rows, 1 repeated "
                 "header, 1 comment, 2 rows by the setting where, 1 row without an outcome."));

  const LogFacts lines =
      fitted(damage, "# Tuesday\n{\"damage\": 1} // one\n\n \n{\"damage\": 2}\n").log;
  CHECK((lines.rows == 2 && lines.comments == 1 && lines.empty_rows == 2));
}

TEST_CASE("a fault in a log has its file and line as data") {
  const auto [log, line, column] = GENERATE(table<std::string, std::size_t, std::size_t>({
      {"title\nrange,hit\n1000,1\nfar,1\n", 4, 0},
      {"range,hit\n5000,1\n0,1\n", 3, 0},
      {"{\"hit\": 1}\n\n{\"hit\":\n 1} {\"hit\": ?}\n", 4, 13},
  }));
  try {
    fitted(aim_scenario(), log);
    FAIL("no error for " << log);
  } catch (const InputError& error) {
    const Place& place = error.diagnostics().at(0).place;
    CHECK(std::tie(place.file, place.line, place.column) == std::tuple("log.csv", line, column));
  }
}

TEST_CASE("a list in a JSON log is one cell") {
  const ScenarioText geared = scenario_of(
      "input gear: list of {bonus: real}\noutput hit = chance(sum(item.bonus for item in gear))");
  CHECK(total_of(fitted(geared, R"({"gear": [{"bonus": 0.25}, {"bonus": "50%"}], "hit": 1})"))
            .expected == 0.75);
}

TEST_CASE("a log's encoding is the one in the settings") {
  const std::string log = "hero.aim,kind,hit\n1,\x96\xE9\x90\xED,1\n";
  CHECK(total_of(fitted(aim_scenario(), log, {}, {.encoding = "shift-jis"})).expected == 0.5);
  CHECK_THROWS_AS(fitted(aim_scenario(), log, {}, {.encoding = "utf-8"}), InputError);
}

TEST_CASE("a damaged log is read or refused in valid text, and nothing else") {
  const ScenarioText scenario = aim_scenario();
  std::mt19937 random(5);
  for (int round = 0; round < 600; ++round) {
    std::string log = round % 2 == 0 ? "title\nhero.aim;hit;trials\n0,5;1;2\n\"0,25\";0;1 000\n"
                                     : "{\"hero\": {\"aim\": 0.5}, \"hit\": 1}\n{\"hit\": 0}\n";
    for (int edit = 0; edit < 2; ++edit)
      log[random() % log.size()] = "\";,.\n{}[ 9e%\x96\xFF"[random() % 15];
    CHECK(is_utf8(input_error_of([&] { fitted(scenario, log); })));
  }
}

}  // namespace
}  // namespace truehit::test
