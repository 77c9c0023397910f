// A rule as written: names are still text, and nothing has a type. It points into the rule's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

// An expression. Every name is a kLocal, and every call of a function or a draw is a kCall.
struct Node {
  ExprKind kind = ExprKind::kConstant;
  Position at;
  std::vector<Node> operands;
  Operator op = Operator::kAdd;
  Literal constant;
  Name name;                               // what is read, called, or set by a sum or any
  std::vector<std::vector<Literal>> arms;  // `else` has no patterns
  std::size_t height = 1;
};

struct WrittenType {
  ScalarType::Kind kind = ScalarType::Kind::kReal;
  Interval bounds;
  std::vector<Literal> choices;
};

struct WrittenField {
  Name name;
  WrittenType type;
  std::optional<Literal> default_value;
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
  std::vector<Clause> body;
  std::vector<Clause> otherwise;
  std::string text;  // a message, a file's name, or help
  std::uint32_t limit = 0;
  std::vector<Name> parameters;
  WrittenType type;
  std::vector<WrittenField> fields;
  std::optional<Interval> within;
};

}  // namespace truehit::rule
