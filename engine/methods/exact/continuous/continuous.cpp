#include "engine/methods/exact/continuous/continuous.h"

#include <algorithm>
#include <string>

#include "engine/methods/exact/tables/distribution.h"
#include "engine/methods/program/evaluate.h"
#include "engine/rule/faults.h"

namespace truehit::exact {
namespace {

// A range this many of its widths from 0 would lose five digits in each breakpoint and mean.
constexpr double kFar = 1e5;

bool is_far(Interval range) {
  return nearest_in(range) > kFar * (range.high - range.low);
}

// The offset of an operand that is far from 0, or else 0.
double far_offset(const AffineForm& x, const AffineForm& y) {
  return is_far(x.range()) ? x.offset : is_far(y.range()) ? y.offset : 0;
}

}  // namespace

void ContinuousValues::refuse_at(const Instruction& instruction, std::string_view what) const {
  const Place place = place_of(*program_.rule, instruction.at);
  throw Unsolved("line " + std::to_string(place.line) + " of " + place.file + " " +
                 std::string(what) + ", which the solver has no closed form for");
}

double ContinuousValues::apply(const Instruction& instruction, double a, double b, Pieces& pieces) {
  instruction_ = &instruction;
  inherited_error_ = error_of(a) + error_of(b);
  stray_chance_ = 0;
  if (instruction.code == Code::kDraw) {
    draw(a, b, pieces);
  } else if (instruction.code == Code::kOperation) {
    operate(a, b, pieces);
  } else {
    check_failure(program_, instruction, moments(a).mean, moments(b).mean);
    refuse("needs a whole number and gets a continuous one");
  }
  return std::min(1.0, stray_chance_);
}

void ContinuousValues::draw(double a, double b, Pieces& pieces) {
  const Draw kind = instruction_->draw;
  const bool plain = !is_continuous(a) && !is_continuous(b);
  if (kind == Draw::kChance && !plain) {
    const AffineForm roll = form_of_sum({{roll_name(), -1, 0, 1}}, 0);
    return choose(add(form_of(a), roll), {.offset = 0}, {.offset = 1}, 0, pieces);
  }
  if (!plain && (kind != Draw::kNormal || is_continuous(b))) {
    refuse("gives a draw a continuous argument");
  }
  const double typical = moments(a).mean;
  check_failure(program_, *instruction_, typical, b);
  if (!can_draw(kind, typical, b)) {
    pieces.emplace_back();
  } else if (kind == Draw::kNormal) {
    const AffineForm noise =
        b > 0 ? form_of_sum({{roll_name(), b, Interval{}.low, Interval{}.high}}, 0) : AffineForm{};
    pieces.push_back({.value = cell_of(add(form_of(a), noise))});
  } else if (kind == Draw::kUniform) {
    // A far draw is measured from its low end. The subtraction is then exact.
    const double origin = is_far({a, b}) ? a : 0;
    const DrawSum roll{{roll_name(), 1, a - origin, b - origin}};
    pieces.push_back({.value = a == b ? a : cell_of(form_of_sum(roll, origin))});
  } else {
    Distribution outcomes = Distribution::of_draw(kind, a, b, budget_);
    check_factor_fits(static_cast<double>(pieces.size() + outcomes.size()), 4, budget_);
    outcomes.list(budget_);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      pieces.push_back({.value = outcomes.values()[i], .chance = outcomes.weights()[i]});
    }
  }
}

void ContinuousValues::operate(double a, double b, Pieces& pieces) {
  const Operator op = instruction_->op;
  const AffineForm x = form_of(a);
  const AffineForm y = form_of(b);
  const auto give = [&](const AffineForm& result) { pieces.push_back({.value = cell_of(result)}); };
  const auto give_sum = [&](const AffineForm& sum) {
    // Where the draws cancel, a trial is left with rounding error, unless it adds x and -x.
    if (sum.scale == 0 && (x.step != y.step || sum.offset != 0)) refuse(kMostlyRounding);
    give(sum);
  };
  switch (op) {
    case Operator::kNegate: return give(minus(x));
    case Operator::kAdd: return give_sum(add(x, y));
    case Operator::kSubtract: return give_sum(add(x, minus(y)));
    case Operator::kAbs: return choose(x, minus(x), x, 0, pieces);
    case Operator::kMin:
    case Operator::kMax: return take_extreme(a, b, pieces);
    case Operator::kMultiply: return give(multiply(a, b));
    case Operator::kDivide: return give(divide(a, b));
    case Operator::kEqual:
    case Operator::kNotEqual:
    case Operator::kLess:
    case Operator::kLessEqual:
    case Operator::kGreater:
    case Operator::kGreaterEqual: return compare(x, y, pieces);
    case Operator::kFloor:
    case Operator::kCeil:
    case Operator::kTrunc:
    case Operator::kRound:
    case Operator::kRoundEven: return round(x, pieces);
    // A function listed here is still solved on discrete operands, by evaluate().
    case Operator::kNot:
    case Operator::kSqrt:
    case Operator::kExp:
    case Operator::kLog:
    case Operator::kErf:
    case Operator::kF32:
    case Operator::kMod:
    case Operator::kPow: break;
  }
  refuse("applies a nonlinear function to a continuous value");
}

AffineForm ContinuousValues::multiply(double a, double b) {
  const AffineForm x = form_of(a);
  const AffineForm y = form_of(b);
  if (!x.sum || !y.sum) {
    inherited_error_ *= std::abs(x.sum ? b : a);
    return x.sum ? scaled(x, Operator::kMultiply, b) : scaled(y, Operator::kMultiply, a);
  }
  if (share_a_roll(*x.sum, *y.sum)) refuse("multiplies two continuous values that share a draw");
  inherited_error_ =
      error_of(a) * (furthest_in(y.range()) + error_of(b)) + error_of(b) * furthest_in(x.range());
  return product(Law::Kind::kProduct, x, y);
}

AffineForm ContinuousValues::divide(double a, double b) {
  const AffineForm x = form_of(a);
  const AffineForm y = form_of(b);
  if (!y.sum) {
    if (b == 0) {
      check_failure(program_, *instruction_, moments(a).mean, b);
      return {};
    }
    inherited_error_ /= std::abs(b);
    return scaled(x, Operator::kDivide, b);
  }
  if (!has_density(*y.sum)) refuse("divides by a normal draw, a product or a quotient");
  const double least = nearest_in(y.range()) - error_of(b);
  if (least < kResolution * magnitude_of(y)) {
    refuse("divides by a continuous value that comes near 0");
  }
  const double most = x.sum ? furthest_in(x.range()) : std::abs(a);
  inherited_error_ = (error_of(a) + most / least * error_of(b)) / least;
  if (!x.sum) return scaled(product(Law::Kind::kReciprocal, y), Operator::kMultiply, a);
  if (share_a_roll(*x.sum, *y.sum)) refuse("divides two continuous values that share a draw");
  return product(Law::Kind::kQuotient, x, y);
}

AffineForm ContinuousValues::larger(AffineForm x, AffineForm y) {
  const double origin = far_offset(x, y);
  x.offset -= origin;
  y.offset -= origin;
  AffineForm result = derived(Law::Kind::kMax, x, y);
  result.offset = origin;
  return result;
}

// A product has no origin to be measured from, so a far one is refused.
AffineForm ContinuousValues::product(Law::Kind kind, const AffineForm& x, const AffineForm& y) {
  const AffineForm result = derived(kind, x, y);
  if (is_far(result.range())) refuse("multiplies or divides continuous values that hardly vary");
  return result;
}

// Cuts the difference if that can tell which is larger. For independent values that overlap it
// could not go on, since the result would be tied to the other by the cut.
void ContinuousValues::take_extreme(double a, double b, Pieces& pieces) {
  const bool is_max = instruction_->op == Operator::kMax;
  const AffineForm x = form_of(a);
  const AffineForm y = form_of(b);
  if (x.sum && y.sum && !share_a_roll(*x.sum, *y.sum)) {
    if (!has_density(*x.sum) || !has_density(*y.sum)) {
      refuse("takes the `min` or `max` of a normal draw or a product and another continuous value");
    }
    if (const Interval both = overlap(x.range(), y.range()); both.low < both.high) {
      pieces.push_back(
          {.value = cell_of(is_max ? larger(x, y) : minus(larger(minus(x), minus(y))))});
      return;
    }
  }
  choose(add(x, minus(y)), is_max ? y : x, is_max ? x : y, a, pieces);
}

TruncatedMoments ContinuousValues::moments(double cell) {
  if (!is_continuous(cell)) return {1, cell, 0};
  const Stratum whole = laws_.whole_of(form_of(cell));
  return {1, whole.mean, whole.deviation};
}

void ContinuousValues::stratify(double cell, const TruncatedMoments& whole,
                                std::span<const double> cuts, StrataPool& pool) const {
  if (!is_continuous(cell)) return pool.add({whole.chance, cell, 0, {cell, cell}});
  const AffineForm form = form_of(cell);
  const auto add_part = [&](Stratum part) {
    if (part.chance == 0) return;
    part.chance = chance_of_both(whole.chance, part.chance);
    part.mean = std::clamp(part.mean, part.range.low, part.range.high);
    pool.add(part);
  };
  if (shape_of(*form.sum) != Shape::kNormals) {
    const std::vector<Stratum> layers = layers_of(form, budget_);
    if (layers.empty()) add_part({1, whole.mean, whole.deviation, form.range()});
    std::ranges::for_each(layers, add_part);
    return;
  }
  const double unit = deviation_of(*form.sum);
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    const Interval slice{i == 0 ? form.low : unit * cuts[i - 1],
                         i == cuts.size() ? form.high : unit * cuts[i]};
    add_part(image_of(slice_of_normals(*form.sum, slice, form.window()), form.offset, form.scale));
  }
}

}  // namespace truehit::exact
