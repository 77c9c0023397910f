// A case's inputs, as plain data that needs no rule to be understood.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit {

class JsonWriter;

// A bool, a number or a choice.
using ScalarValue = std::variant<bool, double, std::string>;

struct PlainValue;
struct NamedInput;
using PlainList = std::vector<PlainValue>;
using PlainRecord = std::vector<NamedInput>;  // without the fields that a formula fills in

struct PlainValue : std::variant<ScalarValue, PlainList, PlainRecord> {
  using variant::variant;
};

// An input, or a field of a record.
struct NamedInput {
  std::string name;  // with its dots
  PlainValue value;

  bool operator==(const NamedInput& other) const;
};

ScalarValue describe_scalar(const Rule& rule, const ScalarType& type, double value);

PlainValue describe_input(const Rule& rule, const Input& input, const InputValue& value);

// The inputs that have a value, in the rule's order.
std::vector<NamedInput> describe_inputs(const Rule& rule, const Inputs& inputs);

// `true`, `20` or `torpedo`.
std::string value_text(const ScalarValue& value);

// The same, or `[30, 25]` or `[{type: 5, stars: 10}]`.
std::string plain_text(const PlainValue& value);

void write_plain(JsonWriter& json, const PlainValue& value);

}  // namespace truehit
