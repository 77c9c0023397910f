#include "engine/evaluate/describe.h"

#include "engine/text/numbers.h"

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

}  // namespace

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

std::string value_text(const ScalarValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  return std::get<std::string>(value);
}

}  // namespace truehit
