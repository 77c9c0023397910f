#include <cmath>
#include <thread>

#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/rule_generator.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

Tally roll(const Rule& rule, TrialRange range, StreamKey key = {}) {
  const std::atomic<bool> stop = false;
  return make_reference_sampler(rule, generated_inputs(rule))->roll(key, range, stop).value();
}

// Takes the lowest outcome or the highest by turns, and counts the paths that it passes by.
struct PathCounter : DrawSource {
  double draw(const Expr& site, double a, double b) override {
    REQUIRE(!traits(site.draw).continuous());
    high = !high;
    if (site.draw == Draw::kChance) {
      paths *= 2;
      return a >= 1 || (a > 0 && high) ? 1 : 0;
    }
    paths *= site.draw == Draw::kDice ? std::pow(b, a) : b - a + 1;
    return !high ? a : site.draw == Draw::kDice ? a * b : b;
  }

  bool high = false;
  double paths = 1;
};

}  // namespace

TEST_CASE("each draw has its mean, variance and ends") {
  struct Known {
    std::string text;
    double mean, variance, lowest, highest;
  };
  constexpr double kTrials = 200'000;
  for (const Known& known : std::initializer_list<Known>{
           {"chance(30%)", 0.3, 0.21, 0, 1},
           {"randint(-2, 3)", 0.5, 35.0 / 12, -2, 3},
           {"mod(randint(1, 9007199254740992), 2)", 0.5, 0.25, 0, 1},
           {"floor(randint(0, 3 * 1073741824 - 1) / 1073741824)", 1, 2.0 / 3, 0, 2},
           {"dice(3, 6)", 10.5, 8.75, 3, 18},
           {"dice(0, 6) + uniform(4, 4) + normal(1, 0)", 5, 0, 5, 5},
           {"uniform(-1, 5)", 2, 3, -1, 5}}) {
    INFO(known.text);
    const OutputTally seen = roll(rule_from("output x = " + known.text), {0, 200'000}).outputs[0];
    CHECK_THAT(seen.moments.mean(), WithinAbs(known.mean, 5 * std::sqrt(known.variance / kTrials)));
    CHECK_THAT(seen.moments.variance(), WithinAbs(known.variance, 0.02 * known.variance));
    CHECK_THAT(seen.lowest, WithinAbs(known.lowest, 0.001));
    CHECK_THAT(seen.highest, WithinAbs(known.highest, 0.001));
  }
  // A normal value is more than one deviation above its mean with probability 0.158655.
  const Tally tail = roll(rule_from("output x = normal(10, 2) > 12"), {0, 200'000});
  CHECK_THAT(tail.outputs[0].moments.mean(), WithinAbs(0.158655, 5 * std::sqrt(0.134 / kTrials)));
}

TEST_CASE("craps is won 244 times in 495") {
  const Tally tally = roll(rule_from(R"(
let first = dice(2, 6)
var state = match first { 7, 11 => "win"; 2, 3, 12 => "lose"; else => "point" }
while state == "point" limit 200 {
  let roll = dice(2, 6)
  if roll == first { state = "win" } else if roll == 7 { state = "lose" }
}
output win = state == "win"
output never = 1 given false
)"),
                           {0, 400'000});
  CHECK_THAT(tally.outputs[0].moments.mean(), WithinAbs(244.0 / 495, 5 * std::sqrt(0.25 / 4e5)));
  CHECK(tally.outputs[1].n() == 0);
  CHECK(tally.trials == 400'000);
  CHECK(tally.cut_off == 0);
}

TEST_CASE("a tally depends on the key and the trials, and not on how they are split") {
  const Rule rule =
      rule_from("while chance(0.5) limit 1 { }\noutput x = normal(0, 1) given chance(0.7)");
  const Tally whole = roll(rule, {0, 2 * kChunkTrials + 5});
  Tally parts = roll(rule, {kChunkTrials, kChunkTrials + 5});
  parts.merge(roll(rule, {0, kChunkTrials}));
  CHECK(parts == whole);
  CHECK_THAT(static_cast<double>(whole.cut_off), WithinAbs(131077 / 4.0, 5 * 157));

  const Tally first = roll(rule, {0, 100});
  CHECK(first != roll(rule, {kChunkTrials, 100}));
  CHECK(first != roll(rule, {kChunkTrials << 32, 100}));
  CHECK(first != roll(rule, {0, 100}, {.seed = 1 + (std::uint64_t{1} << 32)}));
  CHECK(first != roll(rule, {0, 100}, {.case_hash = 1}));
}

TEST_CASE("a rule's many outputs, which shorten its batches, change no count") {
  const std::string first = "output x = randint(1, 6)\n";
  const Tally wide =
      roll(rule_from(first + numbered_copies("output b@ = true\n", 1024)), {0, 2100});
  CHECK(wide.outputs.front() == roll(rule_from(first), {0, 2100}).outputs.front());
  CHECK(wide.outputs.back().histogram.count(1) == 2100);
}

TEST_CASE("a roll ends once it is told to stop") {
  for (const char* text : {"output x = 1", "while true limit 1000000 { }"}) {
    const Rule rule = rule_from(text);
    std::atomic<bool> stop = false;
    std::thread stopper([&] { stop = true; });
    const auto tally = make_reference_sampler(rule, {})->roll({}, {0, kChunkTrials << 30}, stop);
    stopper.join();
    CHECK_FALSE(tally);
  }
}

TEST_CASE("generated rules are valid, and most of their outputs vary", "[long]") {
  for (const bool enumerable : {false, true}) {
    int failed = 0;
    int outputs = 0;
    int varied = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      const std::string text = generate_rule(seed, {.enumerable = enumerable});
      INFO(text);
      const Rule rule = rule_from(text);
      try {
        for (const OutputTally& output : roll(rule, {0, 100}).outputs) {
          ++outputs;
          varied += output.lowest != output.highest ? 1 : 0;
        }
      } catch (const TrialError&) {
        ++failed;
      }
    }
    CHECK((failed > 10 && failed <= 25));
    CHECK(varied > 0.6 * outputs);
  }
}

TEST_CASE("a generated rule keeps to its shape") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Rule rule = rule_from(generate_rule(seed, {.enumerable = true, .may_fail = false}));
    PathCounter counter;
    walk_trial(rule, generated_inputs(rule), counter);
    CHECK(counter.paths <= kMaxEnumerablePaths);
  }
}

}  // namespace truehit::test
