#include "engine/methods/program/bind.h"

#include <string_view>
#include <utility>

#include "engine/methods/program/binder.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit {
namespace program {

Binder::Binder(const Rule& rule, const Inputs& inputs, Draws draws)
    : rule_(rule), inputs_(inputs), builder_(rule, draws), input_values_(rule.inputs.size()) {
  stack_.reserve(rule.slots + 64);
  stack_.resize(rule.slots);
}

Program Binder::whole_rule() {
  run(rule_.body);
  Program program = builder_.finish();
  // A refusal in a branch that ranges proved dead is gone by now.
  for (const Check& check : program.checks) {
    if (check.kind == Check::Kind::kRefusal) throw InputError(refusals_[check.refusal]);
  }
  for (std::uint32_t i = 0; i < input_values_.size(); ++i) {
    if (input_values_[i]) program.inputs_read.push_back(i);
  }
  return program;
}

// Called wherever work can multiply: at each call and each pass of a loop.
void Binder::count_steps(std::size_t steps, Position at) {
  // Folded work leaves no instructions behind, and is cheap, so it has a higher limit.
  constexpr std::size_t kMaxSteps = 30 * kMaxOperations;
  steps_ += steps;
  if (steps_ > kMaxSteps || builder_.size() > kMaxOperations || lists_.size() > kMaxOperations) {
    throw too_many_operations_error(rule_, at);
  }
}

Value Binder::input(const Expr& expr) {
  if (const std::optional<Value>& value = input_values_[expr.index]) return *value;
  const Input& declared = rule_.inputs[expr.index];
  const std::optional<InputValue>& given = inputs_[expr.index];
  Value value;
  if (given && declared.is_list()) {
    std::vector<Value> cells;
    cells.reserve(given->cells.size());
    for (const double cell : given->cells) cells.push_back({cell});
    value = add_list(cells, declared.fields.size(), expr.at);
  } else if (given) {
    value = {given->scalar};
  } else {
    const std::size_t size_before = builder_.size();
    value = default_of(declared, expr.at);
    // Only a fault leaves instructions. It belongs to this branch, so the value is not cached.
    if (builder_.size() != size_before) return value;
  }
  input_values_[expr.index] = value;
  return value;
}

Value Binder::default_of(const Input& declared, Position read_at) {
  if (!declared.default_value) {
    const Value unknown = refuse(missing_input_error(rule_, read_at, declared), read_at);
    return declared.is_list() ? add_list({}, 0, read_at) : unknown;
  }
  count_steps(declared.default_value->slots, read_at);
  const std::size_t caller = std::exchange(frame_, stack_.size());
  stack_.resize(frame_ + declared.default_value->slots);
  const Value value = bind(declared.default_value->value);
  stack_.resize(std::exchange(frame_, caller));
  if (declared.is_list() || !value.known() || fits(declared.type, value.number)) return value;
  return refuse(bad_default_error(rule_, declared, value.number), read_at);
}

// Inside a branch, a refusal is put off and gives a dummy value, since the branch may prove dead.
Value Binder::refuse(const InputError& error, Position at) {
  if (builder_.is_unconditional()) throw InputError(error);
  // An error holds a line of the rule, so errors are charged by their size.
  count_steps(10 * std::string_view(error.what()).size(), at);
  builder_.check({Check::Kind::kRefusal, static_cast<std::uint32_t>(refusals_.size())}, {}, {}, at);
  refusals_.push_back(error);
  return {};
}

Value Binder::add_list(std::span<const Value> cells, std::size_t fields, Position at) {
  count_steps(4 * cells.size(), at);
  lists_.push_back({cells_.size(), fields == 0 ? cells.size() : cells.size() / fields, fields});
  cells_.insert(cells_.end(), cells.begin(), cells.end());
  return {static_cast<double>(lists_.size() - 1)};
}

Value Binder::element(const List& list, std::size_t index) const {
  if (list.fields == 0) return cells_[list.first + index];
  return {static_cast<double>(list.first + index * list.fields)};
}

}  // namespace program

Program bind_case(const Rule& rule, const Inputs& inputs, Draws draws) {
  return program::Binder(rule, inputs, draws).whole_rule();
}

}  // namespace truehit
