// The cookbook's claims were computed apart from the engine, so they stand in for a baseline.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

std::vector<Scenario> load_cookbook() {
  std::vector<Scenario> questions =
      load_scenarios(std::vector{(source_dir() / "scenarios/cookbook").string()});
  REQUIRE(questions.size() == 30);
  return questions;
}

// A question whose trials are long asks for few, so each gets a share of its own number.
Results run_cookbook(std::uint64_t most_trials, const RunOptions& options = {}) {
  std::vector<Scenario> questions = load_cookbook();
  for (Scenario& question : questions) {
    question.entries.front().trials = std::min(question.make_case(0).trials / 100, most_trials);
  }
  return run(questions, options);
}

}  // namespace

TEST_CASE("the cookbook passes, and its answers are exact to ten digits", "[long]") {
  const Results results = run_cookbook(10'000);
  for (const CaseResult& result : results.cases) {
    INFO(result.id << " " << result.error);
    CHECK(result.passed());
    CHECK(result.claims.size() == result.outputs.size());
    for (const ClaimResult& claim : result.claims) {
      INFO(claim.of);
      CHECK(claim.basis == Basis::kExact);
      CHECK_THAT(claim.actual.value_or(0), WithinRel(claim.is.value(), 1e-10));
    }
  }
}

TEST_CASE("the cookbook's claims hold on the reference sampler alone", "[long]") {
  RunOptions options;
  options.sampler_kind = SamplerKind::kReference;
  options.exact = false;
  const Results results = run_cookbook(100, options);
  for (const CaseResult& result : results.cases) {
    INFO(result.id << " " << result.error);
    CHECK(result.passed());
  }
}

TEST_CASE("the cookbook's median rule has at most five lines, and none is crammed") {
  std::vector<std::size_t> lengths;
  for (const Scenario& question : load_cookbook()) {
    std::istringstream text(question.rule->sources.front().text);
    std::size_t length = 0;
    for (std::string line; std::getline(text, line); ++length) {
      INFO(question.name << ": " << line);
      CHECK(line.size() <= 100);
      CHECK(line.find(';') == std::string::npos);
    }
    lengths.push_back(length);
  }
  std::ranges::sort(lengths);
  CHECK(lengths[lengths.size() / 2] <= 5);
}

TEST_CASE("the guide lists every question of the cookbook") {
  const std::string page = read_file(source_dir() / "docs/guide/cookbook.md");
  for (const Scenario& question : load_cookbook()) {
    const std::string file = std::filesystem::path(question.path).filename().string();
    CHECK_FALSE(question.description.empty());
    CHECK_THAT(page, ContainsSubstring("scenarios/cookbook/" + file));
  }
}

}  // namespace truehit::test
