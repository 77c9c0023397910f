#include "engine/report/run/sweep_axis.h"

#include <algorithm>

#include "engine/report/run/size_budget.h"
#include "engine/text/strings.h"

namespace truehit::report {

const ScalarValue* scalar_input(const CaseResult& result, const std::string& name) {
  const auto input = std::ranges::find(result.inputs, name, &NamedInput::name);
  return input == result.inputs.end() ? nullptr : std::get_if<ScalarValue>(&input->value);
}

std::vector<AxisFacts> varying_axes(const GroupFacts& group, const CaseResult& first) {
  std::vector<AxisFacts> varying;
  for (const AxisFacts& axis : group.axes) {
    if (axis.size == 1) continue;
    if (scalar_input(first, axis.name) == nullptr) return {};
    varying.push_back(axis);
  }
  return varying;
}

std::optional<std::size_t> SweepAxis::place_of(const CaseResult& result) {
  constexpr std::size_t kWidestLabel = 24;
  const ScalarValue* value = scalar_input(result, axis.name);
  if (value == nullptr) return std::nullopt;
  const auto [entry, is_new] = places.try_emplace(value_text(*value));
  if (is_new && survives_thinning(places.size() - 1, axis.size, most)) {
    entry->second = labels.size();
    labels.push_back(shortened(printable(entry->first), kWidestLabel));
  }
  return entry->second;
}

}  // namespace truehit::report
