#include "engine/commands/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "engine/commands/run/result_file/write.h"
#include "engine/commands/run/run.h"
#include "tests/planted/modelled_rule.h"
#include "tests/planted/rounds.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit::test::modelled {
namespace {

constexpr int kSweptCases = 7;  // a = 0, 2, ... 12
constexpr double kDiffAlpha = 0.05;

// One of the two runs.
struct Version {
  ModelledRule rule;
  bool exact = true;
  std::uint64_t trials = 0;
  std::uint64_t seed = 1;

  bool is_exact() const { return exact && rule.mechanic.is_solved; }
  Truth truth(int a) const { return rule.truth(a, rule.usual_b); }

  RunResult run_into(std::ostream& out, const std::string& baseline, double tolerance) const {
    RunRequest request{{{"p.rule"}, {"a=0..12:2"}, trials}, {.exact = exact}};
    if (!baseline.empty()) request.baseline = "old.json";
    request.tolerance = tolerance;
    const MemoryFiles files({{"p.rule", rule.text()}, {"old.json", baseline}});
    return run(request, {.threads = 1, .seed = seed, .alpha = kDiffAlpha}, {.files = &files},
               *json_report(out));
  }
};

Version make_version(Picker& pick, const ModelledRule& rule, std::size_t round) {
  Version version{rule, !pick.one_in(3), 5000, 2 * round + pick.between(0, 1)};
  if (version.is_exact() && !rule.mechanic.has_jackpot && pick.one_in(2)) version.trials = 0;
  return version;
}

std::set<int> moved_values(const DiffResult& diff) {
  std::set<int> values;
  for (const CaseChange& change : diff.moved) {
    values.insert(static_cast<int>(
        std::get<double>(std::get<ScalarValue>(diff.after->at(change.after).inputs.at(0).value))));
  }
  REQUIRE(values.size() + diff.unchanged.size() == kSweptCases);
  return values;
}

// The values of `a` whose cases fail, which `diff` and a baseline must agree on.
std::set<int> failing_values(const Version& old, const Version& now, double tolerance = 0) {
  std::ostringstream before;
  std::ostringstream after;
  old.run_into(before, "", 0);
  const RunResult gated = now.run_into(after, before.str(), tolerance);
  const MemoryFiles files({{"old.json", before.str()}, {"new.json", after.str()}});
  const DiffResult found =
      diff({"old.json", "new.json", tolerance}, {.alpha = kDiffAlpha}, {.files = &files});
  std::set<int> values = moved_values(found);
  REQUIRE(moved_values(gated.comparison.value_or(DiffResult{})) == values);
  REQUIRE(found.passed() == values.empty());
  if (!values.empty()) REQUIRE_FALSE(gated.passed());
  REQUIRE(found.rules.empty() == (old.rule.text() == now.rule.text()));
  return values;
}

// Whether a case must fail, must pass, or may do either for all that its trials can show.
std::optional<bool> must_fail(const Version& old, const Version& now, int a) {
  const Truth before = old.truth(a);
  const Truth after = now.truth(a);
  if (before.is_faulty || after.is_faulty) return !before.is_faulty;
  if (now.is_exact() ? after.is_cut_off() : after.cut_off > 0.01) return true;
  if (after.cut_off > 0 && !now.is_exact()) return {};
  // A closed form is compared even where the output has no value.
  const bool level_moved =
      old.rule.level(a, old.rule.usual_b) != now.rule.level(a, now.rule.usual_b);
  if (!before.figure && !after.figure && now.rule.has_formula && level_moved) return {};
  if (before.figure == after.figure && before.chances == after.chances) return false;
  if (!before.figure || !after.figure) return true;
  const double move = std::abs(*after.figure - *before.figure) / old.rule.mechanic.scale;
  const bool is_clear = move > (old.is_exact() && now.is_exact() ? 1e-8 : 0.15);
  return is_clear ? std::optional(true) : std::nullopt;
}

}  // namespace

TEST_CASE("diff and a baseline name the cases of a planted change, and others within alpha",
          "[long]") {
  std::size_t alarms = 0;
  const std::size_t rounds = planted_rounds(80, 3000);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    const ModelledRule rule = make_rule(pick, true);
    const Version old = make_version(pick, rule, round);
    Version now = make_version(pick, rule, round);
    const double from = 2 * pick.between(0, kSweptCases - 1);
    const double size = pick.one_in(3) ? 0.001 : pick.between(10, 60);
    now.rule.change = {from, from + pick.between(0, 2), pick.one_in(2) ? size : -size};
    CAPTURE(round, now.rule.text(), old.exact, old.trials, now.exact, now.trials);

    const std::set<int> failing = failing_values(old, now);
    bool is_false = false;
    for (int a = 0; a < 2 * kSweptCases; a += 2) {
      CAPTURE(a);
      const std::optional<bool> due = must_fail(old, now, a);
      if (due == true) REQUIRE(failing.contains(a));
      if (due == false && old.is_exact() && now.is_exact() && !rule.mechanic.has_jackpot) {
        REQUIRE_FALSE(failing.contains(a));
      }
      is_false = is_false || (due == false && failing.contains(a));
    }
    alarms += is_false ? 1 : 0;
  }
  CHECK(alarms <= most_false_alarms(rounds, kDiffAlpha));
}

TEST_CASE("diff of a solved run and a sample that missed its jackpot stays within alpha",
          "[long]") {
  std::size_t alarms = 0;
  const std::size_t rounds = planted_rounds(10, 200);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    const ModelledRule rule =
        make_rule(pick, true, [](const Mechanic& one) { return one.has_jackpot; });
    const Version old{rule, round % 2 == 0, 5000, 2 * round};
    const Version now{rule, round % 2 != 0, 5000, 2 * round + 1};
    alarms += failing_values(old, now).empty() ? 0 : 1;
  }
  CHECK(alarms <= most_false_alarms(rounds, kDiffAlpha));
}

TEST_CASE("diff accepts a planted drift just within the tolerance, and none beyond") {
  for (std::size_t round = 0; round < planted_rounds(30, 1000); ++round) {
    Picker pick(round);
    const Version old{make_rule(pick, true, [](const Mechanic& one) {
      return one.is_chance && one.is_solved && one.quantity == "y";
    })};
    Version now = old;
    const int a = 2 * pick.between(0, kSweptCases - 1);
    now.rule.change = {1.0 * a, 1.0 * a, 1.0 * pick.between(1, 30)};
    const double move = now.truth(a).figure.value_or(0) - old.truth(a).figure.value_or(0);
    if (move < 1e-6) continue;
    CAPTURE(round, now.rule.text());
    REQUIRE(failing_values(old, now, 1.01 * move).empty());
    REQUIRE(failing_values(old, now, 0.99 * move) == std::set{a});
  }
}

}  // namespace truehit::test::modelled
