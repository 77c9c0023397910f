// What a call means: a function of the rule's own, or a built-in one.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/resolver.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

// Functions of other languages, with what to write in their place.
struct ForeignFunction {
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kDrawAdvice =
    "Draw with chance(p), randint(low, high) or uniform(low, high).";
constexpr std::string_view kLengthAdvice = "The length of a list is len(xs).";
constexpr std::string_view kSortAdvice = "lowest(xs) sorts upwards, and highest(xs) downwards.";
constexpr std::string_view kPickAdvice = "pick(xs) draws one element, as does pick(xs, weights).";
constexpr std::string_view kDealAdvice =
    "deal(n, [1 for x in xs]) draws n positions in xs without replacement.";

constexpr auto kForeignFunctions = std::to_array<ForeignFunction>({
    {"rand", kDrawAdvice},
    {"random", kDrawAdvice},
    {"length", kLengthAdvice},
    {"size", kLengthAdvice},
    {"sort", kSortAdvice},
    {"sorted", kSortAdvice},
    {"choice", kPickAdvice},
    {"choose", kPickAdvice},
    {"shuffle", kDealAdvice},
    {"sample", kDealAdvice},
    {"count",
     "To count elements, add up a test: sum(x >= 5 for x in xs). counts(xs) gives the "
     "sizes of the groups of equal values."},
    {"range", "A range is written 1..n, and both ends count."},
    {"append", kGrowingAdvice},
});

const Primitive* primitive_named(std::string_view name) {
  const auto found = std::ranges::find(kPrimitives, name, &Primitive::name);
  return found == kPrimitives.end() ? nullptr : &*found;
}

std::optional<ListFunction> list_function_named(std::string_view name) {
  for (const ListFunction function : kAllListFunctions) {
    if (traits(function).name == name) return function;
  }
  return std::nullopt;
}

constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

void check_arity(const Node& call, std::string_view parameters, std::size_t least, std::size_t most,
                 std::string_view hint = {}) {
  const std::size_t given = call.operands.size();
  if (given >= least && given <= most) return;
  std::string wanted = std::to_string(least);
  if (most > least) {
    wanted = most == kAnyNumber ? "at least " + wanted : fmt::format("{} or {}", least, most);
  }
  throw CompileError(call.name.at, "{}({}) takes {} argument{}, but is given {}.", call.name.text,
                     parameters, wanted, most == 1 ? "" : "s", given)
      .with_hint(given > most ? hint : "");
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

Expr Resolver::call(const Node& node) {
  const std::string_view name = node.name.text;
  const std::optional<std::uint32_t> own = own_function(node.name);
  const std::optional<ExprKind> reduction = reduction_named(name);
  if (!own && reduction && node.operands.size() == 1) {
    return over_elements(*reduction, list_or_range(node.operands[0]), node.at);
  }

  Expr expr{.kind = ExprKind::kCall, .at = node.at};
  expr.operands.reserve(node.operands.size());
  for (const Node& operand : node.operands) expr.operands.push_back(expression(operand));
  const auto in_brackets = [&] {
    return fmt::format("Put the values in a list, as in {}([a, b, c]).", name);
  };
  if (own) {
    const Definition& definition = resolved_.definitions[*own];
    check_arity(node, definition.parameters, definition.arity, definition.arity);
    expr.index = *own;
  } else if (const Primitive* primitive = primitive_named(name)) {
    check_arity(node, primitive->parameters, primitive->arity,
                primitive->takes_more ? kAnyNumber : primitive->arity);
    apply_primitive(*primitive, expr);
  } else if (const std::optional<ListFunction> function = list_function_named(name)) {
    const ListFunctionTraits row = traits(*function);
    check_arity(node, row.parameters, row.least_arity, row.arity,
                row.parameters.starts_with("xs") ? in_brackets() : "");
    expr.kind = ExprKind::kListCall;
    expr.list_function = *function;
    const bool is_weighted = *function == ListFunction::kPick && expr.operands.size() == 2;
    if (row.draws) expr.draw = is_weighted ? Draw::kChance : Draw::kRandint;
  } else if (reduction) {
    check_arity(node, "xs", 1, 1, in_brackets());
  } else {
    unknown_function(node.name);
  }
  return expr;
}

// The definition that a call of `name` means, unless it means a built-in function.
std::optional<std::uint32_t> Resolver::own_function(const Name& name) {
  const auto own = functions_.find(name.text);
  if (own == functions_.end()) return std::nullopt;
  Definition& definition = resolved_.definitions[own->second];
  const std::uint32_t defined_in = definition.at.source;
  bool is_bypassed = false;
  if (primitive_named(name.text) != nullptr) {
    // A rule may redefine `round`, but not for the files that it goes on to use.
    is_bypassed = defined_in < name.at.source;
  } else if (list_function_named(name.text) || reduction_named(name.text)) {
    // A user's files may share a `pick` that is older than the built-in one, so only the built-in
    // rules pass it by.
    is_bypassed = resolved_.built_in[name.at.source] && !resolved_.built_in[defined_in];
  } else {
    return own->second;
  }
  if (is_bypassed) {
    definition.bypassed = true;
    return std::nullopt;
  }
  definition.calls.push_back(name.at);
  return own->second;
}

void Resolver::unknown_function(const Name& name) const {
  const auto refusal = [&](std::string_view why, std::string_view hint) {
    return CompileError(name.at, "`{}` {}", name.text, why).with_hint(hint);
  };
  const auto elsewhere = top_level_names_.find(name.text);
  if (elsewhere != top_level_names_.end() && elsewhere->second == Clause::Kind::kFunction) {
    throw refusal("is not defined yet.",
                  "A function must stand above its calls, and cannot call itself.");
  }
  if (frame_.locals.contains(name.text) || inputs_.contains(std::string(name.text))) {
    throw refusal("is a value, not a function.",
                  "To multiply, write `*`. An element of a list is `xs[i]`.");
  }
  const std::size_t dot = name.text.rfind('.');
  const std::string_view last = name.text.substr(dot + 1);  // all of it, if it has no dot
  const auto foreign = std::ranges::find(kForeignFunctions, last, &ForeignFunction::name);
  if (foreign != kForeignFunctions.end()) throw refusal("is not a function.", foreign->advice);
  if (dot != std::string_view::npos && (list_function_named(last) || reduction_named(last))) {
    throw refusal("is not a function.",
                  fmt::format("Write {}({}).", last, name.text.substr(0, dot)));
  }

  std::vector<std::string> names = names_in(kPrimitives);
  for (const Definition& own : resolved_.definitions) names.push_back(own.function.name);
  for (const ListFunction function : kAllListFunctions) names.emplace_back(traits(function).name);
  for (const Reduction& reduction : kReductions) {
    if (primitive_named(reduction.name) == nullptr) names.emplace_back(reduction.name);
  }
  throw CompileError(name.at, "unknown function `{}`.", name.text)
      .with_hint(spelling_hint(name.text, names));
}

}  // namespace truehit::rule
