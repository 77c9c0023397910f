// Partial evaluation of the checked tree for one case: what the inputs decide is folded to
// constants, and what a draw decides becomes instructions.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/methods/program/builder.h"
#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit::program {

class Binder {
 public:
  Binder(const Rule& rule, const Inputs& inputs, Draws draws);

  Program whole_rule();

 private:
  // No draw decides which list or record is meant, so both are constants: a list is an index in
  // lists_, and a record is the index of its first field in cells_.
  struct List {
    std::size_t first = 0;
    std::size_t size = 0;
    std::size_t fields = 0;  // 0 in a list of scalars
  };

  // bind.cpp
  void count_steps(std::size_t steps, Position at);
  Value input(const Expr& expr);
  Value default_of(const Input& declared, Position read_at);
  Value refuse(const InputError& error, Position at);
  Value add_list(std::span<const Value> cells, std::size_t fields, Position at);
  Value element(const List& list, std::size_t index) const;
  Value& slot(std::uint32_t index) { return stack_[frame_ + index]; }

  // bind_expressions.cpp
  Value bind(const Expr& expr);
  Value bind_compound(const Expr& expr);
  Value bind_where(Value condition, const Expr& expr);
  Value call(const Expr& expr);
  Value written_list(const Expr& expr);
  Value membership(const Expr& expr);
  Value match(const Expr& expr);
  Value matches(Value subject, const Patterns& patterns);
  Value between(Value subject, Value low, Value high);
  Value reduce(const Expr& expr);

  // bind_statements.cpp
  void run(const std::vector<Statement>& statements);
  void run_if(const Statement& statement);
  void run_while(const Statement& statement);
  std::vector<std::size_t> variables_changed_by(const Statement& statement);
  std::vector<Value> read_all(const std::vector<std::size_t>& variables) const;
  void write_all(const std::vector<std::size_t>& variables, const std::vector<Value>& values);

  // A for, sum or any: sets `slot` to each element of `list` and makes a pass.
  struct Iteration {
    const Expr& list;
    std::uint32_t slot;
    const Statement* loop = nullptr;  // a for,
    const Expr* reduction = nullptr;  // or else a sum or any,
    std::size_t total = 0;            // with this index in stack_ for its result so far
  };
  void iterate(const Iteration& iteration);
  void iterate_drawn_range(const Iteration& iteration, Value low, Value high);
  Value make_pass(const Iteration& iteration, Value item);

  const Rule& rule_;
  const Inputs& inputs_;
  Builder builder_;
  std::vector<Value> stack_;
  std::size_t frame_ = 0;
  std::vector<std::optional<Value>> input_values_;
  std::vector<List> lists_;
  std::vector<Value> cells_;
  std::vector<InputError> refusals_;
  std::size_t steps_ = 0;
};

}  // namespace truehit::program
