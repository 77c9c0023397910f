// Pools bound face by face, and the notes on how each pool is read that decide which are.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/methods/program/list_builder.h"

namespace truehit::program {

using enum Operator;

Value ListBuilder::add_pool(List list, const Expr& site) {
  list.pool = pools_.size();
  pools_.push_back({.site = &site, .list = add(std::move(list)), .loop = builder_.current_loop()});
  return pools_.back().list;
}

// An element at a time, the solver must remember a deck, what a sort keeps, or a running value for
// each reader. Draws for each element of a pool that has been looked over need all of it at once.
std::set<const Expr*> ListBuilder::costly_pools() const {
  std::set<const Expr*> sites;
  for (const Pool& pool : pools_) {
    const bool costly = pool.sorted || pool.code == Code::kHypergeometric ||
                        pool.reads >= (pool.draws_for_each ? 2U : 3U);
    if (costly && get(pool.list).capacity > 1) sites.insert(pool.site);
  }
  return sites;
}

void ListBuilder::note_draws_for_each(const List& list) {
  if (list.pool) pools_[*list.pool].draws_for_each = true;
}

void ListBuilder::give_up_faces(const Expr& pool) {
  hindsight_.by_face.erase(&pool);
  hindsight_.mistake = pool.at;
}

void ListBuilder::insist_on_order(const List& list) {
  if (list.order == List::Order::kUnknown) give_up_faces(*list.by_face);
}

void ListBuilder::expect_exact_sum(const List& list, Value term) {
  if (list.form == List::Form::kCounted || list.order != List::Order::kSame) {
    hopes_.terms.push_back({term, list.by_face});
  }
}

// For each face, the weight of those after it.
std::vector<Value> ListBuilder::weights_after(std::span<const Face> faces) {
  count_steps(10 * faces.size(), at_);
  std::vector<Value> after(faces.size());
  for (std::size_t i = faces.size(); i-- > 1;) after[i - 1] = op(kAdd, after[i], faces[i].weight);
  return after;
}

// Given that an element shows none of the faces so far, it shows the next one in proportion to that
// face's weight among those that are left.
Value ListBuilder::add_faces(Code code, Value n, std::size_t capacity, std::vector<Face> faces,
                             const Expr& site) {
  List list{.length = n,
            .capacity = capacity,
            .form = List::Form::kCounted,
            .order = List::Order::kUnknown,
            .by_face = &site};
  const std::vector<Value> after = weights_after(faces);
  Value left = n;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Value count = builder_.face_count(code, left, faces[i].weight, after[i], at_);
    list.runs.push_back({faces[i].item, count});
    left = op(kSubtract, left, count);
  }
  const Value pool = add_pool(std::move(list), site);
  pools_.back().code = code;
  pools_.back().faces = std::move(faces);
  return pool;
}

Value ListBuilder::like_draws(Value n, std::size_t capacity, std::span<const Outcome> table,
                              const Expr& site) {
  std::vector<Face> faces;
  faces.reserve(table.size());
  for (auto row = table.rbegin(); row != table.rend(); ++row) {
    faces.push_back({{row->value}, {row->probability}});
  }
  return add_faces(Code::kBinomial, n, capacity, std::move(faces), site);
}

// A pool that has just one reader may as well be drawn by that reader, in the way that suits it,
// unless the reader is in a loop that the pool is not in.
const ListBuilder::Pool* ListBuilder::to_redraw(Value list) const {
  const std::optional<std::size_t> index = get(list).pool;
  if (!index) return nullptr;
  const Pool& pool = pools_[*index];
  const bool free = pool.list == list && pool.loop == builder_.current_loop() &&
                    !hindsight_.read_again.contains(pool.site);
  return free ? &pool : nullptr;
}

std::optional<double> ListBuilder::sides_to_redraw(Value list) const {
  const Pool* pool = to_redraw(list);
  return pool != nullptr ? pool->sides : std::nullopt;
}

void ListBuilder::redraw(Value list) {
  if (const std::optional<std::size_t> index = get(list).pool) pools_[*index].redrawn = true;
}

// Face by face, each place that is read in a sorted pool is one more value for the solver to hold.
void ListBuilder::note_index(const List& list) {
  if (list.form != List::Form::kCounted || list.order == List::Order::kUnknown) return;
  if (++indices_[&list] > 2 && hindsight_.indexed.insert(list.by_face).second) {
    hindsight_.mistake = at_;
  }
}

// The first `keep` of a pool, once sorted.
std::optional<List> ListBuilder::redraw_sorted(Value list, bool descending, Value keep,
                                               std::size_t capacity) {
  const Pool* pool = to_redraw(list);
  if (pool == nullptr) return std::nullopt;
  redraw(list);
  std::vector<Face> faces = pool->faces;
  if (!descending) std::ranges::reverse(faces);
  if (hindsight_.indexed.contains(pool->site)) {
    return draw_in_order(pool->code, length(list), faces,
                         dense(std::vector<Value>(capacity), keep));
  }
  List kept = draw_first(pool->code, length(list), faces, keep);
  kept.by_face = pool->site;
  return kept;
}

// Draws the faces' counts only until `keep` of the n elements have shown one.
List ListBuilder::draw_first(Code code, Value n, std::span<const Face> faces, Value keep) {
  const std::vector<Value> after = weights_after(faces);
  const Value spare = n == keep ? Value{0} : op(kSubtract, n, keep);
  List kept{.form = List::Form::kCounted};
  Value room = keep;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Value left =
        spare.is(0) ? room : builder_.select(op(kGreater, room, {0}), op(kAdd, room, spare), {0});
    const Value count = builder_.face_count(code, left, faces[i].weight, after[i], at_);
    kept.runs.push_back({faces[i].item, op(kMin, count, room)});
    room = op(kMax, op(kSubtract, room, kept.runs.back().count), {0});
  }
  return kept;
}

// Fills in the elements of `sorted` one after another. Between them, all that need be held is the
// current face and how many more elements show it. When none do, the next faces are drawn until one
// has some.
List ListBuilder::draw_in_order(Code code, Value n, std::span<const Face> faces, List sorted) {
  std::vector<Value> items;
  std::vector<Value> weights;
  for (const Face& face : faces) {
    items.push_back(face.item);
    weights.push_back(face.weight);
  }
  const List& item_of = get(written(items));
  const List& weight_of = get(written(weights));
  const List& after = get(written(weights_after(faces)));
  const Value last{static_cast<double>(faces.size())};
  std::array<Value, 2> state{};
  auto& [face, more] = state;
  Value left = n;
  for (Run& element : sorted.runs) {
    builder_.begin_loop(builder_.both(element.count, op(kEqual, more, {0})),
                        static_cast<std::uint32_t>(faces.size()), state, std::array{at_, at_}, at_);
    face = op(kAdd, face, {1});
    more = builder_.face_count(code, left, item_at(weight_of, face), item_at(after, face), at_);
    builder_.end_loop(builder_.both(op(kEqual, more, {0}), op(kLess, face, last)), state);
    element.item = item_at(item_of, op(kMin, op(kMax, face, {1}), last));
    more = op(kMax, op(kSubtract, more, {1}), {0});
    left = op(kSubtract, left, {1});
  }
  return sorted;
}

}  // namespace truehit::program
