#include "engine/commands/fit/search/weights.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace truehit::fitting {
namespace {

// What the rule can give in a few situations, at a few values of the other unknowns.
struct Reach {
  std::vector<std::pair<std::size_t, double>> values;  // by table, and then ascending
  std::vector<double> chances;
};

std::optional<Reach> reach_at(const Likelihood& likelihood, std::span<const Point> points) {
  const std::vector<std::uint32_t>& situations = likelihood.group().situations;
  Reach reach;
  for (std::size_t i = 0; i < points.size(); ++i) {
    Inputs inputs = likelihood.predictor().inputs_at(likelihood.with_others(points[i]));
    const std::uint32_t situation = situations[i * situations.size() / points.size()];
    try {
      for (const Outcome& outcome : likelihood.predictor().chances_in(situation, inputs).table) {
        reach.values.emplace_back(i, outcome.value);
        reach.chances.push_back(outcome.probability);
      }
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
  return reach;
}

const std::pair<const double, Reach>& widest_of(const std::map<double, Reach>& reaches) {
  const auto size = [](const auto& tried) { return tried.second.values.size(); };
  return *std::ranges::max_element(reaches, {}, size);
}

// A value whose reach takes in that of every other, if the same reach comes with several chances.
std::optional<double> widest_value(const std::map<double, Reach>& reaches) {
  const Reach& widest = widest_of(reaches).second;
  std::vector<double> equals;
  bool weighs = false;
  for (const auto& [value, reach] : reaches) {
    if (!std::ranges::includes(widest.values, reach.values)) return std::nullopt;
    if (reach.values != widest.values) continue;
    equals.push_back(value);
    weighs = weighs || reach.chances != widest.chances;
  }
  return weighs ? std::optional(equals[equals.size() / 2]) : std::nullopt;
}

}  // namespace

void hold_weights(const Likelihood& likelihood, std::span<Dimension> dimensions) {
  constexpr std::size_t kSettings = 8;
  constexpr int kValues = 24;
  Random random;
  std::vector<Point> settings;
  for (std::size_t tries = 0; tries < 8 * kSettings && settings.size() < kSettings; ++tries) {
    Point point;
    for (const Dimension& dimension : dimensions)
      point.push_back(random.chance(0.5) ? dimension.usual : dimension.draw(random));
    if (reach_at(likelihood, {&point, 1})) settings.push_back(std::move(point));
  }
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (!dimensions[i].is_number()) continue;
    std::vector<Point> points = settings;
    std::map<double, Reach> reaches;
    const auto try_value = [&](double value) {
      for (Point& point : points) point[i] = value;
      if (std::optional<Reach> reach = reach_at(likelihood, points))
        reaches[value] = std::move(*reach);
    };
    for (int tries = 0; tries < kValues; ++tries) try_value(dimensions[i].draw(random));
    if (reaches.empty()) continue;
    // Of the draws from an open range, only one may be a chance between 0 and 1.
    const double widest = widest_of(reaches).first;
    for (const double share : {0.5, 0.75}) try_value(dimensions[i].axis.nearest(share * widest));
    if (const std::optional<double> value = widest_value(reaches)) dimensions[i].values = {*value};
  }
}

}  // namespace truehit::fitting
