#include "engine/methods/tally/moments.h"

#include <algorithm>
#include <vector>

#include "engine/methods/tally/tally.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

Moments moments_of(const std::vector<double>& values) {
  Moments moments;
  moments.add(values);
  return moments;
}

TEST_CASE("the mean and variance of a die's faces survive any offset and scale") {
  const double offset = GENERATE(0.0, -1e15);
  const double scale = GENERATE(1.0, 0x1p-500, 0x1p400);
  std::vector<double> faces{1, 2, 3, 4, 5, 6};
  for (double& face : faces) face = (face + offset) * scale;
  const Moments moments = moments_of(faces);
  CHECK(moments.mean() == (3.5 + offset) * scale);
  CHECK(moments.variance() == 3.5 * scale * scale);
}

TEST_CASE("counted values give a correctly rounded mean, past 2^53 trials too") {
  Moments moments;
  moments.add(std::vector<Histogram::Bin>{{0, 2ULL << 60}, {1, 1ULL << 60}});
  CHECK(moments.mean() == 1.0 / 3);
  CHECK_THAT(moments.variance(), WithinRel(2.0 / 9, 1e-15));
}

TEST_CASE("merging rounds nothing, in any order") {
  std::vector<double> values{-1e100, 1e-100, 3, 1e100};
  do {
    Moments merged;
    for (const double value : values) merged.merge(moments_of({value}));
    CHECK(merged.mean() == 0.75);
  } while (std::ranges::next_permutation(values).found);
}

TEST_CASE("moments come back whole from text, and damaged text is refused") {
  Moments moments = moments_of({0.1, -7e-300});
  moments.merge(moments_of({-5e200}));
  CHECK(Moments::from_text(moments.to_text()) == moments);
  CHECK(Moments::from_text(Moments().to_text()) == Moments());
  CHECK_FALSE(moments == moments_of({0.1, 0, -5e200}));
  const char* damaged =
      GENERATE("", "-1", "3 1 0", "3 x 0 1 0", "3 1 99999999 1 0", "0 1", "1 - 0 1 0");
  CHECK_THROWS_AS(Moments::from_text(damaged), InputError);
}

TEST_CASE("a tally is the same from listed values as from counted ones") {
  Tally listed{.trials = 2, .outputs = {{}}};
  listed.outputs[0].add(std::vector{7.0, -2.0});
  Tally more{.trials = 2, .cut_off = 1, .outputs = {{}}};
  more.outputs[0].add(std::vector{9.0, 7.0});
  listed.merge(more);
  Tally counted{.trials = 4, .cut_off = 1, .outputs = {{}}};
  counted.outputs[0].add(std::vector<Histogram::Bin>{{-2, 1}, {7, 2}, {9, 1}});
  CHECK(listed == counted);
  CHECK(listed.outputs[0].lowest == -2);
  CHECK(listed.outputs[0].highest == 9);
}

}  // namespace
}  // namespace truehit
