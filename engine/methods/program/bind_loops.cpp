// Loops whose passes a draw decides, which stay loops in the program, and walks over ranges.
#include "engine/methods/program/binder.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::program {

// Binds `pass` once, as the body of a loop that carries `variables`.
void Binder::repeat(const LoopHead& head, std::span<const Variable> variables,
                    const std::function<Value()>& pass) {
  std::vector<Shape> carried(variables.size());
  std::vector<Shape*> learnt(variables.size());  // in the hindsight, for each list
  std::vector<Value> scalars;
  std::vector<Position> places;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const auto& [index, at, assignment] = variables[i];
    carried[i] = lists_.at(at).shape_of(stack_[index]);
    if (carried[i].is_list) {
      learnt[i] = &hindsight_.shapes[{assignment, carried[i].elements.size()}];
      carried[i].widen(*learnt[i]);
    }
    lists_.flatten(stack_[index], carried[i], scalars);
    places.resize(scalars.size(), at);
  }
  const auto set_variables = [&] {
    std::span<const Value> rest = scalars;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      stack_[variables[i].index] = lists_.at(variables[i].at).unflatten(carried[i], rest);
    }
  };

  builder_.begin_loop(head.enter, head.limit, scalars, places, head.at, head.ends);
  set_variables();
  const Value again = pass();
  scalars.clear();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const auto& [index, at, assignment] = variables[i];
    Shape needed = carried[i];
    if (learnt[i] != nullptr && needed.widen(lists_.at(at).shape_of(stack_[index]))) {
      learnt[i]->widen(needed);
      hindsight_.mistake = at;
    }
    lists_.flatten(stack_[index], carried[i], scalars);
  }
  builder_.end_loop(again, scalars);
  set_variables();
}

// Returns false if the range is sure to fail.
bool Binder::check_range(const Expr& range, Value low, Value high) {
  const bool known = low.known() && high.known();
  if (known && can_walk(low.number, high.number)) return true;
  builder_.check({Check::Kind::kRange}, low, high, range.at);
  return !known;
}

// `changed` gives the variables that a pass may change.
void Binder::walk_range(const Expr& range, const std::function<std::vector<Variable>()>& changed,
                        const Pass& pass) {
  const Value low = bind(range.operands[0]);
  const Value high = bind(range.operands[1]);
  if (!check_range(range, low, high)) return;
  if (low.known() && high.known()) {
    for (int i = 0; i <= high.number - low.number; ++i) {
      count_steps(1, range.at);
      if (pass({low.number + i}).is(0)) break;
    }
    return;
  }
  const Value enter = builder_.operation(Operator::kLessEqual, low, high, {});
  if (enter.is(0)) return;
  const std::size_t counter = stack_.size();
  stack_.push_back(low);
  std::vector<Variable> variables = changed();
  variables.push_back({counter, range.at});
  repeat({enter, kMaxLoopLimit, range.at, {{low, high}}}, variables, [&] {
    count_steps(1, range.at);
    const Value item = stack_[counter];
    const Value go_on = pass(item);
    const Value again = builder_.both(go_on, builder_.operation(Operator::kLess, item, high, {}));
    stack_[counter] = builder_.operation(Operator::kAdd, item, {1}, {});
    return again;
  });
  stack_.pop_back();
}

}  // namespace truehit::program
