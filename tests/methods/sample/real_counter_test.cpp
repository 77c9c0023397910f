// The cache of cells, against a histogram that is simply given every value.
#include "engine/methods/sample/real_counter.h"

#include <cmath>
#include <string>
#include <vector>

#include "engine/methods/sample/stream.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/replay.h"
#include "tests/support/rule_text.h"

namespace truehit::sample {
namespace {

TEST_CASE("real outputs of every shape are tallied as their values are, on every instruction set") {
  const std::string value = GENERATE(
      "uniform(80, 120) * uniform(0.9, 1.1)", "normal(0, 1)", "normal(-1e9, 1)",
      "uniform(1e15, 1e15 + 1000)", "if chance(0.5) then 0 else uniform(-1, 2)",
      "(randint(0, 2) - 1) * uniform(-1, 1)", "ceil(uniform(-1, 1)) * 0.5", "dice(3, 6) * 0.1",
      "randint(1, 1100) / 3", "randint(-9000, 9000) * 100", "randint(-2e9, 2e9)",
      "randint(-70000, 70000) * 64", "1 / uniform(0, 1) / uniform(0, 1)",
      "pow(10, uniform(-300, 300))", "uniform(-1e-320, 1e-320)", "uniform(0, 1e-200)",
      "uniform(-1, 1) * 1e150", "if chance(0.0003) then 1e140 else uniform(0, 1)",
      "uniform(0, 1) given chance(0.7)", "randint(1, 60000) + 6000 * chance(0.0003)");
  CAPTURE(value);
  const Rule rule = test::rule_from("output x = " + value);
  test::on_each_target([&] { CHECK(test::replay_trials(rule, 12'345)); });
}

TEST_CASE("whole numbers are counted once each as they go from repeating to all new") {
  const std::size_t repeating = GENERATE(0U, 2048U, 40'000U);
  const std::size_t fresh = GENERATE(14'000U, 40'000U);
  std::vector<double> values(repeating + fresh);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = 1e6 + static_cast<double>(i < repeating ? i % 1000 : i);
  }
  RealCounter counter(GENERATE(2048U, 65536U));
  const std::vector<std::uint32_t> slots(16);
  for (std::size_t i = 0; i < values.size(); i += 16) counter.count({&values[i], 16}, slots.data());
  counter.moments().add(values);
  OutputTally expected;
  expected.add(values);
  CHECK((counter.finish() == expected));
}

TEST_CASE("a histogram does not depend on the slots that its values are given") {
  const std::uint64_t slots_used = GENERATE(1U, 100U, RealCounter::kSlots);
  Xoshiro random{{1, 2, 3, slots_used}};
  std::vector<double> values(200'000);
  std::vector<std::uint32_t> slots(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    // The spread grows, so the bins are widened again and again.
    values[i] = Ziggurat::instance().draw(random.next(), random) * std::sqrt(i % 150'000);
    slots[i] = static_cast<std::uint32_t>(random.below(slots_used));
  }
  RealCounter counter(2048);
  for (std::size_t i = 0; i < values.size(); i += 500) counter.count({&values[i], 500}, &slots[i]);
  counter.moments().add(values);
  OutputTally expected;
  expected.add(values);
  CHECK((counter.finish() == expected));
}

}  // namespace
}  // namespace truehit::sample
