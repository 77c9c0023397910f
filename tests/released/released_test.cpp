// Each folder here is a release: `commands.txt`, the `files` that its commands read, and in
// `answers.jsonl` what that release answered to each. A folder never changes once it is released.
#include <filesystem>
#include <fstream>

#include "tests/released/promise.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Lines = std::vector<std::string>;

Lines lines_of(const fs::path& path) {
  std::ifstream in(path);
  Lines lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

json answer_to(const std::string& command, const fs::path& release) {
  const TempDir scratch;
  fs::copy(release / "files", scratch.path());
  const CommandResult result = run_shell("exec truehit " + command, {.folder = scratch.path()});
  return {{"status", result.status},
          {"json", result.out.empty() ? json() : json::parse(result.out)}};
}

void check_releases(bool with_checkpoint) {
  int checked = 0;
  for (const fs::path& release : fs::directory_iterator(source_dir() / "tests/released")) {
    if (!fs::is_directory(release)) continue;
    const Lines commands = lines_of(release / "commands.txt");
    const Lines answers = lines_of(release / "answers.jsonl");
    REQUIRE(!commands.empty());
    REQUIRE(commands.size() == answers.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if ((commands[i].find("--checkpoint") != std::string::npos) != with_checkpoint) continue;
      INFO(release.filename().string() << ": truehit " << commands[i]);
      CHECK_THAT(broken_promises(json::parse(answers[i]), answer_to(commands[i], release)),
                 Catch::Matchers::Equals(Lines{}));
      ++checked;
    }
  }
  CHECK(checked > 0);
}

TEST_CASE("every release's commands keep their promise") {
  check_releases(false);
}

// tests/commands/run/checkpoint resumes smaller ones in every build.
TEST_CASE("every release's checkpoints resume with all of their trials") {
  SKIP_UNLESS(!is_sanitized(), "they lack five billion trials, which take a sanitizer too long");
  check_releases(true);
}

TEST_CASE("each way to break a promise is found, and what may change is let pass") {
  const json released = json::parse(R"({"status": 0, "json": {"seconds": 1.5, "cases": [
      {"exact": 0.25, "trials": 10, "inputs": {"aim": 20}, "interval": [0.2, 0.3], "formula": null,
       "empirical": {"a": 0.26}, "no_exact": "why"}]}})");
  const auto after_setting = [&](const char* path, const json& value) {
    json now = released;
    now[json::json_pointer(path)] = value;
    return broken_promises(released, now);
  };
  const auto without = [&](const char* key) {
    json now = released;
    now["json"]["cases"][0].erase(key);
    return broken_promises(released, now);
  };
  CHECK(after_setting("/status", 2) == Lines{"exit 2"});
  CHECK(after_setting("/json", nullptr).size() == 1);
  CHECK(after_setting("/json/cases", json::array()) == Lines{".cases is shorter"});
  CHECK(after_setting("/json/cases/0/exact", 0.250001).size() == 1);
  CHECK(after_setting("/json/cases/0/exact", nullptr).size() == 1);
  CHECK(after_setting("/json/cases/0/trials", 11) == Lines{".cases[0].trials was 10, is 11"});
  CHECK(after_setting("/json/cases/0/inputs/aim", 21).size() == 1);
  CHECK(after_setting("/json/cases/0/interval", nullptr).size() == 1);
  CHECK(without("empirical") == Lines{".cases[0].empirical is gone"});

  CHECK(without("no_exact").empty());
  CHECK(after_setting("/json/seconds", 9).empty());
  CHECK(after_setting("/json/added", 1).empty());
  CHECK(after_setting("/json/cases/0/exact", 0.25 + 1e-12).empty());
  CHECK(after_setting("/json/cases/0/formula", 0.25).empty());
  CHECK(after_setting("/json/cases/0/interval/0", 0.1).empty());
  CHECK(after_setting("/json/cases/0/empirical", 0.5).empty());
}

}  // namespace
}  // namespace truehit::test
