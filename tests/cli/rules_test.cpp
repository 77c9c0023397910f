#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {

TEST_CASE("the list of rules keeps shared parts apart") {
  const std::string list = run_truehit({"rules"}).out;
  const std::size_t parts = list.find("Parts");
  REQUIRE(parts != std::string::npos);
  CHECK(list.find("\n  ohr-engine ") < parts);
  CHECK_THAT(list.substr(parts), ContainsSubstring("\n  ohr-aim "));
}

TEST_CASE("CSV has a row for each rule, part, input and output") {
  const std::string list = run_truehit({"rules", "--format", "csv"}).out;
  CHECK_THAT(list, ContainsSubstring("\nrule,ohr-engine,") && ContainsSubstring("\npart,ohr-aim,"));
  const TempDir folder;
  const std::string path = folder.write("a.rule", "# A chance.\ninput p: bool\noutput hit = p\n");
  CHECK_THAT(run_truehit({"rules", path, "--format", "csv"}).out,
             ContainsSubstring("\ninput,p,\"bool, no default\",") &&
                 ContainsSubstring("\noutput,hit,rate,"));
}

TEST_CASE("a rule file is described in its own words") {
  const TempDir folder;
  const std::string path = folder.write("mine.rule", R"(# What it
# is for.

# The first.
input a: int 1..9 = -(1 - 3) * 2 within 3..
input b: "x" | "y"
input gear: list of { id: int = 4, on: bool } = []
output hit = chance(a / 10) given b == "x"
)");
  CHECK(run_truehit({"rules", path}).out == R"(mine
What it is for.

Inputs
  a             The first.
                int 1..9, default -(1 - 3) * 2, known within 3..
  b             x | y, no default
  gear          list of {id: int = 4, on: bool}, default []

Outputs
  hit           rate, with a `given`
)");
}

TEST_CASE("a rule's --source says that it has no other format") {
  const CommandResult result = run_truehit({"rules", "wager", "--source", "--format", "json"});
  CHECK(result.out == run_truehit({"rules", "wager", "--source"}).out);
  CHECK_THAT(result.err, ContainsSubstring("--format has no effect"));
}

TEST_CASE("a built-in rule's source can be saved, changed and run") {
  const TempDir folder;
  const CommandResult result = run_shell(
      "truehit rules ohr-engine --source | sed 's/dodge \\* 0.25/dodge * 0/' > mine.rule && "
      "truehit run mine.rule --set aim=20 --set dodge=16 --trials 100",
      {.folder = folder.path()});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring(" 100% "));
}

}  // namespace truehit::test
