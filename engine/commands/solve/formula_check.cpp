// Checks the formula that an answer of `solve` rests on, against the rule itself.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "engine/commands/solve/prober.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

constexpr std::size_t kMostAtEnds = 40;
constexpr std::size_t kMostSpread = 256;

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

// At an end any difference counts. Elsewhere it must change the answer, and rest on a sound test.
FormulaCheck check_place(const Prober& prober, const Methods& methods, double at, bool is_end) {
  const Goal& goal = prober.question.goal;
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
  std::vector<double> places = places_at_ends(prober.question.domain, answer);
  const std::size_t ends = places.size();
  const std::vector<double> spread = spread_places(prober.question.domain);
  places.insert(places.end(), spread.begin(), spread.end());
  methods.exact = true;
  methods.formula = false;
  methods.level = alpha / static_cast<double>(places.size());

  // The spread places together get a quarter of one case's budget, and each a tenth of the trials.
  Settings thrifty = settings;
  thrifty.budget.seconds /= 4.0 * kMostSpread;
  Evaluator quick_evaluator(thrifty, control);
  const Prober quick{quick_evaluator, prober.question, prober.source};
  Methods quick_methods = methods;
  quick_methods.trials /= 10;
  quick_methods.seconds /= 10;

  std::vector<FormulaCheck> found(places.size());
  for_each_index(places.size(), [&](std::size_t index) {
    found[index] = index < ends ? check_place(prober, methods, places[index], true)
                                : check_place(quick, quick_methods, places[index], false);
  });
  FormulaCheck all;
  for (const FormulaCheck& one : found) {
    all.is_baseless = all.is_baseless || one.is_baseless;
    if (!all.disagreement) all.disagreement = one.disagreement;
  }
  return all;
}

}  // namespace truehit
