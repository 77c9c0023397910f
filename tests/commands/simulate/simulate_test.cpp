#include "engine/commands/simulate/simulate.h"

#include <atomic>
#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

std::string simulate_die(std::uint64_t rows, const std::atomic<bool>* stop = nullptr) {
  const std::string rule = "input sides: int\noutput roll = dice(1, sides)\n";
  const MemoryFiles files({{"die.rule", rule}});
  std::ostringstream out;
  simulate({{{"die.rule"}, {"sides=6,20"}}, rows}, {.seed = 7}, {.stop = stop, .files = &files},
           out);
  return out.str();
}

TEST_CASE("a simulated log is the one that release 0.1.0 wrote for the seed") {
  CHECK(simulate_die(5) ==
        "sides,roll,simulated_by\n6,2,truehit\n20,4,truehit\n6,4,truehit\n20,17,truehit\n6,1,"
        "truehit\n");
}

TEST_CASE("simulate refuses a number of rows that is out of range, and can be stopped") {
  for (const std::uint64_t rows : {0U, 10'000'001U}) {
    CHECK(input_error_of([&] { simulate_die(rows); }) ==
          "`rows`: expected a whole number from 1 to 10,000,000.");
  }
  const std::atomic<bool> stop = true;
  CHECK_THROWS_AS(simulate_die(10'000'000, &stop), Interrupted);
}

}  // namespace
}  // namespace truehit::test
