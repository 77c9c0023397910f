// How ContinuousValues stores forms in cells, adds and scales them, and tracks the rolls in them.
#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "engine/methods/exact/continuous/continuous.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {
namespace {

constexpr std::uint64_t kQuietNan = 0x7ff8'0000'0000'0000;
constexpr std::uint64_t kFirstLost = 0x7ffc'0000'0000'0000;

// The rolls that two sums depend on, ascending, each as often as a summand has it.
std::vector<std::uint64_t> rolls_of(const DrawSum& a, const DrawSum& b, Budget& budget) {
  std::vector<std::uint64_t> rolls;
  for (const DrawSum* draws : {&a, &b}) {
    for (const ScaledDraw& summand : *draws) {
      if (summand.sources) {
        rolls.insert(rolls.end(), summand.sources->begin(), summand.sources->end());
      } else {
        rolls.push_back(summand.draw);
      }
    }
  }
  budget.spend(30 + 10 * rolls.size());
  std::ranges::sort(rolls);
  return rolls;
}

}  // namespace

// Bounds the magnitude of the numbers that a trial adds up to get `form`, and so its rounding
// error. That error stops shrinking at the least normal double.
double ContinuousValues::magnitude_of(const AffineForm& form) {
  const Interval support = form.sum ? support_of(*form.sum) : Interval{0, 0};
  return std::abs(form.offset) + std::abs(form.scale) * std::max(-support.low, support.high) +
         std::numeric_limits<double>::min();
}

double ContinuousValues::lose() {
  if (lost_at_.empty() || lost_at_.back() != instruction_) {
    budget_.hold(16);
    lost_at_.push_back(instruction_);
  }
  return std::bit_cast<double>(kFirstLost + lost_at_.size() - 1);
}

bool ContinuousValues::has_form(double cell) {
  return is_continuous(cell) && std::bit_cast<std::uint64_t>(cell) < kFirstLost;
}

std::size_t ContinuousValues::index_of(double cell) const {
  const auto bits = std::bit_cast<std::uint64_t>(cell);
  if (bits < kFirstLost) return bits - kQuietNan;
  refuse_at(*lost_at_[bits - kFirstLost],
            "tests a continuous draw that is also needed in another sum, product, `min` or `max`");
}

AffineForm ContinuousValues::form_of(double cell) const {
  return is_continuous(cell) ? forms_[index_of(cell)] : AffineForm{.offset = cell};
}

double ContinuousValues::error_of(double cell) const {
  return is_continuous(cell) ? errors_[index_of(cell)] : 0;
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

bool ContinuousValues::share_a_roll(const DrawSum& a, const DrawSum& b) {
  const std::vector<std::uint64_t> rolls = rolls_of(a, b, budget_);
  return std::ranges::adjacent_find(rolls) != rolls.end();
}

// Factors out the sign of the first draw, so that a - b and b - a share one sum.
AffineForm ContinuousValues::form_of_sum(DrawSum draws, double offset) {
  if (draws.empty()) return {.offset = offset};
  budget_.spend(300 + 40 * draws.size());
  const double first = draws.front().scale;
  const double scale = draws.size() == 1 ? first : std::copysign(1.0, first);
  for (ScaledDraw& summand : draws) {
    if (!std::isfinite(summand.scale /= scale)) refuse("overflows with a continuous value");
  }
  const auto [entry, is_new] = sums_.insert(std::move(draws));
  if (is_new) budget_.hold(100 + 2 * sizeof(ScaledDraw) * entry->size());
  return {.offset = offset, .scale = scale, .sum = &*entry, .step = step_};
}

// `form`, with `draws` for its sum, as new rolls. No other sum of the row may share the old ones.
// The names depend only on `draws`, so the forms of one sum stay forms of one sum.
AffineForm ContinuousValues::with_new_names(const AffineForm& form, DrawSum draws) {
  draws = nameless(std::move(draws));
  for (std::size_t i = 0; i < draws.size(); ++i) draws[i].draw = roll_name(i);
  AffineForm renamed = form_of_sum(std::move(draws), form.offset);
  const Interval window = image_of(form.window(), 0, renamed.scale);
  renamed.scale *= form.scale;
  renamed.low = window.low;
  renamed.high = window.high;
  return renamed;
}

void ContinuousValues::forget_names(Factor& factor) {
  const auto sum_in = [&](double cell) { return form_of(cell).sum; };
  const auto is_long = [&](double cell) { return has_form(cell) && sum_in(cell)->size() > 1; };
  for (Column& column : factor.columns) {
    // Nothing is gained unless the column has two sums.
    const auto first = std::ranges::find_if(column.cells, is_long);
    const auto differs = [&](double cell) {
      return is_long(cell) && sum_in(cell) != sum_in(*first);
    };
    if (std::none_of(first, column.cells.end(), differs)) continue;
    start_step();
    for (std::size_t row = 0; row < factor.rows(); ++row) {
      double& cell = column.cells[row];
      if (!is_long(cell)) continue;
      const AffineForm form = form_of(cell);
      const auto shares = [&](const Column& other) {
        return &other != &column && has_form(other.cells[row]) &&
               share_a_roll(*form.sum, *sum_in(other.cells[row]));
      };
      if (std::ranges::any_of(factor.columns, shares)) continue;
      cell = cell_of(with_new_names(form, *form.sum), error_of(cell) - rounding_of(form));
    }
  }
}

ScaledDraw ContinuousValues::summand_of(Law::Kind kind, const AffineForm& x, const AffineForm& y,
                                        std::uint64_t name) {
  const Law& law = laws_.derive(kind, x, y);
  const auto [sources, is_new] =
      sources_.insert(y.sum ? rolls_of(*x.sum, *y.sum, budget_) : rolls_of(*x.sum, {}, budget_));
  if (is_new) budget_.hold(100 + 2 * sizeof(std::uint64_t) * sources->size());
  return {name, 1, law.whole.range.low, law.whole.range.high, &law, &*sources};
}

AffineForm ContinuousValues::derived(Law::Kind kind, const AffineForm& x, const AffineForm& y) {
  return form_of_sum({summand_of(kind, x, y, roll_name())}, 0);
}

// The form's summands, with its scale multiplied in. A single uniform draw in a window is still
// uniform. Any other sum in a window becomes one summand, called `name`.
DrawSum ContinuousValues::scaled_draws(const AffineForm& form, std::uint64_t name) {
  DrawSum draws = *form.sum;
  if (draws.size() == 1 && draws.front().is_uniform()) {
    draws.front().low = std::max(draws.front().low, form.low);
    draws.front().high = std::min(draws.front().high, form.high);
  } else if (form.window() != Interval{}) {
    draws = {summand_of(Law::Kind::kCut, {0, 1, form.sum, form.low, form.high}, {}, name)};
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
  DrawSum draws = scaled_draws(a, roll_name(1));
  for (const ScaledDraw& summand : scaled_draws(b, roll_name(2))) {
    const auto at = std::ranges::lower_bound(draws, summand.draw, {}, &ScaledDraw::draw);
    if (at != draws.end() && at->draw == summand.draw) {
      at->scale += summand.scale;
    } else {
      draws.insert(at, summand);
    }
  }
  if (std::ranges::any_of(draws, &ScaledDraw::sources) && share_a_roll(draws, {})) {
    refuse("combines a continuous draw with a product, `min`, `max` or tested sum that has it too");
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

}  // namespace truehit::exact
