// Lists: making them, reading and replacing their elements, generators, and the list functions.
#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::reference {

void Walker::fail(const Expr& expr, ListFault fault, double a, double b) const {
  throw list_error(quoted_parts(), expr.at, fault, a, b);
}

Value Walker::make_list(std::vector<Value> elements, Position at) {
  Value list = Value::list(std::move(elements), &held_);
  check_limits(at);
  return list;
}

// A list that is still being made counts as held, since each of its terms may make more.
Value Walker::written_list(const Expr& expr) {
  Value list = make_list(std::vector<Value>(expr.operands.size()), expr.at);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    list.unshared_part(i) = value(expr.operands[i]);
  }
  return list;
}

Walker::Sequence Walker::sequence(const Expr& expr) {
  if (expr.kind != ExprKind::kRange) {
    const Value list = value(expr);
    return {.size = list.parts().size(), .list = list};
  }
  const double low = scalar(expr.operands[0]);
  const double high = scalar(expr.operands[1]);
  if (!can_walk(low, high)) throw bad_range_error(quoted_parts(), expr.at, low, high);
  return {.size = high < low ? 0 : static_cast<std::size_t>(high - low) + 1, .low = low};
}

// Evaluates the index of a kElement or a kReplace, and gives it counted from 0.
std::size_t Walker::position_in(const Value& list, const Expr& indexing) {
  const double index = scalar(indexing.operands[1]);
  const std::size_t length = list.parts().size();
  if (!is_whole_in(index, 1, length)) {
    fail(indexing, ListFault::kBadIndex, index, static_cast<double>(length));
  }
  return static_cast<std::size_t>(index) - 1;
}

Value Walker::element(const Expr& expr) {
  const Value list = value(expr.operands[0]);
  return list.parts()[position_in(list, expr)];
}

// A list that nothing else shares is changed in place, so `xs[i] += 1` takes the same time however
// long xs is. For that, the slots that held it on the way let go first, as does the one that
// `assignment` is about to set. `xs[i][j] = E` is a kReplace of xs whose new element is a kReplace
// of the old one.
Value Walker::replaced(const Expr& expr, const Statement* assignment) {
  Value whole = value(expr.operands[0]);
  std::vector<std::size_t> path;
  const Expr* term = &expr;
  for (const Value* list = &whole;;) {
    path.push_back(position_in(*list, *term));
    list = &list->parts()[path.back()];
    const std::uint32_t old = term->index;
    set(old, *list);
    term = &term->operands[2];
    if (term->kind != ExprKind::kReplace) break;
    if (term->operands[0].kind != ExprKind::kLocal || term->operands[0].index != old) break;
  }
  Value fresh = value(*term);

  for (const Expr* level = &expr; level != term; level = &level->operands[2]) set(level->index, {});
  if (assignment != nullptr) {
    if (hooks_.observer) hooks_.observer->assigned(*assignment, path, fresh);
    set(assignment->index, {});
  }
  Value* place = &whole;
  for (const std::size_t i : path) {
    if (place->shares_parts()) {
      steps_ += place->parts().size();
      *place = make_list(place->parts(), expr.at);
    }
    place = &place->unshared_part(i);
  }
  *place = std::move(fresh);
  return whole;
}

double Walker::membership(const Expr& expr) {
  const double wanted = scalar(expr.operands[0]);
  const Expr& among = expr.operands[1];
  if (among.kind == ExprKind::kRange) {
    const Interval ends{scalar(among.operands[0]), scalar(among.operands[1])};
    return ends.contains(wanted) ? 1 : 0;
  }
  bool found = false;
  if (among.kind == ExprKind::kList) {  // the usual case, which needs no list to be made
    for (const Expr& each : among.operands) found = scalar(each) == wanted || found;
  } else {
    const Value list = value(among);
    steps_ += list.parts().size();
    check_limits(expr.at);
    found = std::ranges::count(list.parts(), wanted, &Value::number) > 0;
  }
  return found ? 1 : 0;
}

// Gives `take` the term's expression for each element that passes the filter, until it says false.
template <class Take>
void Walker::for_each_term(const Expr& generator, const Take& take) {
  const std::vector<Expr>& operands = generator.operands;
  const Sequence elements = sequence(operands[0]);
  expect_passes(elements.size);
  for (std::size_t i = 0; i < elements.size; ++i) {
    check_limits(generator.at);
    set(generator.index, elements[i]);
    if (operands.size() > 2 && scalar(operands[2]) == 0) continue;
    if (!take(operands[1])) break;
  }
  set(generator.index, {});
}

Value Walker::comprehension(const Expr& expr) {
  std::vector<Value> terms;
  for_each_term(expr, [&](const Expr& term) {
    if (terms.size() == kMaxListLength) throw list_too_long_error(quoted_parts(), expr.at);
    terms.push_back(value(term));
    ++held_;
    return true;
  });
  held_ -= terms.size();
  return make_list(std::move(terms), expr.at);
}

// A sum, an any, an all, a min or a max.
double Walker::fold(const Expr& expr) {
  if (expr.kind == ExprKind::kSum) {
    double total = 0;
    for_each_term(expr, [&](const Expr& term) {
      total = operation(expr.at, Operator::kAdd, total, scalar(term));
      return true;
    });
    return total;
  }
  if (expr.kind == ExprKind::kAny || expr.kind == ExprKind::kAll) {
    const bool if_empty = expr.kind == ExprKind::kAll;
    bool holds = if_empty;
    for_each_term(expr, [&](const Expr& term) {
      holds = scalar(term) != 0;
      return holds == if_empty;
    });
    return holds ? 1 : 0;
  }
  const Operator op = expr.kind == ExprKind::kMin ? Operator::kMin : Operator::kMax;
  std::optional<double> extreme;
  for_each_term(expr, [&](const Expr& term) {
    const double next = scalar(term);
    extreme = apply(op, extreme.value_or(next), next);
    return true;
  });
  if (!extreme) fail(expr, ListFault::kNoExtreme);
  return *extreme;
}

Value Walker::list_call(const Expr& expr) {
  std::array<Value, 2> values;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) values.at(i) = value(expr.operands[i]);
  const std::span<const Value> arguments(values.data(), expr.operands.size());
  Value result = list_function(expr, arguments);
  if (hooks_.observer && traits(expr.list_function).draws) {
    hooks_.observer->drew(expr, arguments, result);
  }
  return result;
}

Value Walker::list_function(const Expr& call, std::span<const Value> arguments) {
  const Value& first = arguments.front();
  switch (call.list_function) {
    case ListFunction::kLen: return {call.type, static_cast<double>(first.parts().size())};
    case ListFunction::kHighest:
    case ListFunction::kLowest: return kept(call, arguments);
    case ListFunction::kCounts: return group_sizes(call, first);
    case ListFunction::kPool: return pool(call, first.number(), arguments[1].number());
    case ListFunction::kExplode: return {call.type, explode(call, first.number())};
    case ListFunction::kPick:
      if (arguments.size() == 1) return pick(call, first.parts());
      return pick(call, first.parts(), arguments[1].parts());
    case ListFunction::kDeal: return deal(call, first.number(), arguments[1].parts());
  }
  return {};
}

// Smallest first.
std::vector<Value> Walker::sorted(const Expr& call, const Value& list) {
  std::vector<Value> elements = list.parts();
  steps_ += elements.size() * static_cast<std::size_t>(std::bit_width(elements.size()));
  check_limits(call.at);
  std::ranges::sort(elements, {}, &Value::number);
  return elements;
}

Value Walker::kept(const Expr& call, std::span<const Value> arguments) {
  const auto length = static_cast<double>(arguments[0].parts().size());
  const double k = arguments.size() > 1 ? arguments[1].number() : length;
  if (k < 0 || k != std::floor(k)) fail(call, ListFault::kBadKeep, k);
  std::vector<Value> elements = sorted(call, arguments[0]);
  if (call.list_function == ListFunction::kHighest) std::ranges::reverse(elements);
  const auto end = elements.begin() + static_cast<std::ptrdiff_t>(std::min(k, length));
  return make_list({elements.begin(), end}, call.at);
}

Value Walker::group_sizes(const Expr& call, const Value& list) {
  const std::vector<Value> elements = sorted(call, list);
  std::vector<Value> sizes;
  for (auto first = elements.begin(); first != elements.end();) {
    const auto end =
        std::ranges::upper_bound(first, elements.end(), first->number(), {}, &Value::number);
    sizes.emplace_back(ValueKind::kNumber, static_cast<double>(end - first));
    first = end;
  }
  std::ranges::sort(sizes, std::greater<>(), &Value::number);
  return make_list(std::move(sizes), call.at);
}

}  // namespace truehit::reference
