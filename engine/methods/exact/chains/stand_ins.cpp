#include "engine/methods/exact/chains/stand_ins.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace truehit::exact {
namespace {

// Cholesky's method: vectors whose outer products add up to the covariance matrix. A value whose
// own variance is lost in the rounding of its mean square gives none.
std::vector<std::vector<double>> directions_of(MomentLayout layout, const double* moments) {
  constexpr double kRounding = 1e-14;
  const auto mean = [&](std::size_t entry) { return moments[entry] / moments[0]; };
  std::vector<std::vector<double>> directions;
  for (std::size_t i = 0; i < layout.values; ++i) {
    std::vector<double> direction(layout.values);
    for (std::size_t j = i; j < layout.values; ++j) {
      direction[j] = mean(layout.product(i, j)) - mean(1 + i) * mean(1 + j);
      for (const std::vector<double>& earlier : directions) direction[j] -= earlier[i] * earlier[j];
    }
    if (direction[i] <= kRounding * mean(layout.product(i, i))) continue;
    const double deviation = std::sqrt(direction[i]);
    for (double& part : direction) part /= deviation;
    directions.push_back(std::move(direction));
  }
  return directions;
}

}  // namespace

void MomentLayout::add_point(double chance, const double* point, const double* origin,
                             double* to) const {
  to[0] += chance;
  for (std::size_t i = 0; i < values; ++i) {
    const double sum = chance * (point[i] - origin[i]);
    to[1 + i] += sum;
    for (std::size_t j = 0; j < values; ++j) to[product(i, j)] += sum * (point[j] - origin[j]);
  }
}

std::vector<double> origin_for(std::span<const double> points, std::size_t values) {
  std::vector<double> origin(values, HUGE_VAL);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i]) < std::abs(origin[i % values])) origin[i % values] = points[i];
  }
  return origin;
}

// Each of n directions d gets 1/n of the chance. That is split 1 to t^2, between the mean plus
// t sqrt(n) d and the mean less sqrt(n) d / t, which is right for any t. A t that keeps the
// likelier point near the mean stops a rare reward's small mean from being a difference of large
// numbers.
void make_stand_ins(MomentLayout layout, const double* moments, std::span<const double> origin,
                    const std::function<void(double, std::span<const double>)>& emit) {
  constexpr double kMostSkew = 1e50;
  if (!std::all_of(moments, moments + layout.size(), [](double x) { return std::isfinite(x); })) {
    throw Unsolved("a total is too large for the solver's arithmetic");
  }
  std::vector<double> means(layout.values);
  for (std::size_t i = 0; i < means.size(); ++i) means[i] = origin[i] + moments[1 + i] / moments[0];
  const std::vector<std::vector<double>> directions = directions_of(layout, moments);
  if (directions.empty()) return emit(moments[0], means);

  const auto count = static_cast<double>(directions.size());
  std::vector<double> point(means.size());
  for (const std::vector<double>& direction : directions) {
    double t = 1;
    for (std::size_t i = 0; i < means.size(); ++i) {
      if (means[i] != 0) t = std::max(t, std::sqrt(count) * std::abs(direction[i] / means[i]));
    }
    t = std::min(t, kMostSkew);
    for (const auto& [reach, share] : {std::pair(t, 1.0), std::pair(-1 / t, t * t)}) {
      for (std::size_t i = 0; i < means.size(); ++i) {
        point[i] = means[i] + reach * std::sqrt(count) * direction[i];
      }
      emit(chance_of_both(moments[0], share / (1 + t * t) / count), point);
    }
  }
}

bool condense(Factor& factor, std::span<const ValueId> linear, Budget& budget) {
  const MomentLayout layout{linear.size()};
  std::vector<Cells> keys;
  std::vector<Column*> condensed;
  for (Column& column : factor.columns) {
    if (std::ranges::count(linear, column.id) > 0) {
      condensed.push_back(&column);
    } else {
      keys.push_back({column.cells.data(), 1});
    }
  }
  const Groups groups = group_rows(keys, factor.rows(), budget);
  const std::size_t count = groups.first_row.size();
  if (factor.rows() <= 4 * layout.values * count) return false;

  budget.spend(factor.rows() * 4 * layout.size() + count * (200 + 10 * layout.size()));
  budget.check_memory(sizeof(double) * (std::uint64_t{factor.rows()} * layout.values +
                                        std::uint64_t{count} * layout.size()));
  std::vector<std::vector<double>> points(count);
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    for (const Column* column : condensed) {
      points[groups.group_of[row]].push_back(column->cells[row]);
    }
  }
  std::vector<std::vector<double>> origins(count);
  std::ranges::transform(points, origins.begin(),
                         [&](const auto& group) { return origin_for(group, layout.values); });
  std::vector<double> moments(count * layout.size());
  std::vector<std::size_t> added(count);
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    const std::uint32_t group = groups.group_of[row];
    layout.add_point(factor.weights[row], &points[group][layout.values * added[group]++],
                     origins[group].data(), &moments[group * layout.size()]);
  }

  Rows sources;
  std::vector<double> weights;
  std::vector<std::vector<double>> cells(layout.values);
  for (std::size_t group = 0; group < count; ++group) {
    make_stand_ins(layout, &moments[group * layout.size()], origins[group],
                   [&](double chance, std::span<const double> point) {
                     sources.push_back(groups.first_row[group]);
                     weights.push_back(chance);
                     for (std::size_t i = 0; i < point.size(); ++i) cells[i].push_back(point[i]);
                   });
  }
  factor.rebuild(sources, std::move(weights), budget);
  for (std::size_t i = 0; i < layout.values; ++i) condensed[i]->cells = std::move(cells[i]);
  factor.merged = false;
  return true;
}

}  // namespace truehit::exact
