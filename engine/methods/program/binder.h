// Partial evaluation of the checked tree for one case: what the inputs decide is folded to
// constants, and what a draw decides becomes instructions.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/methods/program/builder.h"
#include "engine/methods/program/list_builder.h"
#include "engine/methods/program/pools.h"
#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit::program {

// One attempt to bind a case.
class Binder {
 public:
  // `find_faces` is needed only if `hindsight` has pools to bind face by face.
  Binder(const Rule& rule, const Inputs& inputs, Draws draws, Hindsight& hindsight,
         const FaceFinder* find_faces);

  // The program is of no use if the hindsight now has a mistake.
  Program whole_rule();

 private:
  // bind.cpp
  Program finish();
  Value refuse(const InputError& error, Position at);
  void count_steps(std::size_t steps, Position at) { lists_.count_steps(steps, at); }
  Value& slot(std::uint32_t index) { return stack_[frame_ + index]; }

  // bind_inputs.cpp
  Value input(const Expr& expr);
  Value default_of(const Input& declared, Position read_at);
  Value in_own_frame(const Formula& formula, std::span<const Value> first_slots, Position read_at);
  Value given_value(std::uint32_t depth, const std::vector<Field>& fields,
                    std::span<const double>& cells, Position read_at);
  Value given_record(const std::vector<Field>& fields, std::span<const double>& cells,
                     Position read_at);
  std::optional<double> misfit(Value value, const ScalarType& type);

  // bind_expressions.cpp
  Value bind(const Expr& expr);
  Value bind_compound(const Expr& expr);
  Value bind_where(Value condition, const Expr& expr);
  Value call(const Expr& expr);
  Value match(const Expr& expr);
  Value matches(Value subject, const Patterns& patterns);
  Value between(Value subject, Value low, Value high);

  // bind_lists.cpp
  Value written_list(const Expr& expr);
  Value list_call(const Expr& expr);
  Value replace(const Expr& expr);
  Value membership(const Expr& expr);

  // bind_statements.cpp
  struct Variable {
    std::size_t index = 0;  // in stack_
    Position at;
    const Statement* assignment = nullptr;  // unless the binder made the variable
  };
  struct LoopHead {
    Value enter;
    std::uint32_t limit = 0;
    Position at;
    std::optional<std::pair<Value, Value>> ends;  // of a range
  };
  void run(const std::vector<Statement>& statements);
  void run_branches(Value condition, const Statement& statement);
  void run_for(const Statement& statement);
  void run_while(const Statement& statement);
  std::vector<Variable> variables_changed_by(const Statement& statement);

  // bind_loops.cpp. A pass returns whether the next one is wanted.
  using Pass = std::function<Value(Value item)>;
  void repeat(const LoopHead& head, std::span<const Variable> variables,
              const std::function<Value()>& pass);
  bool check_range(const Expr& range, Value low, Value high);
  void walk_range(const Expr& range, const std::function<std::vector<Variable>()>& changed,
                  const Pass& pass);

  // bind_generators.cpp
  Run term_of(const Expr& generator, const Run& element, Value wanted, bool counted);
  const List& elements_for(const Expr& generator, Value list);
  Value comprehension(const Expr& expr);
  Value reduce(const Expr& expr);
  Value reduce_one(const Expr& expr, const List& list, const Run& element, std::size_t total);

  // bind_like_draws.cpp
  bool draws_for_each(const Expr& generator);
  bool makes_draws(const Expr& expr);
  bool makes_draws(const std::vector<Statement>& statements);
  std::optional<Value> like_draws(const Expr& comprehension, Value list);
  std::optional<Faces> faces_of_term(const Expr& comprehension, std::optional<double> sides);

  const Rule& rule_;
  const Inputs& inputs_;
  Hindsight& hindsight_;
  const FaceFinder* find_faces_;
  Builder builder_;
  ListBuilder lists_;
  std::vector<Value> stack_;
  std::size_t frame_ = 0;
  std::vector<std::optional<Value>> input_values_;
  std::vector<InputError> refusals_;
  std::vector<std::optional<bool>> function_draws_;  // for each of Rule::functions, once asked
  double left_out_ = 0;                              // as in Program
};

}  // namespace truehit::program
