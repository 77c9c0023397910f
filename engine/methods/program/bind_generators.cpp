// Comprehensions, and the generators of `sum`, `any`, `all`, `min` and `max`.
#include <algorithm>
#include <utility>

#include "engine/methods/program/binder.h"
#include "engine/rule/limits.h"

namespace truehit::program {
namespace {

bool has_filter(const Expr& generator) {
  return generator.operands.size() > 2;
}

bool stops_early(const Expr& generator) {
  return generator.kind == ExprKind::kAny || generator.kind == ExprKind::kAll;
}

bool is_extreme(const Expr& generator) {
  return generator.kind == ExprKind::kMin || generator.kind == ExprKind::kMax;
}

}  // namespace

// The term of a run of elements, worked out where `wanted` holds, and the count that passes the
// filter there.
Run Binder::term_of(const Expr& generator, const Run& element, Value wanted, bool counted) {
  count_steps(1, generator.at);
  slot(generator.index) = element.item;
  const Value passes = has_filter(generator) ? bind_where(wanted, generator.operands[2]) : Value{1};
  const Value taken = builder_.both(wanted, passes);
  const Value term = bind_where(taken, generator.operands[1]);
  if (!counted) return {term, taken};
  return {term, builder_.select(passes.known() ? passes : taken, element.count, {})};
}

// Equal elements can share one term, unless that draws.
const List& Binder::elements_for(const Expr& generator, Value list) {
  const List& elements = lists_.read(list);
  if ((!elements.pool && elements.by_face == nullptr) || !draws_for_each(generator)) {
    return elements;
  }
  lists_.at(generator.at).note_draws_for_each(elements);
  return stops_early(generator) ? lists_.in_order(elements) : lists_.one_by_one(elements);
}

Value Binder::comprehension(const Expr& expr) {
  const Expr& over = expr.operands[0];
  List made;
  const auto append = [&](const Run& element, Value present) {
    const Run term = term_of(expr, element, present, made.form == List::Form::kCounted);
    if (!term.count.is(0) || !has_filter(expr)) made.runs.push_back(term);
    if (made.runs.size() > kMaxListLength) throw list_too_long_error(rule_, expr.at);
  };

  Value source;
  if (over.kind != ExprKind::kRange) {
    source = bind(over);
  } else {
    const Value low = bind(over.operands[0]);
    const Value high = bind(over.operands[1]);
    if (!check_range(over, low, high)) return lists_.written({});
    if (has_filter(expr) && low.known() && high.known()) {
      // A filter may leave few enough elements of a range that is too long to be a list.
      for (int i = 0; i <= high.number - low.number; ++i) append({{low.number + i}}, {1});
    } else {
      source = lists_.at(expr.at).range(low, high, over);
    }
  }
  if (const std::optional<Value> pool = like_draws(expr, source)) return *pool;

  const List& elements = elements_for(expr, source);
  const bool counted = elements.form == List::Form::kCounted;
  made.form = elements.form;
  for (const Run& run : elements.runs) append(run, lists_.at(expr.at).is_present(elements, run));
  made.length = elements.length;
  made.capacity = counted ? elements.capacity : made.runs.size();
  if (has_filter(expr)) {
    made.length = {};
    for (const Run& run : made.runs) {
      made.length = builder_.operation(Operator::kAdd, made.length, run.count, expr.at);
    }
    const bool whole = made.length.is(static_cast<double>(made.runs.size()));
    if (!counted) made.form = whole ? List::Form::kDense : List::Form::kSparse;
  }
  const bool loses_order = elements.order == List::Order::kLargestFirst;
  made.order = loses_order ? List::Order::kUnknown : elements.order;
  made.by_face = elements.by_face;
  made.pool = elements.pool;
  const bool is_pool = is_scalar(expr.operands[1].type) && expr.random && draws_for_each(expr);
  lists_.at(expr.at);
  return is_pool ? lists_.add_pool(std::move(made), expr) : lists_.add(std::move(made));
}

// The result so far is at stack_[total], and for an extreme whether there is one at total + 1.
Value Binder::reduce(const Expr& expr) {
  const std::size_t total = stack_.size();
  stack_.insert(stack_.end(), {{expr.kind == ExprKind::kAll ? 1.0 : 0.0}, {0}});
  const Expr& over = expr.operands[0];
  std::optional<Value> length;
  if (over.kind == ExprKind::kRange) {
    const auto changed = [&] {
      std::vector<Variable> variables{{total, expr.at}};
      if (is_extreme(expr)) variables.push_back({total + 1, expr.at});
      return variables;
    };
    const List plain;
    walk_range(over, changed, [&](Value item) { return reduce_one(expr, plain, {item}, total); });
  } else {
    const List& list = elements_for(expr, bind(over));
    const std::size_t size_before = builder_.size();
    for (const Run& run : list.runs) {
      if (reduce_one(expr, list, run, total).is(0)) break;
    }
    // Out of order every term is worked out, even one whose fault the walk would stop short of.
    if (stops_early(expr) && list.order != List::Order::kSame &&
        builder_.may_fail_since(size_before)) {
      lists_.give_up_faces(*list.by_face);
    }
    if (!has_filter(expr)) length = list.length;
  }
  if (is_extreme(expr)) {
    const Value empty =
        builder_.operation(Operator::kLess, length.value_or(stack_[total + 1]), {1}, {});
    lists_.at(expr.at).fail_where(empty, ListFault::kNoExtreme);
  }
  const Value result = stack_[total];
  stack_.resize(total);
  return result;
}

// Returns whether the next run is wanted.
Value Binder::reduce_one(const Expr& expr, const List& list, const Run& element,
                         std::size_t total) {
  const Value so_far = stack_[total];
  const bool counted = list.form == List::Form::kCounted;
  Value wanted = lists_.at(expr.at).is_present(list, element);
  if (expr.kind == ExprKind::kSum) {
    const auto [term, count] = term_of(expr, element, wanted, counted);
    if (count.is(0) || term.is(0)) return {1};
    lists_.expect_exact_sum(list, term);
    const Value gain = counted ? builder_.operation(Operator::kMultiply, term, count, expr.at)
                               : builder_.select(count, term, {});
    stack_[total] = builder_.operation(Operator::kAdd, so_far, gain, expr.at);
    return {1};
  }
  if (is_extreme(expr)) {
    const auto [term, taken] = term_of(expr, element, wanted, false);
    if (taken.is(0)) return {1};
    const Value seen = stack_[total + 1];
    const Operator op = expr.kind == ExprKind::kMin ? Operator::kMin : Operator::kMax;
    const Value best = builder_.select(seen, builder_.operation(op, so_far, term, expr.at), term);
    stack_[total] = seen.is(0) ? term : builder_.select(taken, best, so_far);
    stack_[total + 1] = builder_.either(seen, taken);
    return {1};
  }
  const bool is_any = expr.kind == ExprKind::kAny;
  const auto undecided = [&](Value result) { return is_any ? builder_.negation(result) : result; };
  const bool in_order = list.order == List::Order::kSame;
  const Value open = in_order ? undecided(so_far) : Value{1};
  if (!open.known()) builder_.begin_branch(open);
  const auto [term, taken] = term_of(expr, element, wanted, false);
  const Value verdict =
      is_any ? builder_.both(taken, term) : builder_.either(builder_.negation(taken), term);
  if (!open.known()) builder_.end_branch();
  stack_[total] = is_any ? builder_.either(so_far, verdict) : builder_.both(so_far, verdict);
  return in_order ? undecided(stack_[total]) : Value{1};
}

}  // namespace truehit::program
