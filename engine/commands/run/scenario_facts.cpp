#include "engine/commands/run/scenario_facts.h"

#include <set>

namespace truehit {
namespace {

std::set<std::size_t> inputs_set_by(const Scenario& scenario) {
  std::set<std::size_t> inputs;
  const auto add = [&](const std::vector<Assignment>& assignments) {
    for (const Assignment& assignment : assignments) inputs.insert(assignment.input);
  };
  add(scenario.assignments);
  add(scenario.overrides);
  for (const CaseEntry& entry : scenario.entries) {
    add(entry.assignments);
    for (const Axis& axis : entry.axes) inputs.insert(axis.input());
  }
  return inputs;
}

}  // namespace

ScenarioFacts describe_scenario(const Scenario& scenario) {
  const Rule& rule = *scenario.rule;
  ScenarioFacts facts{scenario.name, scenario.description, rule.name, rule.sources};
  const auto add_text = [&](const std::string& text, const std::vector<Symbol>& choices) {
    facts.case_text += text;
    for (const Symbol choice : choices) facts.case_text += rule.symbols[choice];
  };
  for (const CaseEntry& entry : scenario.entries) {
    GroupFacts& group = facts.groups.emplace_back();
    group.name = entry.name.empty() ? scenario.name : scenario.name + "/" + entry.name;
    group.cases = entry.case_count;
    for (const Axis& axis : entry.axes) {
      group.axes.push_back({rule.inputs[axis.input()].name, axis.size()});
    }
    add_text(entry.note, {});
  }
  for (const std::size_t index : inputs_set_by(scenario)) {
    const Input& input = rule.inputs[index];
    facts.inputs.push_back(input.name);
    add_text(input.name, input.type.choices);
    for (const Field& field : input.fields) add_text(field.name, field.type.choices);
  }
  for (const Output& output : rule.outputs) add_text(output.name, output.choices);
  return facts;
}

}  // namespace truehit
