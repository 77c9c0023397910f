// Resolved rule to checked tree: works out each value's type, and whether a draw can reach it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/rule/compile_error.h"
#include "engine/rule/resolver.h"
#include "engine/rule/types.h"

namespace truehit::rule {

inline constexpr std::string_view kFieldAdvice = "Read one of its fields, as in `item.power`.";

// The value of a constant, with or without a minus sign.
std::optional<double> written_number(const Expr& expr);

// What to try when `list` stands where one value is wanted.
std::string one_value_advice(const Expr& list, const Type& type);

// What to try when `value` stands where a list is wanted. It may be empty.
std::string_view list_advice(const Expr& value);

class Checker {
 public:
  explicit Checker(ResolvedRule& resolved) : resolved_(resolved), rule_(resolved.rule) {}

  void whole_rule();  // also makes the functions' instances
  void query(Formula& formula);

 private:
  struct Slot {
    std::optional<Type> type;      // of everything stored in it so far
    std::size_t random_depth = 0;  // Frame::random_depth at its declaration
  };

  // What is known while one body is checked.
  struct Frame {
    std::vector<Slot> slots;
    std::size_t random_depth = 0;  // the enclosing ifs and loops that depend on a draw
    bool widened = false;          // whether this pass has widened a slot's type
    bool draws = false;
    std::uint32_t inputs_needed = 0;  // one past the last input that it reads
  };

  // A function as checked for one list of argument types.
  struct Instance {
    std::uint32_t index = 0;  // in Rule::functions
    Type result;
    std::size_t height = 0;
    bool draws = false;
    std::uint32_t inputs_needed = 0;
  };

  // A string constant, and the join of the types that it is compared with.
  struct Comparison {
    Position at;
    Symbol symbol = 0;
    bool possible = false;  // whether one of them can equal it
    Type against{.kind = ValueKind::kChoice};
  };

  // check_statement.cpp
  void closed_form(Output& output);
  Type check_body(Function& function, std::vector<Type> arguments);
  void block(std::vector<Statement>& statements, bool is_random);
  void statement(Statement& statement);
  void assign(Statement& statement);
  void output(Statement& statement);
  void store(std::uint32_t slot, Type type);
  Type without_draws(Expr& expr, std::string_view what);
  void count_steps(std::size_t steps, Position at);
  void note_height(std::size_t height, Position at);

  // check_defaults.cpp
  void defaults(std::uint32_t input);
  void field_defaults(std::vector<Field>& fields, std::uint32_t input);
  void default_value(Formula& formula, const Type& wanted, std::uint32_t input,
                     std::span<const Field> earlier_fields);
  void check_written_default(const Expr& value, const Type& wanted) const;

  // check_expression.cpp
  Type expression(Expr& expr);
  Type infer(Expr& expr);
  Type numeric(Expr& expr);
  Type condition(Expr& expr);
  Type scalar(Expr& expr);
  Type input(const Expr& expr);
  Type field(Expr& expr);
  Type operation(Expr& expr);
  Type draw(Expr& expr);
  Type call(Expr& expr);
  Instance instantiate(const Expr& call, const std::vector<Type>& arguments);

  // check_lists.cpp
  Type list(Expr& expr);
  Type each_element(Expr& list, std::uint32_t slot);
  Type generator(Expr& expr);
  Type indexed_list(Expr& expr);
  Type replacement(Expr& expr);

  // check_list_call.cpp
  Type list_call(Expr& expr);
  Type list_argument(Expr& call, std::size_t position);
  Type numbers_argument(Expr& call, std::size_t position);

  // check_choice.cpp
  Type equality(Expr& expr);
  Type membership(Expr& expr);
  Type match(Expr& expr);
  Type branches(Expr& expr);
  void check_coverage(const Expr& match, const Type& subject) const;
  void compare(const Expr& side, const Type& against);
  void compare(Position at, Symbol symbol, const Type& against);
  void check_comparisons() const;
  CompileError not_among(Position at, Symbol symbol, const std::vector<Symbol>& choices) const;

  ResolvedRule& resolved_;
  Rule& rule_;
  Frame frame_;
  std::map<std::pair<std::uint32_t, std::vector<Type>>, Instance> instances_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Comparison> comparisons_;  // by position
  std::map<std::uint32_t, std::size_t> default_heights_;                       // by input
  std::size_t depth_ = 0;    // of the node being checked, through calls
  std::size_t deepest_ = 0;  // since the current function or default began
  std::size_t steps_ = 0;
};

}  // namespace truehit::rule
