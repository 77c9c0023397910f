#include "engine/evaluate/describe.h"

#include <set>

namespace truehit {
namespace {

RecordList describe_list(const Rule& rule, const Input& input, const std::vector<double>& cells) {
  RecordList records(cells.size() / input.fields.size());
  auto cell = cells.begin();
  for (std::vector<FieldValue>& record : records) {
    for (const Field& field : input.fields) {
      record.push_back({field.name, describe_scalar(rule, field.type, *cell++)});
    }
  }
  return records;
}

std::set<std::size_t> inputs_set_by(const Scenario& scenario) {
  std::set<std::size_t> inputs;
  const auto add = [&](const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) inputs.insert(setting.input);
  };
  add(scenario.settings);
  add(scenario.overrides);
  for (const CaseEntry& entry : scenario.entries) {
    add(entry.settings);
    for (const Axis& axis : entry.axes) inputs.insert(axis.input());
  }
  return inputs;
}

}  // namespace

ScenarioFacts describe_scenario(const Scenario& scenario) {
  const Rule& rule = *scenario.rule;
  ScenarioFacts facts{scenario.name, scenario.description, rule.name, rule.sources};
  for (const CaseEntry& entry : scenario.entries) {
    GroupFacts& group = facts.groups.emplace_back();
    group.name = entry.name.empty() ? scenario.name : scenario.name + "/" + entry.name;
    group.cases = entry.case_count;
    for (const Axis& axis : entry.axes) {
      group.axes.push_back({rule.inputs[axis.input()].name, axis.size()});
    }
  }
  for (const std::size_t input : inputs_set_by(scenario)) {
    facts.inputs.push_back(rule.inputs[input].name);
  }
  return facts;
}

ScalarValue describe_scalar(const Rule& rule, const ScalarType& type, double value) {
  if (type.kind == ScalarType::Kind::kBool) return value != 0;
  if (type.kind == ScalarType::Kind::kChoice) return rule.symbols[static_cast<Symbol>(value)];
  return value;
}

std::vector<NamedInput> describe_inputs(const Rule& rule, const Inputs& inputs) {
  std::vector<NamedInput> described;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (!inputs[index]) continue;
    const Input& input = rule.inputs[index];
    if (input.is_list()) {
      described.push_back({input.name, describe_list(rule, input, inputs[index]->cells)});
    } else {
      described.push_back({input.name, describe_scalar(rule, input.type, inputs[index]->scalar)});
    }
  }
  return described;
}

}  // namespace truehit
