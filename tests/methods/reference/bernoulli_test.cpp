#include "engine/methods/reference/bernoulli.h"

#include <cstdint>
#include <vector>

#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// The coin for the uniform number whose base 2^32 digits are these, all of which it must read.
bool coin(double p, const std::vector<std::uint32_t>& digits) {
  std::size_t read = 0;
  auto next = [&] { return digits.at(read++); };
  const bool result = reference::bernoulli(next, p);
  CHECK(read == digits.size());
  return result;
}

}  // namespace

TEST_CASE("a coin comes up exactly when its uniform number is below p") {
  CHECK(coin(0.5, {0x7fffffff}));
  CHECK_FALSE(coin(0.5, {0x80000000}));
  // 1e-15 * 2^64 = 18446.74...
  CHECK_FALSE(coin(1e-15, {1}));
  CHECK(coin(1e-15, {0, 18445}));
  CHECK_FALSE(coin(1e-15, {0, 18447}));
  CHECK(coin(1e-15, {0, 18446, 0xb0000000}));
  CHECK_FALSE(coin(1e-15, {0, 18446, 0xc0000000}));
  CHECK_FALSE(coin(1 - 0x1p-53, {0xffffffff, 0xfffff800}));
}

TEST_CASE("a coin beyond 0..1 is never or always") {
  CHECK_FALSE(coin(0, {}));
  CHECK_FALSE(coin(-3, {}));
  CHECK(coin(1, {}));
  CHECK(coin(1e300, {}));
}

}  // namespace truehit::test
