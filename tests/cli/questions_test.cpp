#include <cmath>

#include "engine/text/json.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {

// Under "percentage_aim" an attack lands if a roll of 0 to 99 is below Aim.
TEST_CASE("solve gives the lowest value over a whole declared range") {
  const CommandResult result =
      run_truehit({"solve", "ohr-engine", "--set", "aim_math=percentage_aim", "--for", "aim",
                   "--want", "hit >= 90%", "--format", "json"});
  CHECK(result.status == 0);
  CHECK(JsonDocument("out", result.out).root().at("value").number() == 90);
}

TEST_CASE("solve serves several cases at once, and fails if one has no answer") {
  const std::string line = "truehit solve wager --set risk=1 --for p --format json ";
  const CommandResult both = run_shell(line + "--set gain=1,3 --want 'value >= 0'");
  CHECK(both.status == 0);
  CHECK(JsonDocument("out", both.out).root().at("value").number() == 0.5);
  const CommandResult one = run_shell(line + "--set gain=1,3 --want 'value >= 2'");
  CHECK(one.status == 1);
  CHECK(JsonDocument("out", one.out).root().at("value").is(JsonKind::kNull));
}

TEST_CASE("solve's JSON gives the step of a real scan, and counts unchecked values") {
  const auto field = [](const std::string& question, std::string_view key) {
    const JsonDocument json("out", run_shell("truehit solve --format json " + question).out);
    return json.root().at("cases").elements().front().at(key).number();
  };
  CHECK(field("wager --set gain=3 --set risk=1 --for p --want 'value = 0'", "step") == 0.0005);
  CHECK(field("attempts --set p=0.01 --for n=20000..20010 --want 'any >= 50%' --trials 100",
              "unchecked") == 10);
}

TEST_CASE("solve does not call an answer the lowest if its formula is unchecked below it") {
  const CommandResult result =
      run_shell("truehit solve attempts --set p=0.0001 --for n=6000..7000 --want 'any >= 50%'");
  CHECK(result.status == 0);
  // log(0.5) / log(0.9999) is 6931.1.
  CHECK_THAT(result.out,
             ContainsSubstring(
                 "Met for n 6932 to 7000, which gives any >= 50%. But the formula is unchecked"));
}

// 21 misses in a row have a chance below 1e-9 from an aim of 63 on.
TEST_CASE("solve's CSV counts the values that were cut off") {
  const TempDir folder;
  const std::string path = folder.write("a.rule", R"(input aim: int 1..100
var n = 0
while not chance(aim / 100) limit 20 { n += 1 }
output n = n)");
  const std::string csv =
      run_truehit({"solve", path, "--for=aim", "--want=n<9", "--format=csv"}).out;
  CHECK_THAT(csv, ContainsSubstring(",basis,cut off") && ContainsSubstring(",exact,62"));
}

TEST_CASE("solve's and explain's CSV and JUnit carry their warnings") {
  const TempDir folder;
  folder.write("loop.rule", R"(input aim: int 1..100
var n = 0
while not chance(aim / 100) limit 20 { n += 1 }
output n = n)");
  folder.write("slip.rule",
               "input n: int 0..10\noutput hit = dice(1, 10) < n\nformula hit = n / 10");
  const auto out = [&](const std::string& line) {
    return run_shell("truehit " + line, {.folder = folder.path()}).out;
  };
  const auto has = [](const std::string& text) { return ContainsSubstring(text); };
  CHECK_THAT(out("solve loop.rule --for aim --want 'n < 9' --format junit"),
             has("<skipped message=") && has("cuts trials off at 62 values"));
  CHECK_THAT(out("solve loop.rule --for aim --want 'n > 9' --format csv"),
             has("loop,,,,,exact,62,false,\"No aim clearly gives"));
  CHECK_THAT(out("solve slip.rule --for n --want 'hit >= 50%' --format csv"),
             has(",false,\"At n = 5 the formula gives 0.5"));
  for (const std::string format : {"csv", "junit"}) {
    CHECK_THAT(out("explain loop.rule --set aim=3 --trials 0 --format " + format),
               has("cuts trials off"));
    CHECK_THAT(out("explain slip.rule --set n=5 --trials 0 --format " + format),
               has("The formula of hit gives 50.000%"));
  }
}

TEST_CASE("solve calls no value the lowest while a lower one has no figure") {
  const TempDir folder;
  const std::string path =
      folder.write("a.rule", "input n: int 0..9\noutput y = dice(1, 3) + n given n in 3..7");
  const auto out = [&](const char* range, const char* want) {
    return run_truehit({"solve", path, "--for", range, "--want", want}).out;
  };
  CHECK_THAT(
      out("n", "y < 8"),
      ContainsSubstring("Met for n 3 to 5, which gives y < 8. But values before it have no"));
  CHECK_THAT(out("n=3..", "y < 8"), ContainsSubstring("Solved for n 3 to"));
  CHECK_THAT(out("n", "y < 3"), ContainsSubstring("Not met by any value that has a figure"));
}

TEST_CASE("rate takes its words with or without quotes") {
  const CommandResult loose = run_truehit({"rate", "3", "to", "1", "against"});
  CHECK_THAT(loose.out, ContainsSubstring("25%"));
  CHECK(loose.out == run_truehit({"rate", "3 to 1 against"}).out);
  CHECK(run_truehit({"rate", "often"}).status == 2);
}

TEST_CASE("explain and --uncertainty write JSON that reads back") {
  const Launch piped{
      .input = R"({"rule": ["input k: real = 2 within 1..3", "output y = dice(1, 3) * k"]})"};
  const JsonDocument explained(
      "out", run_truehit({"explain", "-", "--trace", "1", "--format", "json"}, piped).out);
  CHECK(explained.root().at("cases").elements().at(0).at("defaults").at("k").number() == 2);
  const JsonDocument ran("out",
                         run_truehit({"run", "-", "--uncertainty", "--format", "json"}, piped).out);
  const JsonValue figure =
      ran.root().at("cases").elements().at(0).at("uncertainty").at("figures").elements().at(0);
  CHECK(figure.at("most").text() == "k");
  CHECK(std::abs(figure.at("high").number() - 6) < 1e-12);
}

}  // namespace truehit::test
