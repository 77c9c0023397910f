#include "engine/commands/run/constant_values.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "engine/evaluate/evidence.h"

namespace truehit {

// An open end is always followed as far as it goes, since a staircase may rise after any plateau.
std::vector<double> values_towards(const Input& input, double start, double end, bool open) {
  constexpr int kStepsToKnownEnd = 4;
  std::vector<double> values{start};
  if (open) {
    const double unit = std::copysign(start == 0 ? 1 : start, end - start);
    for (double far = 0.125; std::abs(far * unit) < std::abs(end - start) / 1.5;) {
      values.push_back(start + far * unit);
      far *= far < 1024 ? 2 : 32;
    }
  } else {
    for (int step = 1; step < kStepsToKnownEnd; ++step) {
      values.push_back(std::lerp(start, end, static_cast<double>(step) / kStepsToKnownEnd));
    }
  }
  values.push_back(end);
  if (input.type.kind != ScalarType::Kind::kReal) {
    for (double& value : values) value = end > start ? std::floor(value) : std::ceil(value);
  }
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<double> values_across(const Input& input, Interval span, int steps) {
  std::vector<double> values(steps + 1);
  for (int step = 0; step <= steps; ++step) {
    const double value = std::lerp(span.low, span.high, static_cast<double>(step) / steps);
    values[step] = input.type.kind == ScalarType::Kind::kReal ? value : std::round(value);
  }
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<double> values_beside_peak(const Input& input,
                                       const std::map<double, std::optional<double>>& heights) {
  const std::optional<double> top =
      std::ranges::max_element(heights, {}, [](const auto& entry) { return entry.second; })->second;
  if (!top) return {};
  const auto is_top = [&](const auto& entry) {
    return entry.second && *top - *entry.second <= analytic_slack(std::abs(*top));
  };
  const auto first = std::ranges::find_if(heights, is_top);
  const auto past = std::find_if_not(first, heights.end(), is_top);
  // Two equal heights may stand astride a peak, but three are a plateau.
  if (std::distance(first, past) > 2) return {};
  std::vector<double> values;
  auto low = first == heights.begin() ? first : std::prev(first);
  for (; low != past && std::next(low) != heights.end(); ++low) {
    double middle = std::midpoint(low->first, std::next(low)->first);
    if (input.type.kind != ScalarType::Kind::kReal) middle = std::floor(middle);
    if (!heights.contains(middle)) values.push_back(middle);
  }
  return values;
}

}  // namespace truehit
