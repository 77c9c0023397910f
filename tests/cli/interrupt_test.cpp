// Ctrl-C in the commands that have no part of a result to give. surroundings_test.cpp has `run`.
#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

// Slow to roll, and beyond the solver.
constexpr std::string_view kSlowRule = R"(input p: int 1..100000 = 5
output hit = sum(normal(0, 1) * normal(0, 1) for i in 1..2000) > p
)";

// Solved afresh for each value of `bonus`.
constexpr std::string_view kManyDiceRule = R"(input bonus: int 0..100000
output hit = sum(dice(1, 20) * i for i in 1..30) > 3000 + bonus / 10
)";

class SlowFolder {
 public:
  SlowFolder() {
    folder.write("slow.rule", kSlowRule);
    folder.write("dice.rule", kManyDiceRule);
    folder.write("earlier.csv", "earlier");
    std::string log = "bonus,hit\n";
    for (int bonus = 0; bonus < 20'000; ++bonus) log += fmt::format("{},{}\n", bonus, bonus % 2);
    folder.write("log.csv", log);
  }

  // Sends Ctrl-C once the terminal shows `sign`, and gives what it showed.
  std::string interrupt(const std::string& line, std::string_view sign) const {
    Process process({"bash", "-c", line, truehit_command({}).front()},
                    {.folder = folder.path(), .output = Launch::Output::kTerminal});
    process.wait_for(sign);
    process.signal(SIGINT);
    const CommandResult result = process.finish();
    CHECK(result.status == 130);
    CHECK(read_file(folder.path() / "earlier.csv") == "earlier");
    return result.out;
  }

  TempDir folder;
};

}  // namespace

TEST_CASE_METHOD(SlowFolder, "a long command shows progress, and stops by itself on Ctrl-C",
                 "[long]") {
  const std::string line = GENERATE("solve slow.rule --for p --want 'hit < 1%' --trials 1e12",
                                    "explain slow.rule --trials 1e12", "fit dice.rule log.csv",
                                    "simulate slow.rule --rows 5e6");
  CAPTURE(line);
  CHECK_THAT(interrupt("exec \"$0\" " + line + " --threads 1 --out earlier.csv", "\r\x1b[K"),
             ContainsSubstring("\r\x1b[KInterrupted."));
}

// Opening a named pipe to write returns only once the command has opened it to read.
TEST_CASE_METHOD(SlowFolder, "Ctrl-C ends a command that waits for its input") {
  const std::string line = GENERATE("run pipe", "fit dice.rule pipe");
  interrupt(
      "mkfifo pipe; (exec 3> pipe; echo waiting; exec &> /dev/null; "
      "tail --pid=$$ -s 0.1 -f /dev/null) & exec \"$0\" " +
          line + " --out earlier.csv",
      "waiting");
}

}  // namespace truehit::test
