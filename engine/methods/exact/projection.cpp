// How the Propagator runs steps that read only a few columns of a large factor, as one fighter's
// turn does in a battle of six.
//
// The steps run on the factor's projection: a row for each combination of those columns, with its
// number. Given that combination, the results are independent of the other columns, so each row of
// the whole factor then takes the outcomes of its combination.
#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/methods/exact/propagator.h"

namespace truehit::exact {
namespace {

constexpr std::size_t kLeastRows = 1024;
constexpr std::size_t kLeastRowsForEachGroup = 8;
constexpr std::size_t kSampledRows = 200;  // from which the number of groups is guessed
constexpr std::size_t kMostSteps = 400;

struct LocalSteps {
  std::size_t steps = 0;
  std::vector<ValueId> columns;  // those that it reads
};

// The first of the steps, up to the point after two or more draws where the fewest values are
// alive. It has no steps if there is no such point before they read too much of the factor.
LocalSteps find_local_steps(const Analysis& analysis, std::span<const Step> steps,
                            const Factor& factor, Budget& budget) {
  const auto continuous = [&](ValueId id) { return analysis.values[id].continuous; };
  std::vector<ValueId> columns;
  double groups = 1;
  std::size_t draws = 0;
  std::ptrdiff_t alive = 0;
  std::ptrdiff_t fewest_alive = 0;
  LocalSteps best;
  for (std::size_t i = 0; i < std::min(steps.size(), kMostSteps); ++i) {
    const Step& step = steps[i];
    if (step.loop || step.kind == Step::Kind::kRecord || continuous(step.value) ||
        std::ranges::any_of(step.reads, continuous)) {
      break;
    }
    budget.spend(20 + 2 * factor.columns.size());
    for (const ValueId id : step.reads) {
      const Column* column = factor.find(id);
      if (!column || std::ranges::count(columns, id) > 0) continue;
      budget.spend(4 * kSampledRows);
      const Range range = range_of_cells(scattered_sample(column->cells, kSampledRows));
      if (!range.whole) return best;
      groups *= range.high - range.low + 1;
      columns.push_back(id);
    }
    if (groups * kLeastRowsForEachGroup > static_cast<double>(factor.rows())) break;
    draws += step.kind == Step::Kind::kSubproblem || is_draw(step.instruction.code) ? 1 : 0;
    alive += 1 - std::ssize(step.drops);
    if (draws < 2 || (best.steps > 0 && alive >= fewest_alive)) continue;
    fewest_alive = alive;
    best = {i + 1, columns};
  }
  return best;
}

}  // namespace

// Returns false, and does nothing, unless the first steps `ahead` gain by a projection.
bool Propagator::run_projected(Ahead& ahead) {
  const std::vector<ValueId>& reads = ahead.front().reads;
  const auto is_large = [&](ValueId id) {
    return joint_.size(id) >= kLeastRows && !joint_.undrawn(id);
  };
  const auto large = std::ranges::find_if(reads, is_large);
  if (large == reads.end() || is_projected_ || detail_ == Detail::kMoments) return false;
  const LocalSteps local = find_local_steps(analysis_, ahead, *joint_.factor_of(*large), budget_);
  if (local.steps == 0) return false;

  Factor whole = joint_.take({&*large, 1});
  whole.merge(budget_);
  std::vector<Cells> cells(local.columns.size());
  std::ranges::transform(local.columns, cells.begin(),
                         [&](ValueId id) { return joint_.cells(whole, id); });
  const Groups groups = group_rows(cells, whole.rows(), budget_);

  // The joint distribution has one spare value, for the groups' numbers.
  const auto key = static_cast<ValueId>(analysis_.values.size());
  Factor projection{.weights = std::vector<double>(groups.first_row.size())};
  budget_.spend(2 * whole.rows());
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    projection.weights[groups.group_of[row]] += whole.weights[row];
  }
  projection.columns.push_back({key, std::vector<double>(projection.rows())});
  std::iota(projection.columns[0].cells.begin(), projection.columns[0].cells.end(), 0);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    projection.columns.push_back({local.columns[i], pick(cells[i], groups.first_row)});
  }
  whole.drop(local.columns);

  budget_.hold(whole.bytes());
  joint_.put(std::move(projection));
  is_projected_ = true;
  run(ahead.first(local.steps));
  is_projected_ = false;
  ahead = ahead.subspan(local.steps);
  budget_.release(whole.bytes());

  // A column of a factor varies, so there are two groups or more, and `key` is a column too.
  whole.join(groups, joint_.take({&key, 1}), key, budget_);
  joint_.put(std::move(whole));
  return true;
}

}  // namespace truehit::exact
