// When an analytic value matches another number.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/rounding.h"
#include "engine/evaluate/summary.h"

namespace truehit {
namespace {

// However tiny a value, the slack is at most this share of it, and of a chance's complement.
constexpr double kMostSlack = 1e-3;

// The reach of a formula is an estimate, and gets this factor for safety.
constexpr double kReachMargin = 1000;

// The solver holds chances that are too small for a double at about 1e-300.
constexpr double kLeastKnownChance = 1e-280;

// Where a table of tries until a success ends. It stands in for the range of an output with none.
constexpr double kDeviationsToTail = 55;

constexpr double kLastBits = analytic_slack(0);

Interval widened(Interval interval, double by) {
  return {interval.low - by, interval.high + by};
}

bool overlap(Interval a, Interval b) {
  return a.low <= b.high && b.low <= a.high;
}

// Whether a value looks like 0.1 + 0.2 - 0.3: a few last bits of numbers that cancelled.
bool is_residue(double value) {
  return std::abs(value) <= kLastBits && std::abs(value) >= 0x1p-64 &&
         std::countr_zero(std::bit_cast<std::uint64_t>(value)) >= 44;
}

// The chances that match one with this complement, if both may be off by `doubt`.
Interval near_chance(double chance, double complement, double doubt) {
  if (chance <= complement) {
    const Interval near = widened({chance, chance}, kMostSlack * std::abs(chance) + doubt);
    if (chance <= doubt || chance >= kLeastKnownChance) return near;
    return {std::numeric_limits<double>::denorm_min(), kLeastKnownChance};
  }
  const Interval near = widened({chance, chance}, kMostSlack * complement + kLastBits + doubt);
  return {near.low, complement > doubt ? std::min(near.high, 1 - 0x1p-53) : near.high};
}

// Summed directly, since it can be too small to show in the chance itself.
double complement_of(const std::vector<Outcome>& table, double value) {
  double sum = 0;
  for (const Outcome& row : table) sum += row.value == value ? 0 : row.probability;
  return sum;
}

}  // namespace

Interval Evidence::exact_range() const {
  if (has_table()) return {exact->table.front().value, exact->table.back().value};
  Interval range{exact->mean.value_or(0), exact->mean.value_or(0)};
  if (!has_strata()) {
    range = widened(range, kDeviationsToTail * std::sqrt(exact->variance.value_or(0)));
    return {std::max(range.low, bounds.low), std::min(range.high, bounds.high)};
  }
  for (const Stratum& part : exact->strata) {
    range = {std::min(range.low, part.range.low), std::max(range.high, part.range.high)};
  }
  return range;
}

double Evidence::magnitude() const {
  if (has_table()) return mean_magnitude(exact->table);
  if (has_strata()) {
    double sum = 0;
    for (const Stratum& part : exact->strata) {
      sum += part.chance * std::hypot(part.mean, part.deviation);
    }
    return sum;
  }
  if (exact != nullptr && exact->mean) {
    const bool has_one_sign = bounds.low >= 0 || bounds.high <= 0;
    return std::hypot(*exact->mean, has_one_sign ? 0 : std::sqrt(exact->variance.value_or(0)));
  }
  const double sampled = output.kind == OutputKind::kMean ? mean_magnitude(shares_of(tally)) : 0;
  return std::fmax(sampled, std::abs(formula.value_or(0)));
}

double Evidence::mean_slack() const {
  const double size = magnitude();
  const double usual = analytic_slack(size);
  if (usual <= kMostSlack * size || (exact != nullptr && exact->has_sliver)) return usual;
  double doubtful = 0;  // the part of the mean that may be nothing but rounding
  for (const Outcome& row : has_table() ? exact->table : shares_of(tally)) {
    if (is_residue(row.value) || row.probability < kLeastKnownChance) {
      doubtful += row.probability * std::abs(row.value);
    }
  }
  if (has_strata() && size < kLeastKnownChance) doubtful = size;
  const Interval reach = exact == nullptr ? formula_reach() : Interval{0, 0};
  return std::min(usual, kMostSlack * size + doubtful + kReachMargin * (reach.high - reach.low));
}

// Only trials that were cut off would go otherwise without the limit. Their values are taken to
// move by at most twice the range of the others. The caps keep a figure that such trials do sway,
// such as the mean of a stake that doubles, from matching every formula.
double Evidence::cut_off_slack(bool of_chance) const {
  constexpr double kMostShare = 1e-6;
  constexpr double kMostOfMean = 1e-4;
  if (!follows_loop || exact == nullptr || never_occurs()) return 0;
  const double share =
      2 * std::min(cut_off.chance.value_or(kLeastKnownChance) / exact->given, kMostShare);
  if (of_chance) return share;
  const Interval range = exact_range();
  return std::fmin(share * (range.high - range.low), kMostOfMean * magnitude());
}

Interval Evidence::formula_reach() const {
  const double value = formula.value_or(0);
  if (!formula || rule == nullptr) return {value, value};
  const auto index = static_cast<std::size_t>(&output - rule->outputs.data());
  return reach_of_formula(*rule, *inputs, index, value);
}

Interval Evidence::matching(const Reading& reading, std::optional<double> share_of) const {
  const double value = reading.value;
  Interval near;
  if (!is_chance(share_of)) {
    near = widened({value, value}, mean_slack() + cut_off_slack(false));
  } else if (reading.basis == Basis::kFormula) {
    const Interval reach = formula_reach();
    near = near_chance(value, std::max(0.0, 1 - value), kReachMargin * (reach.high - reach.low));
  } else if (!exact->has_sliver) {
    const double complement = complement_of(exact->table, share_of.value_or(1));
    near = near_chance(value, complement, exact->left_out + cut_off_slack(true));
    // The tail that was left out can only add to a chance that the solver has found.
    if (std::min(value, complement) >= kLeastKnownChance) {
      const Interval found = near_chance(value, complement, cut_off_slack(true));
      near = value <= complement ? Interval{found.low, near.high} : Interval{near.low, found.high};
    }
  }
  return {std::max(near.low, reading.range().low), std::min(near.high, reading.range().high)};
}

bool Evidence::matches(const Reading& reading, std::optional<double> share_of, Interval target,
                       const std::function<Interval()>& target_reach) const {
  if (!overlap(reading.range(), target)) return false;
  const Interval near = matching(reading, share_of);
  if (overlap(near, target)) return true;
  if (!target_reach) return false;
  const Interval reach = target_reach();
  return overlap(near, widened(target, kReachMargin * (reach.high - reach.low)));
}

}  // namespace truehit
