#include "tests/planted/modelled_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace truehit::test::modelled {
namespace {

// Each curve is written twice, in the same order of operations, since a floor can turn on a last
// bit.
void choose_curve(Picker& pick, ModelledRule& rule) {
  const double gain = std::round(100.0 * pick.between(90, 130) / rule.most_a) / 100;
  const double mark = pick.between(25, 75);
  const double width = pick.between(7, 23);
  const auto set = [&](const std::string& text, const auto& curve) {
    rule.curve_text = fmt::format(fmt::runtime(text), fmt::format("{} * a", gain), mark, width);
    rule.curve = [=](double a, double b) { return curve(gain * a, b); };
  };
  switch (pick.between(0, 6)) {
    case 0: return set("{0} - 3 * b", [](double x, double b) { return x - 3 * b; });
    case 1:
      return set("{2} * floor({0} / {2}) + b",
                 [=](double x, double b) { return width * std::floor(x / width) + b; });
    case 2:
      return set("clamp({0} - 20 + b, {2}, 85)",
                 [=](double x, double b) { return std::clamp(x - 20 + b, width, 85.0); });
    case 3:
      return set("97.5 - abs({0} - {1} - 4 * b)",
                 [=](double x, double b) { return 97.5 - std::abs(x - mark - 4 * b); });
    case 4:
      return set("mod(floor({0}), {1}) + 5 * b",
                 [=](double x, double b) { return std::fmod(std::floor(x), mark) + 5 * b; });
    case 5:
      return set("if {0} < {1} then {2} else 110 - {0} / 2 - 4 * b",
                 [=](double x, double b) { return x < mark ? width : 110 - x / 2 - 4 * b; });
    default:
      return set("({0} - {1}) * ({0} - {1}) / 60 + b",
                 [=](double x, double b) { return (x - mark) * (x - mark) / 60 + b; });
  }
}

std::string bumped_text(const std::string& level, const Bump& bump) {
  if (bump.size == 0) return "clamp(" + level + ", 0, 100)";
  return fmt::format("clamp({} + (if a >= {} and a <= {} then {} else 0), 0, 100)", level,
                     bump.from, bump.to, bump.size);
}

double bumped(double level, const Bump& bump, double a) {
  return std::clamp(level + (a >= bump.from && a <= bump.to ? bump.size : 0), 0.0, 100.0);
}

}  // namespace

std::string ModelledRule::text() const {
  std::string text = fmt::format(
      "input a: {0} 0..{1} = {2} within 0..{1}\ninput b: int 0..{3} = {4} within 0..{3}\n"
      "let level = {5}\n{6}\n",
      is_whole ? "int" : "real", most_a, usual_a, kMostB, usual_b,
      bumped_text('(' + curve_text + ')', change), mechanic.text);
  if (!has_formula) return text;
  return text + fmt::format("let claimed = {}\nformula y = {}\n", bumped_text("level", slip),
                            mechanic.formula);
}

double ModelledRule::level(double a, double b) const {
  return bumped(curve(a, b), change, a);
}

double ModelledRule::claimed_level(double a, double b) const {
  return bumped(level(a, b), slip, a);
}

double ModelledRule::any_a(Picker& pick) const {
  return is_whole ? pick.between(0, static_cast<int>(most_a))
                  : most_a * pick.between(0, 9973) / 9973;
}

ModelledRule make_rule(Picker& pick, bool is_whole,
                       const std::function<bool(const Mechanic&)>& suits) {
  ModelledRule rule{.is_whole = is_whole};
  rule.most_a = is_whole ? pick.between(12, 60) : pick.between(1, 16) / 4.0;
  rule.usual_a = rule.any_a(pick);
  rule.usual_b = pick.between(0, kMostB);
  choose_curve(pick, rule);
  rule.mechanic = make_mechanic(pick);
  while (suits && !suits(rule.mechanic)) rule.mechanic = make_mechanic(pick);
  rule.has_formula = pick.one_in(2) && !rule.mechanic.formula.empty();
  return rule;
}

// The least count that a binomial passes with a chance below one in 10,000.
std::size_t most_false_alarms(std::size_t rounds, double alpha) {
  const auto n = static_cast<double>(rounds);
  double log_chance = n * std::log1p(-alpha);
  double below = 0;
  for (std::size_t count = 0; count < rounds; ++count) {
    below += std::exp(log_chance);
    if (below > 1 - 1e-4) return count;
    const auto k = static_cast<double>(count);
    log_chance += std::log((n - k) / (k + 1) * alpha / (1 - alpha));
  }
  return rounds;
}

}  // namespace truehit::test::modelled
