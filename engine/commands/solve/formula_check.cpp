// Checks the formula that an answer of `solve` rests on, against the rule itself.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "engine/commands/solve/prober.h"
#include "engine/evaluate/scheduler.h"
#include "engine/methods/reference/reference.h"

namespace truehit {
namespace {

constexpr std::size_t kMostAtEnds = 40;
constexpr std::size_t kMostSpread = 256;

// In steps of a rule with its loops unrolled: the longest that is checked at every place, and the
// total for the places where it is longer.
constexpr double kShortRule = 10'000;
constexpr double kLongRulesInAll = 100'000;

// The answer rests on the ends of its ranges and on the values just outside them. A real end may
// sit on a step, where the last bit decides, so the check stands a little way off.
std::vector<double> places_at_ends(const Domain& domain, const Answer& answer) {
  const double step = domain.is_real() ? (domain.place(1) - domain.place(0)) / 1024 : 1;
  const double in = domain.is_real() ? step : 0;
  std::vector<double> places;
  if (answer.nearest) places.push_back(answer.nearest->at);
  for (const ProbeRange& range : answer.ranges) {
    places.insert(places.end(), {range.low.at + in, range.low.at - step, range.high.at - in,
                                 range.high.at + step});
  }
  places.resize(std::min(places.size(), kMostAtEnds));
  std::erase_if(places, [&](double at) { return !domain.bounds.contains(at); });
  return places;
}

// A formula that is right at the ends may still lack a branch that makes or breaks a range
// elsewhere. Real places keep off round numbers, where steps lie.
std::vector<double> spread_places(const Domain& domain) {
  const std::size_t count = std::min(domain.size(), kMostSpread);
  std::vector<double> places(count, domain.bounds.low);
  for (std::size_t index = 1; index < count; ++index) {
    const double off = domain.is_real() && index + 1 < count ? std::numbers::inv_pi : 0;
    const double share = (static_cast<double>(index) + off) / static_cast<double>(count - 1);
    const double at = std::lerp(domain.bounds.low, domain.bounds.high, share);
    places[index] = domain.is_real() ? at : std::round(at);
  }
  return places;
}

// Whether to check each place, of which the first `ends` are at ends. A loop of 100,000 passes
// takes a second to check once, so a long rule is checked only beside the crossings, at the
// answer itself, and at a few more places.
std::vector<bool> affordable(const Prober& prober, const Answer& answer,
                             std::span<const double> places, std::size_t ends, double scale) {
  const auto in_all = static_cast<std::size_t>(
      std::min({scale * kLongRulesInAll, kMaxWhole, static_cast<double>(SIZE_MAX)}));
  std::vector<std::optional<std::size_t>> steps(places.size());
  for_each_index(places.size(), [&](std::size_t index) {
    steps[index] = unrolled_steps(*prober.goal.rule, prober.inputs_at(places[index]), in_all);
  });
  const double last = prober.domain.bounds.high;
  // A range that runs on to the end of the domain has no crossing there.
  const bool runs_on = !answer.ranges.empty() && answer.ranges.back().low.at < last &&
                       answer.ranges.back().high.at == last;
  std::vector<bool> chosen(places.size());
  for (std::size_t index = 0; index < places.size(); ++index) {
    const bool is_vital = index < ends && (!runs_on || places[index] < last);
    chosen[index] =
        is_vital || (steps[index] && static_cast<double>(*steps[index]) <= scale * kShortRule);
  }
  std::size_t left = in_all;
  for (std::size_t stride = std::bit_ceil(places.size()); stride > 0; stride /= 2) {
    for (std::size_t index = 0; index < places.size(); index += stride) {
      if (chosen[index] || steps[index].value_or(left + 1) > left) continue;
      chosen[index] = true;
      left -= steps[index].value_or(0);
    }
  }
  return chosen;
}

// At an end any difference counts. Elsewhere it must change the answer, and rest on a sound test.
FormulaCheck check_place(const Prober& prober, const Methods& methods, double at, bool is_end) {
  const Goal& goal = prober.goal;
  const Reading formula = prober.read({.exact = false}, at);
  if (!formula.is_sound()) return {};
  Message refusal;
  const Reading own = prober.read(methods, at, &refusal);
  if (own.basis == Basis::kNothing) {
    if (!is_end && !meets(goal, formula)) return {};
    // What the solver settles without a figure has a `given` that cannot hold.
    return {.is_baseless = !refusal.empty() || prober.is_settled(at)};
  }
  const bool matches =
      own.basis == Basis::kExact ? own.range().contains(formula.value) : !own.differs_from(formula);
  if (!own.is_sound() || matches) return {};
  const bool changes_answer = meets(goal, own) != meets(goal, formula) && !is_undecided(goal, own);
  if (!is_end && (own.approximate || !changes_answer)) return {};
  return {Disagreement{at, formula.value, own}};
}

}  // namespace

FormulaCheck check_formula(const Prober& prober, const Answer& answer, Methods methods,
                           double alpha, const Settings& settings, const Control& control) {
  std::vector<double> places = places_at_ends(prober.domain, answer);
  const std::size_t ends = places.size();
  const std::vector<double> spread = spread_places(prober.domain);
  places.insert(places.end(), spread.begin(), spread.end());
  methods.exact = true;
  methods.formula = false;
  methods.level = alpha / static_cast<double>(places.size());

  // The spread places together get a quarter of one case's budget, and each a tenth of the trials.
  Settings thrifty = settings;
  thrifty.budget.seconds /= 4.0 * kMostSpread;
  Evaluator quick_evaluator(thrifty, control);
  const Prober quick{quick_evaluator, prober.domain, prober.goal, prober.source};
  Methods quick_methods = methods;
  quick_methods.trials /= 10;
  quick_methods.seconds /= 10;

  std::vector<FormulaCheck> found(places.size());
  const std::vector<bool> chosen = affordable(prober, answer, places, ends, effort(settings));
  for_each_index(places.size(), [&](std::size_t index) {
    if (!chosen[index]) return;
    found[index] = index < ends ? check_place(prober, methods, places[index], true)
                                : check_place(quick, quick_methods, places[index], false);
  });
  FormulaCheck all;
  for (const FormulaCheck& one : found) {
    all.is_baseless = all.is_baseless || one.is_baseless;
    if (!all.disagreement) all.disagreement = one.disagreement;
  }
  std::set<double> unchecked(places.begin(), places.end());
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (chosen[index]) unchecked.erase(places[index]);
  }
  all.unchecked.assign(unchecked.begin(), unchecked.end());
  return all;
}

}  // namespace truehit
