#include "engine/scenario/scenario.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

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

std::string id_of(const Scenario& scenario, const CaseEntry& entry, std::size_t index) {
  const Rule& rule = *scenario.rule;
  std::string id = scenario.entry_id(entry);
  if (entry.axes.empty()) return id;

  std::vector<Assignment> swept = swept_assignments(entry, index, false);
  std::ranges::sort(swept, {}, [&](const Assignment& assignment) {
    return std::string_view(rule.inputs[assignment.input].name);
  });
  id += '[';
  for (const Assignment& assignment : swept) {
    const Input& input = rule.inputs[assignment.input];
    id += input.name + '=';
    id += input_text(rule, input, assignment.value) + ',';
  }
  id.back() = ']';
  return id;
}

// It has no claims yet.
Case case_of(const Scenario& scenario, const CaseEntry& entry, std::size_t index) {
  Case made{.id = id_of(scenario, entry, index),
            .inputs = Inputs(scenario.rule->inputs.size()),
            .trials = entry.trials.value_or(kDefaultTrials),
            .trials_are_default = !entry.trials,
            .budget_share = entry.budget_share,
            .seed = scenario.seed,
            .note = entry.note};
  for (const std::vector<Assignment>* layer :
       {&scenario.assignments, &entry.assignments, &scenario.overrides}) {
    for (const Assignment& assignment : *layer) made.inputs[assignment.input] = assignment.value;
  }
  // An axis that a later layer overrules was dropped when the scenario was read.
  for (Assignment& assignment : swept_assignments(entry, index, true)) {
    made.inputs[assignment.input] = std::move(assignment.value);
  }
  return made;
}

// The inputs that move with the axis keep their values there.
Axis axis_at(const Rule& rule, const Axis& axis, const InputValue& value) {
  const Axis one(axis.input(), std::vector{value});
  return axis.leads() ? axis.narrowed_to(rule, one) : one;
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
  return id_of(*this, entry, index);
}

Case Scenario::make_case(std::size_t index) const {
  const std::size_t entry_index = entry_of_case(*this, index);
  const CaseEntry& entry = entries[entry_index];
  Case made = case_of(*this, entry, index);
  made.entry = entry_index;
  // A claim that every case is above one of them is about the others.
  for (const auto& claim : claims) {
    if (!claim->is_between_cases() || claim->written != entry.name) made.claims.push_back(claim);
  }
  made.claims.insert(made.claims.end(), entry.claims.begin(), entry.claims.end());
  return made;
}

Case Scenario::counterpart(const Case& own, const std::string& entry_name) const {
  const auto found = compared.find(entry_name);
  const std::string start = "a claim compares it with " + backticked(entry_name);
  if (found == compared.end()) throw InputError(start + ", which is left out of this run.");
  CaseEntry entry = found->second;
  for (Axis& axis : entry.axes) {
    const std::optional<InputValue>& value = own.inputs[axis.input()];
    if (!value) {
      throw InputError(start + ", which sweeps " + backticked(rule->inputs[axis.input()].name) +
                           ", so that name stands for several cases.",
                       "Set or sweep that input here too.");
    }
    if (!axis.has(*value)) {
      const Input& input = rule->inputs[axis.input()];
      throw InputError(start + ", which has no case with " +
                           backticked(input.name + '=' + input_text(*rule, input, *value)) + ".",
                       "Sweep the same values in both.");
    }
    axis = axis_at(*rule, axis, *value);
  }
  entry.case_count = 1;
  return case_of(*this, entry, entry.first_case);
}

CaseEntry Scenario::entry_of_one_case(std::size_t index) const {
  CaseEntry entry = entries[entry_of_case(*this, index)];
  const std::vector<Assignment> swept = swept_assignments(entry, index, false);
  for (std::size_t i = 0; i < swept.size(); ++i) {
    entry.axes[i] = axis_at(*rule, entry.axes[i], swept[i].value);
  }
  return entry;
}

void Scenario::renumber() {
  std::size_t cases = 0;
  for (CaseEntry& entry : entries) {
    entry.first_case = cases;
    entry.case_count = 1;
    for (const Axis& axis : entry.axes) entry.case_count *= axis.size();
    cases += entry.case_count;
  }
}

}  // namespace truehit
