#include "tests/support/catch.h"
#include "tests/support/command.h"

namespace truehit::test {

TEST_CASE("a slip on the command line exits with 2 and says what to try") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"", "a command is missing. Expected `run`"},
      {"rnu", "there is no command `rnu`. Did you mean `run`?"},
      {"towel.json", "expected a command before `towel.json`, such as `run`."},
      {"--verison", "Did you mean `--version`?"},
      {"run", "PATH is missing"},
      {"run wager --trails 5", "there is no option `--trails`. Did you mean `--trials`?"},
      {"run wager --seeed=5", "Did you mean `--seed`?"},
      {"run wager -trials 5", "Did you mean `--trials`?"},
      {"run wager --trials", "--trials needs a value"},
      {"run wager --all=no", "--all takes no value"},
      {"run [old]", "[old]: no such file"},
      {"run wager [a,b]", "[a,b]: no such file"},
      {"run ++", "++: no such file"},
      {"run wager examples", "examples: no such file"},
      {"run wager -- -b.json", "-b.json: no such file"},
      {"solve wager --for p", "--want is missing. Give a target"},
      {"import", "a command is missing. Expected `ohr`"},
      {"import kancole", "Did you mean `kancolle`?"},
      {"run wager --encoding klingon", "--encoding: "},
      {"run -- --all", "--all: no such file"},
      {"run wager --trials -5", "--trials: "},
      {"run wager --threads 1.5", "--threads: expected a whole number from 0 to "},
      {"run wager --alpha 5", "--alpha: expected a number between 0 and 1"},
      {"run wager --exact-budget nan", "--exact-budget: expected a number above 0"},
      {"run wager --engine refrence", "Did you mean `reference`?"},
      {"run wager --format jsn", "Did you mean `json`?"},
      {"run ohr-engin", "Did you mean `ohr-engine`?"},
      {"run ohr-engine --set aim=20 --set doge=3", "Did you mean `dodge`?"},
      {"simulate wager --out log.xlsx", "writes a .csv file. Try --out log.csv"},
      {"rules wager attempts", "there is no place for `attempts`"},
      {"rules --source", "--source needs a rule"},
      {"rules wagre", "Did you mean `wager`?"},
  }));
  const CommandResult result = run_shell("truehit " + line);
  INFO(line);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK(result.err.starts_with("error: "));
  CHECK_THAT(result.err, ContainsSubstring(message));
}

TEST_CASE("help and the version go to standard output") {
  CHECK(run_truehit({"--version"}).out.starts_with("truehit 0."));
  const CommandResult help = run_truehit({"run", "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, ContainsSubstring("Usage: truehit run PATH... [OPTIONS]"));
  CHECK(run_truehit({"help", "run"}).out == help.out);
  CHECK(run_truehit({"run", "missing.json", "--nonsense", "-h"}).out == help.out);
}

TEST_CASE("an error does not pass a user's control codes to the terminal") {
  const CommandResult result = run_truehit({"run", "\x1b[2J.json"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, !ContainsSubstring("\x1b"));
}

}  // namespace truehit::test
