// A case's inputs, as plain data that needs no rule to be understood.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit {

// A bool, a number or a choice.
using ScalarValue = std::variant<bool, double, std::string>;

struct FieldValue {
  std::string name;
  ScalarValue value;

  bool operator==(const FieldValue&) const = default;
};

using RecordList = std::vector<std::vector<FieldValue>>;

struct NamedInput {
  std::string name;  // with its dots
  std::variant<ScalarValue, RecordList> value;

  bool operator==(const NamedInput&) const = default;
};

ScalarValue describe_scalar(const Rule& rule, const ScalarType& type, double value);

// The inputs that have a value, in the rule's order.
std::vector<NamedInput> describe_inputs(const Rule& rule, const Inputs& inputs);

// `true`, `20` or `torpedo`.
std::string value_text(const ScalarValue& value);

}  // namespace truehit
