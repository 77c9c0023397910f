// A rule as written: names are still text, and nothing has a type. It points into the rule's text.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::rule {

struct Name {
  std::string_view text;
  Position at;
};

// A constant, or in a match also a range of numbers.
struct Literal {
  ValueKind type = ValueKind::kNumber;
  Interval values;   // of a number or a bool
  std::string text;  // of a choice
  Position at;
};

// An expression. Every name is a kLocal, and every call of a function or a draw is a kCall. A range
// may stand for any list.
struct Node {
  ExprKind kind = ExprKind::kConstant;
  Position at;
  std::vector<Node> operands;
  Operator op = Operator::kAdd;
  Literal constant;
  Name name;                               // what is read, called, or set by a generator
  std::vector<std::vector<Literal>> arms;  // `else` has no patterns
  std::size_t height = 1;
};

struct WrittenField;

// `depth` and `fields` are as in a Field.
struct WrittenType {
  ScalarType::Kind kind = ScalarType::Kind::kReal;
  Interval bounds;
  std::vector<Literal> choices;
  std::uint32_t depth = 0;
  std::vector<WrittenField> fields;
};

struct WrittenField {
  Name name;
  WrittenType type;
  std::optional<Node> default_value;
};

// One `[i]` on the left of an assignment.
struct Subscript {
  Node index;
  Position at;  // from the name on
};

// A statement as written, whether or not it becomes a Statement of the checked tree.
struct Clause {
  enum class Kind : std::uint8_t {
    kLet,
    kVar,
    kAssign,
    kIf,
    kFor,
    kWhile,
    kRequire,
    kOutput,
    kFormula,
    kInput,
    kFunction,
    kUse,
  };

  Kind kind = Kind::kLet;
  Position at;
  Position extent;  // of a `use`, as in Use::at
  Name name;
  std::optional<Node> value;  // also a condition, a list, a default, or what a function returns
  std::optional<Node> given;
  std::vector<Subscript> subscripts;
  std::optional<Operator> update;  // of `+=` or `-=`
  std::vector<Clause> body;
  std::vector<Clause> otherwise;
  std::string text;  // a message, a file's name, or help
  std::uint32_t limit = 0;
  std::vector<Name> parameters;
  WrittenType type;
  std::optional<Interval> within;
};

// The stretch from the start of `first` to the end of `last`.
inline Position through(Position first, Position last) {
  return {first.source, first.offset, last.offset + last.length - first.offset};
}

// Moves the nodes, where an initialiser list would copy whole trees.
template <typename Tree, typename... Trees>
std::vector<Tree> operands_of(Tree first, Trees... rest) {
  std::vector<Tree> operands;
  operands.reserve(1 + sizeof...(rest));
  operands.push_back(std::move(first));
  (operands.push_back(std::move(rest)), ...);
  return operands;
}

// The generators that are written like a call, of one list or of `E for x in LIST`.
struct Reduction {
  std::string_view name;
  ExprKind kind = ExprKind::kSum;
};

inline constexpr auto kReductions = std::to_array<Reduction>({{"sum", ExprKind::kSum},
                                                              {"any", ExprKind::kAny},
                                                              {"all", ExprKind::kAll},
                                                              {"min", ExprKind::kMin},
                                                              {"max", ExprKind::kMax}});

inline std::optional<ExprKind> reduction_named(std::string_view name) {
  for (const Reduction& reduction : kReductions) {
    if (reduction.name == name) return reduction.kind;
  }
  return std::nullopt;
}

}  // namespace truehit::rule
