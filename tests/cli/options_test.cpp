// Empty values, repeated options, and the settings that commands share.
#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr const char* kBreakEven =
    R"(solve wager --set gain=3 --set risk=1 --for p --want value=0)";

// The options that a command's help shows with a value.
std::vector<std::string> valued_options(const std::string& command) {
  const std::string help = run_shell("truehit help " + command).out;
  const std::regex option("\n  (--[a-z-]+) [A-Z]");
  std::vector<std::string> names;
  for (std::sregex_iterator at(help.begin(), help.end(), option), end; at != end; ++at) {
    names.push_back(at->str(1));
  }
  return names;
}

}  // namespace

TEST_CASE("an empty --out is an error, and does not take the next word for its file") {
  const TempDir folder;
  const std::string scenario = R"({"rule": "attempts"})";
  folder.write("a.json", scenario);
  folder.write("b.json", scenario);
  const CommandResult result =
      run_truehit({"run", "--out=", "b.json", "a.json"}, {.folder = folder.path()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("--out has an empty value"));
  CHECK(read_file(folder.path() / "b.json") == scenario);
}

TEST_CASE("no option of any command takes an empty value", "[long]") {
  const auto [command, operands] =
      GENERATE(table<std::string, std::string>({{"run", "x"},
                                                {"rules", "x"},
                                                {"explain", "x"},
                                                {"solve", "x --for=a --want=b"},
                                                {"rate", "x"},
                                                {"diff", "x y"},
                                                {"fit", "x y"},
                                                {"simulate", "x"},
                                                {"import ohr", "x"},
                                                {"import kancolle-log", "x --master=y --data=z"},
                                                {"import kancolle", "x --master=y"}}));
  const std::vector<std::string> options = valued_options(command);
  CHECK(options.size() >= 3);
  for (const std::string& option : options) {
    for (const char* empty : {"=", " ''"}) {
      const std::string line = fmt::format("truehit {} {}{} {}", command, option, empty, operands);
      const CommandResult result = run_shell(line);
      CAPTURE(line);
      CHECK(result.status == 2);
      CHECK_THAT(result.err, ContainsSubstring(option + " has an empty value"));
    }
  }
}

TEST_CASE("a repeat that would drop part of the question is an error") {
  const auto [start, option] = GENERATE(table<std::string, std::string>({
      {"solve wager --want value=0", "--for p"},
      {"run wager", "--sort value"},
      {"explain wager", "--case a"},
      {"fit wager log.csv", "--outcome value"},
      {"import ohr a.rpg", "--level 3"},
      {"import ohr a.rpg", "--min-hit 60%"},
      {"import ohr a.rpg", "--out a.json"},
      {"import kancolle a.txt", "--master b.txt"},
      {"simulate wager", "--out a.csv"},
      {"run wager", "--baseline a.json"},
      {"run wager", "--checkpoint a"},
      {"run wager", "--rule a.rule"},
  }));
  const CommandResult result = run_shell(fmt::format("truehit {0} {1} {1}", start, option));
  CAPTURE(start, option);
  CHECK(result.status == 2);
  CHECK_THAT(result.err,
             ContainsSubstring(option.substr(0, option.find(' ')) + " is given more than once"));
}

TEST_CASE("of a setting, the last one counts") {
  const CommandResult result = run_shell(
      "truehit run ohr-engine --set aim=20 --set dodge=16 --trials 5 --trials 7 --alpha 0.5 "
      "--alpha=1/100 --seed 1 --seed 2 --threads 2 --threads 1 --format csv --format JSON");
  const auto json = nlohmann::json::parse(result.out);
  CHECK(json.at("alpha") == 0.01);
  CHECK(json.at("cases").at(0).at("trials") == 7);
  CHECK(json.at("cases").at(0).at("seed") == 2);
}

TEST_CASE("every long command takes the threads, the seed and the solver's budget") {
  const std::string line = GENERATE(
      as<std::string>{}, "run ohr-engine --set aim=20 --set dodge=16 --trials 100", kBreakEven,
      "explain wager --set gain=3 --set risk=1 --set p=1/5000 --trials 100",
      "simulate ohr-engine --set aim=20 --set dodge=16",
      "simulate ohr-engine --set aim=20 --set dodge=16 | truehit fit ohr-engine - --outcome hit");
  const CommandResult result =
      run_shell("truehit " + line + " --threads 2 --seed 3 --exact-budget 2 --exact-memory 64");
  CAPTURE(line, result.err);
  CHECK(result.status == 0);
}

// The bytes C6 F3 EA are Жук in Windows-1251, and too few to detect that from.
TEST_CASE("every command that reads text takes --encoding") {
  const TempDir folder;
  std::filesystem::copy(source_dir() / "scenarios/samples", folder.path());
  folder.write("a.rule", "# \xC6\xF3\xEA\ninput p: real 0..1 = 0.5\noutput hit = chance(p)\n");
  folder.write("a.json", "{\"name\": \"\xC6\xF3\xEA\", \"rule\": \"a.rule\", \"trials\": 10}");
  folder.write("a.csv", "who,hit\n\xC6\xF3\xEA,1\nBob,0\n");
  const std::string line = GENERATE(
      "truehit run a.json", "truehit explain a.json", "truehit rules a.rule --source",
      "truehit solve a.json --for p --want hit=0.5 --format json",
      "truehit fit a.rule a.csv --by who",
      "truehit run a.json --encoding cp1251 --format json | iconv -f utf-8 -t cp1251 > old.json; "
      "truehit run a.rule --encoding cp1251 --trials 10 --out new.json > /dev/null; "
      "truehit diff old.json new.json",
      R"(LC_ALL=C sed 's/B\x00o\x00b/\xC6\x00\xF3\x00\xEA/' towel.rpg > b.rpg; truehit import ohr b.rpg)",
      R"(sed 's/Destroyer/\xC6\xF3\xEA/' start2.txt > b.txt; truehit import kancolle deck.txt --master b.txt)");
  const CommandResult result =
      run_shell(line + " --encoding windows-1251", {.folder = folder.path()});
  CAPTURE(line, result.err);
  CHECK_THAT(result.out, ContainsSubstring("Жук"));
  CHECK_THAT(result.err, !ContainsSubstring("warning"));
}

TEST_CASE("simulate, whose log has no names, shows that it takes --encoding by guessing none") {
  const Launch launch{.input =
                          "{\"name\": \"\xC6\xF3\xEA\", \"rule\": [\"output hit = chance(0.5)\"]}"};
  CHECK_FALSE(run_truehit({"simulate", "-"}, launch).err.empty());
  const CommandResult result = run_truehit({"simulate", "-", "--encoding", "windows-1251"}, launch);
  CHECK(result.status == 0);
  CHECK(result.err.empty());
}

}  // namespace truehit::test
