#include <atomic>
#include <string>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// Sixty blows, each on one of eight fighters, with damage that depends on the HP left.
const std::string kMelee = R"(var hp = [900 for i in 1..8]
for blow in 1..60 {
  let target = randint(1, 8)
  hp[target] = max(0, hp[target] - randint(0, floor(hp[target] / 9)))
}
output weakest = min(hp)
output strongest = max(hp)
)";

}  // namespace

TEST_CASE("a hopeless output is given up before it fills the memory, and its neighbour is solved") {
  const Rule rule = compile_rule({"test.rule", kMelee + "output apart = dice(2, 6)"});
  bool grew_large = false;
  const std::atomic<bool> never{false};
  const MemoryAlert alert{.megabytes = 100, .before_exceeding = [&] { grew_large = true; }};
  const ExactSolution solution =
      solve_exactly(bind_case(rule, generated_inputs(rule)), {}, never, alert).value();
  CHECK_FALSE(grew_large);
  CHECK_THAT(solution.outputs[0].unsolved.spelled(), ContainsSubstring("for the time budget"));
  CHECK_THAT(solution.outputs[0].unsolved.spelled(), ContainsSubstring("line 2 "));
  CHECK(solution.outputs[1].unsolved.spelled() == solution.outputs[0].unsolved.spelled());
  CHECK_THAT(solution.outputs[2].mean.value(), WithinRel(7, 1e-12));
}

TEST_CASE("a large table that shrinks is no reason to give up on the vast ranges after it") {
  // The ranges allow ten counters of 1,000 values each, but all ten move together.
  const std::string rule = R"(let a = randint(1, 600)
let b = randint(1, 600)
let start = mod(a * b + a, 2)
var xs = [start + i for i in 1..10]
for pass in 1..40 {
  let step = if chance(0.5) then 20 else 0
  xs = [min(x + step, 2000) for x in xs]
}
output total = sum(xs)
)";
  // a (b + 1) is odd one time in four.
  CHECK_THAT(exact_mean(rule), WithinRel(55 + 10 * (0.25 + 40 * 10), 1e-12));
}

}  // namespace truehit::test
