#include "engine/commands/explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/planted/modelled_rule.h"
#include "tests/planted/rounds.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit::test::modelled {
namespace {

Explanation explain_at(const ModelledRule& rule, double a, std::uint64_t trials,
                       const Settings& settings) {
  const MemoryFiles files({{"p.rule", rule.text()}});
  const ExplainRequest request{{{"p.rule"}, {fmt::format("a={}", a)}, trials}, {}, 3};
  return explain(request, settings, {.files = &files}).cases.at(0);
}

const Term& term_named(const Explanation& explanation, const std::string& name) {
  const auto found = std::ranges::find(explanation.terms, name, &Term::name);
  REQUIRE(found != explanation.terms.end());
  return *found;
}

// Its mean, or its share of hits.
double figure_of(const Term& term) {
  const auto hit = std::ranges::find(term.shares, "hit", &Share::choice);
  return (hit == term.shares.end() ? term.mean : hit->figure.best()).value_or(0);
}

void check_table(const Term& term, const Chances& chances) {
  if (chances.empty()) return;
  const std::vector<Outcome> table = term.distribution.value_or(DistributionResult{}).table;
  REQUIRE(term.fixed.has_value() == (chances.size() == 1));
  // The solver leaves off a loop's tail once it could move no figure.
  double sum = 0;
  for (const Outcome& outcome : table) {
    REQUIRE(chances.contains(outcome.value));
    REQUIRE(std::abs(outcome.probability - chances.at(outcome.value)) < 1e-12);
    sum += chances.at(outcome.value);
  }
  REQUIRE(sum > 1 - 1e-12);
}

void check_traces(const Explanation& explanation, double level, const Chances& chances) {
  REQUIRE(explanation.traced.traces.size() == 3);
  for (const Trace& trace : explanation.traced.traces) {
    REQUIRE(trace.steps.at(0).value.value_or(ShownValue{}).scalar == ScalarValue(level));
    for (const TraceStep& step : trace.steps) {
      if (step.kind != TraceStep::Kind::kOutput || chances.empty() || !step.value) continue;
      REQUIRE(chances.contains(std::get<double>(step.value->scalar)));
    }
  }
}

}  // namespace

TEST_CASE("explain gives each term its true value, and doubts a true one no more often than alpha",
          "[long]") {
  constexpr double kAlpha = 0.05;
  constexpr std::uint64_t kTrials = 10'000;
  std::size_t alarms = 0;
  const std::size_t rounds = planted_rounds(60, 2000);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    const ModelledRule rule = make_rule(pick, pick.one_in(2));
    const Mechanic& mechanic = rule.mechanic;
    const double a = rule.any_a(pick);
    const Truth truth = rule.truth(a, rule.usual_b);
    const std::uint64_t trials = pick.one_in(3) ? 0 : kTrials;
    const Settings settings{.threads = 1, .seed = round, .alpha = kAlpha};
    CAPTURE(round, rule.text(), a, trials);
    if (truth.is_faulty) {
      REQUIRE_THROWS_AS(explain_at(rule, a, trials, settings), InputError);
      continue;
    }
    const Explanation found = explain_at(rule, a, trials, settings);
    const double level = rule.level(a, rule.usual_b);
    REQUIRE(term_named(found, "level").fixed == ScalarValue(level));
    REQUIRE(found.cut_off == truth.is_cut_off());
    if (!mechanic.roll.empty()) check_table(term_named(found, "roll"), mechanic.roll);
    check_traces(found, level, truth.chances);

    const Term& y = term_named(found, "y");
    alarms += std::ranges::any_of(found.terms, &Term::differs) ? 1 : 0;
    Basis basis = trials > 0 ? Basis::kSimulation : Basis::kNothing;
    if (rule.has_formula && !y.differs) basis = Basis::kFormula;
    if (mechanic.is_solved) basis = truth.figure ? Basis::kExact : Basis::kNothing;
    // The range of a product can settle a comparison, with no need to solve it.
    if (mechanic.is_chance && y.fixed && (level == 0 || level == 100)) basis = Basis::kExact;
    REQUIRE(y.basis == basis);
    if (basis == Basis::kNothing) continue;
    const double error = basis == Basis::kSimulation ? 3 / std::sqrt(kTrials) : 1e-11;
    REQUIRE(std::abs(figure_of(y) - truth.figure.value_or(0)) < error * mechanic.scale);
    check_table(y, truth.chances);
  }
  CHECK(alarms <= most_false_alarms(rounds, kAlpha));
}

TEST_CASE("explain flags a wrong formula, and shows what the rule gives") {
  for (std::size_t round = 0; round < planted_rounds(30, 1000); ++round) {
    Picker pick(round);
    ModelledRule rule = make_rule(
        pick, true, [](const Mechanic& one) { return one.is_total && !one.formula.empty(); });
    const double a = rule.any_a(pick);
    rule.has_formula = true;
    rule.slip = {a, a, rule.level(a, rule.usual_b) < 50 ? 40.0 : -50.0};
    const double real = rule.truth(a, rule.usual_b).figure.value_or(0);
    const double claimed =
        rule.mechanic.truth(rule.claimed_level(a, rule.usual_b)).figure.value_or(0);
    const double noise = 0.03 * rule.mechanic.scale;
    if (std::abs(claimed - real) < (rule.mechanic.is_solved ? 1e-6 : 2 * noise)) continue;
    CAPTURE(round, rule.text(), a);
    const Explanation found = explain_at(rule, a, 10'000, {.threads = 1, .seed = round});
    const Term& y = term_named(found, "y");
    REQUIRE(y.differs);
    REQUIRE_THAT(y.refuted_formula.value_or(-99), WithinAbs(claimed, 1e-9));
    REQUIRE_THAT(figure_of(y), WithinAbs(real, rule.mechanic.is_solved ? 1e-9 : noise));
  }
}

}  // namespace truehit::test::modelled
