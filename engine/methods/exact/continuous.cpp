#include "engine/methods/exact/continuous.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <string>
#include <utility>

#include "engine/methods/exact/distribution.h"
#include "engine/methods/exact/factor.h"
#include "engine/methods/program/evaluate.h"
#include "engine/rule/faults.h"

namespace truehit::exact {
namespace {

constexpr std::uint64_t kQuietNan = 0x7ff8'0000'0000'0000;

// Forms stand for real numbers, but trials compute in doubles. The two agree only on differences
// well above rounding error: at least this share of the numbers involved.
constexpr double kResolution = 1e-9;
constexpr std::string_view kMostlyRounding = "depends on the rounding error of a continuous value";

bool share_a_draw(const DrawSum& a, const DrawSum& b) {
  return std::ranges::any_of(a, [&](const ScaledDraw& summand) {
    return std::ranges::binary_search(b, summand.draw, {}, &ScaledDraw::draw);
  });
}

// Bounds the magnitude of the numbers that a trial adds up to get `form`, and so its rounding
// error. That error stops shrinking at the least normal double.
double magnitude_of(const AffineForm& form) {
  const Interval support = form.sum ? support_of(*form.sum) : Interval{0, 0};
  return std::abs(form.offset) + std::abs(form.scale) * std::max(-support.low, support.high) +
         std::numeric_limits<double>::min();
}

// Bounds what one instruction's rounding adds to the error of `form`.
double rounding_of(const AffineForm& form) {
  return 0x1p-51 * magnitude_of(form);
}

// Bounds the density of a sum within `reach` of `at`.
double density_near(const DrawSum& draws, double at, double reach) {
  if (draws.front().is_normal()) {
    const double deviation = deviation_of(draws);
    const double z = std::max(0.0, std::abs(at) - reach) / deviation;
    return 0.4 * std::exp(-z * z / 2) / deviation;
  }
  // Adding an independent draw never raises the highest density.
  double widest = 0;
  for (const ScaledDraw& summand : draws) {
    widest = std::max(widest, std::abs(summand.scale) * (summand.high - summand.low));
  }
  return 1 / widest;
}

// The values that a form can take.
Interval range_of(const AffineForm& form) {
  const Interval support = support_of(*form.sum);
  const auto [low, high] =
      std::minmax({form.offset + form.scale * std::max(support.low, form.low),
                   form.offset + form.scale * std::min(support.high, form.high)});
  return {low, high};
}

// Whether a window of a form's sum is no wider than the rounding error of its ends.
bool is_sliver(const AffineForm& form, Interval window) {
  const Interval support = support_of(*form.sum);
  const double low = std::max(window.low, support.low);
  const double high = std::min(window.high, support.high);
  return low < high && high - low < 0x1p-49 * std::max(-low, high);
}

}  // namespace

void ContinuousValues::refuse(std::string_view what) const {
  const Place place = place_of(*program_.rule, instruction_->at);
  throw Unsolved("line " + std::to_string(place.line) + " of " + place.file + " " +
                 std::string(what) + ", which the solver has no closed form for");
}

AffineForm ContinuousValues::form_of(double cell) const {
  if (!is_continuous(cell)) return {.offset = cell};
  return forms_[std::bit_cast<std::uint64_t>(cell) - kQuietNan];
}

double ContinuousValues::error_of(double cell) const {
  return is_continuous(cell) ? errors_[std::bit_cast<std::uint64_t>(cell) - kQuietNan] : 0;
}

double ContinuousValues::cell_of(const AffineForm& form, double inherited_error) {
  const double size = magnitude_of(form);
  if (!std::isfinite(size)) refuse("overflows with a continuous value");
  if (!form.sum || form.scale == 0) return form.offset + 0.0;
  budget_.spend(300);
  const auto [low, high] = support_of(*form.sum);
  if (std::abs(form.scale) * (high - low) < kResolution * size) refuse(kMostlyRounding);
  const auto [entry, is_new] = indices_.emplace(form, forms_.size());
  if (is_new) {
    budget_.hold(4 * sizeof(AffineForm));
    forms_.push_back(form);
    errors_.push_back(0);
  }
  errors_[entry->second] = std::max(errors_[entry->second], inherited_error + rounding_of(form));
  return std::bit_cast<double>(kQuietNan + entry->second);
}

// Factors out the sign of the first draw, so that a - b and b - a share one sum.
AffineForm ContinuousValues::form_of_sum(DrawSum draws, double offset) {
  if (draws.empty()) return {.offset = offset};
  budget_.spend(300 + 40 * draws.size());
  const double first = draws.front().scale;
  const double scale = draws.size() == 1 ? first : std::copysign(1.0, first);
  for (ScaledDraw& summand : draws) {
    if (summand.is_normal() != draws.front().is_normal()) refuse("mixes uniform and normal draws");
    if (!std::isfinite(summand.scale /= scale)) refuse("overflows with a continuous value");
  }
  const auto [entry, is_new] = sums_.insert(std::move(draws));
  if (is_new) budget_.hold(100 + 2 * sizeof(ScaledDraw) * entry->size());
  return {.offset = offset, .scale = scale, .sum = &*entry, .step = step_};
}

// The form's draws, with its scale multiplied in. A single uniform draw conditioned on a window is
// still uniform, but no other conditioned sum is a sum of independent draws.
DrawSum ContinuousValues::scaled_draws(const AffineForm& form) const {
  DrawSum draws = *form.sum;
  if (draws.size() == 1 && !draws.front().is_normal()) {
    draws.front().low = std::max(draws.front().low, form.low);
    draws.front().high = std::min(draws.front().high, form.high);
  } else if (Interval{form.low, form.high} != Interval{}) {
    refuse("combines a continuous value with one that was already compared or clamped");
  }
  for (ScaledDraw& summand : draws) summand.scale *= form.scale;
  return draws;
}

AffineForm ContinuousValues::add(const AffineForm& a, const AffineForm& b) {
  if (!a.sum || !b.sum || a.sum == b.sum) {
    AffineForm total = a.sum ? a : b;
    total.offset = a.offset + b.offset;
    total.scale = a.scale + b.scale;
    total.step = step_;
    return total;
  }
  DrawSum draws = scaled_draws(a);
  for (const ScaledDraw& summand : scaled_draws(b)) {
    const auto at = std::ranges::lower_bound(draws, summand.draw, {}, &ScaledDraw::draw);
    if (at != draws.end() && at->draw == summand.draw) {
      at->scale += summand.scale;
    } else {
      draws.insert(at, summand);
    }
  }
  std::erase_if(draws, [](const ScaledDraw& summand) { return summand.scale == 0; });
  return form_of_sum(std::move(draws), a.offset + b.offset);
}

AffineForm ContinuousValues::scaled(AffineForm form, Operator op, double by) const {
  if (by != -1) form.step = step_;
  form.offset = evaluate(op, form.offset, by);
  const bool stays_continuous = form.scale != 0 && by != 0;
  form.scale = evaluate(op, form.scale, by);
  if (stays_continuous && std::abs(form.scale) < std::numeric_limits<double>::min()) {
    refuse(kMostlyRounding);
  }
  return form;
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
    const AffineForm roll = form_of_sum({{step_, -1, 0, 1}}, 0);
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
        b > 0 ? form_of_sum({{step_, b, Interval{}.low, Interval{}.high}}, 0) : AffineForm{};
    pieces.push_back({.value = cell_of(add(form_of(a), noise))});
  } else if (kind == Draw::kUniform) {
    pieces.push_back({.value = a == b ? a : cell_of(form_of_sum({{step_, 1, a, b}}, 0))});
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
    case Operator::kMin: return choose(add(x, minus(y)), x, y, a, pieces);
    case Operator::kMax: return choose(add(x, minus(y)), y, x, a, pieces);
    case Operator::kMultiply:
      if (x.sum && y.sum) refuse("multiplies two continuous values");
      inherited_error_ *= std::abs(x.sum ? b : a);
      return give(x.sum ? scaled(x, op, b) : scaled(y, op, a));
    case Operator::kDivide:
      if (y.sum) refuse("divides by a continuous value");
      if (b != 0) {
        inherited_error_ /= std::abs(b);
        return give(scaled(x, op, b));
      }
      check_failure(program_, *instruction_, moments(a).mean, b);
      return give({});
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

void ContinuousValues::compare(const AffineForm& x, const AffineForm& y, Pieces& pieces) {
  const Operator op = instruction_->op;
  const AffineForm gap = add(x, minus(y));
  if (gap.scale == 0 && x != y && std::abs(gap.offset) < kResolution * magnitude_of(x)) {
    refuse(kMostlyRounding);
  }
  choose(gap, {.offset = evaluate(op, 0, 1)}, {.offset = evaluate(op, 1, 0)}, evaluate(op, 0, 0),
         pieces);
}

// Gives `negative`, `positive` or the cell `tie`, by the sign of `test`.
void ContinuousValues::choose(const AffineForm& test, const AffineForm& negative,
                              const AffineForm& positive, double tie, Pieces& pieces) {
  if (!test.sum || test.scale == 0) {
    pieces.push_back(
        {.value = test.offset == 0 ? tie : cell_of(test.offset < 0 ? negative : positive)});
  } else if (negative == positive) {
    // Real numbers never tie, but doubles do.
    const Interval window{test.low, test.high};
    note_edges(test, std::array{0.0},
               window == Interval{} ? 1 : truncated_moments(*test.sum, window, budget_).chance);
    pieces.push_back({.value = cell_of(negative)});
  } else {
    cut(test, {Interval{}.low, 0, Interval{}.high}, {negative, positive}, pieces);
  }
}

void ContinuousValues::round(const AffineForm& form, Pieces& pieces) {
  const Operator op = instruction_->op;
  const auto [low, high] = range_of(form);
  if (std::max(-low, high) > 0x1p50) refuse("rounds a huge continuous value");
  check_factor_fits(high - low, 16, budget_);
  budget_.spend(100 * (high - low));
  std::vector<double> edges{std::floor(low) - 1 - traits(op).step_offset.value()};
  std::vector<AffineForm> results;
  while (edges.back() <= high + 1) {
    results.push_back({.offset = evaluate(op, edges.back() + 0.5, 0)});
    edges.push_back(edges.back() + 1);
  }
  cut(form, edges, results, pieces);
}

// Gives results[i] where `form` is between edges[i] and edges[i + 1].
void ContinuousValues::cut(const AffineForm& form, const std::vector<double>& edges,
                           const std::vector<AffineForm>& results, Pieces& pieces) {
  const std::size_t first = pieces.size();
  double total = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto [low, high] = std::minmax(
        {(edges[i] - form.offset) / form.scale, (edges[i + 1] - form.offset) / form.scale});
    const Interval window{std::max(low, form.low), std::min(high, form.high)};
    const double chance = truncated_moments(*form.sum, window, budget_).chance;
    if (chance == 0) continue;
    has_sliver_ = has_sliver_ || is_sliver(form, window);
    pieces.push_back({cell_of(results[i]), chance, form.sum, window});
    total += chance;
  }
  if (pieces.size() == first) refuse("needs a continuous value in a range that is too narrow");
  note_edges(form, edges, total);
  // A piece that is certain puts no condition on the sum.
  if (pieces.size() == first + 1) pieces.back().sum = nullptr;
  for (std::size_t i = first; i < pieces.size(); ++i) {
    pieces[i].chance /= total;
    pieces[i].value = condition_on(pieces[i], pieces[i].value, *instruction_);
  }
}

// A trial can stray only if the form's real number is within its rounding error of an edge. That
// holds too of an edge at the end of its range, past which the solver sees no chance at all.
void ContinuousValues::note_edges(const AffineForm& form, std::span<const double> edges,
                                  double window_chance) {
  const double error = inherited_error_ + rounding_of(form);
  const Interval range = range_of(form);
  const Interval near{range.low - error, range.high + error};
  const double reach = error / std::abs(form.scale);
  for (const double edge : edges) {
    if (!near.contains(edge)) continue;
    const double density = density_near(*form.sum, (edge - form.offset) / form.scale, reach);
    stray_chance_ += std::fmin(1.0, 2 * reach * density / window_chance);
  }
}

double ContinuousValues::condition_on(const Piece& piece, double cell,
                                      const Instruction& instruction) {
  if (!piece.sum || !is_continuous(cell)) return cell;
  instruction_ = &instruction;
  AffineForm form = form_of(cell);
  if (form.sum != piece.sum) {
    budget_.spend(10 * form.sum->size());
    if (!share_a_draw(*form.sum, *piece.sum)) return cell;
    refuse("tests a continuous draw that is also needed in a different sum");
  }
  form.low = piece.window.low;
  form.high = piece.window.high;
  return cell_of(form, error_of(cell));
}

TruncatedMoments ContinuousValues::moments(double cell) {
  if (!is_continuous(cell)) return {1, cell, 0};
  const AffineForm form = form_of(cell);
  TruncatedMoments truncated = truncated_moments(*form.sum, {form.low, form.high}, budget_);
  truncated.mean = form.offset + form.scale * truncated.mean;
  truncated.deviation *= std::abs(form.scale);
  return truncated;
}

void ContinuousValues::stratify(double cell, const TruncatedMoments& whole,
                                std::span<const double> cuts, StrataPool& pool) const {
  if (!is_continuous(cell)) return pool.add({whole.chance, cell, 0, {cell, cell}});
  const AffineForm form = form_of(cell);
  const Interval support = support_of(*form.sum);
  const auto add_part = [&](double chance, double mean, double deviation, Interval window) {
    const auto [low, high] =
        std::minmax({form.offset + form.scale * std::max(support.low, window.low),
                     form.offset + form.scale * std::min(support.high, window.high)});
    pool.add({chance, std::clamp(mean, low, high), deviation, {low, high}});
  };
  const Interval window{form.low, form.high};
  if (!form.sum->front().is_normal()) {
    return add_part(whole.chance, whole.mean, whole.deviation, window);
  }
  const double total = truncated_normals(*form.sum, window).chance;
  const double unit = deviation_of(*form.sum);
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    const Interval slice{i == 0 ? window.low : std::max(window.low, unit * cuts[i - 1]),
                         i == cuts.size() ? window.high : std::min(window.high, unit * cuts[i])};
    if (slice.low >= slice.high) continue;
    const TruncatedMoments part = truncated_normals(*form.sum, slice);
    add_part(chance_of_both(whole.chance, std::min(1.0, part.chance / total)),
             form.offset + form.scale * part.mean, std::abs(form.scale) * part.deviation, slice);
  }
}

}  // namespace truehit::exact
