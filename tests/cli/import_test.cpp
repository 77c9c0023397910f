#include <filesystem>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/game_builder.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

// Runs a line of bash among copies of the sample files, and checks that it leaves them as they
// were.
CommandResult run_among_samples(const std::string& line) {
  const TempDir folder;
  const std::filesystem::path samples = source_dir() / "scenarios/samples";
  std::filesystem::copy(samples, folder.path(), std::filesystem::copy_options::recursive);
  CommandResult result = run_shell("set -o pipefail; " + line, {.folder = folder.path()});
  const auto unchanged =
      run_shell(R"(for f in "$S"/*; do diff -r "$f" "${f##*/}" || exit 1; done)",
                {.folder = folder.path(), .environment = {"S=" + samples.string()}});
  CHECK(unchanged.status == 0);
  return result;
}

}  // namespace

TEST_CASE("an import's notes keep a line each in the HTML report") {
  const CommandResult result = run_among_samples(
      "truehit import kancolle deck.txt --master start2.txt --out a.json && "
      "truehit run a.json --trials 100 --format html");
  CHECK_THAT(result.out, ContainsSubstring("attacker.ammo=100&#10;1-2 Cruiser: Assumed"));
  const std::size_t style = result.out.find("\np {");
  REQUIRE(style != std::string::npos);
  CHECK_THAT(result.out.substr(style, result.out.find('}', style) - style),
             ContainsSubstring("white-space: pre-line"));
}

TEST_CASE("an import goes to standard output or a file, and its notes to standard error") {
  const CommandResult result = run_among_samples(
      "truehit import ohr towel.rpg --out a.json && truehit import ohr ./towel.rpg | cmp - a.json");
  CHECK(result.status == 0);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, ContainsSubstring("Bob #0: level 0, with Stick #0."));
}

TEST_CASE("an import's notes name options as the command line spells them") {
  const CommandResult result =
      run_among_samples("truehit import kancolle deck.txt --master start2.txt");
  CHECK_THAT(result.out, ContainsSubstring("If not: --set fleet.night_recons=[]"));
  CHECK_THAT(result.out, ContainsSubstring(R"(
          {"id": 2, "type": 5, "accuracy": 1, "los": 0, "stars": 6, "note": "Torpedo"},
)"));
}

TEST_CASE("the HTML report draws each hero against each enemy") {
  const CommandResult result =
      run_among_samples("truehit import ohr towel.rpg | truehit run - --trials 0 --format html");
  CHECK_THAT(result.out,
             ContainsSubstring("<span>Bob #0</span>") && ContainsSubstring(">99.4%</td>"));
}

TEST_CASE("a deck may be a file, piped in or pasted") {
  const std::string deck =
      GENERATE("deck.txt", "- < deck.txt", R"x("https://example.org/?predeck=$(cat deck.txt)")x");
  const CommandResult result = run_among_samples("truehit import kancolle --master start2.txt " +
                                                 deck + " | truehit run - --trials 1000");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring("Passed 2 cases"));
}

TEST_CASE("a name fixes the ids of an import") {
  const std::string import = GENERATE(
      "ohr towel.rpg", "kancolle deck.txt --master start2.txt",
      "kancolle - --master start2.txt --data tables --enemy Raider --enemy 1501 < deck.txt");
  const CommandResult result =
      run_among_samples("truehit import " + import +
                        " --name mine | truehit run - --trials 10 --no-exact --format csv");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring("mine/"));
}

TEST_CASE("an edit to a spare weapon fails the gate, or else is said not to be covered") {
  const TempDir folder;
  GameBuilder game = marsh_game();
  game.attack("Cleave", 0);
  game.item("Axe", 1, {}).set(48, 6).set(66, 0b001);
  folder.write("old.rpg", game.file());
  game.attacks.back().set(11, 25);
  folder.write("new.rpg", game.file());
  const auto gate = [&](const std::string& options) {
    const std::string rest = " --name marsh --fights --level 15 --enemy Newt " + options;
    return run_shell("truehit import ohr old.rpg" + rest + " | truehit run - --out r.json >&2 && " +
                         "truehit import ohr new.rpg" + rest + " | truehit run - --baseline r.json",
                     {.folder = folder.path()});
  };
  const CommandResult wide = gate("--all-weapons");
  CHECK(wide.status == 1);
  CHECK_THAT(wide.out.substr(wide.out.find("Passed")),
             ContainsSubstring("marsh/Bob #0 (Axe #3) vs Newt #0"));
  const CommandResult narrow = gate("");
  CHECK(narrow.status == 0);
  CHECK_THAT(narrow.out, ContainsSubstring("only default weapons"));
  CHECK_THAT(narrow.out, ContainsSubstring("other weapons (--all-weapons)"));
}

TEST_CASE("a bad import exits with 2, says why, and leaves its input alone") {
  const std::string start = "truehit import ";
  const auto [line, reason] = GENERATE_COPY(table<std::string, std::string>({
      {start + "kancolle deck.txt --master start2.txt --name ' '", "--name is blank"},
      {"head -c 3000 towel.rpg > cut.rpg; " + start + "ohr cut.rpg", "cut.rpg: cut off"},
      {start + "ohr deck.txt", "deck.txt: not an OHRRPGCE game"},
      {start + "ohr .", "not an OHRRPGCE game"},
      {start + "ohr gone.rpg", "cannot read it"},
      {start + "ohr towel.rpg --min-hit 60", "such as 60%"},
      {start + "ohr towel.rpg --level 1..200", "--level: expected a whole number from 0 to 99"},
      {start + "ohr towel.rpg --fights --uses 15", "--uses: expected a range of uses"},
      {start + "ohr towel.rpg --uses 2..15", "Add --fights"},
      {start + "ohr towel.rpg --all-attacks --attack 1", "--all-attacks cannot go with --attack"},
      {start + "ohr towel.rpg --level 1,5 | truehit run - --set level=3", "Choose from 1, 5."},
      {start + "ohr towel.rpg --level 1,5 | truehit solve - --for level --want 'hit >= 90%'",
       "cannot vary alone"},
      {start + "ohr towel.rpg --out ./towel.rpg", "Try --out ./towel.json"},
      {start + "ohr gone.rpg --out game.txt", "Try --out game.json"},
      {"ln -s towel.rpg link; " + start + "ohr towel.rpg --out link", "would overwrite"},
      {"ln -s towel.rpg link; " + start + "ohr . --out link", "inside the game"},
      {start + "ohr towel.rpg --out start2.txt", "Try --out start2.json"},
      {start + "ohr . --out new.json", "inside the game"},
      {start + "kancolle towel.rpg --master start2.txt", "towel.rpg:"},
      {start + "kancolle deck.txt --master deck.txt", "api_start2"},
      {start + "kancolle deck.txt --master start2.txt --enemy 1501", "Add --data FOLDER"},
      {start + "kancolle deck.txt --master start2.txt --swap 1:1=1", "Add --enemy"},
      {start + "kancolle deck.txt --master start2.txt --enemy 1501 --data .", "has no enemy.json"},
      {"ln -s deck.txt link; " + start + "kancolle deck.txt --master start2.txt --out link",
       "would overwrite"},
      {"ln start2.txt a.json; " + start + "kancolle deck.txt --master start2.txt --out a.json",
       "would overwrite"},
  }));
  const CommandResult result = run_among_samples(line);
  CAPTURE(line);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, ContainsSubstring(reason));
}

}  // namespace truehit::test
