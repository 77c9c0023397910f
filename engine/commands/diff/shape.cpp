#include "engine/commands/diff/shape.h"

#include <algorithm>
#include <cmath>

#include "engine/evaluate/evidence.h"

namespace truehit::diff {
namespace {

// How far a cumulative share may lie from its chance, at every value at once, but for `level`.
// Half of that goes to the Dvoretzky-Kiefer-Wolfowitz band. The other half goes to Chernoff's bound
// on each side of each of the n order statistics, which is far narrower in the tails.
class Band {
 public:
  Band(std::uint64_t count, double level) {
    if (count == 0) return;
    const auto n = static_cast<double>(count);
    widest_ = std::sqrt(std::log(4 / level) / (2 * n));
    divergence_ = std::log(4 * n / level) / n;
  }

  // From KL(q, p) >= (p - q)^2 / (2 max(p, q)), solved for p.
  double margin(double share) const {
    const double tail = std::max(0.0, std::min(share, 1 - share));
    return std::min(widest_, std::sqrt(2 * tail * divergence_) + 2 * divergence_);
  }

 private:
  double widest_ = 0;
  double divergence_ = 0;
};

struct Lead {
  double excess = 0;  // over all that chance and the tolerance could explain
  double at = 0;
  double ahead = 0;
  double behind = 0;
};

// Where `first` most surely has more at or below a value than `second` has.
Lead greatest_lead(const Shape& first, const Shape& second, double level, double tolerance) {
  const Band first_band(first.n, level);
  const Band second_band(second.n, level);
  Lead greatest;
  double ahead = 0;
  double behind = 0;
  double magnitude = 0;
  for (const Outcome& mass : first.masses) magnitude += std::abs(mass.value) * mass.probability;
  auto next = second.masses.begin();
  for (const Outcome& mass : first.masses) {
    // All of this bin is at or below `at`, and any bin of the other that starts by then may be.
    const double at = mass.value + first.bin_width;
    const double reach = at + tolerance + analytic_slack(std::max(magnitude, std::abs(at)));
    ahead += mass.probability;
    for (; next != second.masses.end() && next->value <= reach; ++next) behind += next->probability;
    const double excess = ahead - behind - first_band.margin(ahead) - second_band.margin(behind) -
                          tolerance - analytic_slack(1);
    if (excess > greatest.excess) greatest = {excess, at, std::min(ahead, 1.0), behind};
  }
  return greatest;
}

}  // namespace

Shape shape_of(const OutputResult& output) {
  if (!output.distribution) return {};
  Shape shape;
  for (const Outcome& row : output.distribution->table) {
    shape.masses.push_back({row.value, row.probability});
  }
  if (!shape.masses.empty()) return shape;
  shape.bin_width = output.distribution->histogram.width();
  shape.n = output.n;
  for (const Histogram::Bin& bin : output.distribution->histogram.bins()) {
    shape.masses.push_back(
        {bin.value, static_cast<double>(bin.count) / static_cast<double>(output.n)});
  }
  return shape;
}

std::optional<Move> moved_shape(const OutputResult& before, const OutputResult& after,
                                const Allowance& allowance) {
  const Shape old = shape_of(before);
  const Shape now = shape_of(after);
  if (old.masses.empty() || now.masses.empty()) return std::nullopt;

  const double level = allowance.level / (old.n > 0 && now.n > 0 ? 2 : 1);
  const Lead fell = greatest_lead(old, now, level, allowance.tolerance);
  const Lead rose = greatest_lead(now, old, level, allowance.tolerance);
  if (fell.excess <= 0 && rose.excess <= 0) return std::nullopt;

  const auto basis = [](const Shape& shape) {
    return shape.n > 0 ? Basis::kSimulation : Basis::kExact;
  };
  const bool rising = rose.excess > fell.excess;
  return Move{.output = before.name,
              .what = Move::What::kDistribution,
              .before = {rising ? rose.behind : fell.ahead, basis(old)},
              .after = {rising ? rose.ahead : fell.behind, basis(now)},
              .at = rising ? rose.at : fell.at};
}

}  // namespace truehit::diff
