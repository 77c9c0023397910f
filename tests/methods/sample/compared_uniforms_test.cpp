// Uniform draws that are settled on their first 16 bits. draws_test.cpp has their chances.
#include "engine/methods/sample/compared_uniforms.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "engine/methods/program/bind.h"
#include "engine/methods/sample/vector_sampler.h"
#include "tests/methods/sample/scalar_stream.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/rule_text.h"

namespace truehit::sample {
namespace {

auto compared_draws(const std::string& text) {
  const Rule rule = test::rule_from(text);
  return std::ranges::count(find_compared_uniforms(bind_case(rule, {})), true);
}

TEST_CASE("uniform draws that only toss a coin are made by their comparison") {
  CHECK(compared_draws("output x = uniform(20, 140) > uniform(4, 28)") == 2);
  CHECK(compared_draws("output x = uniform(0, 1) <= uniform(0, 1)") == 2);
  CHECK(compared_draws("output x = uniform(0, 1e9) < uniform(0, 1)") == 2);
  CHECK(compared_draws("output x = if 0.001 >= uniform(0, 1) then uniform(0, 1) else 2") == 1);
  CHECK(compared_draws("output x = uniform(0, 1) < 1e-12") == 1);
}

TEST_CASE("a uniform draw has a value of its own wherever the rule could see it") {
  const std::string text = GENERATE(
      "output x = uniform(0, 1)", "output x = uniform(0, 1) == uniform(0, 1)",
      "output x = uniform(0, 1) != 0.5", "output x = 1 / uniform(0, 1) > 1e11",
      "output x = uniform(0, 1) < pow(10, -randint(1, 12))",
      "output x = uniform(0, randint(1, 2)) < 0.5", "output x = uniform(1e9, 1e9 + 1) < 1e9 + 0.5",
      "let u = uniform(0, 1)\noutput x = u > 0.5 and u < 0.5 + 1e-11",
      "let u = uniform(0, 1)\noutput x = u given u < 0.5",
      "let u = uniform(0, 1)\nlet v = uniform(0, 1)\noutput x = u <= v and v <= u",
      "let u = uniform(0, 1)\nvar n = 0\n"
      "while uniform(0, 1) > u limit 1000 { n += 1 }\noutput n = n",
      "let u = uniform(0, 1)\nvar n = 0\n"
      "while chance(0.9) limit 1000 { n += uniform(0, 1) > u }\noutput n = n");
  CAPTURE(text);
  CHECK(compared_draws(text) == 0);
}

// Each draw's first 16 bits put it in an interval, and the twin compares those. The second draw
// counts down from its high end.
TEST_CASE("two uniform draws compare as their intervals do, wherever those do not overlap") {
  constexpr std::size_t kTrials = 2048;
  Xoshiro random{{1, 2, 3, 4}};
  const auto number = [&] { return static_cast<double>(random.below(100'000)) / 700; };
  std::uint64_t overlaps = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const double x_low = number();
    const double x_width = number() + 1;
    const double y_width = (number() + 1) / (seed % 3 == 0 ? 100 : 1);
    const double y_high = x_low + (x_width + y_width) * (number() + 1) / 150;
    const std::string x = fmt::format("uniform({}, {})", x_low, x_low + x_width);
    const std::string y = fmt::format("uniform({}, {})", y_high - y_width, y_high);
    const std::string text = seed % 2 == 0 ? fmt::format("output o = {} < {}", x, y)
                                           : fmt::format("output o = {} >= {}", y, x);
    test::ScalarStream stream({seed, 0});
    const auto u = stream.next<std::uint16_t>(kTrials);
    const auto v = stream.next<std::uint16_t>(kTrials);
    std::uint64_t sure = 0;
    std::uint64_t possible = 0;
    for (std::size_t i = 0; i < kTrials; ++i) {
      const auto holds = [&](double rest) {
        return x_low + x_width * (u[i] + rest) / 65536 < y_high - y_width * (v[i] + rest) / 65536;
      };
      sure += holds(1);
      possible += holds(0);
    }
    overlaps += possible - sure;
    CAPTURE(text);
    const Rule rule = test::rule_from(text);
    const std::atomic<bool> stop = false;
    test::on_each_target([&] {
      const auto sampler = make_vector_sampler(bind_case(rule, {}));
      const Tally tally = sampler->roll({seed, 0}, {0, kTrials}, stop).value();
      CHECK(tally.outputs[0].histogram.count(1) >= sure);
      CHECK(tally.outputs[0].histogram.count(1) <= possible);
    });
  }
  CHECK(overlaps < 50);
}

}  // namespace
}  // namespace truehit::sample
