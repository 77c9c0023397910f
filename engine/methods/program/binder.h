// Walks the checked tree once for a case. What the inputs decide is worked out on the spot, and
// what a draw decides becomes instructions.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/methods/program/builder.h"
#include "engine/rule/inputs.h"
#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit::program {

class Binder {
 public:
  Binder(const Rule& rule, const Inputs& inputs, Draws draws);

  Program bind();

 private:
  // No draw decides which list or record is meant, so both are known terms: a list is an index in
  // lists_, and a record is the index of its first field in cells_.
  struct List {
    std::size_t first = 0;
    std::size_t size = 0;
    std::size_t fields = 0;  // 0 in a list of scalars
  };

  // bind.cpp
  void spend(std::size_t steps, Position at);
  Term input(const Expr& expr);
  Term default_of(const Input& declared, Position read_at);
  Term refuse(const InputError& error, Position at);
  Term add_list(std::span<const Term> cells, std::size_t fields, Position at);
  Term element(const List& list, std::size_t index) const;
  Term& slot(std::uint32_t index) { return stack_[frame_ + index]; }

  // bind_expressions.cpp
  Term value(const Expr& expr);
  Term compound_value(const Expr& expr);
  Term value_where(Term condition, const Expr& expr);
  Term call(const Expr& expr);
  Term written_list(const Expr& expr);
  Term membership(const Expr& expr);
  Term match(const Expr& expr);
  Term matches(Term subject, const Patterns& patterns);
  Term between(Term subject, Term low, Term high);
  Term reduce(const Expr& expr);

  // bind_statements.cpp
  void run(const std::vector<Statement>& statements);
  void run_if(const Statement& statement);
  void run_while(const Statement& statement);
  std::vector<std::size_t> variables_changed_by(const Statement& statement);
  std::vector<Term> read_all(const std::vector<std::size_t>& variables) const;
  void write_all(const std::vector<std::size_t>& variables, const std::vector<Term>& terms);

  // A for, sum or any: sets `slot` to each element of `list` and makes a pass.
  struct Iteration {
    const Expr& list;
    std::uint32_t slot;
    const Statement* loop = nullptr;  // a for,
    const Expr* reduction = nullptr;  // or else a sum or any,
    std::size_t total = 0;            // with this place in stack_ for its result so far
  };
  void iterate(const Iteration& iteration);
  void iterate_drawn_range(const Iteration& iteration, Term low, Term high);
  Term make_pass(const Iteration& iteration, Term item);

  const Rule& rule_;
  const Inputs& inputs_;
  Builder builder_;
  std::vector<Term> stack_;
  std::size_t frame_ = 0;
  std::vector<std::optional<Term>> input_terms_;
  std::vector<List> lists_;
  std::vector<Term> cells_;
  std::vector<InputError> refusals_;
  std::size_t steps_ = 0;
};

}  // namespace truehit::program
