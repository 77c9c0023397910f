// A run that is interrupted, killed or out of disk goes on from its checkpoint.
#include <csignal>
#include <filesystem>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"
#include "tests/support/result_text.h"

namespace truehit::test {
namespace {

class SavedRun {
 public:
  SavedRun() { folder.write("die.rule", "input n: int = 6\noutput roll = randint(1, n)"); }

  static std::vector<std::string> words(std::vector<std::string> more) {
    more.insert(more.begin(), {"run", "die.rule", "--format", "json", "--checkpoint", "saved"});
    return truehit_command(more);
  }

  CommandResult run(const std::vector<std::string>& more, std::size_t max_file_bytes = 0) const {
    return Process(words(more), {.folder = folder.path(), .max_file_bytes = max_file_bytes})
        .finish();
  }

  std::uintmax_t saved_bytes() const {
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(folder.path() / "saved", absent);
    return absent ? 0 : size;
  }

  TempDir folder;
};

}  // namespace

TEST_CASE_METHOD(SavedRun, "a long case goes on after kill -9, and Ctrl-C exits with 130") {
  const std::vector<std::string> endless{"--trials", "1e15", "--threads", "1"};
  Process killed(words(endless), {.folder = folder.path()});
  killed.wait_until([&] { return saved_bytes() > 0; });
  const std::uintmax_t header_at_least = saved_bytes();  // it is written in one piece
  killed.wait_until([&] { return saved_bytes() > header_at_least; });
  const CommandResult rival = run({"--trials", "10"});
  CHECK(rival.status == 2);
  CHECK_THAT(rival.err, ContainsSubstring("another run is using"));
  killed.signal(SIGKILL);
  CHECK(killed.finish().status == -SIGKILL);

  const std::uintmax_t before = saved_bytes();
  Process interrupted(words(endless), {.folder = folder.path()});
  interrupted.wait_until([&] { return saved_bytes() > before; });
  interrupted.signal(SIGINT);
  const CommandResult result = interrupted.finish();
  CHECK(result.status == 130);
  CHECK(resumed_trials(result.out) > 0);
}

TEST_CASE_METHOD(SavedRun, "a run goes on after a full disk") {
  const std::vector<std::string> sweep{"--set", "n=2..30", "--trials", "1e5"};
  const CommandResult full = run(sweep, 3000);
  CHECK(full.status == 2);
  CHECK_THAT(full.err, ContainsSubstring("cannot keep the checkpoint"));
  const CommandResult resumed = run(sweep);
  CHECK(resumed.status == 0);
  CHECK(resumed_trials(resumed.out) > 0);
  std::filesystem::remove(folder.path() / "saved");
  CHECK(cases_text(resumed.out) == cases_text(run(sweep).out));
}

TEST_CASE_METHOD(SavedRun, "a checkpoint is refused once a used file has changed") {
  folder.write("die.rule", "use \"sides\"\noutput roll = randint(1, n)");
  folder.write("sides.rule", "input n: int = 6");
  CHECK(run({"--trials", "10"}).status == 0);
  folder.write("sides.rule", "input n: int = 8");
  const CommandResult result = run({"--trials", "10"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("a rule's text"));
}

TEST_CASE("a checkpoint of 0.1.0 is converted whole, or on a full disk not at all") {
  const TempDir folder;
  const std::filesystem::path released = source_dir() / "tests/commands/run/checkpoint/saved";
  std::filesystem::copy(released, folder.path());
  const auto resume = [&](std::size_t max_file_bytes) {
    return run_truehit({"run", "night.json", "own.json", "inline.json", "--no-exact", "--format",
                        "json", "--checkpoint", "batch.format-1"},
                       {.folder = folder.path(), .max_file_bytes = max_file_bytes});
  };
  CHECK(resume(10'000).status == 2);
  CHECK(read_file(folder.path() / "batch.format-1") == read_file(released / "batch.format-1"));
  const CommandResult converted = resume(0);
  CHECK(resumed_trials(converted.out) == 7100);
  CHECK_THAT(converted.err, ContainsSubstring("truehit 0.1.0"));
}

TEST_CASE_METHOD(SavedRun, "results never overwrite the checkpoint") {
  const CommandResult result =
      run_truehit({"run", "die.rule", "--checkpoint", "r.json", "--out", "./r.json"},
                  {.folder = folder.path()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("the same file"));
}

}  // namespace truehit::test
