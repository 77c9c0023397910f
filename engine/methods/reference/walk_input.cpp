// The values of a case's inputs: those given, and the defaults of inputs and of fields.
#include <algorithm>
#include <utility>

#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"

namespace truehit::reference {
namespace {

Value declared_scalar(const ScalarType& type, double number) {
  if (type.kind == ScalarType::Kind::kBool) return {ValueKind::kBool, number};
  return {type.kind == ScalarType::Kind::kChoice ? ValueKind::kChoice : ValueKind::kNumber, number};
}

double take_cell(std::span<const double>& cells) {
  return std::exchange(cells, cells.subspan(1)).front();
}

}  // namespace

double Walker::input(std::size_t index, Position read_at) {
  if (hooks_.inputs_read) hooks_.inputs_read->push_back(static_cast<std::uint32_t>(index));
  if (inputs_[index]) return inputs_[index]->scalar;
  // A constant was checked with the rule.
  const std::optional<Formula>& written = rule_.inputs[index].default_value;
  if (written && written->value.kind == ExprKind::kConstant) return written->value.number;
  return default_of(index, read_at).number();
}

const Value& Walker::list_input(std::size_t index, Position read_at) {
  if (hooks_.inputs_read) hooks_.inputs_read->push_back(static_cast<std::uint32_t>(index));
  const std::optional<InputValue>& given = inputs_[index];
  if (!given) return default_of(index, read_at);
  std::optional<Value>& seen = inputs_seen_[index];
  if (seen) return *seen;
  const Input& declared = rule_.inputs[index];
  std::vector<Value> elements;
  for (Cells cells = given->cells; !cells.empty();) {
    elements.push_back(read_cells(declared, std::max(declared.depth, 1U) - 1, cells));
  }
  return seen.emplace(Value::list(std::move(elements), nullptr));
}

const Value& Walker::default_of(std::size_t index, Position read_at) {
  std::optional<Value>& seen = inputs_seen_[index];
  if (seen) return *seen;
  const Input& declared = rule_.inputs[index];
  if (!declared.default_value) throw missing_input_error(quoted_parts(), read_at, declared);
  Value result = in_own_frame(*declared.default_value);
  check_default(declared, result, declared.default_value->value.at);
  return seen.emplace(std::move(result));
}

// Takes from `cells` one value that is `depth` lists deep in an input's or a field's elements.
template <class Declared>
Value Walker::read_cells(const Declared& declared, std::uint32_t depth, Cells& cells) {
  if (depth > 0) {
    std::vector<Value> elements(static_cast<std::size_t>(take_cell(cells)));
    for (Value& each : elements) each = read_cells(declared, depth - 1, cells);
    return Value::list(std::move(elements), nullptr);
  }
  if (declared.fields.empty()) return declared_scalar(declared.type, take_cell(cells));
  return read_record(declared.fields, cells);
}

Value Walker::read_record(std::span<const Field> fields, Cells& cells) {
  std::vector<Value> values;
  values.reserve(fields.size());
  for (const Field& field : fields) {
    if (field.default_formula && cells.front() == kLeftOut) {
      take_cell(cells);
      values.push_back(in_own_frame(*field.default_formula, values));
      check_default(field, values.back(), field.default_formula->value.at);
    } else {
      values.push_back(read_cells(field, field.depth, cells));
    }
  }
  return Value::record(std::move(values), fields);
}

// A record can only have come from an input, where it was checked.
template <class Declared>
void Walker::check_default(const Declared& declared, const Value& value, Position at) {
  check_limits(at);
  if (value.kind() == ValueKind::kList) {
    for (const Value& each : value.parts()) check_default(declared, each, at);
  } else if (is_scalar(value.kind()) && !fits(declared.type, value.number())) {
    throw bad_default_error(quoted_parts(), declared, value.number());
  }
}

}  // namespace truehit::reference
