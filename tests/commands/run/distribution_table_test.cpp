#include "engine/commands/run/distribution_table.h"

#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

DistributionTable table_of_rule(std::string_view rule, bool exact = true) {
  return distribution_table(
      test::run_scenario(rule, R"("trials": 1e5)", {.exact = exact}).cases.at(0).outputs.at(0));
}

TEST_CASE("the table of two dice has the ways of 36 that can be counted") {
  const bool exact = GENERATE(true, false);
  const DistributionTable table = table_of_rule("output x = dice(2, 6)", exact);
  CHECK(table.basis == (exact ? Basis::kExact : Basis::kSimulation));
  REQUIRE(table.rows.size() == 11);
  const double slack = exact ? 1e-15 : 0.008;
  double below = 0;
  for (const DistributionRow& row : table.rows) {
    const double ways = 6 - std::abs(row.value - 7);
    CHECK(std::abs(row.chance - ways / 36) < slack);
    CHECK(std::abs(row.at_least - (36 - below) / 36) < slack);
    below += ways;
    CHECK(std::abs(row.at_most - below / 36) < slack);
  }
  CHECK(table.rows.front().at_least == 1);
  CHECK(table.rows.back().at_most == 1);
}

TEST_CASE("a number with no highest value is never certain to be at most one") {
  const DistributionTable table =
      table_of_rule("var n = 1\nwhile chance(0.5) { n += 1 }\noutput n = n");
  CHECK(table.rows.front().at_least == 1);
  CHECK(table.rows.back().at_most < 1);
  CHECK(std::abs(table.rows.at(20).at_least / std::pow(0.5, 20) - 1) < 1e-9);
}

TEST_CASE("a continuous number has a row for each bin of its sample") {
  const DistributionTable table = table_of_rule("output x = uniform(0, 1)");
  CHECK(table.basis == Basis::kSimulation);
  REQUIRE(table.bin_width > 0);
  for (const DistributionRow& row : table.rows) {
    REQUIRE(std::abs(row.at_least - (1 - row.value)) < 0.008);
    REQUIRE(std::abs(row.at_most - (row.value + table.bin_width)) < 0.008);
  }
}

}  // namespace
}  // namespace truehit
