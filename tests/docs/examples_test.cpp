// Runs the examples of the README, of docs/ and of each --help. A page's blocks share a scratch
// folder that starts with a copy of scenarios/, and are checked in order. docs/internals/testing.md
// gives the check for each language of block.
//
// `tools/run` stands for the binary under test, and `tools/test`, which is running, does nothing.
#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

#include "tests/docs/markdown.h"
#include "tests/docs/project_file.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

namespace fs = std::filesystem;

// The only commands that are not run: they build, install or time the project, or need a cluster.
constexpr std::array<std::string_view, 10> kOtherBuildsAndMachines{
    "cmake ", "cpack ", "pip ", "ctest ", "sudo ", "build", "tools/", ".ci/", "mpirun ", "srun "};

// Whether the block is a file for the page's later commands.
bool is_saved(const FencedBlock& block) {
  constexpr std::array<std::string_view, 5> kLanguages{"rule", "json", "csv", "tsv", "jsonl"};
  return !block.file.empty() && std::ranges::count(kLanguages, block.language) > 0;
}

class Scratch {
 public:
  Scratch() {
    fs::copy(source_dir() / "scenarios", folder_.path() / "scenarios", fs::copy_options::recursive);
    write_script("tools/run", R"([ $# != 0 ] || set -- run scenarios; exec truehit "$@")");
    write_script("tools/test", "");
  }

  void check(const ShownCommand& shown) const {
    const CommandResult result =
        run_shell("exec 2>&1\n" + shown.command, {.folder = folder_.path()});
    UNSCOPED_INFO("$ " << shown.command << "\n" << result.out);
    const auto missing = first_missing_line(shown.output, result.out);
    if (missing) UNSCOPED_INFO("This line is not in the output: " << *missing);
    UNSCOPED_INFO("It exited with " << result.status << "; expected " << shown.status());
    CHECK((result.status == shown.status() && !missing));
  }

  void check(const FencedBlock& block) const {
    const std::string& language = block.language;
    if (is_saved(block)) {
      folder_.write(block.file, block.text());
    } else if (language == "rule" || language == "json") {
      folder_.write("unnamed." + language, block.text());
      check(ShownCommand{.command = "truehit run unnamed." + language});
    } else if (language == "console") {
      for (const ShownCommand& shown : shown_commands(block.lines, "$ ")) check(shown);
    } else if (language == "sh") {
      check_script(block);
    } else if (language != "text" && language != "pycon") {  // tests/python runs the latter
      INFO("A block of this language must name the project's file that it quotes.");
      REQUIRE_FALSE(block.file.empty());
      CHECK(first_missing_line(block.lines, project_file(block.file)).value_or("").empty());
    }
  }

 private:
  void write_script(const fs::path& name, const std::string& line) const {
    fs::permissions(folder_.write(name, "#!/bin/sh\n" + line + "\n"), fs::perms::owner_all);
  }

  void check_script(const FencedBlock& block) const {
    CHECK(run_shell("bash -n", {.input = block.text()}).status == 0);
    for (const ShownCommand& shown : shown_commands(block.lines, "")) {
      const std::string& command = shown.command;
      if (command.empty() || command.starts_with('#')) continue;
      if (command.starts_with("truehit") || command.starts_with("tools/run")) {
        check(shown);
        continue;
      }
      INFO(command << "\nA command that can be run here belongs in a console block.");
      CHECK(std::ranges::any_of(kOtherBuildsAndMachines, [&](std::string_view start) {
        return command.starts_with(start);
      }));
      if (command.starts_with("tools/") || command.starts_with(".ci/")) {
        CHECK(fs::exists(source_dir() / command.substr(0, command.find(' '))));
      }
    }
  }

  TempDir folder_;
};

// Each page is a test case of its own, named by its path.
void check_page() {
  const std::string page = Catch::getResultCapture().getCurrentTestName();
  const Scratch scratch;
  const std::vector<FencedBlock> blocks = fenced_blocks(project_file(page));
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    INFO(page << ":" << block->line << ": ```" << block->language);
    scratch.check(*block);
    if (!is_saved(*block)) continue;
    INFO("A file that no later block names is never run.");
    CHECK(std::any_of(block + 1, blocks.end(), [&](const FencedBlock& later) {
      return later.text().find(block->file) != std::string::npos;
    }));
  }
}

const bool kPagesRegistered = [] {
  std::istringstream pages(TRUEHIT_PAGES);
  const std::set<std::string> long_pages{"README.md", "docs/guide/cookbook.md",
                                         "docs/guide/kancolle-logs.md", "docs/reference/solve.md"};
  for (std::string page; pages >> page;) {
    REGISTER_TEST_CASE(check_page, page, long_pages.contains(page) ? "[long]" : "");
  }
  return true;
}();

// The lines under a heading of a --help, without their indent.
std::vector<std::string> help_section(const std::string& help, const std::string& heading) {
  const std::vector<std::string> lines = trimmed_lines(help);
  std::vector<std::string> section;
  auto line = std::ranges::find(lines, heading);
  if (line == lines.end()) return section;
  while (++line != lines.end() && line->starts_with("  ")) section.push_back(line->substr(2));
  return section;
}

void check_help(const std::string& command) {
  INFO(command << " --help");
  const CommandResult help = run_shell(command + " --help");
  REQUIRE(help.status == 0);
  const Scratch scratch;
  const auto examples = shown_commands(help_section(help.out, "Examples:"), "");
  CHECK_FALSE(examples.empty());
  for (const ShownCommand& example : examples) {
    if (!example.command.starts_with('#')) scratch.check(example);
  }
  for (const std::string& line : help_section(help.out, "Commands:")) {
    if (!line.starts_with(' ')) check_help(command + ' ' + line.substr(0, line.find(' ')));
  }
}

}  // namespace

TEST_CASE("the examples of every help page run", "[long]") {
  check_help("truehit");
}

}  // namespace truehit::test
