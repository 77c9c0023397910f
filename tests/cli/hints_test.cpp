// Every command words a cut-off and a near certainty alike.
#include <string>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

std::string all_said(const std::vector<std::string>& words) {
  const auto result = run_truehit(words);
  return result.out + result.err;
}

TEST_CASE("every command names the loop that cuts trials off, and a higher limit if it can help") {
  const TempDir folder;
  const std::string log = folder.write("log.csv", "n\n1\n");
  for (const std::string scale : {"100", "1e12"}) {
    const std::string rule = folder.write("a.rule",
                                          "input aim: real 1..100 = 3 within 2..4\nvar n = 0\n"
                                          "while not chance(aim / " +
                                              scale + ") limit 20 { n += 1 }\noutput n = n");
    for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
             {"run", rule, "--trials=0", "--uncertainty", "--format=markdown"},
             {"explain", rule, "--trials=0", "--format=markdown"},
             {"solve", rule, "--for=aim", "--want=n<9", "--format=markdown"},
             {"fit", rule, log}}) {
      const std::string said = all_said(words);
      CAPTURE(words.front(), scale, said);
      CHECK_THAT(said, ContainsSubstring("at line 3 of"));
      CHECK((said.find("aise the limit") != std::string::npos) == (scale == "100"));
    }
  }
}

TEST_CASE("solve and explain print no 100% for a formula that only rounds to it") {
  const TempDir folder;
  const std::string rule = folder.write("a.rule", R"(input n: int 1..60 = 60
output any = any(sqrt(uniform(0, 1)) < sqrt(0.5) for i in 1..n)
formula any = 1 - pow(0.5, n))");
  for (const std::string& said : {all_said({"solve", rule, "--for=n", "--want=any>=90%"}),
                                  all_said({"explain", rule, "--trials=0"})}) {
    CHECK_THAT(said, ContainsSubstring(">99.9999999%") && !ContainsSubstring("100%"));
  }
}

}  // namespace
}  // namespace truehit::test
