// Rolls generated rules and names the slowest for their number of operations: the places where the
// vector sampler has no fast path.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "benchmarks/measure.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/walker.h"
#include "engine/methods/sample/vector_sampler.h"
#include "engine/scenario/values.h"
#include "tests/support/paths.h"
#include "tests/support/rule_generator.h"

namespace truehit::bench {
namespace {

// A third are of any kind, a third read a pool or a deal, and a third may go on without end.
test::RuleShape shape_of(std::uint64_t seed) {
  const bool unending = seed % 3 == 2;
  return {.enumerable = unending, .unending = unending, .pooled = seed % 3 == 1, .may_fail = false};
}

// The mean steps of the reference method's walk: one for each node of the rule that a trial
// reaches, each time that it does, and one for each die. They owe nothing to the vector sampler.
double operations_per_trial(const Rule& rule, const Inputs& inputs) {
  constexpr int kTrials = 200;
  reference::Walker walker(rule, inputs);
  const auto draws = make_reference_draws({});
  std::size_t steps = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    walker.trial(*draws);
    steps += walker.steps();
  }
  return static_cast<double>(steps) / kTrials;
}

struct GeneratedCase {
  explicit GeneratedCase(std::uint64_t rule_seed)
      : seed(rule_seed),
        text(test::generate_rule(seed, shape_of(seed))),
        rule(std::make_unique<Rule>(compile_rule({"generated.rule", text}))),
        inputs(test::generated_inputs(*rule)),
        sampler(make_vector_sampler(bind_case(*rule, inputs))),
        operations(operations_per_trial(*rule, inputs)) {}

  // A whole chunk, so that what a run pays once a chunk has its usual share.
  void roll() {
    const std::atomic<bool> stop = false;
    const double seconds = seconds_of([&] { sampler->roll({}, {0, kChunkTrials}, stop); });
    nanoseconds = std::min(nanoseconds, seconds / kChunkTrials * 1e9);
  }

  double nanoseconds_per_operation() const { return nanoseconds / operations; }

  std::uint64_t seed;
  std::string text;
  std::unique_ptr<Rule> rule;  // the sampler points to it
  Inputs inputs;
  std::unique_ptr<Sampler> sampler;
  double operations;
  double nanoseconds = std::numeric_limits<double>::infinity();  // a trial, at best
};

// Saves the case as a scenario, and gives its path.
std::string save_scenario(const GeneratedCase& generated) {
  std::vector<std::string> given;
  for (std::size_t i = 0; i < generated.inputs.size(); ++i) {
    if (!generated.inputs[i]) continue;
    const Input& input = generated.rule->inputs[i];
    given.push_back(fmt::format(R"("{}": {})", input.name,
                                input_text(*generated.rule, input, *generated.inputs[i])));
  }
  const std::string stem = fmt::format("generated-{}", generated.seed);
  const std::filesystem::path scenario = benchmarks_dir() / (stem + ".json");
  test::replace_file(benchmarks_dir() / (stem + ".rule"), generated.text);
  test::replace_file(scenario, fmt::format(R"({{"rule": "{}.rule", "inputs": {{{}}}}})", stem,
                                           fmt::join(given, ", ")));
  return proximate(scenario).string();
}

void generated_rules(benchmark::State& state, std::uint64_t count, std::size_t named) {
  std::vector<GeneratedCase> cases;
  cases.reserve(count);
  for (std::uint64_t seed = 0; seed < count; ++seed) cases.emplace_back(seed);
  best_seconds(state, {[&] { std::ranges::for_each(cases, &GeneratedCase::roll); }});

  std::ranges::sort(cases, std::greater(), &GeneratedCase::nanoseconds_per_operation);
  const double median = cases[cases.size() / 2].nanoseconds_per_operation();
  std::string label =
      fmt::format("{} rules, median {:.3f} ns an operation. The slowest:", count, median);
  for (const GeneratedCase& slow : std::span(cases).first(named)) {
    label += fmt::format(
        "\n  seed {}: {:.3f} ns, {:.1f} times the median; {:.0f} operations in {:.1f} ns; truehit "
        "run {}",
        slow.seed, slow.nanoseconds_per_operation(), slow.nanoseconds_per_operation() / median,
        slow.operations, slow.nanoseconds, save_scenario(slow));
  }
  state.SetLabel(label);
}

TRUEHIT_BENCHMARK(generated_rules, slowest, 3, 300, 5);

}  // namespace
}  // namespace truehit::bench
