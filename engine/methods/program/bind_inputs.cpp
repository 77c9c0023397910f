// The values of a case's inputs, as given or by default.
#include <algorithm>
#include <utility>

#include "engine/methods/program/binder.h"
#include "engine/rule/faults.h"

namespace truehit::program {
namespace {

double take_cell(std::span<const double>& cells) {
  return std::exchange(cells, cells.subspan(1)).front();
}

}  // namespace

Value Binder::input(const Expr& expr) {
  if (const std::optional<Value>& value = input_values_[expr.index]) return *value;
  const Input& declared = rule_.inputs[expr.index];
  const std::optional<InputValue>& given = inputs_[expr.index];
  const std::size_t size_before = builder_.size();
  Value value;
  if (given && declared.is_list()) {
    std::vector<Value> items;
    const std::uint32_t depth = std::max(declared.depth, 1U) - 1;
    for (std::span<const double> cells = given->cells; !cells.empty();) {
      items.push_back(given_value(depth, declared.fields, cells, expr.at));
    }
    value = lists_.at(expr.at).written(items);
  } else {
    value = given ? Value{given->scalar} : default_of(declared, expr.at);
  }
  // Only a fault leaves instructions. It belongs to this branch, so the value is not cached.
  if (builder_.size() == size_before) input_values_[expr.index] = value;
  return value;
}

Value Binder::default_of(const Input& declared, Position read_at) {
  if (!declared.default_value)
    return refuse(missing_input_error(rule_, read_at, declared), read_at);
  const Value value = in_own_frame(*declared.default_value, {}, read_at);
  const auto outside = declared.fields.empty() ? misfit(value, declared.type) : std::nullopt;
  return outside ? refuse(bad_default_error(rule_, declared, *outside), read_at) : value;
}

Value Binder::in_own_frame(const Formula& formula, std::span<const Value> first_slots,
                           Position read_at) {
  count_steps(formula.slots, read_at);
  const std::size_t caller = std::exchange(frame_, stack_.size());
  stack_.insert(stack_.end(), first_slots.begin(), first_slots.end());
  stack_.resize(frame_ + formula.slots);
  const Value value = bind(formula.value);
  stack_.resize(std::exchange(frame_, caller));
  return value;
}

// Takes one value, as InputValue::cells has it, from the front of `cells`.
Value Binder::given_value(std::uint32_t depth, const std::vector<Field>& fields,
                          std::span<const double>& cells, Position read_at) {
  if (depth == 0) {
    return fields.empty() ? Value{take_cell(cells)} : given_record(fields, cells, read_at);
  }
  std::vector<Value> items(static_cast<std::size_t>(take_cell(cells)));
  for (Value& item : items) item = given_value(depth - 1, fields, cells, read_at);
  return lists_.at(read_at).written(items);
}

Value Binder::given_record(const std::vector<Field>& fields, std::span<const double>& cells,
                           Position read_at) {
  std::vector<Value> values;
  values.reserve(fields.size());
  for (const Field& field : fields) {
    if (!field.default_formula || cells.front() != kLeftOut) {
      values.push_back(given_value(field.depth, field.fields, cells, read_at));
      continue;
    }
    take_cell(cells);
    const Value value = in_own_frame(*field.default_formula, values, read_at);
    const auto outside = field.fields.empty() ? misfit(value, field.type) : std::nullopt;
    values.push_back(outside ? refuse(bad_default_error(rule_, field, *outside), read_at) : value);
  }
  return lists_.at(read_at).written(values);
}

// The first scalar in a default that is outside its type.
std::optional<double> Binder::misfit(Value value, const ScalarType& type) {
  if (value.known() && !fits(type, value.number)) return value.number;
  for (const Run& run : lists_.read(value).runs) {
    if (const std::optional<double> outside = misfit(run.item, type)) return outside;
  }
  return std::nullopt;
}

}  // namespace truehit::program
