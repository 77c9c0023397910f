#include <algorithm>

#include "engine/methods/program/binder.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::program {
namespace {

struct SlotUses {
  std::vector<std::uint32_t> assigned;
  std::vector<std::uint32_t> declared;
  std::size_t statements = 0;
};

void find_slot_uses(const Statement& statement, SlotUses& uses) {
  ++uses.statements;
  if (statement.kind == StatementKind::kAssign) uses.assigned.push_back(statement.index);
  if (statement.kind == StatementKind::kDeclare) uses.declared.push_back(statement.index);
  for (const Statement& inner : statement.body) find_slot_uses(inner, uses);
  for (const Statement& inner : statement.otherwise) find_slot_uses(inner, uses);
}

}  // namespace

void Binder::run(const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    count_steps(1, statement.at);
    switch (statement.kind) {
      case StatementKind::kDeclare:
      case StatementKind::kAssign: {
        const Value value = bind(statement.value);
        slot(statement.index) = value;
        break;
      }
      case StatementKind::kIf: run_if(statement); break;
      case StatementKind::kFor:
        iterate({.list = statement.value, .slot = statement.index, .loop = &statement});
        break;
      case StatementKind::kWhile: run_while(statement); break;
      case StatementKind::kRequire:
        if (bind(statement.value).is(0)) {
          refuse(unmet_requirement_error(rule_, statement), statement.at);
        }
        break;
      case StatementKind::kOutput: {
        const Value given = statement.given ? bind(*statement.given) : Value{1};
        builder_.set_output(statement.index, bind_where(given, statement.value), given);
        break;
      }
    }
  }
}

void Binder::run_if(const Statement& statement) {
  const Value condition = bind(statement.value);
  if (condition.known()) return run(condition.is(0) ? statement.otherwise : statement.body);
  const std::vector<std::size_t> variables = variables_changed_by(statement);
  const std::vector<Value> before = read_all(variables);
  const auto run_where = [&](Value where, const std::vector<Statement>& statements) {
    write_all(variables, before);
    builder_.begin_branch(where);
    run(statements);
    builder_.end_branch();
    return read_all(variables);
  };
  const std::vector<Value> if_true = run_where(condition, statement.body);
  const std::vector<Value> if_false = run_where(builder_.negation(condition), statement.otherwise);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    stack_[variables[i]] = builder_.select(condition, if_true[i], if_false[i]);
  }
}

void Binder::run_while(const Statement& statement) {
  std::uint32_t passes_left = statement.index;
  Value condition = bind(statement.value);
  // A loop that no draw can end is unrolled, which keeps its counters known.
  for (; !statement.value.random && condition.is(1) && passes_left > 0; --passes_left) {
    count_steps(1, statement.at);
    run(statement.body);
    condition = bind(statement.value);
  }
  if (condition.is(0)) return;
  if (passes_left == 0) {
    // An empty loop that asks for a second pass cuts off every trial that enters it.
    builder_.begin_loop(condition, 1, {}, statement.at);
    builder_.end_loop({1}, {});
    return;
  }
  const std::vector<std::size_t> variables = variables_changed_by(statement);
  std::vector<Value> values = read_all(variables);
  builder_.begin_loop(condition, passes_left, values, statement.at);
  write_all(variables, values);
  run(statement.body);
  const Value again = bind(statement.value);
  values = read_all(variables);
  builder_.end_loop(again, values);
  write_all(variables, values);
}

void Binder::iterate(const Iteration& iteration) {
  const Expr& list = iteration.list;
  if (list.kind != ExprKind::kRange) {
    const List items = lists_[static_cast<std::size_t>(bind(list).number)];
    for (std::size_t i = 0; i < items.size; ++i) {
      if (make_pass(iteration, element(items, i)).is(0)) break;
    }
    return;
  }
  const Value low = bind(list.operands[0]);
  const Value high = bind(list.operands[1]);
  const bool known = low.known() && high.known();
  if (known && can_walk(low.number, high.number)) {
    for (int i = 0; i <= high.number - low.number; ++i) {
      if (make_pass(iteration, {low.number + i}).is(0)) break;
    }
    return;
  }
  builder_.check({Check::Kind::kRange}, low, high, list.at);
  if (!known) iterate_drawn_range(iteration, low, high);
}

void Binder::iterate_drawn_range(const Iteration& iteration, Value low, Value high) {
  const Value enter = builder_.operation(Operator::kLessEqual, low, high, {});
  if (enter.is(0)) return;
  const std::vector<std::size_t> variables = iteration.loop != nullptr
                                                 ? variables_changed_by(*iteration.loop)
                                                 : std::vector{iteration.total};
  std::vector<Value> values = read_all(variables);
  values.push_back(low);
  builder_.begin_loop(enter, kMaxLoopLimit, values, iteration.list.at, {{low, high}});
  write_all(variables, values);
  const Value item = values.back();
  const Value go_on = make_pass(iteration, item);
  const Value again = builder_.both(go_on, builder_.operation(Operator::kLess, item, high, {}));
  values = read_all(variables);
  values.push_back(builder_.operation(Operator::kAdd, item, {1}, {}));
  builder_.end_loop(again, values);
  write_all(variables, values);
}

// Returns whether the next pass is wanted.
Value Binder::make_pass(const Iteration& iteration, Value item) {
  count_steps(1, iteration.list.at);
  slot(iteration.slot) = item;
  if (iteration.loop != nullptr) {
    run(iteration.loop->body);
    return {1};
  }
  const Expr& reduction = *iteration.reduction;
  const Value so_far = stack_[iteration.total];
  if (reduction.kind == ExprKind::kSum) {
    const Value value = bind(reduction.operands[1]);
    stack_[iteration.total] = builder_.operation(Operator::kAdd, so_far, value, reduction.at);
    return {1};
  }
  const Value holds = bind_where(builder_.negation(so_far), reduction.operands[1]);
  stack_[iteration.total] = builder_.either(so_far, holds);
  return builder_.negation(stack_[iteration.total]);
}

// The indices in stack_ of the variables from outside `statement` that it may assign to.
std::vector<std::size_t> Binder::variables_changed_by(const Statement& statement) {
  SlotUses uses;
  find_slot_uses(statement, uses);
  count_steps(uses.statements, statement.at);
  std::ranges::sort(uses.assigned);
  std::ranges::sort(uses.declared);
  std::vector<std::size_t> variables;
  for (const std::uint32_t index : uses.assigned) {
    const bool seen = !variables.empty() && variables.back() == frame_ + index;
    if (!seen && !std::ranges::binary_search(uses.declared, index)) {
      variables.push_back(frame_ + index);
    }
  }
  return variables;
}

std::vector<Value> Binder::read_all(const std::vector<std::size_t>& variables) const {
  std::vector<Value> values;
  values.reserve(variables.size() + 1);
  for (const std::size_t variable : variables) values.push_back(stack_[variable]);
  return values;
}

void Binder::write_all(const std::vector<std::size_t>& variables,
                       const std::vector<Value>& values) {
  for (std::size_t i = 0; i < variables.size(); ++i) stack_[variables[i]] = values[i];
}

}  // namespace truehit::program
