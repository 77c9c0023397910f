// Changes of shape in samples so skewed that one even bin holds most of the trials.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/commands/diff/diff.h"
#include "tests/support/catch.h"
#include "tests/support/stored.h"

namespace truehit::test {
namespace {

std::string skewed_json(std::string_view value, int trials, int seed) {
  return result_json(fmt::format("output g = {}", value),
                     fmt::format(R"("trials": {}, "seed": {})", trials, seed), false);
}

Results skewed_run(std::string_view value, int trials, int seed) {
  return parse_results("r.json", skewed_json(value, trials, seed));
}

TEST_CASE("a skewed output that is scaled has moved, by the shares that its law gives") {
  const double sign = GENERATE(1.0, -1.0);
  for (const auto& [factor, trials] : {std::pair{1.3, 100'000}, {1.1, 1'000'000}}) {
    const auto scaled = [&, n = trials](double by, int seed) {
      return skewed_run(fmt::format("{} * exp(normal(0, 3))", sign * by), n, seed);
    };
    const DiffResult diff = compare_results(scaled(1, 1), scaled(factor, 2));
    REQUIRE(diff.moved.size() == 1);
    const Move move = diff.moved.at(0).moves.at(0);
    REQUIRE(move.kind == Move::Kind::kDistribution);
    const auto share_below = [&](double by) {
      return std::erfc(-sign * std::log(sign * move.at / by) / 3 / std::numbers::sqrt2) / 2;
    };
    CHECK_THAT(move.before.value, WithinAbs(share_below(1), 2.5 / std::sqrt(trials)));
    CHECK_THAT(move.after.value, WithinAbs(share_below(factor), 2.5 / std::sqrt(trials)));
  }
}

TEST_CASE("a bulk that moves under a long tail is seen alike in a new run and in its file") {
  const std::string start = "if chance(0.5) then exp(normal(0, 3)) else ";
  const Results before = skewed_run(start + "exp(normal(0, 1))", 100'000, 1);
  const std::string changed = start + "3 * exp(normal(0, 1))";
  const DiffResult stored = compare_results(before, skewed_run(changed, 100'000, 1));
  const DiffResult fresh =
      compare_results(before, run_scenario("output g = " + changed, R"("trials": 100000)"));
  const Move move = stored.moved.at(0).moves.at(0);
  // The greatest gap is half of 2 * Phi(ln(3) / 2) - 1.
  CHECK_THAT(move.change(), WithinAbs(-0.2086, 0.01));
  CHECK(fresh.moved.at(0).moves.at(0).at == move.at);
  CHECK(fresh.moved.at(0).moves.at(0).change() == move.change());
}

TEST_CASE("a reseeded skewed output has not moved, with or without its spans", "[long]") {
  const char* value = GENERATE("exp(normal(0, 3))", "-exp(normal(0, 6))", "1 / normal(0, 1)",
                               "max(0.3, exp(normal(0, 3)))", "floor(exp(normal(4, 4)))");
  int alarms = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    std::string json = skewed_json(value, seed % 2 == 0 ? 20'000 : 60'000, seed);
    const Results other = skewed_run(value, 60'000, 100 + seed);
    alarms += compare_results(parse_results("r.json", json), other).passed() ? 0 : 1;
    if (const auto at = json.find("\"spans\""); at != std::string::npos) json[at + 1] = '_';
    alarms += compare_results(other, parse_results("r.json", json)).passed() ? 0 : 1;
  }
  CHECK(alarms == 0);
}

TEST_CASE("a common value that only rounding moves across a cut has not moved") {
  const auto with = [](const std::string& common) {
    return skewed_run("if chance(0.5) then " + common + " else exp(normal(0, 3))", 100'000, 1);
  };
  CHECK(compare_results(with("1"), with("0.9999999999999999")).passed());
  CHECK(compare_results(with("0"), with("0.3 - 0.2 - 0.1")).passed());
  CHECK_FALSE(compare_results(with("1"), with("1.02")).passed());
  CHECK(compare_results(with("1"), with("1.02"), {.tolerance = 0.02}).passed());
}

}  // namespace
}  // namespace truehit::test
