#include "engine/methods/exact/continuous.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>

#include "engine/methods/exact/analysis.h"
#include "engine/methods/exact/distribution.h"
#include "engine/methods/exact/factor.h"
#include "engine/methods/exact/failure.h"
#include "engine/methods/program/evaluate.h"
#include "engine/rule/faults.h"
#include "engine/text/strings.h"

namespace truehit::exact {
namespace {

constexpr std::uint64_t kQuietNan = 0x7ff8'0000'0000'0000;

// Formulas are in real numbers, and trials in doubles. The two only agree on differences that are
// well above rounding error: at least this share of the numbers involved.
constexpr double kFinest = 1e-9;
constexpr std::string_view kMostlyRounding = "depends on the rounding error of a continuous value";

bool share_a_draw(const Terms& a, const Terms& b) {
  return std::ranges::any_of(a, [&](const Term& term) {
    return std::ranges::binary_search(b, term.draw, {}, &Term::draw);
  });
}

}  // namespace

void Continuum::refuse(std::string_view what) const {
  const Position at = instruction_->at;
  const Source& source = program_.rule->sources[at.source];
  const std::size_t line = line_and_column(source.text, at.offset).line;
  throw Unsolved("line " + std::to_string(line) + " of " + source.name + " " + std::string(what) +
                 ", which the solver has no closed form for");
}

Continuum::Form Continuum::form_of(double cell) const {
  if (!is_continuous(cell)) return {.offset = cell};
  return forms_[std::bit_cast<std::uint64_t>(cell) - kQuietNan];
}

// At least the size of the numbers that a trial would add up to get it. Below the least normal
// double, rounding error shrinks no further.
double Continuum::size_of(const Form& form) {
  const Interval reach = form.sum ? reach_of(*form.sum) : Interval{0, 0};
  return std::abs(form.offset) + std::abs(form.scale) * std::max(-reach.low, reach.high) +
         std::numeric_limits<double>::min();
}

double Continuum::cell_of(const Form& form) {
  const double size = size_of(form);
  if (!std::isfinite(size)) refuse("overflows with a continuous value");
  if (!form.sum || form.scale == 0) return form.offset + 0.0;
  meter_.spend(300);
  const Interval reach = reach_of(*form.sum);
  if (std::abs(form.scale) * (reach.high - reach.low) < kFinest * size) refuse(kMostlyRounding);
  const auto [entry, is_new] = numbers_.emplace(form, forms_.size());
  if (is_new) {
    meter_.hold(4 * sizeof(Form));
    forms_.push_back(form);
  }
  return std::bit_cast<double>(kQuietNan + entry->second);
}

// The first term's sign is taken out, so that a - b and b - a are seen to be about the same sum.
Continuum::Form Continuum::form_of_sum(Terms terms, double offset) {
  if (terms.empty()) return {.offset = offset};
  meter_.spend(300 + 40 * terms.size());
  const double first = terms.front().scale;
  const double scale = terms.size() == 1 ? first : std::copysign(1.0, first);
  for (Term& term : terms) {
    if (term.is_normal() != terms.front().is_normal()) refuse("mixes uniform and normal draws");
    if (!std::isfinite(term.scale /= scale)) refuse("overflows with a continuous value");
  }
  const auto [entry, is_new] = sums_.insert(std::move(terms));
  if (is_new) meter_.hold(100 + 2 * sizeof(Term) * entry->size());
  return {.offset = offset, .scale = scale, .sum = &*entry, .step = step_};
}

// One uniform draw is still uniform when it is known to lie in a window. Nothing else stays simple.
Terms Continuum::plain_terms(const Form& form) const {
  Terms terms = *form.sum;
  if (terms.size() == 1 && !terms.front().is_normal()) {
    terms.front().low = std::max(terms.front().low, form.low);
    terms.front().high = std::min(terms.front().high, form.high);
  } else if (Interval{form.low, form.high} != Interval{}) {
    refuse("combines a continuous value with one that was already compared or clamped");
  }
  for (Term& term : terms) term.scale *= form.scale;
  return terms;
}

Continuum::Form Continuum::add(const Form& a, const Form& b) {
  if (!a.sum || !b.sum || a.sum == b.sum) {
    Form total = a.sum ? a : b;
    total.offset = a.offset + b.offset;
    total.scale = a.scale + b.scale;
    total.step = step_;
    return total;
  }
  Terms terms = plain_terms(a);
  for (const Term& term : plain_terms(b)) {
    const auto at = std::ranges::lower_bound(terms, term.draw, {}, &Term::draw);
    if (at != terms.end() && at->draw == term.draw) {
      at->scale += term.scale;
    } else {
      terms.insert(at, term);
    }
  }
  std::erase_if(terms, [](const Term& term) { return term.scale == 0; });
  return form_of_sum(std::move(terms), a.offset + b.offset);
}

Continuum::Form Continuum::scaled(Form form, Operator op, double by) const {
  if (by != -1) form.step = step_;
  form.offset = evaluate(op, form.offset, by);
  const bool stays_continuous = form.scale != 0 && by != 0;
  form.scale = evaluate(op, form.scale, by);
  if (stays_continuous && std::abs(form.scale) < std::numeric_limits<double>::min()) {
    refuse(kMostlyRounding);
  }
  return form;
}

void Continuum::apply(const Instruction& instruction, double a, double b,
                      std::vector<Piece>& pieces) {
  instruction_ = &instruction;
  if (instruction.code == Code::kDraw) return draw(a, b, pieces);
  if (instruction.code == Code::kOperation) return operate(a, b, pieces);
  check_failure(program_, instruction, moments(a).mean, moments(b).mean);
  refuse("needs a whole number and gets a continuous one");
}

void Continuum::draw(double a, double b, std::vector<Piece>& pieces) {
  const Draw kind = instruction_->draw;
  const bool plain = !is_continuous(a) && !is_continuous(b);
  if (kind == Draw::kChance && !plain) {
    const Form roll = form_of_sum({{step_, -1, 0, 1}}, 0);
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
    const Form noise =
        b > 0 ? form_of_sum({{step_, b, Interval{}.low, Interval{}.high}}, 0) : Form{};
    pieces.push_back({.value = cell_of(add(form_of(a), noise))});
  } else if (kind == Draw::kUniform) {
    pieces.push_back({.value = a == b ? a : cell_of(form_of_sum({{step_, 1, a, b}}, 0))});
  } else {
    Distribution outcomes = Distribution::of_draw(kind, a, b, meter_);
    check_table_fits(static_cast<double>(pieces.size() + outcomes.size()), 4, meter_);
    outcomes.list(meter_);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      pieces.push_back({.value = outcomes.values()[i], .chance = outcomes.weights()[i]});
    }
  }
}

void Continuum::operate(double a, double b, std::vector<Piece>& pieces) {
  const Operator op = instruction_->op;
  const Form x = form_of(a);
  const Form y = form_of(b);
  const auto give = [&](const Form& result) { pieces.push_back({.value = cell_of(result)}); };
  const auto give_sum = [&](const Form& sum) {
    // Where the draws cancel, a trial is left with rounding error, unless it adds x and -x.
    if (sum.scale == 0 && (x.step != y.step || sum.offset != 0)) refuse(kMostlyRounding);
    give(sum);
  };
  const auto minus = [&](const Form& form) { return scaled(form, Operator::kMultiply, -1); };
  if (is_comparison(op)) {
    const Form below{.offset = evaluate(op, 0, 1)};
    const Form above{.offset = evaluate(op, 1, 0)};
    const Form gap = add(x, minus(y));
    if (gap.scale == 0 && x != y && std::abs(gap.offset) < kFinest * size_of(x)) {
      refuse(kMostlyRounding);
    }
    return choose(gap, below, above, evaluate(op, 0, 0), pieces);
  }
  if (is_stepped(op) && op != Operator::kNot) return round(x, pieces);
  switch (op) {
    case Operator::kNegate: return give(minus(x));
    case Operator::kAdd: return give_sum(add(x, y));
    case Operator::kSubtract: return give_sum(add(x, minus(y)));
    case Operator::kAbs: return choose(x, minus(x), x, 0, pieces);
    case Operator::kMin: return choose(add(x, minus(y)), x, y, a, pieces);
    case Operator::kMax: return choose(add(x, minus(y)), y, x, a, pieces);
    case Operator::kMultiply:
      if (x.sum && y.sum) refuse("multiplies two continuous values");
      return give(x.sum ? scaled(x, op, b) : scaled(y, op, a));
    case Operator::kDivide:
      if (y.sum) refuse("divides by a continuous value");
      if (b != 0) return give(scaled(x, op, b));
      check_failure(program_, *instruction_, moments(a).mean, b);
      return give({});
    default: refuse("applies a nonlinear function to a continuous value");
  }
}

// Gives `negative`, `positive` or the cell `tie`, by the sign of `test`.
void Continuum::choose(const Form& test, const Form& negative, const Form& positive, double tie,
                       std::vector<Piece>& pieces) {
  if (!test.sum || test.scale == 0) {
    pieces.push_back(
        {.value = test.offset == 0 ? tie : cell_of(test.offset < 0 ? negative : positive)});
  } else if (negative == positive) {
    pieces.push_back({.value = cell_of(negative)});
  } else {
    cut(test, {Interval{}.low, 0, Interval{}.high}, {negative, positive}, pieces);
  }
}

void Continuum::round(const Form& form, std::vector<Piece>& pieces) {
  const Operator op = instruction_->op;
  const Interval reach = reach_of(*form.sum);
  const auto [low, high] =
      std::minmax({form.offset + form.scale * std::max(reach.low, form.low),
                   form.offset + form.scale * std::min(reach.high, form.high)});
  if (std::max(-low, high) > 0x1p50) refuse("rounds a huge continuous value");
  check_table_fits(high - low, 16, meter_);
  meter_.spend(100 * (high - low));
  const double to_edge = op == Operator::kRound || op == Operator::kRoundEven ? 0.5 : 0;
  std::vector<double> edges{std::floor(low) - 1 - to_edge};
  std::vector<Form> results;
  while (edges.back() <= high + 1) {
    results.push_back({.offset = evaluate(op, edges.back() + 0.5, 0)});
    edges.push_back(edges.back() + 1);
  }
  cut(form, edges, results, pieces);
}

// Gives results[i] where `form` is between edges[i] and edges[i + 1].
void Continuum::cut(const Form& form, const std::vector<double>& edges,
                    const std::vector<Form>& results, std::vector<Piece>& pieces) {
  const std::size_t first = pieces.size();
  double total = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto [low, high] = std::minmax(
        {(edges[i] - form.offset) / form.scale, (edges[i + 1] - form.offset) / form.scale});
    const Interval window{std::max(low, form.low), std::min(high, form.high)};
    const double chance = portion_of(*form.sum, window, meter_).chance;
    if (chance == 0) continue;
    pieces.push_back({cell_of(results[i]), chance, form.sum, window});
    total += chance;
  }
  if (pieces.size() == first) refuse("needs a continuous value in a range that is too narrow");
  // A single piece tells nothing new.
  if (pieces.size() == first + 1) pieces.back().sum = nullptr;
  for (std::size_t i = first; i < pieces.size(); ++i) {
    pieces[i].chance /= total;
    pieces[i].value = within(pieces[i], pieces[i].value, *instruction_);
  }
}

double Continuum::within(const Piece& piece, double cell, const Instruction& instruction) {
  if (!piece.sum || !is_continuous(cell)) return cell;
  instruction_ = &instruction;
  Form form = form_of(cell);
  if (form.sum != piece.sum) {
    meter_.spend(10 * form.sum->size());
    if (!share_a_draw(*form.sum, *piece.sum)) return cell;
    refuse("tests a continuous draw that is also needed in a different sum");
  }
  form.low = piece.window.low;
  form.high = piece.window.high;
  return cell_of(form);
}

Portion Continuum::moments(double cell) {
  if (!is_continuous(cell)) return {1, cell, 0};
  const Form form = form_of(cell);
  Portion portion = portion_of(*form.sum, {form.low, form.high}, meter_);
  portion.mean = form.offset + form.scale * portion.mean;
  if (portion.variance) *portion.variance *= form.scale * form.scale;
  return portion;
}

}  // namespace truehit::exact
