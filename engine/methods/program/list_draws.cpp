// `pool`, `explode`, `pick` and `deal`, as the rolls that engine/rule/list_functions.h defines.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/methods/program/list_builder.h"
#include "engine/methods/program/pools.h"
#include "engine/rule/limits.h"

namespace truehit::program {
namespace {

Value ordinal(std::size_t index) {
  return {static_cast<double>(index + 1)};
}

}  // namespace

using enum Operator;

// Fails unless `x` is a whole number in the range. Gives `low` in its place there, so that no later
// fault is reported before this one.
Value ListBuilder::checked(Value x, double low, std::size_t high, ListFault fault, Value b) {
  const Value faulty = is_outside(x, {low}, {static_cast<double>(high)});
  fail_where(faulty, fault, x, b);
  return builder_.select(faulty, {low}, x);
}

Value ListBuilder::pool(Value n, Value sides, const Expr& site) {
  n = checked(n, 0, kMaxListLength, ListFault::kBadLength);
  sides = checked(sides, 1, kMaxSides, ListFault::kBadSides);
  const std::size_t capacity = capacity_for(n, site.operands[0]);
  const double most_sides = builder_.range_of(sides).high;
  Value dice;
  if (is_by_face(site) && most_sides <= kMaxFaces) {
    std::vector<Face> faces;
    for (auto i = static_cast<std::size_t>(most_sides); i-- > 0;) {
      faces.push_back({ordinal(i), op(kGreaterEqual, sides, ordinal(i))});
    }
    dice = add_faces(Code::kBinomial, n, capacity, std::move(faces), site);
  } else {
    List list = dense(std::vector<Value>(capacity), n);
    for (Run& die : list.runs) {
      builder_.begin_branch(die.count);
      die.item = roll(sides);
      builder_.end_branch();
    }
    dice = add_pool(std::move(list), site);
  }
  if (sides.known()) pools_.back().sides = sides.number;
  return dice;
}

Value ListBuilder::explode(Value sides) {
  sides = checked(sides, 2, kMaxSides, ListFault::kBadExplosion);
  std::array<Value, 1> total{};
  builder_.begin_loop({1}, kNoLimit, total, std::array{at_}, at_);
  const Value face = roll(sides);
  total[0] = op(kAdd, total[0], face);
  builder_.end_loop(op(kEqual, face, sides), total);
  // The chance of going past this is below 2^-1000000. It gives the total a range of some use.
  return op(kMin, total[0], op(kMultiply, sides, {kMaxLoopLimit}));
}

// The order of the list makes no difference to an even pick.
Value ListBuilder::pick(Value list) {
  const List& all = read(list);
  const Value empty = op(kLess, all.length, {1});
  fail_where(empty, ListFault::kNothingToPick);
  return item_at(all, roll(empty.is(0) ? all.length : op(kMax, all.length, {1})));
}

Value ListBuilder::pick(Value list, Value weights) {
  const List& items = in_order(read(list));
  const List& given = in_order(read(weights));
  const Value differ =
      items.length == given.length ? Value{0} : op(kNotEqual, items.length, given.length);
  fail_where(differ, ListFault::kWeightCount, items.length, given.length);
  fail_where(op(kLess, items.length, {1}), ListFault::kNothingToPick);
  const std::size_t size = std::min(items.runs.size(), given.runs.size());
  std::vector<Value> own(size);
  for (std::size_t i = 0; i < size; ++i) {
    own[i] = builder_.select(given.runs[i].count, given.runs[i].item, {0});
    const Value negative = op(kLess, own[i], {0});
    fail_where(negative, ListFault::kNegativeWeight, own[i], ordinal(i));
    if (!negative.is(0)) own[i] = op(kMax, own[i], {0});
  }
  std::vector<Value> from(size + 1);  // the weight of each element and those after it
  for (std::size_t i = size; i-- > 0;) from[i] = op(kAdd, own[i], from[i + 1]);
  Value open = op(kGreater, from[0], {0});
  fail_where(builder_.negation(open), ListFault::kNoWeight);

  Value picked;
  for (std::size_t i = 0; i < size && !open.is(0); ++i) {
    count_steps(4, at_);
    builder_.begin_branch(open);
    const Value share = op(kDivide, op(kMin, own[i], from[i + 1]), from[i]);
    const Value lighter_wins = builder_.draw(Draw::kChance, share, {}, at_);
    builder_.end_branch();
    const Value passed_over = builder_.select(op(kLessEqual, own[i], from[i + 1]),
                                              builder_.negation(lighter_wins), lighter_wins);
    picked = i == 0 ? items.runs[i].item : select(open, items.runs[i].item, picked);
    open = builder_.both(open, passed_over);
  }
  return picked;
}

Value ListBuilder::deal(Value n, Value copies, const Expr& site) {
  n = checked(n, 0, kMaxListLength, ListFault::kBadLength);
  const List& kinds = in_order(read(copies));
  std::vector<Face> faces;
  std::vector<Value> up_to;  // the cards left of each kind and those before it
  Value deck;
  for (const Run& kind : kinds.runs) {
    const Value number = ordinal(faces.size());
    const Value cards = builder_.select(kind.count, kind.item, {0});
    faces.push_back({number, checked(cards, 0, kMaxSides, ListFault::kBadCopies, number)});
    up_to.push_back(deck = op(kAdd, deck, faces.back().weight));
  }
  const Value too_many = op(kGreater, n, deck);
  fail_where(too_many, ListFault::kTooManyCards, n, deck);
  // A hand whose size is known stays so, and its extra cards come from an empty deck.
  if (!too_many.is(0) && (!n.known() || deck.known())) n = op(kMin, n, deck);
  const std::size_t capacity = capacity_for(n, site.operands[0]);
  if (is_by_face(site) && faces.size() <= kMaxFaces) {
    std::ranges::reverse(faces);
    return add_faces(Code::kHypergeometric, n, capacity, std::move(faces), site);
  }
  List hand = dense(std::vector<Value>(capacity), n);
  const bool is_short =
      too_many.is(0) && capacity < 2 * faces.size() && std::ranges::all_of(up_to, &Value::known);
  has_short_deal_ |= is_short;
  if (is_short && hindsight_.deals_by_place) {
    deal_by_place(hand, up_to);
  } else {
    deal_by_kind(hand, std::move(up_to), too_many.is(0));
  }
  const Value cards = add_pool(std::move(hand), site);
  pools_.back().code = Code::kHypergeometric;
  return cards;
}

// Each card is a place among those that are left, and is taken off the count of its kind.
void ListBuilder::deal_by_kind(List& hand, std::vector<Value> up_to, bool has_enough) {
  Value deck = up_to.empty() ? Value{} : up_to.back();
  for (Run& card : hand.runs) {
    count_steps(3 * up_to.size(), at_);
    builder_.begin_branch(card.count);
    const Value place = roll(has_enough ? deck : op(kMax, deck, {1}));
    card.item = {static_cast<double>(up_to.size())};
    for (std::size_t kind = 0; kind + 1 < up_to.size(); ++kind) {
      const Value within = op(kLessEqual, place, up_to[kind]);
      card.item = op(kSubtract, card.item, within);
      up_to[kind] = op(kSubtract, up_to[kind], within);
    }
    builder_.end_branch();
    deck = op(kSubtract, deck, {1});
  }
}

// The same draws give the same cards. Putting the earlier cards back, the last one first, turns a
// place among those that are left into a place in the whole deck.
void ListBuilder::deal_by_place(List& hand, std::span<const Value> up_to) {
  const double copies = up_to.front().number;
  bool is_even = copies > 0;
  for (std::size_t i = 1; i < up_to.size(); ++i) {
    is_even = is_even && up_to[i].number - up_to[i - 1].number == copies;
  }
  std::vector<Value> drawn;
  drawn.reserve(hand.runs.size());
  for (Run& card : hand.runs) {
    count_steps(2 * (drawn.size() + (is_even ? 1 : up_to.size())), at_);
    builder_.begin_branch(card.count);
    const double left = up_to.back().number - static_cast<double>(drawn.size());
    Value place = drawn.emplace_back(roll({left}));
    for (std::size_t i = drawn.size() - 1; i-- > 0;) {
      place = op(kAdd, place, op(kGreaterEqual, place, drawn[i]));
    }
    card.item =
        is_even ? op(kFloor, op(kDivide, op(kAdd, place, {copies - 1}), {copies})) : Value{1};
    for (std::size_t kind = 0; !is_even && kind + 1 < up_to.size(); ++kind) {
      card.item = op(kAdd, card.item, op(kGreater, place, up_to[kind]));
    }
    builder_.end_branch();
  }
}

}  // namespace truehit::program
