#include "engine/text/output_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const test::TempDir& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

// Runs `work` in a process of its own, which exits with 2 on a SystemError. Returns wait's status.
int status_of_child(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const SystemError&) {
      _exit(2);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace

TEST_CASE("a file is replaced only on commit, and keeps its permissions") {
  const test::TempDir folder;
  const fs::path path = folder.write("out.json", "old");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_file);
  const std::string large(200'000, 'x');

  OutputFile(path).write(large);
  CHECK(test::read_file(path) == "old");

  OutputFile file(path);
  file.write(large);
  file.write("end");
  CHECK(test::read_file(path) == "old");
  file.commit();
  CHECK(test::read_file(path) == large + "end");
  CHECK(fs::status(path).permissions() == private_file);
  CHECK(files_in(folder) == 1);
}

TEST_CASE("an earlier file survives a kill and a full disk") {
  const test::TempDir folder;
  const fs::path path = folder.write("out.json", "old");
  const std::string large(200'000, 'x');

  const int full = status_of_child([&] {
    const rlimit small{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &small);
    std::signal(SIGXFSZ, SIG_IGN);
    test::replace_file(path, large);
  });
  CHECK(WEXITSTATUS(full) == 2);
  CHECK(files_in(folder) == 1);

  const int killed = status_of_child([&] {
    OutputFile file(path);
    file.write(large);
    std::raise(SIGKILL);
  });
  CHECK(WTERMSIG(killed) == SIGKILL);
  CHECK(test::read_file(path) == "old");
}

TEST_CASE("a path that cannot be written fails on opening") {
  const test::TempDir folder;
  fs::create_symlink("loop", folder.path() / "loop");
  CHECK_THROWS_WITH(OutputFile(folder.path() / "no/out.json"),
                    ContainsSubstring("out.json: cannot write it: its folder does not exist"));
  CHECK_THROWS_WITH(OutputFile(folder.path()), ContainsSubstring("Is a directory"));
  CHECK_THROWS_AS(OutputFile(folder.path() / "loop"), InputError);
  CHECK_THROWS_AS(OutputFile(folder.path() / "new/"), InputError);
  CHECK_THROWS_AS(OutputFile(""), InputError);
}

TEST_CASE("a link stays a link, even to a file that is not there yet") {
  const test::TempDir folder;
  fs::create_symlink("real.json", folder.path() / "link.json");
  for (const std::string text : {"first", "second"}) {
    test::replace_file(folder.path() / "link.json", text);
    CHECK(fs::is_symlink(folder.path() / "link.json"));
    CHECK(test::read_file(folder.path() / "real.json") == text);
  }
}

TEST_CASE("a pipe is written to, not replaced") {
  const test::TempDir folder;
  const fs::path pipe = folder.path() / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  test::replace_file(pipe, "text");
  std::string received(4, ' ');
  CHECK(read(reader, received.data(), received.size()) == 4);
  close(reader);
  CHECK(received == "text");
  CHECK(fs::is_fifo(pipe));
}

TEST_CASE("standard output is added to, even when it is a file") {
  const test::TempDir folder;
  const fs::path log = folder.write("log", "earlier ");
  const int status = status_of_child([&] {
    dup2(open(log.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
    test::replace_file("/dev/fd/1", "later");
  });
  CHECK(status == 0);
  CHECK(test::read_file(log) == "earlier later");
}

}  // namespace truehit
