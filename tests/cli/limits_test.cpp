// What is past a limit is refused by name, within a cap on memory.
#include <string>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

// Doubling keeps this quick in a test that is not optimised.
std::string repeated(std::string_view text, std::size_t count) {
  std::string all(text);
  while (all.size() < text.size() * count) all += all;
  all.resize(text.size() * count);
  return all;
}

// f60 makes 2^60 calls.
std::string doubling_functions(std::string_view first) {
  std::string rule = "fn f0(x) = " + std::string(first) + "\n";
  for (int i = 1; i <= 60; ++i) {
    const std::string call = "f" + std::to_string(i - 1) + "(x)";
    rule.append("fn f").append(std::to_string(i)).append("(x) = ");
    rule.append(call).append(" + ").append(call).append("\n");
  }
  return rule;
}

void check_refused(const std::string& name, std::string_view text, const std::string& message) {
  const TempDir folder;
  folder.write(name, text);
  const CommandResult result = run_truehit({"run", name, "--trials", "10", "--threads", "1"},
                                           {.folder = folder.path(), .max_memory_mb = 500});
  INFO(text.substr(0, 100));
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring(message));
}

}  // namespace

TEST_CASE("a file past its size is refused") {
  check_refused("a.rule", "output a = 1\n" + repeated("#", kMegabyte), "1 MB");
  check_refused("a.json", R"({"rule": "wager"})" + repeated(" ", 64 * kMegabyte),
                "the limit for a scenario is 64 MB");
}

TEST_CASE("a log of more than ten million rows is refused", "[long]") {
  const TempDir folder;
  folder.write("coin.rule", "output hit = chance(0.5)");
  folder.write("log.csv", "hit\n" + repeated("1\n", 10'000'001));
  const CommandResult result = run_truehit({"fit", "coin.rule", "log.csv", "--threads", "1"},
                                           {.folder = folder.path(), .max_memory_mb = 500});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("the limit for a log is 10,000,000 rows"));
}

// A row takes about 40 MB to solve, so two at a time fit the bound and eight do not.
TEST_CASE("a fit's memory does not grow with its threads") {
  SKIP_UNLESS(!is_sanitized(), "the sanitizer's own memory would be measured");
  const TempDir folder;
  folder.write("pairs.rule",
               "input n: int\nlet a = randint(1, n)\nlet b = randint(1, n)\n"
               "output hit = mod(a * b, 7) < mod(a + b, 5)");
  std::string log = "n,hit\n";
  for (int n = 1000; n < 1032; ++n) log += std::to_string(n) + (n % 3 == 0 ? ",1\n" : ",0\n");
  folder.write("log.csv", log);
  const CommandResult result =
      run_truehit({"fit", "pairs.rule", "log.csv", "--threads", "8"}, {.folder = folder.path()});
  CHECK(result.status == 0);
  CHECK(result.peak_memory_mb < 250);
}

TEST_CASE("deep nesting is refused without overflowing the stack") {
  for (const std::string_view opener : {"(", "[", "abs("}) {
    check_refused("a.rule", "output a = " + repeated(opener, 100'000), "limit of 200 deep");
  }
  check_refused("a.rule", repeated("if true {", 100'000), "limit of 200 deep");
  check_refused("a.rule", "output a = 1" + repeated(" + 1", 100'000), "limit of 1000 deep");
  for (const std::string_view opener : {"[", R"({"a":)"}) {
    check_refused("a.json", repeated(opener, 100'000), "the limit on nesting is 200");
  }
}

TEST_CASE("functions that double their calls are refused, in a trial and in a formula") {
  check_refused("a.rule", doubling_functions("x + randint(0, 1)") + "output a = f60(1)",
                "limit of 1000000 operations");
  check_refused("a.rule", doubling_functions("x + 1") + "output a = 1\nformula a = f60(1)",
                "limit of 50000000 steps");
}

TEST_CASE("loops past their limits are refused") {
  check_refused("a.rule", "while chance(0.5) limit 1000001 { }\noutput a = 1", "1 to 1000000");
  check_refused("a.rule", "output a = sum(randint(1, 6) for i in 1..1000000)",
                "limit of 1000000 operations");
}

TEST_CASE("too many cases or trials are refused") {
  check_refused("a.json", R"({"rule": "ohr-engine", "sweep": {"aim": {"from": 1, "to": 30000},
                                                              "dodge": {"from": 1, "to": 30000}}})",
                "this makes 900,000,000, and the limit is a million cases");
  check_refused("a.json", R"({"rule": ["output a = 1"], "trials": 1000000000000001})",
                "the limit is 1e15 trials");
}

TEST_CASE("a scenario of the full size is refused before its values fill memory", "[long]") {
  check_refused(
      "a.json",
      R"({"rule": "ohr-engine", "sweep": {"aim": [)" + repeated("1,", 32 * kMegabyte - 50) + "]}}",
      "a.json:1:41: too long: the limit for a list or an object is 1,000,000 entries");
}

}  // namespace truehit::test
