// The brute force is the solver's oracle, so the distributions that the plain walk gives to pools,
// picks and deals are held here to figures that were counted by hand.
#include "tests/methods/exact/brute_force.h"

#include <cmath>
#include <map>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

// `ways` gives each value's share of the whole.
void check_enumerated(const std::string& text, const std::map<double, double>& ways) {
  INFO(text);
  double all = 0;
  for (const auto& [value, count] : ways) all += count;
  const std::map<double, long double> chances = enumerate(rule_from(text), {}).chances.at(0);
  REQUIRE(chances.size() == ways.size());
  for (const auto& [value, count] : ways) {
    INFO(value);
    CHECK(std::abs(static_cast<double>(chances.at(value)) * all / count - 1) < 1e-13);
  }
}

}  // namespace

TEST_CASE("enumerated pools have their known distributions") {
  // The table of 4d6 without the lowest, in 1,296ths.
  check_enumerated("output x = sum(highest(pool(4, 6), 3))", {{3, 1},
                                                              {4, 4},
                                                              {5, 10},
                                                              {6, 21},
                                                              {7, 38},
                                                              {8, 62},
                                                              {9, 91},
                                                              {10, 122},
                                                              {11, 148},
                                                              {12, 167},
                                                              {13, 172},
                                                              {14, 160},
                                                              {15, 131},
                                                              {16, 94},
                                                              {17, 54},
                                                              {18, 21}});
  // Three dice are all different in 6 * 5 * 4 ways, and all alike in 6.
  check_enumerated("output x = counts(pool(3, 6))[1]", {{1, 120}, {2, 90}, {3, 6}});
  // One coin or two, in eighths.
  check_enumerated("output x = sum(pool(dice(1, 2), 2))", {{1, 2}, {2, 3}, {3, 2}, {4, 1}});
}

TEST_CASE("an enumerated pick is even, or in proportion to its weights") {
  check_enumerated("output x = pick([5, 7, 7])", {{5, 1}, {7, 2}});
  check_enumerated("output x = pick([1, 2, 3, 4, 5, 6], [0, 1, 0, 5, 2, 0])",
                   {{2, 1}, {4, 5}, {5, 2}});
  check_enumerated("output x = pick([1, 2, 3], [1e-30, 1, 2e-30])",
                   {{1, 1e-30}, {2, 1}, {3, 2e-30}});
}

TEST_CASE("an enumerated deal is without replacement, and in the order drawn") {
  // The ordered pairs from the cards 1 1 3 3 3 4.
  check_enumerated("let hand = deal(2, [2, 0, 3, 1])\noutput x = 10 * hand[1] + hand[2]",
                   {{11, 2}, {13, 6}, {14, 2}, {31, 6}, {33, 6}, {34, 3}, {41, 2}, {43, 3}});
  // C(4, k) * C(5, 3 - k).
  check_enumerated("output x = sum(card == 1 for card in deal(3, [4, 5]))",
                   {{0, 10}, {1, 40}, {2, 30}, {3, 4}});
  check_enumerated("output x = sum(deal(4, [1, 2, 1]))", {{8, 1}});
}

}  // namespace truehit::test
