// How ContinuousValues tests or rounds a value: it cuts the range of its sum into windows.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engine/methods/exact/continuous/continuous.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {
namespace {

// Bounds the density of a sum within `reach` of `at`.
double density_near(const DrawSum& draws, double at, double reach) {
  if (shape_of(draws) != Shape::kNormals) return peak_of(draws);
  const double deviation = deviation_of(draws);
  const double z = std::max(0.0, std::abs(at) - reach) / deviation;
  return 0.4 * std::exp(-z * z / 2) / deviation;
}

// Whether a window of a form's sum is no wider than the rounding error of its ends.
bool is_sliver(const AffineForm& form, Interval window) {
  const Interval support = support_of(*form.sum);
  const double low = std::max(window.low, support.low);
  const double high = std::min(window.high, support.high);
  return low < high && high - low < 0x1p-49 * std::max(-low, high);
}

}  // namespace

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
    note_edges(test, std::array{0.0}, laws_.chance_within(*test.sum, test.window()));
    pieces.push_back({.value = cell_of(negative)});
  } else {
    check_cuttable(test);
    cut(test, {Interval{}.low, 0, Interval{}.high}, {negative, positive}, pieces);
  }
}

void ContinuousValues::round(const AffineForm& form, Pieces& pieces) {
  const Operator op = instruction_->op;
  check_cuttable(form);
  const auto [low, high] = form.range();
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

void ContinuousValues::check_cuttable(const AffineForm& form) const {
  if (shape_of(*form.sum) != Shape::kMomentsOnly) return;
  const auto has = [&](const auto& property) { return std::ranges::any_of(*form.sum, property); };
  if (has([](const ScaledDraw& summand) { return summand.law && !summand.law->layers.empty(); })) {
    refuse("tests or rounds a value that has a normal draw inside a product or an earlier test");
  }
  if (has(&ScaledDraw::is_normal)) refuse("tests or rounds a mix of uniform and normal draws");
  refuse("tests or rounds a product or quotient together with a further continuous value");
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
    const double chance = laws_.chance_within(*form.sum, window);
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
  const Interval range = form.range();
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
  if (!piece.sum || !has_form(cell)) return cell;
  instruction_ = &instruction;
  AffineForm form = form_of(cell);
  if (form.sum != piece.sum) return share_a_roll(*form.sum, *piece.sum) ? lose() : cell;
  form.low = piece.window.low;
  form.high = piece.window.high;
  if (std::optional<DrawSum> opened = without_implied_cut(*form.sum, piece.window)) {
    // Cells with different steps must keep them, since they may round differently.
    const std::uint64_t step = form.step;
    form = with_new_names(form, std::move(*opened));
    form.step = step;
  }
  return cell_of(form, error_of(cell));
}

}  // namespace truehit::exact
