// Holds the tree to what the architecture page and the README say of it.
#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

namespace fs = std::filesystem;

constexpr auto kLayers = std::to_array<std::string_view>(
    {"engine/text", "engine/rule", "engine/scenario", "engine/methods/tally",
     "engine/methods/reference", "engine/methods/program", "engine/methods/sample",
     "engine/methods/exact", "engine/stats", "engine/evaluate", "engine/commands", "engine/report",
     "engine/api"});

// What stands between each `before` and the next of the characters `ends`.
std::vector<std::string> all_after(const std::string& text, const std::string& before,
                                   const char* ends) {
  std::vector<std::string> found;
  for (auto at = text.find(before); at != std::string::npos; at = text.find(before, at)) {
    at += before.size();
    found.push_back(text.substr(at, text.find_first_of(ends, at) - at));
  }
  return found;
}

// The text of each C++ file under a folder, by its path from `root`.
std::map<std::string, std::string> sources_in(const fs::path& root, const char* folder) {
  std::map<std::string, std::string> sources;
  for (const auto& file : fs::recursive_directory_iterator(root / folder)) {
    if (file.path().extension() != ".h" && file.path().extension() != ".cpp") continue;
    sources[file.path().lexically_relative(root).string()] = read_file(file);
  }
  return sources;
}

// In kLayers, or its size for a file that lies in none.
std::size_t layer_of(std::string_view path) {
  const auto holds = [&](std::string_view layer) {
    return path.starts_with(std::string(layer) + '/');
  };
  return std::ranges::find_if(kLayers, holds) - kLayers.begin();
}

bool may_include(std::string_view file, std::string_view header) {
  const std::size_t from = layer_of(file);
  const std::size_t to = layer_of(header);
  const std::size_t evaluate = layer_of("engine/evaluate/");
  if (from == kLayers.size() || to > from) return false;
  if (to == from) return true;
  // A method must not lean on one that it is tested against, and commands go through the evaluator.
  if (header.starts_with("engine/methods/reference/")) return from >= evaluate;
  if (header.starts_with("engine/methods/sample/") || header.starts_with("engine/methods/exact/")) {
    return from == evaluate;
  }
  return true;
}

// "FILE includes HEADER", for each include under root/engine that the layout forbids.
std::vector<std::string> forbidden_includes(const fs::path& root) {
  std::vector<std::string> found;
  for (const auto& [file, text] : sources_in(root, "engine")) {
    const auto forbid = [&, name = file](const std::string& header) {
      found.push_back(std::string(name).append(" includes ").append(header));
    };
    for (const std::string& header : all_after(text, "#include \"", "\"")) {
      if (!header.ends_with(".inc") && !may_include(file, header)) forbid(header);
    }
    for (const std::string& header : all_after(text, "#include <", ">")) {
      const bool is_tbb = header.starts_with("tbb/") || header.starts_with("oneapi/");
      if (is_tbb && !file.starts_with("engine/evaluate/")) forbid(header);
    }
  }
  return found;
}

TEST_CASE("each folder of the engine includes only what the layout allows") {
  CHECK_THAT(forbidden_includes(source_dir()), Catch::Matchers::Equals(std::vector<std::string>{}));
}

TEST_CASE("a forbidden include is found, however deep its folder") {
  const auto [file, header] = GENERATE(table<std::string, std::string>({
      {"engine/methods/program/a.cpp", "engine/methods/reference/reference.h"},
      {"engine/methods/sample/a.h", "engine/methods/reference/arithmetic.h"},
      {"engine/methods/exact/deep/a.cpp", "engine/methods/reference/reference.h"},
      {"engine/methods/exact/a.cpp", "engine/methods/sample/stream.h"},
      {"engine/methods/sample/a.cpp", "engine/methods/exact/solver.h"},
      {"engine/methods/reference/a.cpp", "engine/methods/program/program.h"},
      {"engine/commands/fit/log/a.cpp", "engine/report/document/document.h"},
      {"engine/commands/solve/a.cpp", "engine/methods/exact/solver.h"},
      {"engine/text/a.cpp", "engine/rule/tree.h"},
      {"engine/api/a.cpp", "tools/cli/streams.h"},
      {"engine/text/a.cpp", "../rule/tree.h"},
      {"engine/unlisted/a.cpp", "engine/text/error.h"},
  }));
  const TempDir root;
  fs::create_directories((root.path() / file).parent_path());
  root.write(file, "#include \"" + header + "\"\n");
  CHECK(forbidden_includes(root.path()) == std::vector{file + " includes " + header});
}

TEST_CASE("the architecture page lists the folders in the layout's order") {
  std::vector<std::string> listed =
      all_after(read_file(source_dir() / "docs/internals/architecture.md"), "\n| `", "`");
  std::erase_if(listed,
                [](const std::string& row) { return std::ranges::count(kLayers, row) == 0; });
  CHECK(listed == std::vector<std::string>(kLayers.begin(), kLayers.end()));
}

TEST_CASE("the engine spells no setting as a flag") {
  const std::regex flag_in_quotes(R"(^[^"]*("[^"]*"[^"]*)*"([^"]*[ `(])?--[a-z])");
  REQUIRE(std::regex_search(R"(fail(n, "try " + name + " or --all");)", flag_in_quotes));
  for (const auto& [file, text] : sources_in(source_dir(), "engine")) {
    for (const std::string& line : all_after(text, "\n", "\n")) {
      if (line.find("--") == std::string::npos) continue;
      CAPTURE(file, line);
      CHECK_FALSE(std::regex_search(line, flag_in_quotes));
    }
  }
}

TEST_CASE("the README links to every page, and every link leads to a file") {
  const fs::path readme = source_dir() / "README.md";
  std::vector pages{readme};
  for (const auto& file : fs::recursive_directory_iterator(source_dir() / "docs")) {
    if (file.path().extension() != ".md") continue;
    CHECK_THAT(read_file(readme),
               ContainsSubstring("(" + file.path().lexically_relative(source_dir()).string()));
    pages.push_back(file.path());
  }
  for (const fs::path& page : pages) {
    for (const std::string& link : all_after(read_file(page), "](", "#)")) {
      CAPTURE(page, link);
      CHECK((link.starts_with("http") || exists(page.parent_path() / link)));
    }
  }
}

}  // namespace
}  // namespace truehit::test
