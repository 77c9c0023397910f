#include "engine/commands/sample/sample.h"

#include <algorithm>
#include <map>

#include "engine/rule/compile.h"
#include "engine/text/given_files.h"
#include "tests/support/catch.h"
#include "tests/support/rule_generator.h"

namespace truehit {
namespace {

// Ends inside a block, a word of a mask and a byte of it.
constexpr std::uint64_t kOddTrials = 4096 + 67;

SampleResult sample_of(const std::string& rule, std::uint64_t trials, unsigned threads = 1,
                       std::vector<std::string> set = {}) {
  const std::map<std::string, std::string> given{{"a.rule", rule}};
  const GivenFiles files(given);
  return sample_trials({{{"a.rule"}, std::move(set), trials}}, {.threads = threads},
                       {.files = &files});
}

// Those of the trials in which the output's `given` held.
std::vector<double> present_values(const RecordedOutput& output, std::uint64_t trials) {
  std::vector<double> values;
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    const double value = std::visit(
        [&](const auto& array) { return static_cast<double>(array[trial]); }, output.values);
    if (!output.absent || !output.absent[trial]) {
      values.push_back(value);
    } else if (value != 0) {
      FAIL("an absent value is not 0");
    }
  }
  return values;
}

TEST_CASE("the recorded trials of generated rules are those that the sampler counts") {
  const std::atomic<bool> stop = false;
  for (std::uint64_t seed = 0; seed < test::rules_to_try(60); ++seed) {
    const std::string text = test::generate_rule(seed, {.may_fail = false});
    CAPTURE(seed, text);
    const Rule rule = compile_rule({"generated", text});
    const Inputs inputs = test::generated_inputs(rule);
    Evaluation evaluation(rule, inputs);
    const Tally counted =
        *evaluation.make_sampler(SamplerKind::kVector)->roll({seed}, {0, kOddTrials}, stop);
    const auto recorded = record_trials(evaluation, {seed}, kOddTrials, stop, {});
    CHECK(evaluation.tally().cut_off == counted.cut_off);
    for (std::size_t i = 0; i < recorded.size(); ++i) {
      OutputTally recounted;
      recounted.add(present_values(recorded[i], kOddTrials));
      const OutputTally& expected = counted.outputs[i];
      REQUIRE(recounted.n() == expected.n());
      CHECK(recounted.lowest == expected.lowest);
      CHECK(recounted.highest == expected.highest);
      CHECK(recounted.histogram == expected.histogram);
    }
  }
}

TEST_CASE("a trial's outputs stay together, in the same order on any threads") {
  const std::string rule =
      "let die = dice(1, 6)\noutput face = die\noutput half = die / 2 given die > 2\n"
      "output six = die == 6\n";
  constexpr std::uint64_t kTrials = 3 * kChunkTrials + 5;
  const SampleResult one = sample_of(rule, kTrials);
  const auto& faces = std::get<TrialArray<std::int64_t>>(one.outputs[0].values);
  const auto& halves = std::get<TrialArray<double>>(one.outputs[1].values);
  const auto& sixes = std::get<TrialArray<bool>>(one.outputs[2].values);
  std::uint64_t wrong = 0;
  for (std::uint64_t i = 0; i < kTrials; ++i) {
    const double half = faces[i] > 2 ? static_cast<double>(faces[i]) / 2 : 0;
    const bool agrees = halves[i] == half && one.outputs[1].absent[i] == (faces[i] <= 2) &&
                        sixes[i] == (faces[i] == 6);
    if (!agrees) ++wrong;
  }
  CHECK(wrong == 0);
  const bool is_same = present_values(sample_of(rule, kTrials, 3).outputs[0], kTrials) ==
                       present_values(one.outputs[0], kTrials);
  CHECK(is_same);
}

TEST_CASE("a sample refuses a sweep, too many values, and trials that were cut off") {
  const std::string die = "input n: int = 6\noutput a = dice(1, n)\noutput b = dice(2, n)\n";
  CHECK_THROWS_WITH(sample_of(die, 1, 1, {"n=4,6"}), Catch::Contains("there are 2"));
  CHECK_THROWS_WITH(sample_of(die, 500'000'001), Catch::Contains("at most 1e9 values"));
  CHECK_THROWS_WITH(sample_of("var n = 0\nwhile chance(0.5) limit 2 { n += 1 }\noutput a = n", 99),
                    Catch::Contains("would bias the sample"));
}

}  // namespace
}  // namespace truehit
