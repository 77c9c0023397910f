// Values that are looked up by one small whole number.
#include <fmt/format.h>

#include <string>

#include "engine/methods/program/bind.h"
#include "engine/methods/sample/optimize.h"
#include "engine/methods/sample/plan.h"
#include "engine/methods/sample/stream.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/replay.h"
#include "tests/support/rule_text.h"

namespace truehit::sample {
namespace {

std::size_t tables_in(const Rule& rule) {
  return make_plan(optimize(bind_case(rule, {}))).tables.size();
}

TEST_CASE("a costly function of one small number is looked up, and nothing else is") {
  const auto tables = [](const std::string& value) {
    return tables_in(test::rule_from("let n = randint(1, 6)\noutput x = " + value));
  };
  CHECK(tables("[7, 1, 8, 2, 8, 1][n]") == 1);
  CHECK(tables("pow(1.1, n) * uniform(0, 1)") == 1);
  CHECK(tables("chance(0.9 - 0.08 * n)") == 1);
  CHECK(tables("n + 1") == 0);
  CHECK(tables("pow(1.1, n + randint(0, 100))") == 0);
  CHECK(tables("log(n - 1)") == 0);
}

TEST_CASE("looked-up values are the walk's, at every size of table and on every instruction set") {
  Xoshiro random{{4, 3, 2, 1}};
  std::size_t tables = 0;
  for (const int size : {2, 3, 15, 16, 17, 32, 33, 48, 52, 63, 64, 65}) {
    for (const int first : {-32768, -9, 1, 32767 - size}) {
      std::string entries = "-32768, 32767";
      for (int i = 2; i < size; ++i) {
        entries += fmt::format(", {}", static_cast<int>(random.below(65536)) - 32768);
      }
      const std::string text = fmt::format(R"(
          fn n() = randint({0}, {0} + {1} - 1) - {0}
          let shared = n()
          output entry = [{2}][n() + 1]
          output wide = 1000 * [{2}][shared + 1]
          output real = exp(shared / 9)
          output whole = floor(sqrt(n() * 1000))
          output flag = mod(floor(pow(1.3, n())), 2) == 1
          output drawn = chance((n() - 1) / ({1} - 1.5))
          output guarded = if chance(0.5) then floor(sqrt(n() * 7)) else -1)",
                                           first, size, entries);
      CAPTURE(text);
      const Rule rule = test::rule_from(text);
      tables += tables_in(rule);
      test::on_each_target([&] { CHECK(test::replay_trials(rule, 150)); });
    }
  }
  CHECK(tables > 250);
}

}  // namespace
}  // namespace truehit::sample
