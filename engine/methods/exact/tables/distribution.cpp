#include "engine/methods/exact/tables/distribution.h"

#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <utility>

namespace truehit::exact {
namespace {

// The chances after one more die: each is the mean of a window of `sides` earlier ones. A running
// sum would have to subtract, which ruins the small chances in the tails. So the list is cut into
// blocks of `sides`, and a window is the end of one block plus the start of the next.
std::vector<double> add_die(const std::vector<double>& chances, std::size_t sides) {
  std::vector<double> next(chances.size() + sides - 1);
  const auto at = [&](std::size_t i) { return i < chances.size() ? chances[i] : 0; };
  for (std::size_t block = 0; block < chances.size(); block += sides) {
    double start = 0;
    for (std::size_t i = block; i < block + sides; ++i) next[i] += start += at(i);
    double end = 0;
    for (std::size_t i = std::min(block + sides, chances.size()) - 1; i > block; --i) {
      next[i + sides - 1] += end += chances[i];
    }
  }
  for (double& chance : next) chance = chance_of_both(chance, 1 / static_cast<double>(sides));
  return next;
}

Distribution sum_of_dice(double count, double sides, Budget& budget) {
  const double size = count * (sides - 1) + 1;
  budget.check_memory(32 * size);
  budget.spend(count * (2 * size + 50));
  std::vector<double> chances{1};
  for (auto left = static_cast<std::size_t>(count); left > 0; --left) {
    chances = add_die(chances, static_cast<std::size_t>(sides));
  }
  std::vector<double> totals(chances.size());
  std::iota(totals.begin(), totals.end(), count);
  return {std::move(totals), std::move(chances), budget};
}

}  // namespace

// The order of the additions is spelled out, since that of std::reduce differs between libraries.
double pairwise_sum(std::span<const double> x) {
  const std::size_t size = x.size();
  if (size > 256) return pairwise_sum(x.first(size / 2)) + pairwise_sum(x.subspan(size / 2));
  double sum = 0;
  for (; x.size() >= 4; x = x.subspan(4)) sum += (x[0] + x[1]) + (x[2] + x[3]);
  return std::accumulate(x.begin(), x.end(), sum);
}

double normalise(std::span<double> weights) {
  const double total = pairwise_sum(weights);
  // Division is slow, and most lists already add up to 1. A single weight must be exactly 1.
  if (std::abs(total - 1) > 1e-15 || weights.size() == 1) {
    for (double& weight : weights) weight = std::max(weight / total, kMinChance);
  }
  return total;
}

Distribution::Distribution(double low, double high)
    : size_(static_cast<std::uint64_t>(high - low) + 1),
      lowest_(low),
      highest_(high),
      whole_(is_small_whole(low) && is_small_whole(high)),
      uniform_(true) {}

Distribution::Distribution(std::vector<double> values, std::vector<double> weights, Budget& budget)
    : values_(std::move(values)), weights_(std::move(weights)) {
  budget.spend(60 + 4 * values_.size());
  if (std::ranges::adjacent_find(values_, std::greater_equal{}) != values_.end()) {
    sort_and_merge(budget);
  }
  normalise(weights_);
  size_ = values_.size();
  lowest_ = values_.front();
  highest_ = values_.back();
  for (std::size_t i = 1; i <= size_; ++i) {
    if (i < size_ && values_[i] == values_[i - 1] + 1) continue;
    whole_ = whole_ && is_small_whole(values_[i - 1]) &&
             is_small_whole(values_[run_ends_.empty() ? 0 : run_ends_.back()]);
    run_ends_.push_back(i);
  }
}

void Distribution::sort_and_merge(Budget& budget) {
  const auto [low, high] = std::ranges::minmax(values_);
  const std::size_t count = values_.size();
  std::vector<std::pair<double, double>> sorted;
  budget.check_memory(64 * count);
  if (high - low < 4 * static_cast<double>(count) && std::ranges::all_of(values_, is_small_whole)) {
    budget.spend(8 * count);
    sorted.resize(static_cast<std::size_t>(high - low) + 1);
    for (std::size_t i = 0; i < count; ++i) {
      auto& [value, weight] = sorted[static_cast<std::size_t>(values_[i] - low)];
      value = values_[i];
      weight += weights_[i];
    }
  } else {
    budget.spend(5 * count * std::bit_width(count));
    sorted.reserve(count);
    for (std::size_t i = 0; i < count; ++i) sorted.emplace_back(values_[i], weights_[i]);
    std::ranges::sort(sorted);
  }
  values_.clear();
  weights_.clear();
  for (const auto& [value, weight] : sorted) {
    if (weight == 0) continue;
    if (!values_.empty() && values_.back() == value) {
      weights_.back() += weight;
    } else {
      values_.push_back(value);
      weights_.push_back(weight);
    }
  }
}

Distribution Distribution::of_draw(Draw draw, double a, double b, Budget& budget) {
  switch (draw) {
    case Draw::kChance:
      if (a <= 0) return {0, 0};
      if (a >= 1) return {1, 1};
      return {{0, 1}, {1 - a, a}, budget};
    case Draw::kRandint: return {a, b};
    case Draw::kDice: return a <= 1 || b == 1 ? Distribution(a, a * b) : sum_of_dice(a, b, budget);
    // ContinuousValues::draw() takes those continuous draws that have a closed form.
    case Draw::kUniform:
    case Draw::kNormal: break;
  }
  throw Unsolved("the solver has no closed form for " + std::string(traits(draw).name));
}

Distribution::Sides Distribution::sides(double value, Budget& budget) {
  if (uniform_) {
    const auto count = static_cast<double>(size_);
    const double below = std::clamp(std::ceil(value) - lowest_, 0.0, count);
    const double above = std::clamp(highest_ - std::floor(value), 0.0, count);
    return {below / count, (count - below - above) / count, above / count};
  }
  if (before_.empty()) {
    budget.spend(4 * size_);
    before_.resize(size_ + 1);
    from_.resize(size_ + 1);
    std::partial_sum(weights_.begin(), weights_.end(), before_.begin() + 1);
    std::partial_sum(weights_.rbegin(), weights_.rend(), from_.rbegin() + 1);
  }
  const std::size_t i = std::ranges::lower_bound(values_, value) - values_.begin();
  if (i < size_ && values_[i] == value) return {before_[i], weights_[i], from_[i + 1]};
  return {before_[i], 0, from_[i]};
}

void Distribution::list(Budget& budget) {
  if (!values_.empty()) return;
  budget.hold(16 * size_);
  budget.spend(60 + 3 * size_);
  values_.resize(size_);
  std::iota(values_.begin(), values_.end(), lowest_);
  weights_.assign(size_, 1 / static_cast<double>(size_));
  run_ends_ = {values_.size()};
}

Distribution Distribution::extreme(Distribution& a, Distribution& b, bool greater, Budget& budget) {
  budget.spend(30 * (a.size_ + b.size_));
  budget.check_memory(32 * (a.size_ + b.size_));
  std::vector<double> values;
  std::vector<double> weights;
  const auto add_wins = [&](const Distribution& winner, Distribution& loser, bool wins_ties) {
    for (std::size_t i = 0; i < winner.size_; ++i) {
      const Sides other = loser.sides(winner.values_[i], budget);
      const double wins = (greater ? other.below : other.above) + (wins_ties ? other.at : 0);
      if (wins == 0) continue;
      values.push_back(winner.values_[i]);
      weights.push_back(chance_of_both(winner.weights_[i], wins));
    }
  };
  add_wins(a, b, true);
  add_wins(b, a, false);
  return {std::move(values), std::move(weights), budget};
}

Distribution Distribution::negated(Budget& budget) const {
  std::vector<double> values(values_.rbegin(), values_.rend());
  for (double& value : values) value = 0 - value;
  return {std::move(values), {weights_.rbegin(), weights_.rend()}, budget};
}

void Distribution::add_to(double* sums, double weight) const {
  const double* chances = weights_.data();
  std::size_t i = 0;
  for (const std::size_t end : run_ends_) {
    double* sum = sums + static_cast<std::ptrdiff_t>(values_[i] - lowest_);
    // Unrolled by four, the loop is vectorised even at -O2.
    for (; i + 4 <= end; i += 4, sum += 4) {
      std::array<double, 4> terms{};
      for (std::size_t j = 0; j < 4; ++j) terms[j] = chance_of_both(weight, chances[i + j]);
      for (std::size_t j = 0; j < 4; ++j) sum[j] += terms[j];
    }
    for (; i < end; ++i) *sum++ += chance_of_both(weight, chances[i]);
  }
}

}  // namespace truehit::exact
