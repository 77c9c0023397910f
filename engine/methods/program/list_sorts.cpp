// `highest`, `lowest` and `counts`: by a network of min and max, or else face by face.
#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "engine/methods/program/list_builder.h"

namespace truehit::program {
namespace {

// Calls compare(i, j), with i < j, for each comparator of Batcher's merge exchange (Knuth, The Art
// of Computer Programming, algorithm 5.2.2M).
template <class Compare>
void merge_exchange(std::size_t size, const Compare& compare) {
  const std::size_t half = std::bit_ceil(size) / 2;
  for (std::size_t p = half; p > 0; p /= 2) {
    for (std::size_t q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      for (std::size_t i = 0; i + d < size; ++i) {
        if ((i & p) == r) compare(i, i + d);
      }
    }
  }
}

// Inserts each element among the first `keep` so far.
template <class Compare>
void insert_each(std::size_t size, std::size_t keep, const Compare& compare) {
  for (std::size_t next = 1; next < size; ++next) {
    for (std::size_t i = 0; i < std::min(next, keep); ++i) compare(i, next);
  }
}

// The solver needs to remember only what insertion keeps, so that is worth some more comparators.
bool prefers_insertion(std::size_t size, std::size_t keep) {
  const std::size_t levels = std::bit_width(size);
  return 2 * keep * size - keep * keep <= size * levels * (levels + 1);
}

double known_item(const Run& run) {
  return run.item.number;
}

}  // namespace

using enum Operator;

Value ListBuilder::sorted(Value list, bool descending, std::optional<Value> keep) {
  if (keep) {
    const Value faulty = is_outside(*keep, {0}, {std::numeric_limits<double>::max()});
    fail_where(faulty, ListFault::kBadKeep, *keep);
    keep = builder_.select(faulty, {0}, *keep);
  }
  const List& all = read(list);
  const double most = keep ? builder_.range_of(*keep).high : kMaxWhole;
  const auto capacity =
      static_cast<std::size_t>(std::clamp(most, 0.0, static_cast<double>(all.capacity)));
  if (all.pool && capacity > 1) pools_[*all.pool].sorted = true;
  const Value length = keep ? op(kMin, *keep, all.length) : all.length;
  if (!has_known_faces(all)) {
    List source = all.form == List::Form::kCounted ? one_by_one(all) : all;
    source.length = length;
    return add(sort_network(source, descending, capacity));
  }
  std::optional<List> kept = redraw_sorted(list, descending, length, capacity);
  if (!kept) kept = sort_faces(all, descending, keep);
  kept->length = length;
  kept->capacity = capacity;
  return add(std::move(*kept));
}

// The first `keep` of a list that is not counted.
List ListBuilder::sort_network(const List& list, bool descending, std::size_t keep) {
  // An absent element is given a value that no other comes after.
  constexpr double kLargest = std::numeric_limits<double>::max();
  double last = descending ? kLargest : -kLargest;
  for (const Run& run : list.runs) {
    const Range range = builder_.range_of(run.item);
    last = descending ? std::min(last, range.low) : std::max(last, range.high);
  }
  const Value filler{std::clamp(last, -kLargest, kLargest)};
  std::vector<Value> items;
  items.reserve(list.runs.size());
  for (const Run& run : list.runs) items.push_back(builder_.select(run.count, run.item, filler));

  keep = std::min(keep, items.size());
  const auto compare = [&](std::size_t i, std::size_t j) {
    count_steps(2, at_);
    const Value first = op(descending ? kMax : kMin, items[i], items[j]);
    items[j] = op(descending ? kMin : kMax, items[i], items[j]);
    items[i] = first;
  };
  if (std::ranges::all_of(items, &Value::known)) {
    count_steps(items.size() * std::bit_width(items.size()) / 2, at_);
    std::ranges::sort(items, {},
                      [&](Value item) { return descending ? -item.number : item.number; });
  } else if (prefers_insertion(items.size(), keep)) {
    insert_each(items.size(), keep, compare);
  } else {
    merge_exchange(items.size(), compare);
  }
  items.resize(keep);
  return dense(items, list.length);
}

bool ListBuilder::has_known_faces(const List& list) const {
  return list.form == List::Form::kCounted &&
         std::ranges::all_of(list.runs, [](const Run& run) { return run.item.known(); });
}

// The runs stay in the order in which their counts are drawn, if that is sorted either way. Then
// the solver can forget each count before it draws the next.
List ListBuilder::sort_faces(List list, bool descending, std::optional<Value> keep) {
  const bool rising = std::ranges::is_sorted(list.runs, {}, known_item);
  if (!rising) std::ranges::stable_sort(list.runs, std::greater{}, known_item);
  const bool reversed = rising == descending;
  list.order = reversed ? List::Order::kReversed : List::Order::kSame;
  list.pool.reset();
  if (!keep) return list;
  // The number still to keep or, from the other end, still to pass over.
  Value room = reversed ? op(kMax, op(kSubtract, list.length, *keep), {0}) : *keep;
  for (Run& run : list.runs) {
    const Value count = run.count;
    run.count = reversed ? op(kMax, op(kSubtract, count, room), {0}) : op(kMin, count, room);
    room = op(kMax, op(kSubtract, room, count), {0});
  }
  return list;
}

Value ListBuilder::counts(Value list) {
  const List& all = read(list);
  if (all.pool) pools_[*all.pool].sorted = true;
  const bool by_face = has_known_faces(all);
  List groups{.runs = by_face ? groups_of_faces(all) : groups_of_elements(all),
              .form = List::Form::kSparse,
              .order = List::Order::kLargestFirst,
              .by_face = all.by_face};
  groups.capacity = std::min(all.capacity, groups.runs.size());
  for (const Run& group : groups.runs) groups.length = op(kAdd, groups.length, group.count);
  // This changes no value, but shows in the range that there is a first group.
  groups.length = op(kMax, groups.length, op(kGreater, all.length, {0}));
  return add(by_face ? std::move(groups) : sort_network(groups, true, groups.capacity));
}

// Each group comes where its last face does.
std::vector<Run> ListBuilder::groups_of_faces(const List& list) {
  struct Group {
    Value size;
    const Run* last = nullptr;
  };
  std::map<double, Group> by_item;
  for (const Run& run : list.runs) by_item[run.item.number].last = &run;
  std::vector<Run> groups;
  for (const Run& run : list.runs) {
    Group& group = by_item[run.item.number];
    group.size = op(kAdd, group.size, run.count);
    if (group.last == &run) groups.push_back({group.size, op(kGreater, group.size, {0})});
  }
  return groups;
}

// Once the list is sorted, a group's size is counted up along it, and holds at its last element.
std::vector<Run> ListBuilder::groups_of_elements(const List& list) {
  const List& source = list.form == List::Form::kCounted ? one_by_one(list) : list;
  const std::vector<Run> elements = sort_network(source, true, list.capacity).runs;
  std::vector<Run> groups(elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    groups[i] = {{1}, elements[i].count};
    if (i == 0) continue;
    const Value equal = op(kEqual, elements[i].item, elements[i - 1].item);
    const Value goes_on = builder_.both(elements[i].count, equal);
    groups[i].item = builder_.select(goes_on, op(kAdd, groups[i - 1].item, {1}), {1});
    groups[i - 1].count = builder_.both(groups[i - 1].count, builder_.negation(goes_on));
  }
  return groups;
}

}  // namespace truehit::program
