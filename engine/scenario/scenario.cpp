#include "engine/scenario/scenario.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "engine/scenario/values.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

std::size_t entry_of_case(const Scenario& scenario, std::size_t index) {
  const auto after = std::ranges::upper_bound(scenario.entries, index, {}, &CaseEntry::first_case);
  return after - scenario.entries.begin() - 1;
}

// A case's number within its entry is read as digits, one for each axis.
std::vector<Assignment> swept_assignments(const CaseEntry& entry, std::size_t index,
                                          bool with_followers) {
  std::vector<Assignment> swept;
  swept.reserve(entry.axes.size());
  std::size_t stride = entry.case_count;
  for (const Axis& axis : entry.axes) {
    stride /= axis.size();
    const std::size_t place = (index - entry.first_case) / stride % axis.size();
    swept.push_back({axis.input(), axis.value(place)});
    if (!with_followers) continue;
    for (const Axis& follower : axis.followers()) {
      swept.push_back({follower.input(), follower.value(place)});
    }
  }
  return swept;
}

}  // namespace

void check_case_count(double count, const Place& place) {
  if (count <= kMaxCases) return;
  const std::string shown =
      count < 1e15 ? count_text(static_cast<std::uint64_t>(count)) : "more than 1e15";
  throw InputError(
      place, "too many cases: this makes " + shown + ", and the limit is a million cases in a run.",
      "Sweep fewer values, or split the run.");
}

std::string Scenario::case_id(std::size_t index) const {
  const CaseEntry& entry = entries[entry_of_case(*this, index)];
  std::string id = name;
  if (!entry.name.empty()) id.append("/").append(entry.name);
  if (entry.axes.empty()) return id;

  std::vector<Assignment> swept = swept_assignments(entry, index, false);
  std::ranges::sort(swept, {}, [&](const Assignment& assignment) {
    return std::string_view(rule->inputs[assignment.input].name);
  });
  id += '[';
  for (const Assignment& assignment : swept) {
    const Input& input = rule->inputs[assignment.input];
    id += input.name + '=';
    id += input_text(*rule, input, assignment.value) + ',';
  }
  id.back() = ']';
  return id;
}

Case Scenario::make_case(std::size_t index) const {
  const std::size_t entry_index = entry_of_case(*this, index);
  const CaseEntry& entry = entries[entry_index];
  Case made{.id = case_id(index),
            .entry = entry_index,
            .inputs = Inputs(rule->inputs.size()),
            .trials = entry.trials.value_or(kDefaultTrials),
            .trials_are_default = !entry.trials,
            .budget_share = entry.budget_share,
            .seed = seed,
            .note = entry.note,
            .claims = claims};
  made.claims.insert(made.claims.end(), entry.claims.begin(), entry.claims.end());

  for (const std::vector<Assignment>* layer : {&assignments, &entry.assignments, &overrides}) {
    for (const Assignment& assignment : *layer) made.inputs[assignment.input] = assignment.value;
  }
  // An axis that a later layer overrules was dropped when the scenario was read.
  for (Assignment& assignment : swept_assignments(entry, index, true)) {
    made.inputs[assignment.input] = std::move(assignment.value);
  }
  return made;
}

}  // namespace truehit
