#include <fmt/format.h>

#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/resolver.h"
#include "engine/text/suggest.h"

namespace truehit::rule {

Resolver::Resolver(ResolvedRule& resolved) : resolved_(resolved), rule_(resolved.rule) {
  for (const std::string& symbol : rule_.symbols) symbols_.emplace(symbol, symbols_.size());
  for (const Input& input : rule_.inputs) inputs_.emplace(input.name, inputs_above_++);
}

void Resolver::whole_rule(const std::vector<Clause>& clauses) {
  // Inputs can be read above their declaration, and a formula may stand above its output.
  for (const Clause& clause : clauses) {
    if (clause.kind == Clause::Kind::kInput) declare_input(clause);
    if (clause.kind == Clause::Kind::kOutput) {
      if (!outputs_.emplace(clause.name.text, rule_.outputs.size()).second) {
        throw CompileError(clause.name.at, "there is already an output `{}`.", clause.name.text);
      }
      rule_.outputs.push_back({.name = std::string(clause.name.text),
                               .help = clause.text,
                               .at = clause.name.at,
                               .conditional = clause.given.has_value()});
    }
    if (clause.kind == Clause::Kind::kLet || clause.kind == Clause::Kind::kVar ||
        clause.kind == Clause::Kind::kFunction) {
      top_level_names_.emplace(clause.name.text, clause.kind);
    }
  }
  frame_.is_top_level = true;
  for (const Clause& clause : clauses) top_level(clause);
  rule_.slots = frame_.slots;
  for (Output& output : rule_.outputs) {
    if (output.formula) output.formula->slots = rule_.slots;
  }
  for (Definition& definition : resolved_.definitions) {
    if (!definition.bypassed) continue;
    definition.calls.push_back(definition.at);
    rule_.shadowing_functions.push_back({definition.function.name, std::move(definition.calls)});
  }
}

void Resolver::top_level(const Clause& clause) {
  switch (clause.kind) {
    case Clause::Kind::kInput:
      if (frame_.locals.contains(clause.name.text)) {
        throw CompileError(clause.name.at, "the name `{}` is taken.", clause.name.text);
      }
      field_defaults(clause.type.fields, rule_.inputs[inputs_above_].fields);
      if (clause.value) rule_.inputs[inputs_above_].default_value = formula(*clause.value);
      ++inputs_above_;
      break;
    case Clause::Kind::kFunction: define(clause); break;
    case Clause::Kind::kFormula: attach_formula(clause); break;
    default: rule_.body.push_back(statement(clause));
  }
}

Formula Resolver::formula(const Node& node) {
  Frame outer = std::exchange(frame_, {});
  Formula result{expression(node), frame_.slots};
  frame_ = std::move(outer);
  return result;
}

void Resolver::define(const Clause& clause) {
  if (functions_.contains(clause.name.text)) {
    throw CompileError(clause.name.at, "there is already a function `{}`.", clause.name.text);
  }
  Frame outer = std::exchange(frame_, {});
  Function function{.name = std::string(clause.name.text)};
  std::string listed;
  for (const Name& parameter : clause.parameters) {
    declare(parameter, Role::kParameter);
    listed.append(listed.empty() ? "" : ", ").append(parameter.text);
  }
  for (const Clause& inner : clause.body) function.body.push_back(statement(inner));
  function.result = expression(*clause.value);
  function.slots = frame_.slots;
  frame_ = std::move(outer);

  functions_.emplace(clause.name.text, resolved_.definitions.size());
  resolved_.definitions.push_back(
      {std::move(function), listed, clause.parameters.size(), clause.name.at});
}

void Resolver::attach_formula(const Clause& clause) {
  const std::string_view name = clause.name.text;
  const auto found = outputs_.find(name);
  if (found == outputs_.end()) {
    throw CompileError(clause.name.at,
                       "a formula belongs to an output, and there is no output `{}`.", name)
        .with_hint(spelling_hint(name, names_in(rule_.outputs)));
  }
  std::optional<Formula>& attached = rule_.outputs[found->second].formula;
  if (attached) throw CompileError(clause.name.at, "`{}` already has a formula.", name);
  attached = Formula{expression(*clause.value)};
  rule_.formula_points.push_back({found->second, static_cast<std::uint32_t>(rule_.body.size())});
}

std::vector<Statement> Resolver::block(const std::vector<Clause>& clauses) {
  const std::size_t outer = frame_.scope.size();
  std::vector<Statement> statements;
  statements.reserve(clauses.size());
  for (const Clause& clause : clauses) statements.push_back(statement(clause));
  close_scope(outer);
  return statements;
}

Statement Resolver::statement(const Clause& clause) {
  Statement result{.at = clause.at, .text = std::string(clause.name.text)};
  if (clause.kind == Clause::Kind::kAssign) {
    result.kind = StatementKind::kAssign;
    result.index = assigned_slot(clause.name);
    result.value = assigned_value(
        clause, {.kind = ExprKind::kLocal, .index = result.index, .at = clause.name.at}, 0);
    return result;
  }
  result.value =
      clause.kind == Clause::Kind::kFor ? list_or_range(*clause.value) : expression(*clause.value);
  switch (clause.kind) {
    case Clause::Kind::kLet: result.index = declare(clause.name, Role::kLet); break;
    case Clause::Kind::kVar: result.index = declare(clause.name, Role::kVar); break;
    case Clause::Kind::kIf:
      result.kind = StatementKind::kIf;
      result.body = block(clause.body);
      result.otherwise = block(clause.otherwise);
      break;
    case Clause::Kind::kFor:
      result.kind = StatementKind::kFor;
      result.index = declare(clause.name, Role::kElement);
      result.body = block(clause.body);
      close_scope(frame_.scope.size() - 1);
      break;
    case Clause::Kind::kWhile:
      result.kind = StatementKind::kWhile;
      result.index = clause.limit;
      result.body = block(clause.body);
      break;
    case Clause::Kind::kOutput:
      result.kind = StatementKind::kOutput;
      result.index = outputs_.at(clause.name.text);
      if (clause.given) result.given = expression(*clause.given);
      break;
    default:  // The parser allows no other kind here.
      result.kind = StatementKind::kRequire;
      result.text = clause.text;
  }
  return result;
}

// What an assignment makes of `old`, which is the part of the var that the subscripts before number
// `subscript` lead to.
Expr Resolver::assigned_value(const Clause& clause, Expr old, std::size_t subscript) {
  if (subscript == clause.subscripts.size()) {
    Expr value = expression(*clause.value);
    if (!clause.update) return value;
    const Position at = through(old.at, clause.value->at);
    return {.kind = ExprKind::kOperation,
            .op = *clause.update,
            .at = at,
            .operands = operands_of(std::move(old), std::move(value))};
  }
  const Position at = clause.subscripts[subscript].at;
  const std::uint32_t slot = frame_.slots++;
  Expr index = expression(clause.subscripts[subscript].index);
  Expr element =
      assigned_value(clause, {.kind = ExprKind::kLocal, .index = slot, .at = at}, subscript + 1);
  return {.kind = ExprKind::kReplace,
          .index = slot,
          .at = at,
          .operands = operands_of(std::move(old), std::move(index), std::move(element))};
}

std::uint32_t Resolver::declare(const Name& name, Role role) {
  // A function cannot know the inputs that come below it, nor those of a rule that uses its file.
  const auto input = inputs_.find(std::string(name.text));
  if (input != inputs_.end() && input->second < inputs_above_ &&
      (frame_.is_top_level || rule_.inputs[input->second].at.source >= name.at.source)) {
    throw CompileError(name.at, "`{}` is an input, and a name cannot be shadowed.", name.text)
        .with_hint("Choose another name.");
  }
  if (!frame_.locals.emplace(name.text, Local{frame_.slots, role}).second) {
    throw CompileError(name.at, "the name `{}` is taken, and cannot be shadowed.", name.text)
        .with_hint(
            fmt::format("Choose another, or to change a `var`, write `{} = ...`.", name.text));
  }
  frame_.scope.push_back(name.text);
  return frame_.slots++;
}

std::uint32_t Resolver::assigned_slot(const Name& name) const {
  const auto local = frame_.locals.find(name.text);
  if (local != frame_.locals.end() && local->second.role == Role::kVar) return local->second.slot;
  if (local != frame_.locals.end() && local->second.role == Role::kLet) {
    throw CompileError(name.at, "`{}` is a `let`, which never changes.", name.text)
        .with_hint(fmt::format("Declare it with `var {} = ...`.", name.text));
  }
  if (frame_.locals.contains(name.text.substr(0, name.text.find('.'))) ||
      inputs_.contains(std::string(name.text))) {
    throw CompileError(name.at, "`{}` cannot change.", name.text)
        .with_hint(fmt::format("Copy it into a `var` first, as in `var left = {}`.", name.text));
  }
  unknown_name(name);
}

void Resolver::close_scope(std::size_t size) {
  for (; frame_.scope.size() > size; frame_.scope.pop_back()) {
    frame_.locals.erase(frame_.scope.back());
  }
}

}  // namespace truehit::rule
