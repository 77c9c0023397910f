// The vector sampler against a plain walk of the rule that is fed the same draws.
#include <fmt/format.h>

#include <string>

#include "engine/methods/program/bind.h"
#include "engine/methods/sample/stream.h"
#include "engine/methods/sample/vector_sampler.h"
#include "engine/rule/compile.h"
#include "engine/text/error.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/command.h"
#include "tests/support/replay.h"
#include "tests/support/rule_generator.h"

namespace truehit::sample {
namespace {

bool check_replay(const std::string& text, std::uint64_t trials) {
  INFO(text);
  bool finished = false;
  REQUIRE_NOTHROW(finished = test::replay_trials(compile_rule({"test.rule", text}), trials));
  return finished;
}

TEST_CASE("generated rules give the walk's values, trial by trial") {
  std::uint64_t finished = 0;
  const std::uint64_t rules = test::rules_to_try(test::is_sanitized() ? 240 : 600);
  for (std::uint64_t seed = 0; seed < rules; ++seed) {
    CAPTURE(seed);
    // Some span two blocks, and none fills its last word.
    finished += check_replay(test::generate_rule(seed, {}), seed % 20 == 0 ? 4300 : 300);
  }
  CHECK(finished > rules / 2);
  CHECK(finished < rules);
}

TEST_CASE("generated reads of pools and deals give the walk's values, trial by trial") {
  for (std::uint64_t seed = 0; seed < test::rules_to_try(100); ++seed) {
    CAPTURE(seed);
    check_replay(test::generate_rule(seed, {.pooled = true, .statements = 1}), 100);
  }
}

// A loop anywhere in a rule lets a branch's test narrow its values, and tables have rows outside
// it.
TEST_CASE("a function that only its branch makes safe gives the walk's values") {
  const std::string bonus =
      GENERATE("(if chance(0.5) then 3 else 0) + (if chance(0.5) then 2 else 0)", "randint(0, 5)");
  const std::string part =
      GENERATE("floor(10 * sqrt(bonus - 1))", "mod(7, 2 * bonus)", "log(2 * bonus)",
               "floor(60 / (2 * bonus))", "pow(bonus - 1, 0.5)");
  CAPTURE(bonus, part);
  CHECK(check_replay("let bonus = " + bonus + R"(
    var tries = 1
    while chance(0.5) limit 100 { tries += 1 }
    output tries = tries
    output x = if bonus > 0 then )" +
                         part + " + randint(1, 6) else 0",
                     300));
}

TEST_CASE("squares, and remainders of wide whole numbers, give the walk's bits") {
  const Rule rule = test::rule_from(R"(
    fn wide() = randint(-1, 1) * 4503599627370000 + randint(-495, 495)
    output square = pow(normal(0, 1e9), 2)
    output square_of_whole = pow(randint(-70000, 70000), 2)
    output small_divisor = mod(wide(), randint(1, 7))
    output negative_divisor = mod(wide(), -randint(1, 3000000000))
    output near_divisor = mod(wide(), 4503599627370000 + randint(-3, 3))
  )");
  test::on_each_target([&] { CHECK(test::replay_trials(rule, 3000)); });
}

TEST_CASE("every operator gives the walk's bits at the edges, on every instruction set") {
  const std::string edges = R"(
    fn edge() = (if chance(0.5) then 1 else -1) * match randint(0, 11) {
      0 => 0.49999999999999994
      1 => 0.5
      2 => randint(0, 9) + 0.5
      3 => 4503599627370497
      4 => 2251799813685248.5
      5 => 2147483647.5
      6 => 1e-320
      7 => 1e30
      8 => randint(0, 1) * 3.4028235677973362e38
      9 => randint(2147483640, 2147483650)
      else => uniform(0, 3)
    }
    fn short() = if chance(0.5) then randint(-32768, -32765) else randint(32765, 32767)
    fn long() = short() * 65536 + randint(0, 65535)
    fn small() = randint(-181, 181)
    fn flag() = chance(0.5) + 0
  )";
  std::string text = edges;
  int outputs = 0;
  for (const std::string x : {"edge()", "short()", "long()", "small()", "flag()"}) {
    const auto add = [&](const std::string& before, const std::string& after) {
      text.append("output o" + std::to_string(outputs++) + " = ")
          .append(before)
          .append(x + after + "\n");
    };
    for (const char* f :
         {"floor(", "ceil(", "trunc(", "round(", "round_even(", "abs(", "f32(", "-(", "erf("}) {
      add(f, ")");
    }
    for (const char* op : {" + ", " - ", " * ", " < ", " <= ", " > ", " >= ", " == ", " != "}) {
      add(x + op, "");
      add(std::string("0.5") + op, "");
      add("", std::string(op) + "-0.5");
    }
    for (const char* f : {"min(", "max("}) add(f + x + ", ", ")");
    add("mod(", ", 7)");
    add("mod(", ", -randint(1, 2147483647))");
    add("sqrt(abs(", ")) / 3");
  }
  test::on_each_target([&] { CHECK(check_replay(text, 200)); });
}

TEST_CASE("floors of quotients give the walk's values, on every instruction set") {
  std::string text = R"(
    let edge = if chance(0.5) then randint(-32768, -32765) else randint(32765, 32767)
    fn near(d) = clamp(d * randint(-floor(32768 / d), floor(32768 / d)) - chance(0.5), -32768, 32767)
  )";
  for (const int divisor : {1, 2, 3, 7, 10, 100, 255, 256, 257, 16384, 16385, 32767, 32768}) {
    text += fmt::format(
        "output a{0} = floor(edge / {0})\noutput b{0} = floor(near({0}) / {0})\n"
        "output c{0} = floor(near({0}) / -{0})\n",
        divisor);
  }
  test::on_each_target([&] { CHECK(check_replay(text, 500)); });
}

TEST_CASE("floors of decimal arithmetic give the walk's values") {
  Xoshiro random{{1, 2, 3, 4}};
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return texts.begin()[random.below(texts.size())];
  };
  const auto factor = [&] {
    return one_of({"0.7", "0.6", "0.06", "1.5", "0.1", "-0.3", "3", "0.125", "(1 / 3)", "1.001",
                   "0.70000000001", "0.69999999", "sqrt(2)", "1e-7", "900.1"});
  };
  for (int i = 0; i < 600; ++i) {
    std::string sum = fmt::format("x * {}", factor());
    for (std::uint64_t steps = random.below(4); steps > 0; --steps) {
      const char* const step = one_of({"{0} - {1} * y", "({0}) * {1}", "({0}) / {1}",
                                       "-({0}) + {1}", "{0} + {1} * (x > y)", "{0} + 1e7 - 1e7"});
      sum = fmt::format(fmt::runtime(step), sum, factor());
    }
    const char* const nudge = one_of({"0", "1e-9", "-1e-9", "1e-14", "0.5", "0.05"});
    CHECK(check_replay(fmt::format("let x = randint(-100, 200)\nlet y = randint(0, 30)\n"
                                   "output z = floor({} + {})",
                                   sum, nudge),
                       1000));
  }
}

TEST_CASE("a value that tabulating turns into a constant fills the whole block") {
  std::string text = R"(
    let c = chance(0.5)
    let always = (if c then 1 else 2) + (if c then 2 else 1) == 3
    let whole = if always then 3 else randint(-9, 300)
    let narrow = if always then 3 else uniform(1, 10)
    let wide = if always then 70000 else uniform(0, 1e6)
  )";
  int outputs = 0;
  for (const char* x : {"whole", "narrow", "wide"}) {
    for (const char* use : {"{}", "floor({})", "floor({} + 0.5)", "floor({} / 7)", "ceil({})",
                            "{} * 0.3 + 1", "{} < 2.5", "chance({} / 4)", "uniform(-9, {})"}) {
      text += fmt::format("output o{} = {}\n", outputs++, fmt::format(fmt::runtime(use), x));
    }
  }
  CHECK(check_replay(text, 4300));
}

TEST_CASE("loops keep each trial's values apart when they pack their lanes") {
  const std::string text = R"(
    let tag = uniform(0, 1)
    let odd = chance(0.5)
    var a = randint(1, 1000)
    var b = 100000
    var flip = odd
    var inner_passes = 0
    while chance(if odd then 0.9 else 0.3) limit 30 {
      let old = a
      a = b
      b = old
      flip = not flip
      while chance(0.6 * tag) limit 6 { inner_passes += tag }
    }
    output a = a
    output flip = flip
    output inner_passes = inner_passes given odd)";
  test::on_each_target([&] { CHECK(check_replay(text, 3000)); });
}

TEST_CASE("long loops keep each trial's values apart through many packings") {
  const std::string text = R"(
    let tag = uniform(0, 1)
    var tries = 0
    var sum = 0
    var even = true
    while chance(0.99) limit 300 {
      tries += 1
      sum += tag
      even = not even
    }
    output tries = tries
    output sum = sum
    output even = even)";
  test::on_each_target([&] { CHECK(check_replay(text, 2100)); });
}

TEST_CASE("a loop's variable that its branches bound gives the walk's values") {
  Xoshiro random{{1, 2, 3, 4}};
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return texts.begin()[random.below(texts.size())];
  };
  const auto condition = [&] {
    const std::string simple = fmt::format(
        fmt::runtime(one_of({"x {0} {1}", "{1} {0} x", "x + 1 {0} {1}"})),
        one_of({"<", "<=", ">", ">=", "!="}), one_of({"0", "1", "3", "-2", "y", "2.5", "40000"}));
    return fmt::format(fmt::runtime(one_of({"{}", "not ({})", "{} and chance(0.5)",
                                            "chance(0.5) or {}", "not ({} or y > 2)"})),
                       simple);
  };
  const auto change = [&] {
    return one_of({"x += 1", "x -= 1", "x -= y", "x = 3 - x", "x = x + 9000", "y = min(x, 5)",
                   "x = abs(x) - 2", "x = floor(x / 2)", "y += x > 0", "x = x"});
  };
  for (std::uint64_t i = 0; i < test::rules_to_try(400); ++i) {
    std::string text = "var x = randint(0, 2)\nvar y = randint(0, 4)\nwhile ";
    text += one_of({"chance(0.9) limit 40 {", "x < 6 limit 25 {", "chance(0.8) {"});
    for (int branch = 0; branch < 2; ++branch) {
      text += fmt::format("\nif {}", condition());
      text += fmt::format(" {{ {} }}", change());
      text += fmt::format(" else if {}", condition());
      text += fmt::format(" {{ {} }}", change());
    }
    CHECK(check_replay(text + "\n}\noutput x = x\noutput y = y", 100));
  }
}

TEST_CASE("a short deal gives the walk's cards") {
  const std::string deck =
      GENERATE("[4 for rank in 1..13]", "[1 for card in 1..52]", "[3, 0, 5, 1]", "[0, 2, 2, 2]",
               "[2, 2, 2, 0]", "[40000, 1, 40000]");
  const std::string size = GENERATE("2", "5", "randint(0, 5)");
  const std::string text = fmt::format(
      "let hand = deal({}, {})\noutput cards = sum(hand[i] * pow(53, i) for i in 1..len(hand))",
      size, deck);
  CHECK(check_replay(text, 500));
}

TEST_CASE("whole outputs are counted alike whether they have few values or many") {
  std::string text;
  for (const int size : {2, 12, 13, 24, 25, 48, 49, 96, 97, 300}) {
    text += fmt::format(
        "output a{0} = randint(1, {0}) - 20\noutput b{0} = 40000 + randint(1, {0}) given "
        "chance(0.6)\n"
        "output c{0} = {0} * randint(0, 1) + 2 * chance(0.0003) - 5\n",
        size);
  }
  test::on_each_target([&] { CHECK(check_replay(text, 4300)); });
}

// The tally, or else the failure.
std::pair<Tally, std::string> outcome(const Rule& rule, std::initializer_list<TrialRange> ranges) {
  const auto sampler = make_vector_sampler(bind_case(rule, test::generated_inputs(rule)));
  const std::atomic<bool> stop = false;
  try {
    Tally tally;
    for (const TrialRange range : ranges) tally.merge(sampler->roll({5, 6}, range, stop).value());
    return {tally, ""};
  } catch (const TrialError& error) {
    return {{}, error.what()};
  }
}

TEST_CASE("generated rules give the same tallies on every instruction set") {
  for (int seed = 1000; seed < 1200; ++seed) {
    const Rule rule = compile_rule({"test.rule", test::generate_rule(seed, {})});
    INFO(rule.sources[0].text);
    const auto first = outcome(rule, {{0, 5000}});
    test::on_each_target([&] { CHECK(outcome(rule, {{0, 5000}}) == first); });
  }
}

TEST_CASE("a range of trials gives the same tally whole as in chunks") {
  for (int seed = 2000; seed < 2020; ++seed) {
    const Rule rule = compile_rule({"test.rule", test::generate_rule(seed, {})});
    INFO(rule.sources[0].text);
    CHECK(outcome(rule, {{0, kChunkTrials + 700}}) ==
          outcome(rule, {{0, kChunkTrials}, {kChunkTrials, 700}}));
  }
}

TEST_CASE("a trial that would take hours is refused by name") {
  const std::string text =
      GENERATE("while chance(1) limit 1000000 { while chance(1) limit 1000000 { } }\noutput x = 1",
               "output x = sum(dice(1000000, 1e9) for i in 1..60)");
  const Rule rule = compile_rule({"test.rule", text});
  CHECK_THAT(outcome(rule, {{0, 1}}).second, ContainsSubstring("limit of 50000000 steps"));
}

TEST_CASE("a roll that is told to stop gives nothing, even from inside endless loops") {
  const Rule rule = compile_rule({"test.rule", R"(
    while chance(1) limit 1000000 { while chance(1) limit 1000000 { } }
    output x = 1)"});
  const std::atomic<bool> stop = true;
  CHECK_FALSE(make_vector_sampler(bind_case(rule, {}))->roll({}, {0, 1000}, stop));
}

}  // namespace
}  // namespace truehit::sample
