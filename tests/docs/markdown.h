// Reads the examples and links of a page, and compares the output that it shows with the real one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace truehit::test {

struct FencedBlock {
  std::size_t line = 0;  // of the opening fence, from 1
  std::string language;
  std::string file;  // the word after the language, if any
  std::vector<std::string> lines;

  std::string text() const;
};

// Without the spaces at their ends.
std::vector<std::string> trimmed_lines(std::string_view text);

std::vector<FencedBlock> fenced_blocks(std::string_view page);

// The `#anchor` of each heading, as GitHub spells it, without the `#`.
std::vector<std::string> heading_anchors(std::string_view page);

struct ShownCommand {
  std::string command;
  std::vector<std::string> output;

  // 0, or what a closing comment such as "# exits with 1" says.
  int status() const;
};

// A command starts with `prompt`, and goes on past each line that ends in a backslash.
std::vector<ShownCommand> shown_commands(const std::vector<std::string>& lines,
                                         std::string_view prompt);

// The shown line at which the output stops matching, if it does. Shown lines may start anywhere in
// the output and must follow one another, but "..." stands for any lines, or any text in a line.
std::optional<std::string> first_missing_line(const std::vector<std::string>& shown,
                                              std::string_view output);

}  // namespace truehit::test
