#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/methods/program/binder.h"
#include "engine/rule/faults.h"
#include "engine/text/numbers.h"

namespace truehit::program {
namespace {

struct SlotUses {
  std::vector<const Statement*> assignments;
  std::vector<std::uint32_t> declared;
  std::size_t statements = 0;
};

void find_slot_uses(const Statement& statement, SlotUses& uses) {
  ++uses.statements;
  if (statement.kind == StatementKind::kAssign) uses.assignments.push_back(&statement);
  if (statement.kind == StatementKind::kDeclare) uses.declared.push_back(statement.index);
  for (const Statement& inner : statement.body) find_slot_uses(inner, uses);
  for (const Statement& inner : statement.otherwise) find_slot_uses(inner, uses);
}

InputError unended_loop_error(const Rule& rule, Position loop, std::uint64_t passes) {
  return {
      place_of(rule, loop),
      fmt::format("this loop had not ended after {} passes, when its trial went past the limit "
                  "on operations.",
                  count_text(passes)),
      "No draw can end it. Check that its body changes what its condition reads, or shorten it."};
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
      case StatementKind::kIf: run_branches(bind(statement.value), statement); break;
      case StatementKind::kFor: run_for(statement); break;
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

// Runs the statement's `body` where `condition` holds, and its `otherwise` elsewhere.
void Binder::run_branches(Value condition, const Statement& statement) {
  if (condition.known()) return run(condition.is(0) ? statement.otherwise : statement.body);
  const std::vector<Variable> variables = variables_changed_by(statement);
  // The variables' values on the side that is not being bound.
  std::vector<Value> other;
  other.reserve(variables.size());
  for (const Variable& variable : variables) other.push_back(stack_[variable.index]);
  builder_.begin_branch(condition);
  run(statement.body);
  builder_.end_branch();
  for (std::size_t i = 0; i < other.size(); ++i) std::swap(other[i], stack_[variables[i].index]);
  builder_.begin_branch(builder_.negation(condition));
  run(statement.otherwise);
  builder_.end_branch();
  for (std::size_t i = 0; i < other.size(); ++i) {
    Value& value = stack_[variables[i].index];
    value = lists_.at(variables[i].at).select(condition, other[i], value);
  }
}

void Binder::run_for(const Statement& statement) {
  if (statement.value.kind == ExprKind::kRange) {
    const auto changed = [&] { return variables_changed_by(statement); };
    return walk_range(statement.value, changed, [&](Value item) {
      slot(statement.index) = item;
      run(statement.body);
      return Value{1};
    });
  }
  const List& list = lists_.read(bind(statement.value));
  const List& items = list.by_face == nullptr ? list : lists_.at(statement.at).in_order(list);
  for (const Run& element : items.runs) {
    count_steps(1, statement.value.at);
    slot(statement.index) = element.item;
    run_branches(element.count, statement);
  }
}

void Binder::run_while(const Statement& statement) {
  const std::uint32_t limit = statement.index;
  std::uint32_t passes = 0;
  Value condition = bind(statement.value);
  try {
    // A loop that no draw can end is unrolled, which keeps its counters known.
    for (; !statement.value.random && condition.is(1) && passes < limit; ++passes) {
      count_steps(1, statement.at);
      run(statement.body);
      condition = bind(statement.value);
    }
  } catch (const TooManyOperations&) {
    constexpr std::uint32_t kPassesToBlame = 1000;
    if (limit != kNoLimit || passes < kPassesToBlame) throw;
    throw unended_loop_error(rule_, statement.at, passes);
  }
  if (condition.is(0)) return;
  const std::uint32_t passes_left = limit == kNoLimit ? limit : limit - passes;
  if (passes_left == 0) {
    // An empty loop that asks for a second pass cuts off every trial that enters it.
    return repeat({condition, 1, statement.at}, {}, [] { return Value{1}; });
  }
  repeat({condition, passes_left, statement.at}, variables_changed_by(statement), [&] {
    run(statement.body);
    return bind(statement.value);
  });
}

// The variables from outside `statement` that it may assign to.
std::vector<Binder::Variable> Binder::variables_changed_by(const Statement& statement) {
  SlotUses uses;
  find_slot_uses(statement, uses);
  count_steps(uses.statements, statement.at);
  std::ranges::sort(uses.assignments, {}, [](const Statement* assignment) {
    return std::pair(assignment->index, assignment->at.offset);
  });
  std::ranges::sort(uses.declared);
  std::vector<Variable> variables;
  for (const Statement* assignment : uses.assignments) {
    const std::size_t index = frame_ + assignment->index;
    const bool seen = !variables.empty() && variables.back().index == index;
    if (!seen && !std::ranges::binary_search(uses.declared, assignment->index)) {
      variables.push_back({index, assignment->at, assignment});
    }
  }
  return variables;
}

}  // namespace truehit::program
