// The expressions that make, change or search a list, other than generators.
#include "engine/methods/program/binder.h"

namespace truehit::program {

Value Binder::written_list(const Expr& expr) {
  std::vector<Value> items;
  items.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) items.push_back(bind(operand));
  return lists_.at(expr.at).written(items);
}

Value Binder::list_call(const Expr& expr) {
  const Value a = bind(expr.operands[0]);
  const auto b = expr.operands.size() > 1 ? std::optional(bind(expr.operands[1])) : std::nullopt;
  ListBuilder& lists = lists_.at(expr.at);
  switch (expr.list_function) {
    case ListFunction::kLen: return lists.length(a);
    case ListFunction::kHighest: return lists.sorted(a, true, b);
    case ListFunction::kLowest: return lists.sorted(a, false, b);
    case ListFunction::kCounts: return lists.counts(a);
    case ListFunction::kPool: return lists.pool(a, b.value_or(Value{}), expr);
    case ListFunction::kExplode: return lists.explode(a);
    case ListFunction::kPick: return b ? lists.pick(a, *b) : lists.pick(a);
    case ListFunction::kDeal: return lists.deal(a, b.value_or(Value{}), expr);
  }
  return {};
}

Value Binder::replace(const Expr& expr) {
  const Value original = bind(expr.operands[0]);
  const Value position = bind(expr.operands[1]);
  const List& list = lists_.at(expr.at).in_order(lists_.read(original));
  lists_.check_position(list, position);
  const Value old = lists_.item_at(list, position);
  slot(expr.index) = old;

  // For `xs[i] += E` at a drawn i, each element gains E or 0. Its range then follows from its own
  // steps, and the solver can tell a counter.
  const Expr& change = expr.operands[2];
  const bool adds = !position.known() && change.kind == ExprKind::kOperation &&
                    (change.op == Operator::kAdd || change.op == Operator::kSubtract) &&
                    change.operands[0].kind == ExprKind::kLocal &&
                    change.operands[0].index == expr.index;
  const Value value = bind(adds ? change.operands[1] : change);
  std::vector<Value> items;
  items.reserve(list.runs.size());
  for (const Run& run : list.runs) {
    const Value number{static_cast<double>(items.size() + 1)};
    const Value here = builder_.operation(Operator::kEqual, position, number, expr.at);
    if (!adds) {
      items.push_back(lists_.at(expr.at).select(here, value, run.item));
      continue;
    }
    const Value step = builder_.select(here, value, {});
    builder_.begin_branch(run.count);
    items.push_back(builder_.operation(change.op, run.item, step, change.at));
    builder_.end_branch();
  }
  return lists_.at(expr.at).with_items(list, items);
}

Value Binder::membership(const Expr& expr) {
  const Value subject = bind(expr.operands[0]);
  const Expr& among = expr.operands[1];
  if (among.kind == ExprKind::kRange) {
    const Value low = bind(among.operands[0]);
    return between(subject, low, bind(among.operands[1]));
  }
  Value found;
  const auto compare = [&](Value item, Value present) {
    ++hindsight_.steps;
    if (subject.known() && item.known() && subject.number != item.number) return;
    const Value equal = builder_.operation(Operator::kEqual, subject, item, expr.at);
    found = builder_.either(found, builder_.both(present, equal));
  };
  if (among.kind == ExprKind::kList) {
    for (const Expr& item : among.operands) compare(bind(item), {1});
  } else {
    const List& list = lists_.read(bind(among));
    for (const Run& run : list.runs) compare(run.item, lists_.at(expr.at).is_present(list, run));
  }
  return found;
}

}  // namespace truehit::program
