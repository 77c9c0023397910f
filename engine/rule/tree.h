// A checked rule: the syntax tree with types known and every name resolved to an index.
//
// A scalar is always a double: a bool is 0 or 1, and a choice is its index in Rule::symbols.
// A list holds scalars, records or lists, all of one type. Lists and records are values, and a draw
// may decide any part of them. Operands are evaluated left to right.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/rule/list_functions.h"
#include "engine/rule/operators.h"
#include "engine/text/interval.h"

namespace truehit {

// One file of rule text. `name` is what errors call it.
struct Source {
  std::string name;
  std::string text;
  bool built_in = false;
};

// A stretch of Rule::sources[source], in bytes.
struct Position {
  std::uint32_t source = 0;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

using Symbol = std::uint32_t;

enum class ValueKind : std::uint8_t { kBool, kNumber, kChoice, kList, kRecord };

constexpr bool is_scalar(ValueKind kind) {
  return kind != ValueKind::kList && kind != ValueKind::kRecord;
}

enum class ExprKind : std::uint8_t {
  kConstant,   // `number`
  kInput,      // Rule::inputs[index]
  kLocal,      // slot `index` of the current frame
  kField,      // field `index` of the record operands[0]
  kList,       // [operands...]
  kRange,      // operands[0]..operands[1]; only as the list of a for, a generator or an `in`
  kElement,    // operands[0][operands[1]], counted from 1
  kReplace,    // the list operands[0], with operands[2] as its element number operands[1]. The
               // position is checked, and slot `index` set to the old element, before operands[2].
  kOperation,  // `op` of one or two operands
  kDraw,       // `draw` of one or two operands
  kListCall,   // `list_function` of one or two operands. The rolls that it makes are of `draw`.
  kAnd,        // operands[1] is evaluated only if operands[0] holds
  kOr,         // operands[1] is evaluated only if operands[0] does not
  kIn,         // operands[0] equals an element of the list operands[1], or lies between a range's
               // ends (which need not be whole). The whole list is evaluated.
  kIf,         // if operands[0] then operands[1] else operands[2]
  kMatch,      // operands[1 + i] for the first arms[i] that holds operands[0]
  kCall,       // Rule::functions[index], whose first slots are set to the operands

  // Generators. Slot `index` is set to each element of operands[0] in turn. Then the filter,
  // operands[2], is evaluated if there is one, and where it holds the term, operands[1].
  // `sum(xs)` is checked as `sum(x for x in xs)`, and so on.
  kComprehension,  // the list of the terms
  kSum,            // the terms, added from 0 in order
  kAny,            // stops at the first term that holds
  kAll,            // stops at the first term that does not hold
  kMin,            // the least term; a fault if there is none
  kMax,            // the greatest term; a fault if there is none
};

constexpr bool is_generator(ExprKind kind) {
  return kind >= ExprKind::kComprehension;
}

// The values that select one arm of a match. `else` is one unbounded pattern.
using Patterns = std::vector<Interval>;

struct Expr {
  ExprKind kind = ExprKind::kConstant;
  ValueKind type = ValueKind::kNumber;
  Operator op = Operator::kAdd;
  Draw draw = Draw::kChance;
  ListFunction list_function = ListFunction::kLen;
  bool random = false;  // if not, evaluating it makes no draw and reads nothing that one reaches
  std::uint32_t index = 0;
  double number = 0;
  Position at;
  std::vector<Expr> operands;
  std::vector<Patterns> arms;
};

// The limit of a `while` that has none.
inline constexpr std::uint32_t kNoLimit = std::numeric_limits<std::uint32_t>::max();

enum class StatementKind : std::uint8_t {
  kDeclare,  // let or var: slot `index` = value. `text` is the name.
  kAssign,  // slot `index` = value; `+=` and `-=` are spelled out, and `xs[i] = E` is a kReplace of
            // xs. `text` is the name.
  kIf,      // if value { body } else { otherwise }
  kFor,     // body, with slot `index` set to each element of the list `value`, evaluated once
  kWhile,   // body while value holds. If it still holds after `index` passes, the trial is marked
            // as cut off, and goes on after the loop. `index` may be kNoLimit.
  kRequire,  // refuses the case, with the message `text`, unless value holds. It is not random.
  kOutput,   // Rule::outputs[index] = value, which is evaluated only if `given` holds
};

struct Statement {
  StatementKind kind = StatementKind::kDeclare;
  std::uint32_t index = 0;
  Position at;
  Expr value;
  std::optional<Expr> given;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  std::string text;
};

// A function as checked for one combination of argument types. Some may end up with no caller.
// A call runs in a frame of its own.
struct Function {
  std::string name;
  std::uint32_t slots = 0;  // arguments first. No two names of one frame share a slot.
  std::vector<Statement> body;
  Expr result;
};

// An expression that no draw reaches: a default, a closed form or a claim.
struct Formula {
  Expr value;
  std::uint32_t slots = 0;  // the frame that it needs
};

// The declared type of an input or of a list's field.
struct ScalarType {
  enum class Kind : std::uint8_t { kBool, kInt, kReal, kChoice };
  Kind kind = Kind::kReal;
  Interval bounds;
  std::vector<Symbol> choices;
};

// A field of a record. It is a scalar of `type`, or else `depth` lists deep in such scalars or, if
// it has `fields` of its own, in records.
struct Field {
  std::string name;
  ScalarType type;
  std::optional<double> default_value;  // if that is a written constant
  // Any other default, of a scalar or a list. Slot i of its frame holds field i of the same record,
  // for each earlier field. It is evaluated for each record that leaves the field out, in order,
  // when the input is first read.
  std::optional<Formula> default_formula;
  std::uint32_t depth = 0;
  std::vector<Field> fields;

  bool is_list() const { return depth > 0; }
};

// `type`, `depth` and `fields` are as in a Field.
struct Input {
  std::string name;
  std::string help;
  Position at;
  ScalarType type;
  std::uint32_t depth = 0;
  std::vector<Field> fields;
  // Evaluated when first read, in a frame of its own. Each scalar in it must fit `type`.
  std::optional<Formula> default_value;
  std::optional<Interval> within;

  bool is_list() const { return depth > 0 || !fields.empty(); }
};

enum class OutputKind : std::uint8_t { kRate, kMean, kShares };

struct Output {
  std::string name;
  std::string help;
  Position at;
  OutputKind kind = OutputKind::kRate;
  bool conditional = false;        // whether it has a `given`
  std::vector<Symbol> choices;     // every value that a shares output can take
  std::optional<Formula> formula;  // reads the top-level frame
};

// Where a `formula` stands, which decides the value that it sees of a `var`.
struct FormulaPoint {
  std::uint32_t output = 0;
  std::uint32_t statements_above = 0;  // of Rule::body
};

// A `use` statement, with any semicolon, comment and line end that follow it.
struct Use {
  Position at;
  std::optional<std::uint32_t> source;  // what it brought in; nothing if that was already in
};

// A function that takes a built-in function's name, which a used file still calls as built in.
struct ShadowingFunction {
  std::string name;
  std::vector<Position> mentions;  // of its name: the definition, and the calls that mean it
};

struct Rule {
  std::string name;
  std::string help;             // the comment that opens the file
  std::vector<Source> sources;  // the rule's own text first, then what it uses
  std::vector<std::string> symbols;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::vector<Function> functions;
  std::vector<Statement> body;               // the top level, with used files spliced in
  std::uint32_t slots = 0;                   // of the top-level frame
  std::vector<FormulaPoint> formula_points;  // in the order written
  std::vector<Use> uses;
  std::vector<ShadowingFunction> shadowing_functions;
};

inline std::vector<std::string> choice_names(const Rule& rule, std::span<const Symbol> choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const Symbol choice : choices) names.push_back(rule.symbols[choice]);
  return names;
}

// The one cell of a field that a record leaves to its Field::default_formula.
inline constexpr double kLeftOut = -std::numeric_limits<double>::infinity();

// The value that a case gives to an input, already checked against its type.
struct InputValue {
  double scalar = 0;
  // A list's elements, one after another. A scalar is one cell, a record is each of its fields in
  // turn, and an inner list is its length and then its elements.
  std::vector<double> cells;

  bool operator==(const InputValue&) const = default;
};

// One entry for each of Rule::inputs. An empty one takes its default.
using Inputs = std::vector<std::optional<InputValue>>;

}  // namespace truehit
