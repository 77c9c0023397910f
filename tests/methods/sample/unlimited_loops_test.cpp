// The vector sampler on loops with no limit.
#include <cmath>
#include <string>

#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/kernel_choice.h"
#include "engine/methods/sample/optimize.h"
#include "engine/methods/sample/vector_sampler.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/rule_text.h"

namespace truehit::sample {
namespace {

constexpr std::string_view kRareDrop =
    "var tries = 1\nwhile not chance(1e-5) { tries += 1 }\noutput tries = tries";

Tally roll_text(std::string_view text, std::uint64_t trials) {
  const Rule rule = test::rule_from(text);
  const std::atomic<bool> stop = false;
  return make_vector_sampler(bind_case(rule, {}))->roll({}, {0, trials}, stop).value();
}

}  // namespace

// A geometric number of tries has a mean of 1 / p, and a deviation just below that.
TEST_CASE("a drop of 1 in 100,000 is rolled to its end") {
  const Tally tally = roll_text(kRareDrop, 900);
  CHECK(tally.cut_off == 0);
  CHECK_THAT(tally.outputs[0].moments.mean(), WithinAbs(1e5, 5 * 1e5 / std::sqrt(900)));
}

TEST_CASE(
    "a counter of passes takes 32-bit lanes, unless the limit on steps lets it outgrow them") {
  const auto lanes_of = [](std::string_view text) {
    const Rule rule = test::rule_from(text);
    const Program program = optimize(bind_case(rule, {}));
    return lane_type_for(program[program.outputs[0].value].range);
  };
  CHECK(lanes_of(kRareDrop) == LaneType::kInt32);
  CHECK(lanes_of("output x = explode(10)") == LaneType::kInt32);
  CHECK(lanes_of("var n = 0\nwhile chance(0.5) { n += 50 }\noutput n = n") == LaneType::kReal);
  CHECK(lanes_of("var n = 0\nwhile n < 9 { if chance(0.5) { n += 1 } else if n > 0 { n -= 1 } }\n"
                 "output n = n") == LaneType::kInt16);
}

TEST_CASE("an endless loop is an error that names it, and not a loop inside it") {
  const char* const text = R"(var n = 0
    while n >= 0 {
      while chance(0.01) { n += 1 }
      if chance(1e-30) { n += sum(randint(1, 6) for i in 1..500) }
    }
    output n = n)";
  const std::string error = test::input_error_of([&] { roll_text(text, 1); });
  CHECK_THAT(error, ContainsSubstring("test.rule:2:"));
  CHECK_THAT(error, ContainsSubstring("give the `while` a `limit`"));
  test::on_each_target([&] { CHECK(test::input_error_of([&] { roll_text(text, 1); }) == error); });
}

TEST_CASE("the reference sampler names an endless loop too") {
  const Rule rule =
      test::rule_from("var n = 0\nwhile n >= 0 {\nwhile chance(0.5) { n += 1 }\n}\noutput n = n");
  const std::atomic<bool> stop = false;
  CHECK_THAT(test::input_error_of([&] {
               make_reference_sampler(rule, {})->roll({}, {0, 1}, stop);
             }),
             ContainsSubstring("test.rule:2:1: this loop had not ended"));
}

TEST_CASE("counted work is the same on every instruction set") {
  const Rule rule = test::rule_from("output x = explode(2) + dice(3, 6) + exp(normal(0, 1))");
  const auto work = [&] {
    const std::atomic<bool> stop = false;
    return make_vector_sampler(bind_case(rule, {}))->counted_seconds({}, 5000, stop).value();
  };
  const double first = work();
  CHECK(first > 0);
  test::on_each_target([&] { CHECK(work() == first); });
}

}  // namespace truehit::sample
