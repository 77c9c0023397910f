// The headings and the source files that the manual points at must exist.
#include <algorithm>
#include <filesystem>
#include <regex>
#include <string>
#include <vector>

#include "tests/docs/markdown.h"
#include "tests/docs/project_file.h"

namespace truehit::test {
namespace {

// Calls `check` with the page and the match, for each match of `pattern` in the manual.
template <class Check>
void for_each_match(const std::regex& pattern, const Check& check) {
  std::vector<std::filesystem::path> pages{source_dir() / "README.md"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_dir() / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  for (const std::filesystem::path& page : pages) {
    const std::string text = project_file(page);
    for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end;
         ++match) {
      INFO(page << ": " << match->str());
      check(page, *match);
    }
  }
}

TEST_CASE("every link to a heading finds it") {
  const std::regex link(R"(\]\(([\w./-]*)#([^)]*)\))");
  for_each_match(link, [](const std::filesystem::path& page, const std::smatch& match) {
    const std::filesystem::path target =
        match.length(1) == 0 ? page : page.parent_path() / match.str(1);
    CHECK(std::ranges::count(heading_anchors(project_file(target)), match.str(2)) > 0);
  });
}

TEST_CASE("every path of the project that a page names exists") {
  // A capital marks a placeholder, as in engine/commands/NAME.
  const std::regex path(
      R"(`((engine|tools|tests|benchmarks|scenarios|schemas|docs)/[a-z0-9_./-]*)`)");
  for_each_match(path, [](const std::filesystem::path& /*page*/, const std::smatch& match) {
    CHECK(exists(source_dir() / match.str(1)));
  });
}

}  // namespace
}  // namespace truehit::test
