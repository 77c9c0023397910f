// Rankings, tables of chances and the charts that compare cases, in each format.
#include <string>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

class AnswersFolder {
 protected:
  AnswersFolder() {
    folder.write("hit.rule", R"(input sides: int = 4
input level: int = 0
input bonus: int = 0
input times: int = 1
output damage = times * (randint(1, sides) + level + bonus) given sides < 50
output kind = if sides >= 50 then "immune" else if chance(0.5) then "cut" else "stab")");
    folder.write("arms.json", R"({"rule": "hit.rule", "trials": 0, "cases": [
        {"name": "dagger"}, {"name": "sword", "inputs": {"sides": 8}},
        {"name": "swordfish", "inputs": {"sides": 6}}]})");
  }

  CommandResult shell(const std::string& line) const {
    return run_shell(line, {.folder = folder.path()});
  }
  std::string out(const std::string& options) const { return shell("truehit run " + options).out; }

  // Twelve sides against three opponents, with dice of 2, 4... 22 sides. The last has no damage.
  void write_matchups(const std::string& more) const {
    std::string cases;
    for (int side = 1; side <= 12; ++side) {
      for (const int times : {1, 2, 3}) {
        cases += R"({"name": "S)" + std::to_string(side) + " vs O" + std::to_string(times) +
                 R"(", "inputs": {"times": )" + std::to_string(times) + R"(, "sides": )" +
                 std::to_string(side == 12 ? 50 : 2 * side) + "}},";
      }
    }
    folder.write("m.json", R"({"rule": "hit.rule", "trials": 0, "sweep": {"level": [0, 1, 2]}, )" +
                               more + R"("cases": [)" + cases + "]}");
  }

  TempDir folder;
};

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool comes_before(const std::string& text, const std::string& first, const std::string& second) {
  return text.find(second) != std::string::npos && text.find(first) < text.find(second);
}

TEST_CASE_METHOD(AnswersFolder, "a ranking and its gaps are in every format") {
  const auto sorted = [&](const std::string& format) {
    return out("arms.json --sort damage --format " + format);
  };
  for (const char* format : {"table", "markdown", "html"}) {
    CHECK_THAT(sorted(format), ContainsSubstring("Highest: sword, by 1."));
  }
  CHECK_THAT(out("arms.json --sort -damage"), ContainsSubstring("Lowest: dagger, by 1."));
  const std::string json = sorted("json");
  CHECK_THAT(json,
             ContainsSubstring(R"("ranking":["arms/sword","arms/swordfish","arms/dagger"])") &&
                 ContainsSubstring(R"("actual":2.5,"behind":2,"gap_to_first":"clear")"));
  CHECK(comes_before(json, R"({"id":"arms/dagger")", R"({"id":"arms/sword")"));
  const std::string csv = sorted("csv");
  CHECK(comes_before(csv, "arms/swordfish,", "arms/dagger,"));
  CHECK_THAT(csv,
             ContainsSubstring(",note,rank,ranked_figure,behind,gap_to_first,gap_to_previous\n") &&
                 ContainsSubstring(",3,2.5,2,clear,clear\n"));
  CHECK_THAT(sorted("junit"), ContainsSubstring("rank 3 of 3 by damage: 2.5, 2 behind the first"));
}

TEST_CASE_METHOD(AnswersFolder, "a ranking on samples says which gaps are within the noise") {
  CHECK_THAT(out("arms.json --sort kind.cut --no-exact --trials 1000"),
             ContainsSubstring("No clear first") && ContainsSubstring("within the noise of the"));
  CHECK_THAT(out("arms.json --sort kind.cut"), ContainsSubstring("level with 2 other cases"));
  CHECK_THAT(out("arms.json --sort 'chance(damage <= 2)'"),
             ContainsSubstring("Highest: dagger, by 16.7 points."));
  const CommandResult bad = shell("truehit run arms.json --sort damag");
  CHECK(bad.status == 2);
  CHECK_THAT(bad.err, ContainsSubstring("--sort") && ContainsSubstring("`damage`"));
}

TEST_CASE_METHOD(AnswersFolder, "a number's table is in every format") {
  const auto table = [&](const std::string& format) {
    return out("arms.json --case dag --distribution --format " + format);
  };
  for (const char* format : {"table", "markdown", "html", "junit"}) {
    CHECK_THAT(table(format), ContainsSubstring("at_least") && ContainsSubstring("75.000%"));
  }
  CHECK_THAT(table("json"),
             ContainsSubstring(R"({"value":2,"chance":0.25,"at_least":0.75,"at_most":0.5})"));
  CHECK(table("csv").starts_with(
      "id,scenario,output,value,chance,at_least,at_most,bin_width,basis,passed,reason\n"
      "arms/dagger,arms,damage,1,0.25,1,0.25,0,exact,true,\n"));
  CHECK_THAT(out("ohr-wiki --set aim=1 --set dodge=1 --trials 0 --distribution"),
             ContainsSubstring("No output is a number"));
  const std::string long_table =
      "hit.rule --set sides=49 --set times=1..21 --trials 0 --distribution";
  CHECK_THAT(out(long_table), ContainsSubstring("Left out: 1 more table."));
  CHECK(occurrences(out(long_table + " --all"), "at_least") == 21);
}

// 0.4 + 0.6 * 4 / 200 of the trials give 77 to 80.
TEST_CASE_METHOD(AnswersFolder, "a long table joins its rows, and loses none of their chance") {
  folder.write(
      "r.rule",
      "output x = if chance(0.4) then 78 else randint(1, 200)\noutput y = randint(1, 3) * 0.1");
  CHECK_THAT(out("r.rule --trials 0 --distribution"),
             ContainsSubstring("77 to 80  41.200%") && ContainsSubstring("0.30000000000000004"));
}

TEST_CASE_METHOD(AnswersFolder, "a case is picked by its name, its id or a unique start") {
  const auto picked = [&](const std::string& options) {
    return shell("truehit run arms.json --format csv " + options + " | cut -d, -f1 | uniq").out;
  };
  CHECK(picked("--case sword") == "id\narms/sword\n");
  CHECK(picked("--case Fish") == "id\narms/swordfish\n");
  CHECK(picked("--case swordf") == "id\narms/swordfish\n");
  CHECK(picked("--set level=1,2 --case arms/d") ==
        "id\narms/dagger[level=1]\narms/dagger[level=2]\n");
  CHECK(picked("--set level=1,2 --case 'sword[level=2]'") == "id\narms/sword[level=2]\n");
  const CommandResult several = shell("truehit run arms.json --case swo");
  CHECK(several.status == 2);
  CHECK_THAT(several.err, ContainsSubstring("`sword`, `swordfish`"));
  CHECK(shell("truehit run arms.json --case sword --baseline old.json").status == 2);
}

TEST_CASE_METHOD(AnswersFolder, "a picked case has the counts and claims of the whole run") {
  folder.write("c.json", R"({"rule": "hit.rule", "trials": 1000, "cases": [{"name": "small"},
      {"name": "big", "inputs": {"sides": 20}, "claims": [{"of": "damage", "above": "small"}]}]})");
  const auto counts = [&](const std::string& options) {
    return shell("truehit run c.json --no-exact --format csv " + options +
                 " | grep big | cut -d, -f1-8")
        .out;
  };
  CHECK(counts("--case big") == counts(""));
  CHECK_THAT(out("c.json --case big"),
             ContainsSubstring(
                 "claim holds: the mean of damage is above that of small (10.5 against 2.5)"));
}

TEST_CASE_METHOD(AnswersFolder, "cases that sweep one input share a chart, before the checks") {
  const std::string page = out("arms.json --set level=0..4 --trials 1000 --format html");
  CHECK(occurrences(page, "<figcaption>damage by level") == 1);
  CHECK_THAT(page, ContainsSubstring("swordfish, level = 2: 5.5") &&
                       ContainsSubstring("</i>stab</span>") && !ContainsSubstring("</i>immune"));
  // A die of 8 sides and level 2 gives 9 or more a quarter of the time.
  CHECK_THAT(page, ContainsSubstring("sword[level=2], damage = 9: 25%"));
  CHECK(comes_before(page, "damage: at least", ">median<"));
  CHECK(comes_before(page, ">median<", ">resolution<"));
  CHECK(comes_before(page, ">resolution<", "z-scores"));
  CHECK_THAT(page, ContainsSubstring("no verdict on the game") &&
                       !ContainsSubstring(R"(id="verdict" class="good")"));
}

TEST_CASE_METHOD(AnswersFolder, "a third swept input makes a heat map for each of its values") {
  const std::string page =
      out("hit.rule --set level=0..4 --set times=1,2 --set bonus=0..3 --trials 0 --format html");
  CHECK(occurrences(page, ": damage by level and bonus</figcaption>") == 2);
  CHECK(comes_before(page, "times=2: damage", "bonus = 3, level = 4: 19"));
}

// The highest mean is 3 * (11.5 + 2), and the lowest 1.5.
TEST_CASE_METHOD(AnswersFolder, "missed targets are ranked, with the worst of each sweep") {
  write_matchups(R"("claims": [{"of": "damage", "min": 3, "max": 20}], )");
  for (const char* format : {"table", "markdown", "html"}) {
    std::string text = out(std::string("m.json --format ") + format);
    text = text.substr(text.find("Outside the target"));
    std::erase(text, '\\');
    CHECK(comes_before(text, "S11 vs O3[level=2]", "S10 vs O3[level=2]"));
    CHECK(occurrences(text.substr(0, text.find("Too low")), "S11 vs O3") == 1);
    CHECK(comes_before(text, "Too low: 3 cases", "S1 vs O1[level=0]"));
    CHECK(comes_before(text, "Undecided: 9 cases", "kind: immune"));
    CHECK_THAT(text, !ContainsSubstring("Failures"));
  }
  CHECK_THAT(out("m.json --all"), !ContainsSubstring("the farthest"));
}

TEST_CASE_METHOD(AnswersFolder,
                 "many matchups open with both ends, and a chart for each opponent") {
  write_matchups("");
  const std::string page = out("m.json --format html");
  CHECK(comes_before(page, "Highest", "S11 vs O3[level=2]"));
  CHECK(comes_before(page, "S11 vs O3[level=2]", "<figcaption>"));
  CHECK(comes_before(page, "vs O3: damage by level", "vs O1: damage by level"));
  CHECK_THAT(page, ContainsSubstring("median and range of 11 sides") &&
                       ContainsSubstring("level=1: damage by matchup"));
}

TEST_CASE_METHOD(AnswersFolder, "a figure from a refuted formula is at neither end") {
  // The formula is right but for S5 against O1, where it would be the highest of all.
  folder.write("hit.rule", R"(input sides: int = 4
input level: int = 0
input times: int = 1
output damage = times * (randint(1, sides) + level)
formula damage = if sides == 10 and times == 1 then 1000 else times * ((sides + 1) / 2 + level))");
  write_matchups("");
  const std::string text = out("m.json --no-exact --trials 1000");
  const std::size_t ends = text.find("Both ends");
  const std::size_t unranked = text.find("Not ranked: 3 cases", ends);
  REQUIRE(unranked != std::string::npos);
  CHECK_THAT(text.substr(ends, unranked - ends),
             ContainsSubstring("S12 vs O3[level=2]") && !ContainsSubstring("S5 vs O1"));
  CHECK(comes_before(text.substr(unranked), "S5 vs O1", "methods differ"));
}

TEST_CASE_METHOD(AnswersFolder, "a diff in which nothing moved says what the scenario covers") {
  folder.write("s.json", R"({"rule": "hit.rule", "trials": 0, "description": "Only daggers."})");
  CHECK_THAT(shell("truehit run s.json --out a.json > log; truehit diff a.json a.json").out,
             ContainsSubstring("Only daggers.") && ContainsSubstring("Unchanged") &&
                 ContainsSubstring("Only the 1 case in both results"));
}

TEST_CASE_METHOD(AnswersFolder, "a diff of results that share no id says so") {
  CHECK_THAT(shell("truehit run arms.json --case dagger --out a.json > log; "
                   "truehit run arms.json --case swordf --out b.json > log; "
                   "truehit diff a.json b.json --format markdown")
                 .out,
             ContainsSubstring("No case has the same id in both results"));
}

TEST_CASE_METHOD(AnswersFolder,
                 "setting a value that leads others leaves out the cases that lack it") {
  folder.write("s.json", R"({"rule": "hit.rule", "trials": 0, "cases": [
      {"name": "early", "sweep": {"level": {"values": [1, 5], "with": {"sides": [2, 4]}}}},
      {"name": "late", "sweep": {"level": {"values": [5], "with": {"sides": [8]}}}}]})");
  CHECK_THAT(out("s.json --set level=1"),
             ContainsSubstring("1 named case.") && ContainsSubstring("Passed 1 case"));
  CHECK(shell("truehit run s.json --set level=2").status == 2);
}

TEST_CASE_METHOD(AnswersFolder, "a diff ranks moves by the spread of each output") {
  folder.write("r.rule",
               "output price = 1000\noutput gold = randint(0, 10000)\noutput hit = chance(0.5)");
  REQUIRE(shell("truehit run r.rule --trials 0 --out old.json").status == 0);
  folder.write(
      "r.rule",
      "output price = 1001\noutput gold = randint(0, 10000) + 50\noutput hit = chance(0.7)");
  const std::string text = out("r.rule --trials 0 --baseline old.json --format markdown");
  CHECK(comes_before(text, "| hit |", "| gold |"));
  CHECK(comes_before(text, "| gold |", "| price |"));
}

// n dice of 4 sides: all show 2 or more with the chance 0.75^n, and their mean is 2.5 n.
TEST_CASE_METHOD(AnswersFolder, "solve meets several targets at once, and headlines the range") {
  folder.write(
      "p.rule",
      "input n: int 1..9\nlet xs = pool(n, 4)\noutput low = min(xs)\noutput total = sum(xs)");
  const std::string line = "truehit solve p.rule --for n --want 'chance(low >= 2) >= 30%' --want ";
  CHECK_THAT(shell(line + "'total > 4'").out,
             ContainsSubstring("Solved for n 2 to 4, which gives"));
  CHECK_THAT(shell(line + "'total > 4' --format json").out,
             ContainsSubstring(R"("value":2,"ranges":[[2,4]],"passed":true)"));
  for (const char* format : {"table", "csv", "junit"}) {
    const CommandResult apart = shell(line + "'total > 20' --format " + format);
    CHECK(apart.status == 1);
    CHECK_THAT(apart.out, ContainsSubstring("No n meets all of the targets."));
  }
  CHECK_THAT(shell("truehit solve p.rule --for n --want 'chance(total >= 4 * n) > 5%'").out,
             ContainsSubstring("n 1 to 2,"));
  CHECK_THAT(shell("truehit solve p.rule --for n --want 'low >= 2 >= 30%'").err,
             ContainsSubstring("chance(rounds <= 8)"));
}

}  // namespace
}  // namespace truehit::test
