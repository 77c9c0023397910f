#include "tests/docs/markdown.h"

#include "tests/support/catch.h"

namespace truehit::test {

TEST_CASE("fenced blocks are found with their language, file and place") {
  const auto blocks =
      fenced_blocks("Text\n```rule a.rule\nx\n```\n- item\n  ```text\n   y\n  ```\n");
  REQUIRE(blocks.size() == 2);
  CHECK(blocks[0].line == 2);
  CHECK(blocks[0].language == "rule");
  CHECK(blocks[0].file == "a.rule");
  CHECK(blocks[0].text() == "x\n");
  CHECK(blocks[1].text() == " y\n");
  CHECK_THROWS(fenced_blocks("```rule\nx\n"));
}

TEST_CASE("a heading's anchor drops its punctuation, and a comment in a block is no heading") {
  CHECK(heading_anchors("# One false-alarm budget\n```sh\n# no\n```\n## 3. What's `run`?\n") ==
        std::vector<std::string>{"one-false-alarm-budget", "3-whats-run"});
}

TEST_CASE("a console block splits into commands with their output and status") {
  const auto commands = shown_commands({"$ a \\", "  b", "one", "", "$ c  # exits with 2"}, "$ ");
  REQUIRE(commands.size() == 2);
  CHECK(commands[0].command == "a \\\n  b");
  CHECK(commands[0].output == std::vector<std::string>{"one"});
  CHECK(commands[0].status() == 0);
  CHECK(commands[1].status() == 2);
  CHECK_THROWS(shown_commands({"no prompt"}, "$ "));
}

TEST_CASE("shown output must be real, in order and unbroken but for its gaps") {
  const std::string output = "a\nb in 3 s\na\nc\nd\n";
  CHECK_FALSE(first_missing_line({}, output));
  CHECK_FALSE(first_missing_line({"a", "c"}, output));
  CHECK_FALSE(first_missing_line({"...", "b in ... s", "  ...", "d"}, output));
  CHECK(first_missing_line({"a", "d"}, output) == "d");
  CHECK(first_missing_line({"d", "...", "a"}, output) == "a");
  CHECK(first_missing_line({"c", "...", "c"}, output) == "c");
  CHECK(first_missing_line({"b in"}, output) == "b in");
  CHECK(first_missing_line({"b in ... ms"}, output) == "b in ... ms");
}

}  // namespace truehit::test
