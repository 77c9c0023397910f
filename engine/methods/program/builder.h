// Appends instructions to a program, and folds whatever it can on the way.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/methods/program/ranges.h"

namespace truehit::program {

// A constant, the result of an instruction, or else list number `number` of a ListBuilder. Most of
// a rule is constant once its inputs are known, and a constant costs no instruction.
struct Value {
  static constexpr ValueId kKnown = ~ValueId{0};
  static constexpr ValueId kList = kKnown - 1;

  double number = 0;
  ValueId id = kKnown;

  bool known() const { return id == kKnown; }
  bool is_list() const { return id == kList; }
  bool is(double value) const { return known() && number == value; }
  bool operator==(const Value&) const = default;
};

class Builder {
 public:
  Builder(const Rule& rule, Draws draws);

  Value operation(Operator op, Value a, Value b, Position at);
  Value draw(Draw draw, Value a, Value b, Position at);
  Value face_count(Code code, Value n, Value face, Value others, Position at);
  Value negation(Value a) { return operation(Operator::kNot, a, {}, {}); }
  Value both(Value a, Value b);
  Value either(Value a, Value b);
  Value select(Value condition, Value if_true, Value if_false);
  void check(Check check, Value a, Value b, Position at);
  void set_output(std::uint32_t index, Value value, Value given);

  // What is built inside a branch happens only where `condition` holds.
  void begin_branch(Value condition);
  void end_branch() { scopes_.pop_back(); }

  // begin_loop() sets `variables` to their values at the start of a pass, and end_loop() to their
  // values after the loop. A loop over a range gives its `ends`, which bound its passes. `places`
  // has one for each variable.
  void begin_loop(Value enter, std::uint32_t limit, std::span<Value> variables,
                  std::span<const Position> places, Position at,
                  std::optional<std::pair<Value, Value>> ends = {});
  void end_loop(Value again, std::span<Value> variables);

  // A list that holds every number `value` can be, if it is short and easily found.
  std::optional<std::vector<double>> possible_values(Value value) const;

  // Whether every trial runs what is built next.
  bool is_unconditional() const { return scopes_.size() == 1; }

  // A number of the innermost loop's own, or 0, and how often a trial can run what is built next.
  std::uint32_t current_loop() const;
  double most_runs() const;

  // What depends on a loop has a wide range until narrow_ranges().
  Range range_of(Value value) const {
    return value.known() ? exactly(value.number) : program_[value.id].range;
  }
  bool has_loops() const { return !program_.loops.empty(); }

  std::size_t size() const { return program_.code.size(); }
  bool may_fail_since(std::size_t earlier_size) const;

  void narrow_ranges() { narrow_loop_ranges(program_, counted_loops_); }
  Program finish();  // after narrow_ranges()

 private:
  struct Scope {
    ValueId guard = kTrue;
    std::uint32_t serial = 0;
    std::optional<std::uint32_t> loop;  // of a loop's body
  };

  // An instruction and the scope that it was built in. It may be reused while that scope is open.
  struct Built {
    ValueId id = kFalse;
    std::size_t depth = 0;
    std::uint32_t serial = 0;
  };

  ValueId id_of(Value value);
  Value emit(Instruction instruction, std::initializer_list<Value> operands);
  Value emit_once(const Instruction& instruction, std::initializer_list<Value> operands);
  ValueId guard_within(Value condition);

  Program program_;
  std::vector<Scope> scopes_;
  std::uint32_t scopes_opened_ = 0;
  std::vector<CountedLoop> counted_loops_;
  std::map<double, ValueId> constants_;
  std::map<std::tuple<Code, Operator, std::array<ValueId, 3>>, Built> built_;
};

}  // namespace truehit::program
