#include <random>

#include "engine/text/utf8.h"
#include "tests/commands/fit/fitted.h"

namespace truehit::test {
namespace {

Scenario aim_scenario() {
  return scenario_of(R"(input hero.aim: real = 0.25
input range: int = 1000
input kind: "plain" | "夜戦" | "épée" = "plain"
output hit = chance(hero.aim * 1000 / range / (if kind == "plain" then 1 else 2))
formula hit = hero.aim * 1000 / range / (if kind == "plain" then 1 else 2))");
}

std::string reading_error(const std::string& log, const LogRequest& request = {}) {
  return input_error_of([&] { fitted(aim_scenario(), log, {}, request); });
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

TEST_CASE("Windows-1252 that is also valid Shift-JIS stays Western") {
  CHECK(decode_text("Ann\x92s caf\xE9s, a\xE7\xE3o, \xC4pfel") == "Ann’s cafés, ação, Äpfel");
  CHECK(decode_text("\x96\xBD\x92\x86,\x83\x7E\x83\x58") == "命中,ミス");
  CHECK(decode_text("\x96\x43,", Encoding::kShiftJis) == "砲,");
  CHECK(decode_text("\x96\xBD", Encoding::kWindows1252) == "–½");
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
      {"who,hit,trials,range\nA,1,2,\nTotal,1,2,\n",
       "log.csv:3: column 1 (`who`): a row of totals"},
      {"hero.aim;hit\n1,234;1\n", "could be 1234 or 1.234"},
      {"hero.aim;hit\n1.234;1\n", "could be 1.234 or 1234"},
      {"range,hit\n5,1\n0,1\n", "log.csv:3: in this row"},
      {"hit,Count\n1,90\n0,10\n", "`count` suggests groups of attempts"},
      {"hit,Hit\n1,1\n", "columns 1 and 2 both stand for `hit`"},
      {"hero.aim,hitt\n1,1\n", "no column holds the outcome `hit`. Did you mean `hitt`?"},
      {"{\"hit\": 1}\n{\"hit\": }\n", "log.csv:2:"},
      {"hit\n", "no rows"},
      {"", "empty"},
  }));
  CHECK_THAT(reading_error(log), ContainsSubstring(message));
}

TEST_CASE("columns are renamed, filtered and grouped, and what is left over is named") {
  const FitResult result = fitted(
      aim_scenario(),
      "Accuracy,Result,side,node,note\n0.5,1,Us,1,\n,0,us,1.0,\n0.5,1,us,2,\nbad,?,them,1,\n", {},
      {.renamed = {{"accuracy", "hero.aim"}, {"Result", "hit"}},
       .where = {{"Side", "US"}},
       .by = {"node"}});
  CHECK(result.log.rows == 3);
  CHECK(result.log.filtered_out == 1);
  CHECK(result.log.ignored_columns == std::vector<std::string>{"note"});
  const std::vector<GroupTest>& groups = result.fit.events.front().groups;
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].test.expected == 0.75);
  REQUIRE(result.fit.filled.size() == 3);
  CHECK(result.fit.filled[0].value == "0.25");
  CHECK(result.fit.filled[0].rows == 1);
  CHECK_THAT(reading_error("a,hit\n1,1\n", {.renamed = {{"a", "hero.am"}}}),
             ContainsSubstring("Did you mean `hero.aim`?"));
  CHECK_THAT(reading_error("a,hit\n1,1\n", {.where = {{"a", "2"}}}),
             ContainsSubstring("no row passes"));
}

TEST_CASE("a log may reach the limit on rows, but not pass it") {
  CHECK(LogRequest{}.most_rows == 10'000'000);
  const std::string log = GENERATE("hit\n1\n\n0\n1\n", R"({"hit": 1} {"hit": 0} {"hit": 1})");
  CHECK(fitted(aim_scenario(), log, {}, {.most_rows = 3}).log.rows == 3);
  const std::string message = "log.csv: too long: the limit for a log is 2 rows.";
  CHECK(reading_error(log, {.most_rows = 2}) == message);
  CHECK(reading_error(log, {.where = {{"hit", "0"}}, .most_rows = 2}) == message);
}

TEST_CASE("a damaged log is read or refused in valid text, and nothing else") {
  const Scenario scenario = aim_scenario();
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
