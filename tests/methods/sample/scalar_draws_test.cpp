// Each draw's kernel against the same draw made a trial at a time, from the same random numbers.
#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

#include "engine/methods/program/bind.h"
#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"
#include "tests/methods/sample/scalar_stream.h"
#include "tests/methods/sample/targets.h"
#include "tests/support/rule_text.h"

namespace truehit::sample {
namespace {

constexpr StreamKey kKey{3, 4};

struct FirstOutput : Observer {
  void drew(std::uint64_t, Position, double, double, double) override {}
  void output(std::uint64_t, std::uint32_t, double value) override { values.push_back(value); }
  void cut_off(std::uint64_t) override {}
  void failed(std::uint64_t) override {}

  std::vector<double> values;
};

// draw(bits, spare) is the twin of `expression`.
template <class Bits, class Twin>
void check_twin(const std::string& expression, const Twin& draw) {
  CAPTURE(expression);
  test::ScalarStream stream(kKey);
  std::vector<double> expected;
  expected.reserve(kChunkTrials);
  for (const Bits bits : stream.next<Bits>(kChunkTrials)) {
    expected.push_back(draw(bits, stream.spare()));
  }
  const Rule rule = test::rule_from("output x = " + expression);
  const Program program = optimize(bind_case(rule, {}, Draws::kAll));
  const std::atomic<bool> stop = false;
  test::on_each_target([&] {
    FirstOutput seen;
    Machine(program, make_plan(program), stop, &seen).roll(kKey, {0, kChunkTrials});
    CHECK((seen.values == expected));
  });
}

template <class Bits>
void check_randint(int low, std::uint64_t count) {
  constexpr std::uint64_t kPatterns = std::uint64_t{1} << (8 * sizeof(Bits));
  int rejected = 0;
  check_twin<Bits>(fmt::format("randint({}, {})", low, low + static_cast<int>(count) - 1),
                   [&](Bits bits, Xoshiro& spare) {
                     const bool is_fair = bits * count % kPatterns >= kPatterns % count;
                     rejected += !is_fair;
                     const std::uint64_t roll =
                         is_fair ? bits * count / kPatterns : spare.below(count);
                     return low + static_cast<double>(roll);
                   });
  CHECK(rejected > 10);
}

TEST_CASE("randint gives Lemire's values, and redraws in the order of the trials") {
  check_randint<std::uint16_t>(-40, 241);
  check_randint<std::uint32_t>(5, 10'000'000);
}

TEST_CASE("chance breaks its ties in the order of the trials") {
  // The first trial is sure to tie.
  const double tied = test::ScalarStream(kKey).next<std::uint16_t>(64).front();
  for (const double rest : {0.0, 0.01, 0.99}) {
    const double p = (tied + rest) / 65536;
    check_twin<std::uint16_t>(fmt::format("chance({})", p), [&](double bits, Xoshiro& spare) {
      return bits == tied ? spare.chance(p * 65536 - tied) : bits < tied;
    });
  }
}

TEST_CASE("normal gives the ziggurat's values") {
  check_twin<std::uint64_t>("normal(100, 15)", [](std::uint64_t bits, Xoshiro& spare) {
    return 100 + 15 * Ziggurat::instance().draw(bits, spare);
  });
}

}  // namespace
}  // namespace truehit::sample
