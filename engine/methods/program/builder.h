// Appends instructions to a program, and folds whatever it can on the way.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "engine/methods/program/loop_ranges.h"
#include "engine/methods/program/program.h"

namespace truehit::program {

// A number that is either known now or computed by the program. Most of a rule is known once its
// inputs are, and known terms cost no instruction.
struct Term {
  static constexpr ValueId kKnown = ~ValueId{0};

  double number = 0;
  ValueId id = kKnown;

  bool known() const { return id == kKnown; }
  bool is(double value) const { return known() && number == value; }
  bool operator==(const Term&) const = default;
};

class Builder {
 public:
  Builder(const Rule& rule, Draws draws);

  Term operation(Operator op, Term a, Term b, Position at);
  Term draw(Draw draw, Term a, Term b, Position at);
  Term negation(Term a) { return operation(Operator::kNot, a, {}, {}); }
  Term both(Term a, Term b);
  Term either(Term a, Term b);
  Term select(Term condition, Term if_true, Term if_false);
  void check(Check check, Term a, Term b, Position at);
  void set_output(std::uint32_t index, Term value, Term given);

  // What is built between these two happens only where `condition` holds.
  void begin_branch(Term condition);
  void end_branch();

  // Each replaces the terms in `variables`: by their values at the start of a pass, then by their
  // values after the loop. A loop over a range gives its `ends`, which bound its passes.
  void begin_loop(Term enter, std::uint32_t limit, std::span<Term> variables, Position at,
                  std::optional<std::pair<Term, Term>> ends = {});
  void end_loop(Term again, std::span<Term> variables);

  // A list that holds every value `term` can take, if it is short and easily found.
  std::optional<std::vector<double>> possible_values(Term term) const;

  // Whether every trial comes here.
  bool is_unconditional() const { return scopes_.size() == 1; }

  std::size_t size() const { return program_.code.size(); }

  Program finish();

 private:
  struct Scope {
    ValueId guard = kTrue;
    std::uint32_t serial = 0;
    std::uint32_t loop = 0;  // of a loop's body
  };

  // Where an instruction was built. It may be used again while that scope is open.
  struct Built {
    ValueId id = kFalse;
    std::size_t depth = 0;
    std::uint32_t serial = 0;
  };

  ValueId id_of(Term term);
  ValueId append(const Instruction& instruction);
  Term emit(Instruction instruction, std::initializer_list<Term> operands);
  Term emit_once(const Instruction& instruction, std::initializer_list<Term> operands);
  ValueId guard_within(Term condition);

  Program program_;
  std::vector<Scope> scopes_;
  std::uint32_t scopes_opened_ = 0;
  std::vector<CountedLoop> counted_loops_;
  std::map<double, ValueId> constants_;
  std::map<std::tuple<Code, Operator, std::array<ValueId, 3>>, Built> built_;
};

}  // namespace truehit::program
