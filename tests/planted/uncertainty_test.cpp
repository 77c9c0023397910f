#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/planted/modelled_rule.h"
#include "tests/planted/rounds.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit::test::modelled {
namespace {

constexpr Interval kNoSpan{HUGE_VAL, -HUGE_VAL};

Uncertainty uncertainty_of(const ModelledRule& rule, std::uint64_t trials, std::size_t seed) {
  const std::string members = fmt::format(R"("trials": {}, "seed": {})", trials, seed);
  return run_scenario(rule.text(), members, {.uncertainty = true}, {.threads = 1})
      .cases.at(0)
      .uncertainty.value_or(Uncertainty{});
}

const UncertainFigure& figure_of(const Uncertainty& found) {
  const auto figure = std::ranges::find_if(found.figures, [](const UncertainFigure& one) {
    return one.choice.empty() || one.choice == "hit";
  });
  REQUIRE(figure != found.figures.end());
  return *figure;
}

FigureRange effect_of(const UncertainFigure& figure, const std::string& name) {
  const auto effect = std::ranges::find(figure.effects, name, &ConstantEffect::name);
  return effect == figure.effects.end() ? FigureRange{figure.value, figure.value} : effect->range;
}

void stretch(Interval& span, double value) {
  span = {std::min(span.low, value), std::max(span.high, value)};
}

void check_range(const FigureRange& range, Interval truth, double error) {
  REQUIRE_THAT(range.low.value_or(HUGE_VAL), WithinAbs(truth.low, error));
  REQUIRE_THAT(range.high.value_or(HUGE_VAL), WithinAbs(truth.high, error));
}

// The figures between two levels.
Interval figures_between(const Mechanic& mechanic, double low, double high) {
  Interval span = kNoSpan;
  for (const double level : {low, high}) {
    stretch(span, mechanic.truth(std::clamp(level, 0.0, 100.0)).figure.value_or(0));
  }
  return span;
}

}  // namespace

TEST_CASE("uncertainty gives the true range over whole constants, alone and together") {
  for (std::size_t round = 0; round < planted_rounds(60, 2000); ++round) {
    Picker pick(round);
    const ModelledRule rule =
        make_rule(pick, true, [](const Mechanic& one) { return one.is_solved; });
    if (!rule.truth(rule.usual_a, rule.usual_b).is_sound()) continue;
    Interval joint = kNoSpan;
    Interval by_a = kNoSpan;
    Interval by_b = kNoSpan;
    bool is_cut_off = false;
    bool lacks_figure = false;
    for (int a = 0; a <= rule.most_a; ++a) {
      for (int b = 0; b <= kMostB; ++b) {
        const Truth truth = rule.truth(a, b);
        is_cut_off = is_cut_off || truth.is_cut_off();
        lacks_figure = lacks_figure || !truth.figure;
        if (!truth.is_sound()) continue;
        stretch(joint, truth.figure.value_or(0));
        if (b == rule.usual_b) stretch(by_a, truth.figure.value_or(0));
        if (a == rule.usual_a) stretch(by_b, truth.figure.value_or(0));
      }
    }
    CAPTURE(round, rule.text());
    const Uncertainty found = uncertainty_of(rule, 0, round);
    const UncertainFigure& figure = figure_of(found);
    const double error = 3e-9 * rule.mechanic.scale;
    check_range(figure.joint, joint, error);
    check_range(effect_of(figure, "a"), by_a, error);
    check_range(effect_of(figure, "b"), by_b, error);
    REQUIRE((found.cut_off > 0) == is_cut_off);
    REQUIRE((found.refused > 0) == lacks_figure);
  }
}

// The range must be that of the levels, to within `miss` of a level and the noise of a simulation.
TEST_CASE("uncertainty comes close to the true range over a real constant, or by simulation") {
  for (std::size_t round = 0; round < planted_rounds(24, 1000); ++round) {
    Picker pick(round);
    const ModelledRule rule =
        make_rule(pick, false, [](const Mechanic& one) { return one.is_total; });
    Interval levels = kNoSpan;
    for (int step = 0; step <= 2000; ++step) {
      for (int b = 0; b <= kMostB; ++b) stretch(levels, rule.level(rule.most_a * step / 2000, b));
    }
    CAPTURE(round, rule.text());
    const Uncertainty found = uncertainty_of(rule, 10'000, round);
    const UncertainFigure& figure = figure_of(found);
    REQUIRE((figure.basis == Basis::kSimulation) == !(rule.mechanic.is_solved || rule.has_formula));
    const double noise = (figure.basis == Basis::kSimulation ? 0.04 : 3e-9) * rule.mechanic.scale;
    const double miss = std::min(1.0, (levels.high - levels.low) / 2);
    const Interval outer = figures_between(rule.mechanic, levels.low - 0.2, levels.high + 0.2);
    const Interval inner = figures_between(rule.mechanic, levels.low + miss, levels.high - miss);
    const Interval range{figure.joint.low.value_or(HUGE_VAL), figure.joint.high.value_or(HUGE_VAL)};
    REQUIRE(range.low >= outer.low - noise);
    REQUIRE(range.low <= inner.low + noise);
    REQUIRE(range.high >= inner.high - noise);
    REQUIRE(range.high <= outer.high + noise);
  }
}

}  // namespace truehit::test::modelled
