// Evaluates the checked tree directly, one node at a time, for one case.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "engine/methods/reference/reference.h"

namespace truehit::reference {

// Thrown out of a trial once the walker's `stop` is set.
struct Stopped : std::exception {};

// The ways for a caller to stop, watch or perturb a walk.
struct Hooks {
  const std::atomic<bool>* stop = nullptr;
  WalkObserver* observer = nullptr;
  std::vector<std::uint32_t>* inputs_read = nullptr;
  const Reround* reround = nullptr;
};

// After it has thrown, a walker is of no further use.
class Walker {
 public:
  Walker(const Rule& rule, const Inputs& inputs, Hooks hooks = {});

  // The result lasts until the next trial.
  const Trial& trial(DrawSource& draws);

  std::vector<std::optional<double>> closed_forms();
  double query(const Query& query);
  double input(std::size_t index, Position read_at);

 private:
  // A scalar, a range of `count` whole numbers from `number`, or `count` elements in a row of
  // `cells`. A record is one such element.
  struct Value {
    double number = 0;
    const std::vector<double>* cells = nullptr;
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t fields = 0;  // of each element; 0 if they are scalars

    Value element(std::size_t i) const;
  };

  // walk_statement.cpp
  void run(std::span<const Statement> statements);
  void run(const Statement& statement);
  void run_block(std::span<const Statement> statements);
  void run_while(const Statement& loop);
  void set(std::uint32_t slot, const Value& value) { slots_[frame_ + slot] = value; }
  Value value_for(const Statement& statement);
  void check_limits(Position at);

  // walk_expression.cpp
  double scalar(const Expr& expr);
  double scalar_through_lists(const Expr& expr);
  Value value(const Expr& expr);
  Value list_input(const Expr& expr) const;
  Value written_list(const Expr& expr);
  Value range(const Expr& expr);
  const Expr& branch(const Expr& expr);
  double operation(Position at, Operator op, double a, double b) const;
  double draw(const Expr& expr);
  double membership(const Expr& expr);
  double sum_or_any(const Expr& expr);
  Value call(const Expr& expr);
  double in_own_frame(const Formula& formula);
  std::size_t reserve_frame(std::size_t slots);

  // The parts of the rule that an error quotes, with the query as one more source.
  Rule quoted_parts() const;

  const Rule& rule_;
  const Inputs& inputs_;
  Hooks hooks_;
  const Query* query_ = nullptr;
  DrawSource* draws_ = nullptr;  // null when random statements are skipped

  std::vector<std::optional<double>> defaults_;  // the values of the defaults read so far
  std::vector<Value> slots_;                     // the frames of all open calls
  std::size_t frame_ = 0;                        // where the current frame starts
  std::size_t top_ = 0;                          // where the next frame may start
  std::vector<double> written_;                  // the elements of the written lists in use
  std::size_t steps_ = 0;
  Trial trial_;
};

}  // namespace truehit::reference
