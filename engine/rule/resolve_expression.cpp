#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/resolver.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

[[noreturn]] void refuse(const Name& name, std::string_view why, std::string_view hint = {}) {
  throw CompileError(name.at, "`{}` {}", name.text, why).with_hint(hint);
}

// The parts of a name on each side of one of its dots.
Position before(const Name& name, std::size_t dot) {
  return {name.at.source, name.at.offset, static_cast<std::uint32_t>(dot)};
}

Name after(const Name& name, std::size_t dot) {
  const auto skipped = static_cast<std::uint32_t>(dot + 1);
  return {name.text.substr(skipped),
          {name.at.source, name.at.offset + skipped, name.at.length - skipped}};
}

}  // namespace

Expr Resolver::expression(const Node& node) {
  if (node.kind == ExprKind::kLocal) return read(node.name);
  if (node.kind == ExprKind::kField) {
    Expr field = field_of(expression(node.operands[0]), node.name);
    field.at = node.at;
    return field;
  }
  if (node.kind == ExprKind::kCall) return call(node);
  if (node.kind == ExprKind::kRange) {
    return over_elements(ExprKind::kComprehension, list_or_range(node), node.at);
  }
  if (is_generator(node.kind)) return generator(node);
  Expr expr{.kind = node.kind, .op = node.op, .at = node.at};
  expr.operands.reserve(node.operands.size());
  for (const Node& operand : node.operands) {
    const bool is_searched = node.kind == ExprKind::kIn && !expr.operands.empty();
    expr.operands.push_back(is_searched ? list_or_range(operand) : expression(operand));
  }
  if (node.kind == ExprKind::kConstant) {
    expr.type = node.constant.type;
    expr.number = value_of(node.constant);
  }
  if (node.kind == ExprKind::kMatch) arms(node, expr);
  return expr;
}

// For the places where a range stays a range.
Expr Resolver::list_or_range(const Node& node) {
  if (node.kind != ExprKind::kRange) return expression(node);
  Expr range{.kind = ExprKind::kRange, .at = node.at};
  range.operands.reserve(2);
  for (const Node& end : node.operands) range.operands.push_back(expression(end));
  return range;
}

Expr Resolver::generator(const Node& node) {
  Expr expr{.kind = node.kind, .at = node.at};
  expr.operands.reserve(node.operands.size());
  expr.operands.push_back(list_or_range(node.operands[0]));
  expr.index = declare(node.name, Role::kElement);
  for (const Node& part : std::span(node.operands).subspan(1)) {
    expr.operands.push_back(expression(part));
  }
  close_scope(frame_.scope.size() - 1);
  return expr;
}

// The generator `x for x in list`. Its term has the list's position.
Expr Resolver::over_elements(ExprKind kind, Expr list, Position at) {
  const std::uint32_t slot = frame_.slots++;
  Expr element{.kind = ExprKind::kLocal, .index = slot, .at = list.at};
  return {.kind = kind,
          .index = slot,
          .at = at,
          .operands = operands_of(std::move(list), std::move(element))};
}

double Resolver::value_of(const Literal& literal) {
  if (literal.type != ValueKind::kChoice) return literal.values.low;
  const auto [entry, added] = symbols_.emplace(literal.text, rule_.symbols.size());
  if (added) rule_.symbols.push_back(literal.text);
  return entry->second;
}

Expr Resolver::read(const Name& name) {
  const std::size_t dot = name.text.find('.');
  const std::string_view head = name.text.substr(0, dot);
  const auto local = frame_.locals.find(head);
  const auto input = inputs_.find(std::string(name.text));
  const bool is_input = input != inputs_.end();
  if (local == frame_.locals.end()) {
    if (is_input) return {.kind = ExprKind::kInput, .index = input->second, .at = name.at};
    // The checker explains a slip such as `ships.hp` or `xs.length`.
    const std::size_t last_dot = name.text.rfind('.');
    const auto list = inputs_.find(std::string(name.text.substr(0, last_dot)));
    if (list == inputs_.end() || !rule_.inputs[list->second].is_list()) unknown_name(name);
    return field_of({.kind = ExprKind::kInput, .index = list->second, .at = before(name, last_dot)},
                    after(name, last_dot));
  }

  Expr value{.kind = ExprKind::kLocal, .index = local->second.slot, .at = name.at};
  if (dot == std::string_view::npos) return value;
  if (is_input) {
    if (local->second.role == Role::kParameter || local->second.role == Role::kElement) {
      throw CompileError(name.at, "`{}` could be the input or a field of `{}`.", name.text, head)
          .with_hint(fmt::format("Give `{}` another name.", head));
    }
    return {.kind = ExprKind::kInput, .index = input->second, .at = name.at};
  }
  value.at = before(name, dot);
  return field_of(std::move(value), after(name, dot));
}

// `record.path`. No field is itself a record, so a second dot in `path` is for the checker to
// refuse.
Expr Resolver::field_of(Expr record, const Name& path) {
  const auto field = [&](Expr whole, std::string_view name, Position end) {
    resolved_.field_names.push_back(name);
    const Position at = through(whole.at, end);
    return Expr{.kind = ExprKind::kField,
                .index = static_cast<std::uint32_t>(resolved_.field_names.size() - 1),
                .at = at,
                .operands = operands_of(std::move(whole))};
  };
  const std::size_t dot = path.text.find('.');
  if (dot == std::string_view::npos) return field(std::move(record), path.text, path.at);
  return field(field(std::move(record), path.text.substr(0, dot), before(path, dot)),
               path.text.substr(dot + 1), path.at);
}

void Resolver::arms(const Node& node, Expr& match) {
  std::vector<Literal> all;
  std::set<std::pair<double, double>> seen;
  for (const std::vector<Literal>& written : node.arms) {
    Patterns& patterns = match.arms.emplace_back();
    if (written.empty()) patterns.emplace_back();
    for (Literal pattern : written) {
      if (pattern.type == ValueKind::kChoice) {
        pattern.values.low = pattern.values.high = value_of(pattern);
      }
      if (!all.empty() && pattern.type != all[0].type) {
        throw CompileError(pattern.at,
                           "the patterns of a match are all numbers, strings or bools.");
      }
      if (!seen.emplace(pattern.values.low, pattern.values.high).second) {
        throw CompileError(pattern.at,
                           "this pattern is already listed, so it can never match here.");
      }
      patterns.push_back(pattern.values);
      all.push_back(std::move(pattern));
    }
  }
  match.index = static_cast<std::uint32_t>(resolved_.patterns.size());
  resolved_.patterns.push_back(std::move(all));
}

void Resolver::unknown_name(const Name& name) const {
  for (const WrittenField& field : frame_.later_fields) {
    if (field.name.text != name.text) continue;
    refuse(name, "is not an earlier field.", "A field's default reads only the fields before it.");
  }
  const auto elsewhere = top_level_names_.find(name.text);
  if (elsewhere != top_level_names_.end() && elsewhere->second != Clause::Kind::kFunction) {
    if (frame_.is_top_level) refuse(name, "is used before it is declared.");
    refuse(name, "is out of reach here.",
           "A function or a default sees only its arguments, the inputs and earlier functions.");
  }
  if (functions_.contains(name.text)) refuse(name, "is a function.", "Call it with parentheses.");
  if (outputs_.contains(name.text)) {
    refuse(name, "is an output, which cannot be read.",
           "Name the value with `let`, and output that.");
  }
  const bool is_choice = symbols_.contains(std::string(name.text));
  if (is_choice) refuse(name, "is a choice, so it needs double quotes.");

  std::vector<std::string> names(frame_.scope.begin(), frame_.scope.end());
  for (const Input& input : rule_.inputs) names.push_back(input.name);
  std::string hint = spelling_hint(name.text, names);
  if (!nearest_name(name.text, names)) {
    if (name.text == "True" || name.text == "False") hint = "Write `true` or `false`.";
    if (hint.empty()) hint = "Declare it with `input`, `let` or `var`.";
  }
  throw CompileError(name.at, "unknown name `{}`.", name.text).with_hint(hint);
}

}  // namespace truehit::rule
