#include <random>

#include "tests/commands/fit/fitted.h"

namespace truehit::test {
namespace {

struct WarnedFit {
  FitResult result;
  std::string warnings;
};

WarnedFit fit_with_warnings(const std::string& log, const std::string& outcome = "hit",
                            const FitRequest& request = {}) {
  const ScenarioText scenario =
      scenario_of("input aim: int = 50\ninput mode: \"one\" | \"overall\" = \"one\"\noutput " +
                  outcome + (outcome == "hit" ? " = chance(aim / 100)" : " = randint(0, aim)"));
  WarnedFit found;
  found.result = fitted(
      scenario, log, request, {.threads = 1},
      {.warn = [&](const Message& warning) { found.warnings += InputError(warning).what(); }});
  return found;
}

using Lines = std::vector<std::uint64_t>;

TEST_CASE("a row of sums is left out and named, with any label or none") {
  const auto [log, lines] = GENERATE(table<std::string, Lines>({
      {"aim,hits,trials\n40,400,1000\n20,200,1000\n,600,2000\n", {4}},
      {"aim,hits,trials\n,600,2000\n40,400,1000\n20,200,1000\n", {2}},
      {"aim,hits,trials\n,600,2000\n40,400,1000\n20,200,1000\n\n,600,2000\n", {2, 6}},
      {"aim,hits,trials\n40,400,1000\n20,200,1000\n60,600,2000\n", {4}},
      {"aim,hits,trials\n40,400,1000\n20,200,1000\nTOTAL:,600,2000\n", {4}},
      {"aim,hits,trials\n40,400,1000\n20,200,1000\nTotal,590,1990\nAverage,300,1000\n", {4, 5}},
      {"aim,hits,trials\n40,400,1000\n20,200,1000\n,600,2000\nAverage,300,1000\n", {4, 5}},
      {"aim;hits;trials\n40;400;1 000\n20;200;1 000\nSumme;600;2 000\n", {4}},
      {"aim,hits,trials\n合計,600,2000\n40,400,1000\n20,200,1000\n", {2}},
      {"who,hits,trials\nAnn,400,1000\nBob,200,1000\nYhteensä,600,2000\n", {4}},
      {"aim,hits,trials\n40,400,1000\n40 Total,400,1000\n20,200,1000\n20 Total,200,1000\n"
       "Grand Total,600,2000\n",
       {3, 5, 6}},
      {"aim,hits,trials\n40,190,500\n40,210,500\n,400,1000\n20,99,400\n20,101,600\n,200,1000\n"
       ",600,2000\n",
       {4, 7, 8}},
      {"aim,hits,trials\n40,400,1000\nTotal,400,1000\naim,hits,trials\n20,200,1000\n"
       "Total,200,1000\n",
       {3, 6}},
      {"{\"aim\": 40, \"hit\": 400, \"trials\": 1000}\n{\"aim\": 20, \"hit\": 200, \"trials\": "
       "1000}\n"
       "{\"hit\": 600, \"trials\": 2000}",
       {3}},
  }));
  CAPTURE(log);
  const auto [result, warnings] = fit_with_warnings(log);
  CHECK(total_of(result).attempts == 2000);
  CHECK(total_of(result).observed == 600);
  CHECK_THAT(result.log.sum_lines, Catch::Matchers::Equals(lines));
  CHECK_THAT(warnings, ContainsSubstring(fmt::format("log.csv:{}: this row sums up", lines[0])));
}

TEST_CASE("a row of sums is found under single attempts, and under a table of values") {
  const auto [log, outcome, attempts] = GENERATE(table<std::string, std::string, unsigned>({
      {"hit\n1\n0\n1\n2\n", "hit", 3},
      {"aim,hit\n50,yes\n50,no\n50,yes\n,2\n", "hit", 3},
      {"aim,hit\n" + numbered_copies("5,0\n", 20) + "5,1\n,1\n", "hit", 21},
      {"damage\n10\n20\n30\n11\n12\n83\n", "damage", 5},
      {"aim,damage\n50,10\n50,20\n,30\n", "damage", 2},
      {"n,damage\n1,10\n2,21\nMean,15.5\n", "damage", 2},
      {"damage,trials\n1,10\n5,20\nTotal,30\n", "damage", 30},
  }));
  CAPTURE(log);
  const FitResult result = fit_with_warnings(log, outcome).result;
  CHECK(result.attempts == attempts);
  CHECK(result.log.sum_lines.size() == 1);
}

TEST_CASE("a row that only resembles sums is counted, with a warning if it is in doubt") {
  const auto [log, attempts, is_doubtful] = GENERATE(table<std::string, unsigned, bool>({
      {"aim,hits,trials\n40,4,10\n20,2,10\n30,6,20\n", 40, true},
      {"who,hits,trials\nAnn,4,10\nSum,2,10\nBob,5,10\nSum,7,10\n", 40, true},
      {"aim,hits,trials\n40,4,10\n20,2,10\n,7,20\n", 40, false},
      {"aim,hits,trials\n50,5,10\n,5,10\n", 20, false},
      {"hits,trials\n1,2\n1,2\n2,4\n1,2\n", 10, false},
      {"mode,hits,trials\none,4,10\noverall,2,10\n", 20, false},
      {"note,hit\nfine,0\ntotal miss,0\n", 2, false},
  }));
  CAPTURE(log);
  const auto [result, warnings] = fit_with_warnings(log);
  CHECK(result.attempts == attempts);
  CHECK(warnings.empty() != is_doubtful);
}

TEST_CASE("a small sum in the middle is a subtotal only if the table ends in a sum too") {
  const auto [log, attempts, left_out] = GENERATE(table<std::string, unsigned, unsigned>({
      {"damage\n3\n1\n1\n1\n3\n9\n1\n2\n", 8, 0},
      {"aim,damage\n6,2\n6,4\n,6\n6,4\n", 4, 0},
      {"aim,damage\n6,2\n6,4\n,6\n6,4\n6,1\n,5\n", 4, 2},
      {"aim,damage\n90,60\n90,70\n,130\n90,4\n", 3, 1},
      // The 9 adds up by luck, and the 21 is the total of all the rows.
      {"damage\n3\n1\n1\n1\n3\n9\n1\n2\n21\n", 8, 1},
  }));
  CAPTURE(log);
  const auto [result, warnings] = fit_with_warnings(log, "damage");
  CHECK(result.attempts == attempts);
  CHECK(result.log.sum_lines.size() == left_out);
  CHECK_FALSE(warnings.empty());
}

TEST_CASE("a seeded table loses its row of sums and no other") {
  std::mt19937 random(11);
  for (int round = 0; round < 200; ++round) {
    std::string rows;
    std::uint64_t hits = 0;
    std::uint64_t trials = 0;
    for (auto left = 2 + random() % 12; left > 0; --left) {
      const std::uint64_t size = 20 + random() % 200;
      const std::uint64_t count = random() % size;
      rows += fmt::format("{},{},{}\n", 1 + random() % 99, count, size);
      hits += count;
      trials += size;
    }
    const std::string sums = fmt::format(",{},{}\n", hits, trials);
    for (const std::string& body : {rows, rows + sums, sums + rows}) {
      CAPTURE(body);
      const CountTest total = total_of(fit_with_warnings("aim,hits,trials\n" + body).result);
      CHECK((total.attempts == trials && total.observed == hits));
    }
  }
}

}  // namespace
}  // namespace truehit::test
