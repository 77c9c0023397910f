#include "engine/commands/fit/search/axis.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "engine/methods/reference/reference.h"
#include "engine/text/numbers.h"

namespace truehit::fitting {
namespace {

constexpr double kUnitsToOpenEnd = 1e6;  // how far a range without an end is searched

// The value that the scenario or the rule gives an input, if that does not depend on the row.
std::optional<double> usual_value(const Hypothesis& hypothesis, std::size_t input) {
  try {
    return effective_input(*hypothesis.rule, hypothesis.inputs, input);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Axis axis_for(Interval range, bool whole, std::optional<double> usual) {
  const double width = range.high - range.low;
  double centre = std::clamp(usual.value_or(1), range.low, range.high);
  if (std::isfinite(width) && centre != usual && width < kUnitsToOpenEnd)
    centre = range.low + width / 2;
  if (whole) centre = std::floor(centre);
  const double unit = std::min(centre == 0 ? 1 : std::abs(centre) / 2, width / 2);
  const double reach = std::min(std::max(unit, 1.0) * kUnitsToOpenEnd, whole ? 1e15 : 1e300);
  return {{std::isinf(range.low) ? centre - std::ceil(reach) : range.low,
           std::isinf(range.high) ? centre + std::ceil(reach) : range.high},
          centre,
          unit,
          whole};
}

int leading_place(double value) {
  return static_cast<int>(std::floor(std::log10(std::max(std::abs(value), 1e-280))));
}

// The multiple of 10^place that is `above` multiples past the last one at or below `value`. It has
// the bits that the same digits have in a rule.
double multiple_of_place(double value, int place, int above) {
  const auto units = static_cast<std::int64_t>(std::floor(value / std::pow(10.0, place)));
  return from_units(units + above, place);
}

}  // namespace

double Random::between(double low, double high) {
  return std::lerp(low, high, static_cast<double>(generator_() >> 11) * 0x1p-53);
}

double Axis::position_of(double value) const {
  return std::asinh(std::clamp((value - centre) / unit, -DBL_MAX, DBL_MAX));
}

double Axis::value_at(double position) const {
  return nearest(centre + unit * std::sinh(position));
}

double Axis::nearest(double value) const {
  return std::clamp(whole ? std::round(value) + 0.0 : value, range.low, range.high);
}

std::optional<double> Axis::round_number_between(double low, double high) const {
  const auto is_between = [&](double value) { return low < value && value < high; };
  // Rounding on the axis can put a value outside a gap that is tiny beside the centre.
  const auto at = [&](double share) {
    return std::clamp(value_at(std::lerp(position_of(low), position_of(high), share)), low, high);
  };
  const Interval middle{at(0.3), at(0.7)};
  const int first = leading_place(std::max(-middle.low, middle.high)) + 1;
  for (int place = first; place > first - 15 && (place >= 0 || !whole); --place) {
    const double value = multiple_of_place(middle.high, place, 0);
    if (middle.contains(value) && is_between(value)) return value;
  }
  const double halfway = nearest(low / 2 + high / 2);
  return is_between(halfway) ? std::optional(halfway) : std::nullopt;
}

Dimension::Dimension(const Hypothesis& hypothesis, const Unknown& unknown)
    : allowed(unknown.range) {
  const ScalarType& type = hypothesis.rule->inputs[unknown.input].type;
  const std::optional<double> given = usual_value(hypothesis, unknown.input);
  if (type.kind == ScalarType::Kind::kBool) values = {0, 1};
  if (type.kind == ScalarType::Kind::kChoice)
    values.assign(type.choices.begin(), type.choices.end());
  if (is_number()) axis = axis_for(unknown.range, type.kind == ScalarType::Kind::kInt, given);
  usual = is_number() ? axis.centre : given.value_or(values.front());
}

std::optional<double> Dimension::far_end_near(double value) const {
  if (!is_number()) return std::nullopt;
  if (std::isinf(allowed.low) && value < (usual + axis.range.low) / 2) return axis.range.low;
  if (std::isinf(allowed.high) && value > (usual + axis.range.high) / 2) return axis.range.high;
  return std::nullopt;
}

double Dimension::value_count() const {
  if (!is_number()) return static_cast<double>(values.size());
  return axis.whole ? allowed.high - allowed.low + 1 : HUGE_VAL;
}

double Dimension::draw(Random& random) const {
  if (!is_number()) return values[random.below(values.size())];
  const bool is_bounded = allowed.high - allowed.low < kUnitsToOpenEnd;
  if (!is_bounded || random.chance(0.3)) {
    const double size = usual == 0 ? 1 : usual;
    double value = usual + axis.unit * std::sinh(random.between(-3, 3));
    if (random.chance(0.65)) {
      value = size * std::pow(10.0, random.between(axis.whole ? -1 : -4, 3));
      if (random.chance(usual == 0 ? 0.4 : 0.1)) value = -value;
    }
    if (!is_bounded || axis.range.contains(value)) return axis.nearest(value);
  }
  return axis.nearest(random.between(allowed.low, allowed.high));
}

std::vector<double> round_numbers_near(double value) {
  std::vector<double> found;
  for (int digits = 1; digits <= 4; ++digits) {
    for (const int above : {0, 1}) {
      const double round = multiple_of_place(value, leading_place(value) + 1 - digits, above);
      if (std::ranges::count(found, round) == 0) found.push_back(round);
    }
  }
  return found;
}

}  // namespace truehit::fitting
