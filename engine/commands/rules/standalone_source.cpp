#include "engine/commands/rules/standalone_source.h"

#include <filesystem>
#include <optional>
#include <sstream>
#include <vector>

#include "engine/text/strings.h"

namespace truehit {
namespace {

// The source that `line` of the source `user` includes, if it is a `use`.
std::optional<std::size_t> used_source(const Rule& rule, const Source& user,
                                       std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with("use") || !trimmed(line.substr(3)).starts_with('"')) return std::nullopt;
  line.remove_prefix(line.find('"') + 1);
  const std::string name(line.substr(0, line.find('"')));
  const std::string file =
      (std::filesystem::path(user.name).parent_path() / name).lexically_normal();
  // In the compiler's order: a built-in rule, then a file.
  for (const std::string& spelling : {name, file + ".rule", file}) {
    for (std::size_t i = 0; i < rule.sources.size(); ++i) {
      if (rule.sources[i].name == spelling) return i;
    }
  }
  return std::nullopt;
}

void append_source(const Rule& rule, std::size_t index, std::vector<bool>& included,
                   std::string& text) {
  included[index] = true;
  std::istringstream lines(rule.sources[index].text);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<std::size_t> used = used_source(rule, rule.sources[index], line);
    if (!used) {
      text += line + '\n';
    } else if (!included[*used]) {
      const std::string& name = rule.sources[*used].name;
      text += "# ---- " + printable(name) + " ----\n\n";
      append_source(rule, *used, included, text);
      text += "\n# ---- end of " + printable(name) + " ----\n\n";
    }
  }
}

}  // namespace

std::string standalone_source(const Rule& rule) {
  std::vector<bool> included(rule.sources.size());
  std::string text;
  append_source(rule, 0, included, text);
  return text;
}

}  // namespace truehit
