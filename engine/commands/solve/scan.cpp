#include "engine/commands/solve/scan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

// Each divides kScanSteps, so a wide scan tries only places of the full one.
constexpr auto kStrides = std::to_array<std::size_t>({1, 2, 4, 8, 16, 40, 80});

// Away from the ends, where a chance of 0 or 1 makes a rule trivial.
constexpr auto kPilotPlaces = std::to_array<std::size_t>({137, 571, 1009, 1433, 1871});

constexpr std::size_t kFewestAdded = 40;  // the room for places between those of a wide scan

double seconds_for_value(ScanBudget budget, std::size_t stride) {
  return budget.scan * static_cast<double>(stride) / kScanSteps;
}

struct Cost {
  double solving = 0;
  double rolling = 0;
};

// The solver's work is the least of a few budgets within which it settles the value.
Cost cost_at(const Prober& prober, const Methods& methods, ScanBudget budget, double at) {
  if (methods.exact) {
    for (const std::size_t stride : kStrides) {
      const double seconds = seconds_for_value(budget, stride);
      const bool has_whole_budget = seconds >= budget.solver;
      if (prober.is_settled(at, has_whole_budget ? 1 : seconds / budget.solver)) return {seconds};
      if (has_whole_budget) break;
    }
  }
  Cost cost{.solving = methods.exact ? budget.solver : 0};
  if (methods.trials == 0) return cost;
  const Inputs inputs = prober.inputs_at(at);
  Evaluation evaluation(*prober.goal.rule, inputs);
  try {
    cost.rolling = prober.evaluator.rolling_seconds(evaluation, methods);
  } catch (const InputError&) {
    return {};  // the scan reports it
  }
  return cost;
}

// How likely the step from probes[step] is to hold a crossing: the most that the figure moves in
// it or beside it, over its distance from the target. Up to 1, nothing points to one.
double suspicion(const Goal& goal, const std::vector<Probe>& probes, std::size_t step) {
  const Reading& from = probes[step].reading;
  const Reading& to = probes[step + 1].reading;
  const Side side = side_of(goal, from);
  if (side != side_of(goal, to)) return HUGE_VAL;
  if (side == Side::kNone || side == Side::kOn) return 0;
  double moves = 0;
  for (std::size_t i = step > 0 ? step - 1 : 0; i <= step + 1 && i + 1 < probes.size(); ++i) {
    const Reading& a = probes[i].reading;
    const Reading& b = probes[i + 1].reading;
    if (a.is_sound() && b.is_sound()) moves = std::max(moves, std::abs(a.value - b.value));
  }
  return moves / std::min(std::abs(from.value - goal.target), std::abs(to.value - goal.target));
}

// The middles of the steps that are most suspect, and at most `room` of them.
std::vector<std::size_t> places_to_add(const Goal& goal, const std::vector<std::size_t>& places,
                                       const std::vector<Probe>& probes, std::size_t room) {
  std::vector<std::pair<double, std::size_t>> suspects;
  for (std::size_t step = 0; step + 1 < places.size(); ++step) {
    const std::size_t middle = std::midpoint(places[step], places[step + 1]);
    const double degree = suspicion(goal, probes, step);
    if (middle != places[step] && degree > 1) suspects.emplace_back(-degree, middle);
  }
  std::ranges::sort(suspects);
  std::vector<std::size_t> added(std::min(room, suspects.size()));
  for (std::size_t i = 0; i < added.size(); ++i) added[i] = suspects[i].second;
  return added;
}

}  // namespace

Pace pace_of(const Prober& prober, const Methods& methods, ScanBudget budget) {
  const Domain& domain = prober.domain;
  if (!domain.is_real() || domain.size() == 1 || std::isinf(budget.scan)) return {};
  std::array<Cost, kPilotPlaces.size()> costs;
  for_each_index(costs.size(), [&](std::size_t i) {
    costs[i] = cost_at(prober, methods, budget, domain.place(kPilotPlaces[i]));
  });
  double total = 0;
  double most_solving = 0;
  for (const Cost& cost : costs) {
    total += cost.solving + cost.rolling;
    most_solving = std::max(most_solving, cost.solving);
  }
  Pace pace;
  for (const std::size_t stride : kStrides) {
    pace.stride = stride;
    // The margin keeps rounding from deciding, where every pilot took just this much.
    if (total / costs.size() <= 1.001 * seconds_for_value(budget, stride)) break;
  }
  // With its whole budget the solver may work on tables that a small one shows to be needless.
  if (most_solving > 0 && most_solving < budget.solver && std::isfinite(budget.solver)) {
    pace.first_share = most_solving / budget.solver;
  }
  return pace;
}

std::vector<Probe> scan(const Domain& domain, const Goal& goal, std::size_t stride,
                        const std::function<Probe(double)>& probe,
                        const std::function<void(std::size_t)>& scanned) {
  std::vector<Probe> probes((domain.size() - 1) / stride + 1);
  for_each_index(probes.size(), [&](std::size_t i) {
    probes[i] = probe(domain.place(i * stride));
    scanned(i == 0 ? 1 : stride);
  });
  if (stride == 1) return probes;

  std::vector<std::size_t> places(probes.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = i * stride;
  for (std::size_t room = std::max(probes.size(), kFewestAdded);;) {
    const std::vector<std::size_t> added = places_to_add(goal, places, probes, room);
    if (added.empty()) return probes;
    room -= added.size();
    const std::size_t known = probes.size();
    probes.resize(known + added.size());
    for_each_index(added.size(), [&](std::size_t i) {
      probes[known + i] = probe(domain.place(added[i]));
      scanned(0);
    });
    places.insert(places.end(), added.begin(), added.end());
    std::ranges::sort(places);
    std::ranges::sort(probes, {}, &Probe::at);
  }
}

}  // namespace truehit
