#include "engine/commands/fit/search/evolution.h"

#include <algorithm>
#include <utility>

namespace truehit::fitting {
namespace {

void sort_by_score(Likelihood& likelihood, std::vector<Point>& members) {
  likelihood.try_each(members);
  std::ranges::stable_sort(members, std::greater{}, std::ref(likelihood));
}

// Moves a member towards one of the leaders, and by the difference between two others.
Point offspring_of(const Point& parent, const std::vector<Point>& members,
                   std::span<const Dimension> dimensions, Random& random) {
  const Point& base = members[random.below(members.size())];
  const Point& leader = members[random.below(members.size() / 3 + 1)];
  const std::size_t first = random.below(members.size());
  const Point& from = members[first];
  const Point& to = members[(first + 1 + random.below(members.size())) % members.size()];
  const double scale = random.between(0.4, 1);
  // A whole step follows a ridge. Part of one suits unknowns that hardly affect each other.
  const double share_moved = random.chance(0.8) ? 1 : 0.5;
  Point child = parent;
  for (std::size_t i = 0; i < child.size(); ++i) {
    if (!random.chance(share_moved)) continue;
    if (!dimensions[i].is_number()) {
      child[i] = random.chance(scale) ? leader[i] : base[i];
      continue;
    }
    const Axis& axis = dimensions[i].axis;
    double value = base[i] + scale * (leader[i] - base[i] + to[i] - from[i]);
    if (!axis.range.contains(value)) value = (parent[i] + axis.nearest(value)) / 2;
    child[i] = axis.nearest(value);
  }
  return child;
}

}  // namespace

bool evolve(Likelihood& likelihood, std::span<const Dimension> dimensions, const Goal& goal,
            Random& random, std::vector<Point>& members) {
  constexpr std::size_t kLevelGenerations = 3;  // in which a level population can leave its plateau
  const std::size_t patience = 8 + 6 * goal.free_unknowns;
  sort_by_score(likelihood, members);
  members.resize(std::min(members.size(), population_for(goal.free_unknowns)));
  double record = likelihood(members.front());
  std::size_t idle = 0;
  std::size_t level = 0;
  for (std::size_t generation = 0; generation < 20 * patience; ++generation) {
    if (goal.ceiling && record >= *goal.ceiling - goal.tolerance / 10) return true;
    std::vector<Point> children(members.size());
    for (std::size_t i = 0; i < members.size(); ++i)
      children[i] = offspring_of(members[i], members, dimensions, random);
    likelihood.try_each(children);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (likelihood(children[i]) >= likelihood(members[i])) members[i] = std::move(children[i]);
    }
    sort_by_score(likelihood, members);

    const double best = likelihood(members.front());
    const double tolerance = std::max(goal.tolerance, (goal.ceiling.value_or(best) - best) / 4);
    idle = best > record + tolerance / 10 ? 0 : idle + 1;
    if (idle == 0) record = best;
    level = likelihood(members.back()) >= best - tolerance ? level + 1 : 0;
    if (level == kLevelGenerations || idle == patience) return true;
  }
  return false;
}

}  // namespace truehit::fitting
