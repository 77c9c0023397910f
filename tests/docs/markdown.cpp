#include "tests/docs/markdown.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace truehit::test {
namespace {

constexpr std::string_view kEllipsis = "...";

std::size_t indent_of(const std::string& line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

bool is_gap(const std::string& line) {
  return line.substr(indent_of(line)) == kEllipsis;
}

bool line_matches(std::string_view shown, std::string_view line) {
  const std::size_t gap = shown.find(kEllipsis);
  if (gap == std::string_view::npos) return shown == line;
  if (!line.starts_with(shown.substr(0, gap))) return false;
  for (std::size_t rest = gap; rest <= line.size(); ++rest) {
    if (line_matches(shown.substr(gap + kEllipsis.size()), line.substr(rest))) return true;
  }
  return false;
}

}  // namespace

std::string FencedBlock::text() const {
  std::string all;
  for (const std::string& one : lines) all += one + '\n';
  return all;
}

std::vector<std::string> trimmed_lines(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    line.erase(line.find_last_not_of(" \r") + 1);
    lines.push_back(line);
  }
  return lines;
}

std::vector<FencedBlock> fenced_blocks(std::string_view page) {
  const std::vector<std::string> lines = trimmed_lines(page);
  std::vector<FencedBlock> blocks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t indent = indent_of(lines[i]);
    if (lines[i].compare(indent, 3, "```") != 0) continue;
    const std::string fence = lines[i].substr(0, lines[i].find_first_not_of('`', indent));
    FencedBlock block{.line = i + 1};
    std::istringstream(lines[i].substr(fence.size())) >> block.language >> block.file;
    while (++i < lines.size() && lines[i] != fence) {
      block.lines.push_back(lines[i].substr(std::min(indent, indent_of(lines[i]))));
    }
    if (i == lines.size()) {
      throw std::runtime_error("the block at line " + std::to_string(block.line) + " never ends");
    }
    blocks.push_back(block);
  }
  return blocks;
}

std::vector<std::string> heading_anchors(std::string_view page) {
  std::vector<std::string> anchors;
  bool fenced = false;
  for (const std::string& line : trimmed_lines(page)) {
    if (line.starts_with("```")) fenced = !fenced;
    if (fenced || !line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0) anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchors;
}

int ShownCommand::status() const {
  constexpr std::string_view kComment = "# exits with ";
  const std::size_t at = command.rfind(kComment);
  return at == std::string::npos ? 0 : std::stoi(command.substr(at + kComment.size()));
}

std::vector<ShownCommand> shown_commands(const std::vector<std::string>& lines,
                                         std::string_view prompt) {
  std::vector<ShownCommand> commands;
  for (const std::string& line : lines) {
    if (!commands.empty() && commands.back().command.ends_with('\\')) {
      commands.back().command += '\n' + line;
    } else if (line.starts_with(prompt)) {
      commands.push_back({.command = line.substr(prompt.size())});
    } else if (commands.empty()) {
      throw std::runtime_error("output with no command before it: " + line);
    } else {
      commands.back().output.push_back(line);
    }
  }
  for (ShownCommand& shown : commands) {
    while (!shown.output.empty() && shown.output.back().empty()) shown.output.pop_back();
  }
  return commands;
}

std::optional<std::string> first_missing_line(const std::vector<std::string>& shown,
                                              std::string_view output) {
  const std::vector<std::string> lines = trimmed_lines(output);
  auto next = lines.begin();
  for (auto run = shown.begin(); run != shown.end();) {
    const auto run_end = std::find_if(run, shown.end(), is_gap);
    // The earliest place that fits leaves the most room for the runs that follow.
    auto furthest = run;
    for (; furthest != run_end; ++next) {
      if (next == lines.end()) return *furthest;
      furthest =
          std::max(furthest, std::mismatch(run, run_end, next, lines.end(), line_matches).first);
      if (furthest == run_end) next += run_end - run - 1;
    }
    run = std::find_if_not(run_end, shown.end(), is_gap);
  }
  return std::nullopt;
}

}  // namespace truehit::test
