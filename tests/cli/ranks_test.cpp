// Two MPI ranks on this machine.
#include <csignal>
#include <filesystem>
#include <string_view>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"
#include "tests/support/result_text.h"

namespace truehit::test {
namespace {

constexpr std::string_view kMpiexec = TRUEHIT_MPIEXEC;

bool is_mpich() {
  return run_shell(std::string(kMpiexec) + " --version").out.starts_with("HYDRA");
}

// The ranks talk through shared memory, and the launcher through loopback.
std::string two_ranks() {
  return std::string(kMpiexec) +
         (is_mpich() ? " -launcher fork -iface lo -hosts 127.0.0.1"
                     : " --allow-run-as-root --oversubscribe --host localhost:2 --mca pml ob1 "
                       "--mca btl self,vader --mca oob_tcp_if_include lo") +
         " -n 2 ";
}

CommandResult run_two_ranks(const std::string& arguments, const TempDir& folder) {
  return run_shell(two_ranks() + "truehit run " + arguments,
                   {.folder = folder.path(), .environment = {"UCX_TLS=self,sm"}});
}

// Starts a run with a checkpoint, and signals one rank once some trials are saved. Each rank is a
// shell that notes its process id and then becomes truehit. With `outlives`, the shell stays
// instead, as a launcher's own process would, and hides the death from the launcher. The other
// rank's exit status then goes to the file `ended`, since the launcher gives only that of the shell
// which it happens to see end first.
CommandResult run_and_kill(const TempDir& folder, const std::string& arguments, int rank,
                           bool outlives, int signal = SIGKILL) {
  const std::string truehit = truehit_binary().string() + " run " + arguments;
  folder.write(
      "rank.sh",
      "rank=${PMI_RANK:-$OMPI_COMM_WORLD_RANK}\n" +
          (outlives ? truehit + " & echo $! > id$rank; wait $!; status=$?\n" +
                          "[ $status = 137 ] || { echo $status > ended; exit $status; }\n" +
                          "until [ -s ended ]; do sleep 0.1; done"
                    : "echo $$ > id$rank; exec " + truehit));
  Process job(
      {"sh", "-c", two_ranks() + "sh rank.sh"},
      {.folder = folder.path(), .environment = {"UCX_TLS=self,sm", "TRUEHIT_RANK_TIMEOUT=3"}});
  const auto saved_bytes = [&] {
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(folder.path() / "saved", absent);
    return absent ? 0 : size;
  };
  job.wait_until([&] { return saved_bytes() > 0; });
  const std::uintmax_t header_at_least = saved_bytes();
  job.wait_until([&] { return saved_bytes() > header_at_least; });
  const int id = std::stoi(read_file(folder.path() / ("id" + std::to_string(rank))));
  REQUIRE(::kill(id, signal) == 0);
  return job.finish();
}

}  // namespace

TEST_CASE("two ranks print the cases of one process, once") {
  SKIP_UNLESS(!kMpiexec.empty(), "built without TRUEHIT_MPI");
  const TempDir folder;
  folder.write("r.rule", "input n: int = 6\noutput a = randint(1, n)\noutput b = uniform(0, n)");
  const std::string line =
      std::string("r.rule --format json --threads 1 ") +
      GENERATE("--trials 1e7", "--trials 1000 --set n=1..100", "--precision 0.003");
  const CommandResult ranks = run_two_ranks(line + " --checkpoint saved", folder);
  CHECK(ranks.status == 0);
  CHECK(ranks.err.empty());
  CHECK(ranks.out.rfind("\"cases\":[") == ranks.out.find("\"cases\":["));
  CHECK_THAT(ranks.out, ContainsSubstring("\"threads\":2"));
  CHECK(cases_text(ranks.out) ==
        cases_text(run_shell("truehit run " + line, {.folder = folder.path()}).out));
}

TEST_CASE("two ranks write the reports of one process, and pass its baseline") {
  SKIP_UNLESS(!kMpiexec.empty(), "built without TRUEHIT_MPI");
  const TempDir folder;
  folder.write("r.rule",
               "input n: int = 6\noutput a = randint(1, n) > 2\noutput b = uniform(0, n)");
  const std::string line = "r.rule --trials 3000 --set n=1..60 ";
  const auto alone =
      run_shell("truehit run " + line + "--out one.json --out one.csv", {.folder = folder.path()});
  REQUIRE(alone.status == 0);
  CHECK(run_two_ranks(line + "--threads 1 --out two.csv", folder).status == 0);
  CHECK(run_two_ranks(line + "--threads 1 --baseline one.json", folder).status == 0);
  CHECK(read_file(folder.path() / "two.csv") == read_file(folder.path() / "one.csv"));
  folder.write("r.rule",
               "input n: int = 6\noutput a = randint(1, n) > 3\noutput b = uniform(0, n)");
  CHECK(run_two_ranks(line + "--threads 1 --baseline one.json", folder).status == 1);
}

TEST_CASE("two ranks give one message and status 2 for bad input or a faulty trial") {
  SKIP_UNLESS(!kMpiexec.empty(), "built without TRUEHIT_MPI");
  const TempDir folder;
  folder.write("faulty.rule", "output x = 1 / randint(0, 300000)");
  const CommandResult result =
      run_two_ranks(GENERATE("missing.json", "--nonsense", "-", "faulty.rule"), folder);
  CHECK(result.status == 2);
  REQUIRE(result.err.starts_with("error:"));
  CHECK(result.err.rfind("error:") == 0);
}

TEST_CASE("when one of two ranks is killed the run ends, and its checkpoint resumes") {
  SKIP_UNLESS(!kMpiexec.empty(), "built without TRUEHIT_MPI");
  const int rank = GENERATE(0, 1);
  const bool is_hidden = GENERATE(false, true);
  CAPTURE(rank, is_hidden);
  const TempDir folder;
  folder.write("r.rule", "input n: int = 6\noutput roll = randint(1, n)");
  const std::string endless = "r.rule --trials 1e15 --threads 1 --checkpoint saved --format json";
  const CommandResult killed = run_and_kill(folder, endless + " --out r.json", rank, is_hidden);
  CHECK(!std::filesystem::exists(folder.path() / "r.json"));
  if (is_hidden) {
    CHECK(read_file(folder.path() / "ended") == "2\n");
    CHECK_THAT(killed.err, ContainsSubstring("rank " + std::to_string(rank) + " has not answered"));
  } else {
    CHECK(killed.status != 0);
  }

  const std::uintmax_t saved = std::filesystem::file_size(folder.path() / "saved");
  Process resumed({"sh", "-c", "exec " + truehit_binary().string() + " run " + endless},
                  {.folder = folder.path()});
  resumed.wait_until([&] { return std::filesystem::file_size(folder.path() / "saved") > saved; });
  resumed.signal(SIGINT);
  CHECK(resumed_trials(resumed.finish().out) > 0);
}

TEST_CASE("Ctrl-C ends two ranks that each have a case, with a whole report") {
  SKIP_UNLESS(!kMpiexec.empty(), "built without TRUEHIT_MPI");
  const TempDir folder;
  folder.write("r.rule", "input n: int = 6\noutput roll = randint(1, n)");
  const CommandResult stopped = run_and_kill(
      folder, "r.rule --set n=2..9 --trials 1e15 --threads 1 --checkpoint saved --format json", 0,
      false, SIGINT);
  CHECK(stopped.status == 130);
  CHECK_THAT(stopped.out, ContainsSubstring("\"interrupted\":true"));
}

TEST_CASE("a build without MPI does not run a copy in each rank") {
  SKIP_UNLESS(kMpiexec.empty(), "built with TRUEHIT_MPI");
  const auto run_as = [](const std::string& rank) {
    return run_truehit({"rules"}, {.environment = {"PMI_SIZE=2", "PMI_RANK=" + rank}});
  };
  const CommandResult first = run_as("0");
  CHECK(first.status == 2);
  CHECK_THAT(first.err, ContainsSubstring("-DTRUEHIT_MPI=ON"));
  const CommandResult second = run_as("1");
  CHECK((second.out + second.err).empty());
}

}  // namespace truehit::test
