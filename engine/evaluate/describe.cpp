#include "engine/evaluate/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/json_writer.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

using Cursor = std::vector<double>::const_iterator;

// Reads from `cell` a value that is `depth` lists deep in the scalars or records of an input or a
// field.
template <class Declaration>
PlainValue describe_cells(const Rule& rule, const Declaration& declared, std::uint32_t depth,
                          Cursor& cell) {
  if (depth > 0) {
    PlainList list(static_cast<std::size_t>(*cell++));
    for (PlainValue& element : list) element = describe_cells(rule, declared, depth - 1, cell);
    return list;
  }
  if (declared.fields.empty()) return describe_scalar(rule, declared.type, *cell++);
  PlainRecord record;
  record.reserve(declared.fields.size());
  for (const Field& field : declared.fields) {
    if (*cell == kLeftOut) {
      ++cell;
    } else {
      record.push_back({field.name, describe_cells(rule, field, field.depth, cell)});
    }
  }
  return record;
}

}  // namespace

bool NamedInput::operator==(const NamedInput& other) const {
  return name == other.name && value == other.value;
}

ScalarValue describe_scalar(const Rule& rule, const ScalarType& type, double value) {
  if (type.kind == ScalarType::Kind::kBool) return value != 0;
  if (type.kind == ScalarType::Kind::kChoice) return rule.symbols[static_cast<Symbol>(value)];
  return value;
}

PlainValue describe_input(const Rule& rule, const Input& input, const InputValue& value) {
  if (!input.is_list()) return describe_scalar(rule, input.type, value.scalar);
  PlainList list;
  for (Cursor cell = value.cells.begin(); cell != value.cells.end();) {
    list.push_back(describe_cells(rule, input, input.depth - 1, cell));
  }
  return list;
}

std::vector<NamedInput> describe_inputs(const Rule& rule, const Inputs& inputs) {
  std::vector<NamedInput> described;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (!inputs[index]) continue;
    const Input& input = rule.inputs[index];
    described.push_back({input.name, describe_input(rule, input, *inputs[index])});
  }
  return described;
}

std::string value_text(const ScalarValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  return std::get<std::string>(value);
}

std::string plain_text(const PlainValue& value) {
  if (const auto* scalar = std::get_if<ScalarValue>(&value)) return value_text(*scalar);
  std::vector<std::string> parts;
  if (const auto* list = std::get_if<PlainList>(&value)) {
    parts.reserve(list->size());
    for (const PlainValue& element : *list) parts.push_back(plain_text(element));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const NamedInput& field : std::get<PlainRecord>(value)) {
    parts.push_back(fmt::format("{}: {}", field.name, plain_text(field.value)));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

void write_plain(JsonWriter& json, const PlainValue& value) {
  if (const auto* scalar = std::get_if<ScalarValue>(&value)) {
    json.value(*scalar);
  } else if (const auto* list = std::get_if<PlainList>(&value)) {
    json.open_array();
    for (const PlainValue& element : *list) write_plain(json, element);
    json.close_array();
  } else {
    json.open_object();
    for (const NamedInput& field : std::get<PlainRecord>(value)) {
      write_plain(json.key(field.name), field.value);
    }
    json.close_object();
  }
}

}  // namespace truehit
