#include "engine/commands/solve/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr int kMostCrossingsInStep = 4;
constexpr std::size_t kCurvePoints = 400;

// Where a figure lies from the target. kOn is within the slack, or within a sample's noise.
enum class Side : std::uint8_t { kNone, kBelow, kOn, kAbove };

// Halfway by the count of doubles, so that 64 halvings reach neighbours from any two ends.
double double_between(double a, double b) {
  const auto rank = [](double x) {
    const auto magnitude = std::bit_cast<std::int64_t>(std::abs(x));
    return x < 0 ? -magnitude : magnitude;
  };
  const std::int64_t middle = std::midpoint(rank(a), rank(b));
  return std::copysign(std::bit_cast<double>(std::abs(middle)), static_cast<double>(middle));
}

class Search {
 public:
  Search(Evaluator& evaluator, const Rule& rule, const Case& source, const Domain& domain,
         const Goal& goal, const SearchOptions& options)
      : source_(source),
        domain_(domain),
        goal_(goal),
        options_(options),
        type_(rule.inputs[domain.input].type),
        real_(type_.kind == ScalarType::Kind::kReal),
        count_(real_ && domain.bounds.low < domain.bounds.high
                   ? kScanSteps + 1
                   : static_cast<std::size_t>(domain.bounds.high - domain.bounds.low) + 1),
        evaluator_(evaluator),
        rule_(rule) {
    methods_ = {.formula = options.formula && rule.outputs[goal.quantity.output].formula,
                .trials = options.trials,
                .key = stream_key(source.seed, source.id),
                .level = options.alpha / static_cast<double>(count_),
                .rolled = [this](std::uint64_t) { options_.progress(scanned_, count_); }};
    // A formula is quicker than the solver, but cannot show how often a loop is cut off.
    methods_.exact = (!methods_.formula || has_loop(rule)) && worth_solving();
  }

  Answer answer() {
    std::vector<Probe> probes = scan();
    Answer answer = summary_of(probes);
    if (real_) add_crossings(probes);
    bool in_range = false;
    for (const Probe& probe : probes) {
      if (meets(probe) && !in_range) answer.ranges.push_back({probe, probe});
      in_range = meets(probe);
      if (in_range) answer.ranges.back().high = probe;
      if (probe.reading.is_sound() && (!answer.nearest || gap(probe) < gap(*answer.nearest))) {
        answer.nearest = probe;
      }
    }
    if (!answer.ranges.empty()) answer.nearest.reset();
    if (real_ && answer.basis != Basis::kSimulation) {
      for (ProbeRange& range : answer.ranges) {
        range = {without_slack(range.low, 1), without_slack(range.high, -1)};
        if (range.high.at < range.low.at) range.high = range.low;
        range.low.shown = rounded_inwards(range, range.low.at, 1);
        range.high.shown = rounded_inwards(range, range.high.at, -1);
      }
    }
    if (methods_.formula) answer.disagreement = check_formula(answer);
    return answer;
  }

 private:
  double place(std::size_t index) const {
    const auto step = static_cast<double>(index);
    if (!real_) return domain_.bounds.low + step;
    return std::lerp(domain_.bounds.low, domain_.bounds.high, step / kScanSteps);
  }

  struct Attempt {
    Reading reading;
    Message refusal;  // why the rule refuses the value, if it does
  };

  Attempt attempt(const Methods& methods, double at) const {
    Inputs inputs = source_.inputs;
    inputs[domain_.input] = InputValue{domain_value(type_, at)};
    try {
      return {.reading = evaluator_.read(rule_, inputs, {&goal_.quantity, 1}, methods).front()};
    } catch (const InputError& error) {
      return {.refusal = error.text()};
    }
  }

  Probe probe(double at) const { return {at, attempt(methods_, at).reading}; }

  // A solver that gives up at both ends and the middle would spend its whole budget everywhere.
  bool worth_solving() const {
    return std::ranges::any_of(std::array{std::size_t{0}, count_ / 2, count_ - 1}, [&](auto index) {
      const Attempt solved = attempt({.formula = false}, place(index));
      return !solved.refusal.empty() || solved.reading.basis == Basis::kExact;
    });
  }

  std::vector<Probe> scan() {
    std::vector<Probe> probes(count_);
    for_each_index(count_, [&](std::size_t index) {
      probes[index] = probe(place(index));
      options_.progress(++scanned_, count_);
    });
    return probes;
  }

  Answer summary_of(std::span<const Probe> probes) const {
    Answer answer{.id = source_.id, .scanned = probes.size()};
    for (std::size_t index = 0; index < probes.size(); ++index) {
      const Probe& probe = probes[index];
      if (probe.reading.is_sound()) {
        answer.basis = weaker(answer.basis, probe.reading.basis);
        answer.undecided += is_undecided(probe) ? 1 : 0;
        if (index % (count_ / kCurvePoints + 1) == 0) answer.curve.push_back(probe);
      } else if (probe.reading.cut_off.biases()) {
        ++answer.cut_off;
      } else if (answer.skipped++ == 0) {
        answer.first_skip = attempt(methods_, probe.at).refusal;
        if (!answer.first_skip.empty()) continue;
        answer.first_skip = "the output has no figure: its `given` never holds, or it needs more " +
                            setting("trials") + ".";
      }
    }
    if (answer.skipped + answer.cut_off == answer.scanned) {
      throw InputError(
          fmt::format("in the case {}, no value of {} gives a figure:\n", printable(source_.id),
                      backticked(rule_.inputs[domain_.input].name)) +
          (answer.cut_off > 0 ? "a loop's limit cuts trials off. Raise it." : answer.first_skip));
    }
    return answer;
  }

  double gap(const Probe& probe) const { return std::abs(probe.reading.value - goal_.target); }

  Side side(const Probe& probe) const {
    if (!probe.reading.is_sound()) return Side::kNone;
    if (probe.reading.range().contains(goal_.target)) return Side::kOn;
    return probe.reading.value < goal_.target ? Side::kBelow : Side::kAbove;
  }

  // As with a claim, a simulation must clear a bound, and need only not reject an equality.
  bool is_undecided(const Probe& probe) const {
    return probe.reading.basis == Basis::kSimulation && side(probe) == Side::kOn &&
           goal_.relation != Relation::kEqual;
  }

  bool is_strict() const {
    return goal_.relation == Relation::kLess || goal_.relation == Relation::kGreater;
  }

  bool meets(const Probe& probe) const {
    switch (side(probe)) {
      case Side::kBelow: return goal_.wants_less();
      case Side::kAbove: return goal_.wants_more();
      case Side::kOn: return !is_strict() && !is_undecided(probe);
      case Side::kNone: break;
    }
    return false;
  }

  // Narrows two probes until they are neighbours. `holds` is true of the first and false of the
  // other.
  template <class Predicate>
  ProbeRange bisect(Probe inside, Probe outside, const Predicate& holds) const {
    for (;;) {
      const double middle = double_between(inside.at, outside.at);
      if (middle == inside.at || middle == outside.at) return {inside, outside};
      const Probe found = probe(middle);
      (holds(found) ? inside : outside) = found;
    }
  }

  // From below the target to above it there are two crossings, and between them it may be met.
  void add_crossings(std::vector<Probe>& probes) const {
    std::vector<std::vector<Probe>> found(probes.size() - 1);
    for_each_index(found.size(), [&](std::size_t step) {
      Probe from = probes[step];
      const Probe& to = probes[step + 1];
      for (int i = 0; i < kMostCrossingsInStep && side(from) != side(to); ++i) {
        const ProbeRange edge =
            bisect(from, to, [&](const Probe& p) { return side(p) == side(from); });
        found[step].insert(found[step].end(), {edge.low, edge.high});
        from = edge.high;
      }
    });
    for (const auto& edges : found) probes.insert(probes.end(), edges.begin(), edges.end());
    std::ranges::sort(probes, {}, &Probe::at);
  }

  // The slack is there for a plateau that rounding has put just off the target. Where the figure
  // passes straight through the target instead, the end of a range is the crossing itself.
  Probe without_slack(const Probe& end, double inwards) const {
    const bool upwards =
        goal_.relation == Relation::kEqual ? end.reading.value < goal_.target : goal_.wants_more();
    const auto holds = [&](const Probe& probe) {
      const double excess = (probe.reading.value - goal_.target) * (upwards ? 1 : -1);
      return probe.reading.is_sound() && (is_strict() ? excess > 0 : excess >= 0);
    };
    const double reach = inwards * (1e-6 * std::abs(end.at) + 1e-12) * (is_strict() ? -1 : 1);
    const Probe other = probe(std::clamp(end.at + reach, domain_.bounds.low, domain_.bounds.high));
    if (holds(end) != is_strict() || holds(other) == holds(end)) return end;
    return (is_strict() ? bisect(end, other, holds) : bisect(other, end, holds)).low;
  }

  // A step that ends just short of 17 must not be shown as reaching 17, where the figure differs.
  std::optional<double> rounded_inwards(const ProbeRange& range, double end, double inwards) const {
    const auto rounded = [](double x) {
      return parse_number(fmt::format("{:.{}g}", x, kShownDigits)).value_or(x);
    };
    const double plain = rounded(end);
    if ((plain - end) * inwards >= 0 || meets(probe(plain))) return std::nullopt;
    const double last_digit =
        std::pow(10, std::floor(std::log10(std::abs(end))) + 1 - kShownDigits);
    const double moved = rounded(plain + inwards * last_digit);
    if (!Interval{range.low.at, range.high.at}.contains(moved)) return std::nullopt;
    return moved;
  }

  // The answer rests on the ends of its ranges and on the values just outside them. A real end may
  // sit on a step, where the last bit decides, so the check stands a little way off.
  std::optional<Disagreement> check_formula(const Answer& answer) const {
    constexpr std::size_t kMostChecked = 40;
    const double step = real_ ? (place(1) - place(0)) / 1024 : 1;
    std::vector<double> places;
    if (answer.nearest) places.push_back(answer.nearest->at);
    for (const ProbeRange& range : answer.ranges) {
      const double in = real_ ? step : 0;
      places.insert(places.end(), {range.low.at + in, range.low.at - step, range.high.at - in,
                                   range.high.at + step});
    }
    places.resize(std::min(places.size(), kMostChecked));
    for (const double at : places) {
      if (!domain_.bounds.contains(at)) continue;
      const Reading exact = attempt({.formula = false}, at).reading;
      if (!exact.is_sound()) continue;
      const Reading formula = attempt({.exact = false}, at).reading;
      if (formula.is_sound() && !exact.range().contains(formula.value)) {
        return Disagreement{at, formula.value, exact.value};
      }
    }
    return std::nullopt;
  }

  const Case& source_;
  const Domain& domain_;
  const Goal& goal_;
  const SearchOptions& options_;
  const ScalarType& type_;
  bool real_;
  std::size_t count_;  // of the values scanned
  Evaluator& evaluator_;
  const Rule& rule_;
  Methods methods_;
  std::atomic<std::size_t> scanned_ = 0;
};

}  // namespace

Answer search(Evaluator& evaluator, const Rule& rule, const Case& source, const Domain& domain,
              const Goal& goal, const SearchOptions& options) {
  return Search(evaluator, rule, source, domain, goal, options).answer();
}

double domain_value(const ScalarType& type, double at) {
  return type.kind == ScalarType::Kind::kChoice ? type.choices[static_cast<std::size_t>(at)] : at;
}

std::vector<Interval> common_ranges(std::span<const Answer> answers) {
  std::vector<Interval> common(1);
  for (const Answer& answer : answers) {
    std::vector<Interval> kept;
    for (const Interval& known : common) {
      auto range = std::ranges::partition_point(
          answer.ranges, [&](const ProbeRange& met) { return met.high.at < known.low; });
      for (; range != answer.ranges.end() && range->low.at <= known.high; ++range) {
        kept.push_back({std::max(known.low, range->low.at), std::min(known.high, range->high.at)});
      }
    }
    common = std::move(kept);
  }
  return common;
}

}  // namespace truehit
