// Evaluates the checked tree directly, one node at a time, for one case.
#pragma once

#include <atomic>
#include <cmath>
#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/methods/reference/needs.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/reference/value.h"
#include "engine/rule/list_faults.h"

namespace truehit::reference {

// Thrown out of a trial once the walker's `stop` is set.
struct Stopped : std::exception {};

// Thrown out of a walk that would pass Hooks::most_steps.
struct LongWalk : std::exception {};

// The ways for a caller to stop, shorten, watch or perturb a walk.
struct Hooks {
  const std::atomic<bool>* stop = nullptr;
  WalkObserver* observer = nullptr;
  std::vector<std::uint32_t>* inputs_read = nullptr;
  const Reround* reround = nullptr;
  const Needless* needless = nullptr;
  std::optional<std::size_t> most_steps;
  bool loops_once = false;  // whether a `while` that a draw steers is cut off after one pass
};

// After it has thrown, a walker is of no further use.
class Walker {
 public:
  Walker(const Rule& rule, const Inputs& inputs, Hooks hooks = {});
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

  // The result lasts until the next trial.
  const Trial& trial(DrawSource& draws);
  std::size_t steps() const { return steps_; }  // of the last trial

  std::vector<std::optional<double>> closed_forms();
  double query(const Query& query);
  double input(std::size_t index, Position read_at);
  const Value& list_input(std::size_t index, Position read_at);

 private:
  // What a `for` or a generator goes through. A range may be longer than any list, so it makes
  // none.
  struct Sequence {
    std::size_t size = 0;
    double low = 0;  // of a range
    Value list;

    Value operator[](std::size_t i) const {
      if (list.kind() == ValueKind::kList) return list.parts()[i];
      return {ValueKind::kNumber, low + static_cast<double>(i)};
    }
  };

  struct RunningLoop {
    const Statement* loop = nullptr;
    std::uint32_t passes = 0;
  };

  // walk_statement.cpp
  void run(std::span<const Statement> statements);
  void run(const Statement& statement);
  void run_for(const Statement& loop);
  void run_while(const Statement& loop);
  void assign(const Statement& statement);
  Value& slot(std::uint32_t index) { return slots_[frame_ + index]; }
  void set(std::uint32_t index, Value value) { slot(index) = std::move(value); }
  Value value_for(const Statement& statement);
  void check_limits(Position at);
  void expect_passes(std::size_t passes) const;

  // walk_expression.cpp
  double scalar(const Expr& expr);
  Value value(const Expr& expr);
  Value any_value(const Expr& expr);
  double field_of(const Expr& expr);
  const Expr& branch(const Expr& expr);
  double operation(Position at, Operator op, double a, double b) const;
  Value call(const Expr& expr);
  Value in_own_frame(const Formula& formula, std::span<const Value> first_slots = {});
  std::size_t reserve_frame(std::size_t slots);
  void return_to(std::size_t frame);

  // walk_list.cpp
  Value make_list(std::vector<Value> elements, Position at);
  Value written_list(const Expr& expr);
  Sequence sequence(const Expr& expr);
  std::size_t position_in(const Value& list, const Expr& indexing);
  Value element(const Expr& expr);
  Value replaced(const Expr& expr, const Statement* assignment = nullptr);
  double membership(const Expr& expr);
  template <class Take>
  void for_each_term(const Expr& generator, const Take& take);
  Value comprehension(const Expr& expr);
  double fold(const Expr& expr);
  Value list_call(const Expr& expr);
  Value list_function(const Expr& call, std::span<const Value> arguments);
  std::vector<Value> sorted(const Expr& call, const Value& list);
  Value kept(const Expr& call, std::span<const Value> arguments);
  Value group_sizes(const Expr& call, const Value& list);
  [[noreturn]] void fail(const Expr& expr, ListFault fault, double a = 0, double b = 0) const;

  // walk_draw.cpp
  double draw(const Expr& expr);
  double roll(const Expr& call, double a, double b);
  Value pool(const Expr& call, double n, double sides);
  double explode(const Expr& call, double sides);
  Value pick(const Expr& call, const std::vector<Value>& among);
  Value pick(const Expr& call, const std::vector<Value>& among, const std::vector<Value>& weights);
  Value deal(const Expr& call, double n, const std::vector<Value>& copies);

  // walk_input.cpp
  using Cells = std::span<const double>;
  const Value& default_of(std::size_t index, Position read_at);
  template <class Declared>
  Value read_cells(const Declared& declared, std::uint32_t depth, Cells& cells);
  Value read_record(std::span<const Field> fields, Cells& cells);
  template <class Declared>
  void check_default(const Declared& declared, const Value& value, Position at);

  // The parts of the rule that an error quotes, with the query as one more source.
  Rule quoted_parts() const;

  const Rule& rule_;
  const Inputs& inputs_;
  Hooks hooks_;
  const Query* query_ = nullptr;
  DrawSource* draws_ = nullptr;  // null when random statements are skipped

  std::size_t held_ = 0;  // the elements of all the made lists in use. It must outlive them.
  std::vector<std::optional<Value>> inputs_seen_;  // the lists and the defaults read so far
  std::vector<Value> slots_;                       // the frames of all open calls
  std::size_t frame_ = 0;                          // where the current frame starts
  std::size_t top_ = 0;                            // where the next frame may start
  std::size_t steps_ = 0;
  RunningLoop longest_;  // the one to blame at the limit on steps
  Trial trial_;
};

inline bool is_whole_in(double value, std::size_t low, std::size_t high) {
  return value == std::floor(value) && value >= static_cast<double>(low) &&
         value <= static_cast<double>(high);
}

}  // namespace truehit::reference
