// Syntax to resolved rule: finds what each name means, even in a function that is never called.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/rule/syntax.h"

namespace truehit::rule {

// A function as written. The checker makes an instance of it for each way in which it is called.
struct Definition {
  Function function;
  std::string parameters;  // as a message lists them
  std::size_t arity = 0;
  Position at;
  std::vector<Position> calls;  // of its name, if a built-in function has that name too
  bool bypassed = false;        // whether a call below it means that built-in function
};

// A rule between the resolver and the checker: names are indices, but nothing has a type yet.
// Until its expressions are checked, `index` of a kCall is in `definitions`, of a kField in
// `field_names`, and of a kMatch in `patterns`.
struct ResolvedRule {
  Rule rule;
  std::vector<bool> built_in;  // for each source
  std::vector<Definition> definitions;
  std::vector<std::string_view> field_names;
  std::vector<std::vector<Literal>> patterns;  // of all arms. A choice's `values` is its symbol.
};

class Resolver {
 public:
  explicit Resolver(ResolvedRule& resolved);

  // `clauses` include those of the files that the rule uses.
  void whole_rule(const std::vector<Clause>& clauses);

  // An expression in a frame of its own.
  Formula formula(const Node& node);

 private:
  enum class Role : std::uint8_t { kLet, kVar, kParameter, kElement };

  struct Local {
    std::uint32_t slot = 0;
    Role role = Role::kLet;
  };

  template <typename Value>
  using ByName = std::unordered_map<std::string_view, Value>;

  struct Frame {
    ByName<Local> locals;                 // the names in scope
    std::vector<std::string_view> scope;  // the keys of `locals`, in the order declared
    std::uint32_t slots = 0;
    bool is_top_level = false;
    std::span<const WrittenField> later_fields;  // in a field's default: it, and those after it
  };

  // resolve_statement.cpp
  void top_level(const Clause& clause);
  void define(const Clause& clause);
  void attach_formula(const Clause& clause);
  std::vector<Statement> block(const std::vector<Clause>& clauses);
  Statement statement(const Clause& clause);
  Expr assigned_value(const Clause& clause, Expr old, std::size_t subscript);
  std::uint32_t declare(const Name& name, Role role);
  std::uint32_t assigned_slot(const Name& name) const;
  void close_scope(std::size_t size);

  // resolve_input.cpp
  void declare_input(const Clause& clause);
  std::vector<Field> fields(const std::vector<WrittenField>& written);
  ScalarType scalar_type(const WrittenType& written);
  void field_defaults(const std::vector<WrittenField>& written, std::vector<Field>& fields);

  // resolve_expression.cpp
  Expr expression(const Node& node);
  Expr list_or_range(const Node& node);
  Expr generator(const Node& node);
  Expr over_elements(ExprKind kind, Expr list, Position at);
  double value_of(const Literal& literal);
  Expr read(const Name& name);
  Expr field_of(Expr record, const Name& path);
  void arms(const Node& node, Expr& match);
  [[noreturn]] void unknown_name(const Name& name) const;

  // resolve_call.cpp
  Expr call(const Node& node);
  std::optional<std::uint32_t> own_function(const Name& name);
  [[noreturn]] void unknown_function(const Name& name) const;

  ResolvedRule& resolved_;
  Rule& rule_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::unordered_map<std::string, std::uint32_t> inputs_;
  ByName<std::uint32_t> functions_;
  ByName<std::uint32_t> outputs_;
  ByName<Clause::Kind> top_level_names_;  // to explain one that is out of reach
  std::uint32_t inputs_above_ = 0;
  Frame frame_;
};

}  // namespace truehit::rule
