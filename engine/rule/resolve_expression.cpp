#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/resolver.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

void check_arity(const Name& name, std::string_view parameters, std::size_t wanted, bool takes_more,
                 std::size_t given) {
  if (given == wanted || (takes_more && given > wanted)) return;
  throw CompileError(name.at, "{}({}) takes {}{} argument{}, but is given {}.", name.text,
                     parameters, takes_more ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                     given);
}

[[noreturn]] void refuse(const Name& name, std::string_view why, std::string_view hint = {}) {
  throw CompileError(name.at, "`{}` {}", name.text, why).with_hint(hint);
}

// Joins the operands of `call` from the left: by `first`, and from then on by `later`.
void chain(Expr& call, Operator first, Operator later) {
  std::vector<Expr> arguments = std::move(call.operands);
  Expr joined = std::move(arguments[0]);
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    Expr next{.kind = ExprKind::kOperation, .op = i == 1 ? first : later, .at = call.at};
    next.operands.push_back(std::move(joined));
    next.operands.push_back(std::move(arguments[i]));
    joined = std::move(next);
  }
  call = std::move(joined);
}

void apply_primitive(const Primitive& primitive, Expr& call) {
  call.kind = primitive.draw ? ExprKind::kDraw : ExprKind::kOperation;
  if (primitive.draw) {
    call.draw = *primitive.draw;
  } else if (primitive.op) {
    call.op = *primitive.op;
    if (call.operands.size() > 2) chain(call, call.op, call.op);
  } else {
    chain(call, Operator::kMax, Operator::kMin);  // clamp(x, low, high) is min(max(x, low), high)
  }
}

}  // namespace

Expr Resolver::expression(const Node& node) {
  if (node.kind == ExprKind::kLocal) return read(node.name);
  Expr expr{.kind = node.kind, .op = node.op, .at = node.at};
  if (node.kind == ExprKind::kSum || node.kind == ExprKind::kAny) {
    expr.operands.push_back(expression(node.operands[0]));
    expr.index = declare(node.name, Role::kElement);
    expr.operands.push_back(expression(node.operands[1]));
    close_scope(frame_.scope.size() - 1);
    return expr;
  }
  expr.operands.reserve(node.operands.size());
  for (const Node& operand : node.operands) expr.operands.push_back(expression(operand));
  if (node.kind == ExprKind::kConstant) {
    expr.type = node.constant.type;
    expr.number = value_of(node.constant);
  }
  if (node.kind == ExprKind::kCall) call(node.name, expr);
  if (node.kind == ExprKind::kMatch) arms(node, expr);
  return expr;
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
    if (!is_input) unknown_name(name);
    return {.kind = ExprKind::kInput, .index = input->second, .at = name.at};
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
  value.at.length = static_cast<std::uint32_t>(dot);
  resolved_.field_names.push_back(name.text.substr(dot + 1));
  return {.kind = ExprKind::kField,
          .index = static_cast<std::uint32_t>(resolved_.field_names.size() - 1),
          .at = name.at,
          .operands = {value}};
}

void Resolver::call(const Name& name, Expr& expr) {
  const auto primitive = std::ranges::find(kPrimitives, name.text, &Primitive::name);
  const bool is_primitive = primitive != kPrimitives.end();
  if (const auto own = functions_.find(name.text); own != functions_.end()) {
    Definition& definition = resolved_.definitions[own->second];
    // A rule may redefine `round`, but not for the files that it goes on to use.
    if (!is_primitive || definition.at.source >= name.at.source) {
      check_arity(name, definition.parameters, definition.arity, false, expr.operands.size());
      if (is_primitive) definition.calls.push_back(name.at);
      expr.index = own->second;
      return;
    }
    definition.bypassed = true;
  }
  if (!is_primitive) unknown_function(name);
  check_arity(name, primitive->parameters, primitive->arity, primitive->takes_more,
              expr.operands.size());
  apply_primitive(*primitive, expr);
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

void Resolver::unknown_function(const Name& name) const {
  const auto elsewhere = top_level_names_.find(name.text);
  if (elsewhere != top_level_names_.end() && elsewhere->second == Clause::Kind::kFunction) {
    refuse(name, "is not defined yet.",
           "A function must stand above its calls, and cannot call itself.");
  }
  if (name.text == "sum" || name.text == "any") {
    refuse(name, fmt::format("is written {}(E for x in LIST).", name.text));
  }
  if (name.text == "rand" || name.text == "random") {
    refuse(name, "is not a function.",
           "Draw with chance(p), randint(low, high) or uniform(low, high).");
  }
  if (frame_.locals.contains(name.text) || inputs_.contains(std::string(name.text))) {
    refuse(name, "is a value, not a function.", "To multiply, write `*`.");
  }
  std::vector<std::string> names = {"sum", "any"};
  for (const Definition& own : resolved_.definitions) names.push_back(own.function.name);
  for (const Primitive& primitive : kPrimitives) names.emplace_back(primitive.name);
  throw CompileError(name.at, "unknown function `{}`.", name.text)
      .with_hint(spelling_hint(name.text, names));
}

}  // namespace truehit::rule
