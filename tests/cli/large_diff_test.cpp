// Comparisons of results that are too large to be held in memory.
#include "tests/support/large_diff.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

class SweptAttack {
 protected:
  SweptAttack() { folder.write("a.rule", std::string(kSweptAttack)); }

  CommandResult shell(const std::string& line, int status) const {
    const CommandResult result = run_shell(line, {.folder = folder.path()});
    INFO(line << '\n' << result.err);
    REQUIRE(result.status == status);
    return result;
  }

  static std::string sweep(int first, int last, int boost) {
    return fmt::format("truehit run a.rule --set k={}..{} --set boost={} --trials 64 --threads 1",
                       first, last, boost);
  }

  TempDir folder;
};

// 300 MB for 200,000 cases is 1.5 kB each, which is less than one case's JSON.
TEST_CASE_METHOD(SweptAttack, "a comparison's memory grows by under 1.5 kB a case") {
  SKIP_UNLESS(!is_sanitized(), "the sanitizer's own memory would be measured");
  const auto peaks = [&](int cases) {
    const std::string formats = " --out d.csv --out d.xml --out d.md --out d.html";
    shell(sweep(1, cases, 0) + " --out old.json", 0);
    return std::array{
        shell(sweep(1, cases, 1) + " --baseline old.json --out new.json" + formats, 1),
        shell("truehit diff old.json new.json --out d.json" + formats, 1),
        // From a pipe, with line ends of DOS and a line for each value.
        shell(R"(sed 's/,"/,\r\n  "/g' old.json | truehit diff - old.json)" + formats, 0)};
  };
  // With fewer than 4,000 cases, the spools have not yet filled their fixed buffers.
  const auto few = peaks(4000);
  const auto many = peaks(12000);
  CHECK_THAT(many[0].out, ContainsSubstring("in 12,000 of 12,000 cases"));
  CHECK_THAT(many[2].out, ContainsSubstring("Unchanged in 12,000 cases"));
  for (std::size_t i = 0; i < few.size(); ++i) {
    CAPTURE(i);
    CHECK(many[i].peak_memory_mb < few[i].peak_memory_mb + 12);
  }
}

TEST_CASE_METHOD(SweptAttack, "large results are matched by id, whatever their order and layout",
                 "[long]") {
  shell(sweep(1, 4000, 0) + " --out old.json", 0);
  shell(sweep(3, 4001, 0) + " --out new.json", 0);
  // As a script would save it: indented, with its keys sorted.
  nlohmann::json saved = nlohmann::json::parse(read_file(folder.path() / "new.json"));
  nlohmann::json& cases = saved["cases"];
  cases[6]["outputs"]["hit"]["exact"] = 0.5;
  cases[3000]["outputs"]["hit"]["exact"] = 0.75;
  std::reverse(cases.begin(), cases.end());
  folder.write("saved.json", saved.dump(1));

  // With no temporary folder, all is held in memory.
  for (const std::string temporary : {"", "TMPDIR=missing "}) {
    CHECK(shell(temporary + "truehit diff old.json saved.json --format csv", 1).out ==
          "case,figure,before,after,change,basis,status,detail,inputs_changed\n"
          "a[k=3003],hit,0.25,0.75,0.5,exact,moved,,\n"
          "a[k=9],hit,0.25,0.5,0.25,exact,moved,,\n"
          "a[k=4001],,,,,,added,,\n"
          "a[k=1],,,,,,removed,,\n"
          "a[k=2],,,,,,removed,,\n");
  }
}

TEST_CASE_METHOD(SweptAttack, "a large result that is damaged, or finds no room, is refused",
                 "[long]") {
  shell(sweep(1, 4000, 0) + " --out old.json", 0);
  const auto refusal = [&](const std::string& edit) {
    return shell("sed '" + edit + "' old.json | truehit diff - old.json", 2).err;
  };
  // The first line has no case.
  const std::string bad_kind = "3001s/\"rate\"/\"odds\"/";
  CHECK_THAT(refusal(bad_kind), ContainsSubstring(":3001:") &&
                                    ContainsSubstring("cases[2999].outputs.hit.kind: expected"));
  CHECK_THAT(refusal("3001s/k=3000/k=1/"), ContainsSubstring("cases[2999].id: an earlier case"));
  CHECK_THAT(refusal("3001q"), ContainsSubstring(":3002:1: the text ends too soon. This result"));
  CHECK_THAT(refusal(bad_kind + ";1s/:1,/:2,/"), ContainsSubstring("Use a newer truehit"));

  std::filesystem::create_directory(folder.path() / "small");
  const CommandResult full = run_truehit(
      {"diff", "old.json", "old.json"},
      {.folder = folder.path(), .environment = {"TMPDIR=small"}, .max_file_bytes = 100'000});
  CHECK(full.status == 2);
  CHECK_THAT(full.err, ContainsSubstring("small: cannot keep a temporary file here"));
  CHECK(std::filesystem::is_empty(folder.path() / "small"));
}

}  // namespace
}  // namespace truehit::test
