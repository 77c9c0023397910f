#include "engine/methods/program/list_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::program {

using enum Operator;

void ListBuilder::count_steps(std::size_t steps, Position place) {
  // Folded work leaves no instructions behind, and is cheap, so it has a higher limit.
  constexpr std::size_t kMaxSteps = 30 * kMaxOperations;
  hindsight_.steps += steps;
  if (hindsight_.steps > kMaxSteps || builder_.size() > kMaxOperations ||
      lists_.size() > 2 * kMaxOperations) {
    throw TooManyOperations(too_many_operations_error(rule_, place));
  }
}

Value ListBuilder::add(List list) {
  count_steps(4 * list.runs.size(), at_);
  lists_.push_back(std::move(list));
  return {static_cast<double>(lists_.size() - 1), Value::kList};
}

const List& ListBuilder::get(Value list) const {
  return list.is_list() ? lists_[static_cast<std::size_t>(list.number)] : nothing_;
}

const List& ListBuilder::read(Value list) {
  const List& found = get(list);
  if (found.pool) ++pools_[*found.pool].reads;
  return found;
}

List ListBuilder::dense(std::span<const Value> items, Value length) {
  List list{.length = length, .capacity = items.size()};
  list.runs.reserve(items.size());
  for (const Value item : items) {
    const Value before{static_cast<double>(list.runs.size())};
    if (length.known() && before.number >= length.number) break;
    list.runs.push_back({item, length.known() ? Value{1} : op(kGreater, length, before)});
  }
  return list;
}

Value ListBuilder::written(std::span<const Value> items) {
  return add(dense(items, {static_cast<double>(items.size())}));
}

Value ListBuilder::with_items(const List& dense, std::span<const Value> items) {
  List list{.runs = dense.runs, .length = dense.length, .capacity = dense.capacity};
  for (std::size_t i = 0; i < items.size(); ++i) list.runs[i].item = items[i];
  return add(std::move(list));
}

Value ListBuilder::range(Value low, Value high, const Expr& site) {
  const Value length = op(kMax, op(kAdd, op(kSubtract, high, low), {1}), {0});
  std::vector<Value> items(capacity_for(length, site));
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = op(kAdd, low, {static_cast<double>(i)});
  return add(dense(items, length));
}

// `site` is the expression that decides the length.
std::size_t ListBuilder::capacity_for(Value length, const Expr& site) {
  if (length.known()) return static_cast<std::size_t>(length.number);
  if (!site.random) return 0;  // only a fault leaves such a length unknown
  const double most = std::max(0.0, builder_.range_of(length).high);
  if (!builder_.has_loops()) {
    if (most > kMaxDrawnLength) throw unbounded_length_error(rule_, at_);
    return static_cast<std::size_t>(most);
  }
  const auto found = static_cast<double>(hindsight_.capacities[&site]);
  // `most` may follow from a loop's list that is still too short, and then it too creeps up.
  const auto capacity =
      static_cast<std::size_t>(hindsight_.doubles_capacities ? found : std::min(most, found));
  hopes_.lengths.push_back({length, capacity, &site});
  return capacity;
}

bool ListBuilder::is_known(Value value) const {
  if (!value.is_list()) return value.known();
  const List& list = get(value);
  return list.length.known() && std::ranges::all_of(list.runs, [&](const Run& run) {
           return run.count.known() && is_known(run.item);
         });
}

Value ListBuilder::is_present(const List& list, const Run& run) {
  return list.form == List::Form::kCounted ? op(kGreater, run.count, {0}) : run.count;
}

Value ListBuilder::field(Value record, std::size_t index) const {
  const std::vector<Run>& fields = get(record).runs;
  return index < fields.size() ? fields[index].item : Value{};
}

Value ListBuilder::is_outside(Value x, Value low, Value high) {
  const Value floor = op(kFloor, x);
  const Value fractional = floor == x ? Value{0} : op(kNotEqual, floor, x);
  const Value too_low = builder_.either(fractional, op(kLess, x, low));
  return builder_.either(too_low, op(kGreater, x, high));
}

void ListBuilder::fail_where(Value faulty, ListFault fault, Value a, Value b) {
  if (faulty.is(0)) return;
  builder_.begin_branch(faulty);
  builder_.check({.kind = Check::Kind::kList, .fault = fault}, a, b, at_);
  builder_.end_branch();
}

void ListBuilder::check_position(const List& list, Value position) {
  fail_where(is_outside(position, {1}, list.length), ListFault::kBadIndex, position, list.length);
}

Value ListBuilder::element(Value list, Value position) {
  const List& elements = read(list);
  insist_on_order(elements);
  check_position(elements, position);
  return item_at(elements, position);
}

// The step of a list of evenly spaced whole numbers, if it is long enough for arithmetic to pay.
std::optional<double> ListBuilder::common_difference(const List& list) {
  if (list.form != List::Form::kDense || list.runs.size() < 4) return std::nullopt;
  const double step = list.runs[1].item.number - list.runs[0].item.number;
  double expected = list.runs[0].item.number;
  for (const Run& run : list.runs) {
    const bool small_whole = expected == std::floor(expected) && std::abs(expected) <= kMaxSides;
    if (!small_whole || !run.item.is(expected)) return std::nullopt;
    expected += step;
  }
  return step;
}

Value ListBuilder::item_at(const List& list, Value position) {
  if (list.order == List::Order::kLargestFirst) return item_at(one_by_one(list), position);
  if (list.runs.empty()) return {};
  const bool is_dense = list.form == List::Form::kDense;
  if (is_dense && position.known()) {
    const double last = static_cast<double>(list.runs.size());
    return list.runs[static_cast<std::size_t>(std::clamp(position.number, 1.0, last)) - 1].item;
  }
  count_steps(list.runs.size(), at_);
  if (const std::optional<double> step = common_difference(list)) {
    return op(kAdd, op(kMultiply, position, {*step}), {list.runs.front().item.number - *step});
  }
  note_index(list);
  if (list.order == List::Order::kReversed) {
    position = op(kSubtract, op(kAdd, list.length, {1}), position);
  }
  // Each run that starts at or before the position takes the place of the runs before it.
  Value item = list.runs.front().item;
  Value before;
  for (std::size_t i = 1; i < list.runs.size(); ++i) {
    const Run& run = list.runs[i];
    before = op(kAdd, before, is_dense ? Value{1} : list.runs[i - 1].count);
    Value reached = op(kGreater, position, before);
    if (!is_dense && !run.item.known()) reached = builder_.both(is_present(list, run), reached);
    item = select(reached, run.item, item);
  }
  return item;
}

const List& ListBuilder::one_by_one(const List& list) {
  if (list.order == List::Order::kLargestFirst) {
    return get(add(sort_network(list, true, list.capacity)));
  }
  if (list.form == List::Form::kDense) return list;
  std::vector<Value> items(list.capacity);
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = item_at(list, {static_cast<double>(i + 1)});
  }
  List elements = dense(items, list.length);
  if (list.order == List::Order::kUnknown) {
    elements.order = list.order;
    elements.by_face = list.by_face;
  }
  return get(add(std::move(elements)));
}

const List& ListBuilder::in_order(const List& list) {
  insist_on_order(list);
  return one_by_one(list);
}

Value ListBuilder::select(Value condition, Value if_true, Value if_false) {
  if (condition.known() || if_true == if_false || (!if_true.is_list() && !if_false.is_list())) {
    return builder_.select(condition, if_true, if_false);
  }
  if (!if_true.is_list() || !if_false.is_list()) return if_true.is_list() ? if_true : if_false;
  const List& a = in_order(read(if_true));
  const List& b = in_order(read(if_false));
  std::vector<Value> items(std::max(a.runs.size(), b.runs.size()));
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Value from_a = (i < a.runs.size() ? a : b).runs[i].item;
    const Value from_b = (i < b.runs.size() ? b : a).runs[i].item;
    items[i] = select(condition, from_a, from_b);
  }
  return add(dense(items, builder_.select(condition, a.length, b.length)));
}

void ListBuilder::review_lengths() {
  const Expr* unbounded = nullptr;
  for (const auto& [length, capacity, site] : hopes_.lengths) {
    const double most = std::floor(builder_.range_of(length).high);
    if (most <= static_cast<double>(capacity)) continue;
    if (most > kMaxDrawnLength) {
      if (unbounded == nullptr) unbounded = site;
      continue;
    }
    const std::size_t least =
        hindsight_.doubles_capacities ? std::min(2 * capacity, kMaxDrawnLength) : 0;
    std::size_t& found = hindsight_.capacities[site];
    found = std::max({found, least, static_cast<std::size_t>(most)});
    hindsight_.mistake = site->at;
  }
  if (unbounded == nullptr) return;
  // A bound may rest on the elements that another list has had no room for so far.
  if (!hindsight_.mistake) throw unbounded_length_error(rule_, unbounded->at);
  hindsight_.mistake = unbounded->at;
}

void ListBuilder::review() {
  review_lengths();
  for (const auto& [term, pool] : hopes_.terms) {
    // A whole list of such multiples of 1/256 adds up within the 53 bits of a double.
    constexpr double kLargest = kMaxWhole / 256 / kMaxListLength;
    const Range range = builder_.range_of(term);
    const bool on_grid = range.whole || (term.known() && exactly(256 * term.number).whole);
    if (!on_grid || std::max(-range.low, range.high) >= kLargest) give_up_faces(*pool);
  }
  for (const Pool& pool : pools_) {
    if (!pool.redrawn || pool.reads <= 1) continue;
    hindsight_.read_again.insert(pool.site);
    hindsight_.mistake = pool.site->at;
  }
}

}  // namespace truehit::program
