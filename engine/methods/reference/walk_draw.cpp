// Draws, with the faults and the rolls that engine/rule/list_functions.h gives for each.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::reference {

double Walker::draw(const Expr& expr) {
  const std::size_t arity = traits(expr.draw).arity;
  const double a = scalar(expr.operands[0]);
  const double b = arity == 1 ? 0 : scalar(expr.operands[1]);
  if (!can_draw(expr.draw, a, b)) throw bad_draw_error(quoted_parts(), expr.at, expr.draw, a, b);
  if (traits(expr.draw).cost == DrawTraits::kManyRolls) steps_ += static_cast<std::size_t>(a);
  check_limits(expr.at);
  const double result = draws_->draw(expr, a, b);
  if (hooks_.observer) {
    const std::array arguments{Value(ValueKind::kNumber, a), Value(ValueKind::kNumber, b)};
    hooks_.observer->drew(expr, {arguments.data(), arity}, {expr.type, result});
  }
  return result;
}

// One of the rolls that a larger draw is made of.
double Walker::roll(const Expr& call, double a, double b) {
  check_limits(call.at);
  const double result = draws_->draw(call, a, b);
  if (hooks_.observer) hooks_.observer->rolled(result);
  return result;
}

Value Walker::pool(const Expr& call, double n, double sides) {
  if (!is_whole_in(n, 0, kMaxListLength)) fail(call, ListFault::kBadLength, n);
  if (!is_whole_in(sides, 1, kMaxSides)) fail(call, ListFault::kBadSides, sides);
  std::vector<Value> dice(static_cast<std::size_t>(n));
  for (Value& die : dice) die = {ValueKind::kNumber, roll(call, 1, sides)};
  return make_list(std::move(dice), call.at);
}

double Walker::explode(const Expr& call, double sides) {
  if (!is_whole_in(sides, 2, kMaxSides)) fail(call, ListFault::kBadExplosion, sides);
  for (double total = 0;;) {
    const double face = roll(call, 1, sides);
    total += face;
    if (face < sides) return total;
  }
}

Value Walker::pick(const Expr& call, const std::vector<Value>& among) {
  if (among.empty()) fail(call, ListFault::kNothingToPick);
  return among[static_cast<std::size_t>(roll(call, 1, static_cast<double>(among.size()))) - 1];
}

Value Walker::pick(const Expr& call, const std::vector<Value>& among,
                   const std::vector<Value>& weights) {
  const std::size_t n = among.size();
  if (weights.size() != n) {
    fail(call, ListFault::kWeightCount, static_cast<double>(n),
         static_cast<double>(weights.size()));
  }
  if (n == 0) fail(call, ListFault::kNothingToPick);
  for (std::size_t i = 0; i < n; ++i) {
    const double weight = weights[i].number();
    if (weight < 0) fail(call, ListFault::kNegativeWeight, weight, static_cast<double>(i + 1));
  }
  steps_ += n;
  std::vector<double> from(n + 1);  // the sum of the weights from each element on
  for (std::size_t i = n; i-- > 0;) {
    from[i] = operation(call.at, Operator::kAdd, weights[i].number(), from[i + 1]);
  }
  if (from[0] == 0) fail(call, ListFault::kNoWeight);

  // The last element with any weight is taken for certain, so no sum that divides is 0.
  for (std::size_t i = 0;; ++i) {
    const double own = weights.at(i).number();
    const double rest = from[i + 1];
    const bool lighter_wins = roll(call, std::min(own, rest) / from[i], 0) != 0;
    if (lighter_wins == (own <= rest)) return among[i];
  }
}

Value Walker::deal(const Expr& call, double n, const std::vector<Value>& copies) {
  if (!is_whole_in(n, 0, kMaxListLength)) fail(call, ListFault::kBadLength, n);
  std::vector<double> deck(copies.size());
  double left = 0;
  for (std::size_t kind = 0; kind < deck.size(); ++kind) {
    deck[kind] = copies[kind].number();
    if (!is_whole_in(deck[kind], 0, kMaxSides)) {
      fail(call, ListFault::kBadCopies, deck[kind], static_cast<double>(kind + 1));
    }
    left += deck[kind];
  }
  if (n > left) fail(call, ListFault::kTooManyCards, n, left);
  steps_ += deck.size();

  std::vector<Value> hand(static_cast<std::size_t>(n));
  for (Value& card : hand) {
    std::size_t kind = 0;
    for (double place = roll(call, 1, left); place > deck[kind]; ++kind) place -= deck[kind];
    steps_ += kind;
    --deck[kind];
    --left;
    card = {ValueKind::kNumber, static_cast<double>(kind + 1)};
  }
  return make_list(std::move(hand), call.at);
}

}  // namespace truehit::reference
