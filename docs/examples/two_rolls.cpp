// What a shown hit chance is really worth in a game that averages two rolls.
#include <truehit/truehit.h>

#include <exception>
#include <iostream>

constexpr const char* kScenario = R"({
  "name": "two rolls",
  "rule": ["input shown: int 0..100",
           "output hit = (randint(0, 99) + randint(0, 99)) / 2 < shown"]
})";

int main() try {
  truehit::api::Options options;
  options.set = {"shown=30,70"};
  options.trials = 100'000;

  const truehit::api::Results results = truehit::api::run_text(kScenario, options);
  for (const truehit::api::Case& each : results.cases) {
    const truehit::api::Output& hit = each.output("hit");
    std::cout << each.id << ": exactly " << hit.figure.exact.value() << ", rolled "
              << hit.figure.empirical.value() << ", " << hit.verdict << '\n';
  }
  return results.passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
