// Terminals, pipes, disks and signals.
#include <csignal>
#include <filesystem>
#include <regex>

#include "engine/text/json.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

class CoinFolder {
 public:
  CoinFolder() {
    folder.write("part.rule", "input p: real = 0.5");
    folder.write("coin.rule", "use \"part\"\noutput heads = chance(p)");
    folder.write("quick.json", R"({"rule": "coin.rule", "trials": 100})");
    folder.write("endless.json", R"({"rule": "coin.rule", "trials": 1e15})");
    folder.write("earlier.json", "earlier");
  }

  CommandResult run(const std::string& line, Launch launch = {}) const {
    launch.folder = folder.path();
    return run_shell("exec truehit run " + line, launch);
  }

  std::string contents(const std::string& name) const { return read_file(folder.path() / name); }

  TempDir folder;
};

}  // namespace

TEST_CASE("a process that crashes or ends too soon fails its test, with what it said") {
  const std::string said = "ulimit -c 0; printf 'last %s' words >&2; ";
  for (const char* ending : {"kill -ABRT $$", "bash -c 'kill -SEGV $$'; exit $?"}) {
    CHECK_THROWS_WITH(run_shell(said + ending), ContainsSubstring("last words"));
  }
  CHECK_THROWS_WITH(Process({"bash", "-c", said}).wait_for("never"),
                    ContainsSubstring("last words"));
}

TEST_CASE_METHOD(CoinFolder, "each result file is in the format of its extension") {
  const CommandResult result = run("quick.json --out earlier.json --out table.TXT");
  CHECK(result.status == 0);
  CHECK(contents("earlier.json").starts_with("{\"format\":1,"));
  CHECK(contents("table.TXT") == result.out);
}

TEST_CASE_METHOD(CoinFolder, "a result file that cannot be used is refused before any rolling") {
  std::filesystem::create_directory(folder.path() / "folder.json");
  const std::string out = GENERATE("missing/r.json", "folder.json", "r.docx");
  const CommandResult result = run("endless.json --out earlier.json --out " + out);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring(out));
  CHECK(contents("earlier.json") == "earlier");
}

TEST_CASE_METHOD(CoinFolder, "a result never overwrites an input, under any name") {
  std::filesystem::create_symlink("quick.json", folder.path() / "link.json");
  std::filesystem::create_symlink("part.rule", folder.path() / "part.txt");
  const std::string line = GENERATE("quick.json --out ./quick.json", "quick.json --out link.json",
                                    "quick.json --out part.txt", "- --out quick.json < quick.json");
  const std::string before = contents("quick.json") + contents("part.rule");
  const CommandResult result = run(line);
  CHECK(result.status == 2);
  CHECK_THAT(result.err,
             ContainsSubstring(line.ends_with(".txt") ? "would overwrite the input"
                                                      : "would overwrite the scenario"));
  CHECK(contents("quick.json") + contents("part.rule") == before);
}

TEST_CASE("a report replaces an earlier report, but never a scenario") {
  const TempDir folder;
  const Launch there{.folder = folder.path()};
  folder.write("a.rule", "output hit = chance(0.5)");
  const std::string command = GENERATE("run a.rule --trials 10", "rules a.rule", "rate 1/2");
  for (const char* scenario :
       {R"({"rule": "a.rule"})", "\xEF\xBB\xBF// no \"format\"\n{\"cases\": [{}],}",
        R"({"rule": "a.rule" "trials": )"}) {
    folder.write("b.json", scenario);
    const CommandResult refused = run_shell("truehit " + command + " --out b.json", there);
    CHECK(refused.status == 2);
    CHECK(refused.out.empty());
    CHECK_THAT(refused.err, ContainsSubstring("would overwrite the scenario b.json"));
    CHECK(read_file(folder.path() / "b.json") == scenario);
  }
  const std::string write = "truehit " + command + " --out r.json";
  CHECK(run_shell(write + " && " + write, there).status == 0);
}

TEST_CASE_METHOD(CoinFolder, "an input cannot have the name that a partial result would take") {
  folder.write("r.partial.json", contents("quick.json"));
  CHECK(run("r.partial.json --out r.json").status == 0);
  CHECK_THAT(run("r.partial.json --out r.json").err, ContainsSubstring("overwrite the input"));
}

TEST_CASE_METHOD(CoinFolder, "a full disk is an error, and the earlier file survives") {
  const CommandResult file = run("quick.json --out earlier.json", {.max_file_bytes = 100});
  CHECK(file.status == 2);
  CHECK_THAT(file.err, ContainsSubstring("earlier.json: cannot write it"));
  CHECK(contents("earlier.json") == "earlier");

  const CommandResult printed =
      run("quick.json --out r.json", {.output = Launch::Output::kFullDisk});
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring("cannot write to standard output"));
  CHECK_THAT(contents("r.json"), ContainsSubstring("\"interrupted\":false"));
}

TEST_CASE_METHOD(CoinFolder, "a file on a full disk does not cost the other files") {
  std::filesystem::create_symlink("/dev/full", folder.path() / "full.json");
  // The sweep's JSON is too long to be held back until the end.
  const std::string command =
      GENERATE("run quick.json", "run quick.json --set p=0..1:0.001", "explain quick.json");
  const std::string outs =
      GENERATE(" --out full.json --out good.json", " --out good.json --out full.json");
  const CommandResult result = run_shell("truehit " + command + outs, {.folder = folder.path()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("full.json: cannot write it"));
  CHECK(result.err.rfind("error:") == 0);
  CHECK_NOTHROW(JsonDocument("good.json", contents("good.json")));
  CHECK(!result.out.empty());
}

// Only a trace shows a sync. LeakSanitizer does not work under one.
TEST_CASE_METHOD(CoinFolder, "a folder is synced once a file in it has its name") {
  SKIP_UNLESS(!is_sanitized() && run_shell("strace true").status == 0, "strace cannot run");
  std::filesystem::create_directory(folder.path() / "kept");
  const auto [option, naming] = GENERATE(table<std::string, std::string>(
      {{"--out kept/r.json", "rename"}, {"--checkpoint kept/saved", "kept/saved"}}));
  const std::string calls =
      run_shell("strace -f -y -e trace=fsync,/^rename,/^open truehit run quick.json " + option,
                {.folder = folder.path()})
          .err;
  const std::size_t named = calls.find(naming);
  REQUIRE(named != std::string::npos);
  CHECK(std::regex_search(calls.substr(named), std::regex(R"(fsync\(\d+<[^>]*/kept>)")));
}

TEST_CASE_METHOD(CoinFolder, "a closed pipe ends a run quietly, unless it has a file to finish") {
  const Launch closed{.output = Launch::Output::kClosedPipe};
  const CommandResult alone = run("quick.json endless.json", closed);
  CHECK(alone.status == 141);
  CHECK(alone.err.empty());
  CHECK(run("quick.json --out r.json", closed).status == 0);
  CHECK_THAT(contents("r.json"), ContainsSubstring("\"interrupted\":false"));
}

TEST_CASE_METHOD(CoinFolder, "with standard output closed, the table does not land in a file") {
  CHECK(run("quick.json --out r.json >&-").status == 2);
  CHECK(contents("r.json").starts_with("{\"format\":1,"));
}

TEST_CASE_METHOD(CoinFolder, "Ctrl-C reports what is finished, and keeps an earlier result") {
  Process process(truehit_command({"run", "quick.json", "endless.json", "--out", "new.json",
                                   "--out", "earlier.json"}),
                  {.folder = folder.path()});
  process.wait_for("agrees");
  process.signal(SIGINT);
  const CommandResult result = process.finish();
  CHECK(result.status == 130);
  CHECK_THAT(result.out, ContainsSubstring("Interrupted after 1 of 2 cases"));
  CHECK_THAT(contents("new.json"), ContainsSubstring("\"passed\":false,\"interrupted\":true"));
  CHECK(contents("earlier.json") == "earlier");
  CHECK(contents("earlier.partial.json") == contents("new.json"));
}

TEST_CASE_METHOD(CoinFolder, "colour appears only on a terminal, and not under NO_COLOR") {
  const auto terminal = Launch::Output::kTerminal;
  const CommandResult piped = run("quick.json");
  CHECK_THAT(piped.out + piped.err, !ContainsSubstring("\x1b"));
  CHECK_THAT(run("quick.json --out r.txt", {.output = terminal}).out,
             ContainsSubstring("\x1b[32magrees"));
  CHECK_THAT(contents("r.txt"), !ContainsSubstring("\x1b"));
  CHECK_THAT(run("quick.json", {.environment = {"NO_COLOR=1"}, .output = terminal}).out,
             !ContainsSubstring("\x1b[0m"));
}

TEST_CASE_METHOD(CoinFolder, "a terminal shows the time left, and the bar is erased at the end") {
  Process process(truehit_command({"run", "endless.json", "--threads", "1"}),
                  {.folder = folder.path(), .output = Launch::Output::kTerminal});
  process.wait_for(" left");
  process.signal(SIGINT);
  const CommandResult result = process.finish();
  CHECK(result.status == 130);
  CHECK_THAT(result.out, ContainsSubstring(" left\r\x1b[K\x1b[33mInterrupted"));
}

}  // namespace truehit::test
