#include "engine/commands/solve/solve.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "engine/commands/solve/crossing.h"
#include "engine/commands/solve/prober.h"
#include "engine/commands/solve/scan.h"
#include "engine/commands/subject.h"
#include "engine/evaluate/rounding.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// At each value that has to be simulated, unless the subject gives its own number.
constexpr std::uint64_t kSearchTrials = 100'000;
constexpr double kSearchShare = 0.01;  // of a run's work for each value, where those are lowered
constexpr int kMostCrossingsInStep = 4;
constexpr std::size_t kCurvePoints = 400;

bool are_within_noise(const Reading& a, const Reading& b) {
  const auto noise = [](const Reading& reading) {
    return reading.range().high - reading.range().low;
  };
  return a.is_sound() && b.is_sound() &&
         std::abs(a.value - b.value) <= std::min(noise(a), noise(b)) / 8;
}

// The search of one case.
class Search {
 public:
  Search(const Prober& prober, Methods methods, ScanBudget budget)
      : prober_(prober),
        domain_(prober.domain),
        goal_(prober.goal),
        methods_(std::move(methods)),
        budget_(budget) {
    methods_.target = goal_.target;
    // A formula is quicker than the solver, but cannot show how often a loop is cut off, nor tell
    // "nearly always" from "always".
    methods_.exact =
        (!methods_.formula || has_loop(*prober.goal.rule) || is_about_certainty(goal_)) &&
        worth_solving();
    set_pace();
  }

  // From here on the formula stands only where the rule itself can be run.
  void distrust_formula() {
    methods_.exact = worth_solving();
    rolls_beside_formula_ = true;
    set_pace();
  }

  // Calls `scanned` from any thread, with numbers of places that add up to the domain's.
  Answer answer(const std::function<void(std::size_t)>& scanned) const {
    std::vector<Probe> probes = scan(
        domain_, goal_, pace_.stride, [&](double at) { return probe(at); }, scanned);
    Answer answer = summary_of(probes);
    if (domain_.is_real()) add_crossings(probes);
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
    if (domain_.is_real() && answer.basis != Basis::kSimulation) {
      for (ProbeRange& range : answer.ranges) {
        range = {without_slack(range.low, 1), without_slack(range.high, -1),
                 Interval{range.low.at, range.high.at}};
        if (range.high.at < range.low.at) range.high = range.low;
        range.low.shown = rounded_inwards(range, range.low.at, 1);
        range.high.shown = rounded_inwards(range, range.high.at, -1);
      }
    }
    if (!domain_.is_number()) {
      answer.ranges.clear();
      for (const Probe& probe : probes) {
        if (meets(probe)) answer.ranges.push_back({probe, probe});
      }
    }
    for (ProbeRange& range : answer.ranges) {
      mark_rounding(range.low);
      mark_rounding(range.high);
    }
    if (answer.nearest) mark_rounding(*answer.nearest);
    return answer;
  }

 private:
  void set_pace() {
    Methods costly = methods_;
    if (methods_.formula && !rolls_beside_formula_ && !has_loop(*prober_.goal.rule)) {
      costly.trials = 0;
    }
    pace_ = pace_of(prober_, costly, budget_);
    methods_.first_share = pace_.first_share;
  }

  void mark_rounding(Probe& probe) const {
    const double value = probe.reading.value;
    if (probe.reading.basis != Basis::kFormula || (value != 0 && value != 1)) return;
    probe.is_rounded = is_rounded(reach_of_formula(*prober_.goal.rule, prober_.inputs_at(probe.at),
                                                   goal_.quantity.output, value));
  }

  Reading read(double at, Message* refusal = nullptr) const {
    Reading reading = prober_.read(methods_, at, refusal);
    if (!rolls_beside_formula_ || reading.basis != Basis::kFormula) return reading;
    Methods rolling = methods_;
    rolling.exact = rolling.formula = false;
    Message fault;
    prober_.read(rolling, at, &fault);
    if (fault.empty()) return reading;
    if (refusal != nullptr) *refusal = fault;
    return {};
  }

  Probe probe(double at) const {
    Message refusal;
    const Reading reading = read(at, &refusal);
    return {.at = at, .reading = reading, .is_refused = !refusal.empty()};
  }

  // A solver that gives up at both ends and the middle would spend its whole budget everywhere.
  bool worth_solving() const {
    const std::size_t size = domain_.size();
    return std::ranges::any_of(std::array{std::size_t{0}, size / 2, size - 1}, [&](auto index) {
      return prober_.is_settled(domain_.place(index));
    });
  }

  // Only the rule can say what its `given` means, so the output's comment is quoted.
  Message why_no_figure(double at) const {
    std::string help = prober_.goal.rule->outputs[goal_.quantity.output].help;
    std::ranges::replace(help, '\n', ' ');
    const std::string quoted = help.empty() ? "" : " The rule says: " + printable(help);
    if (methods_.exact && prober_.is_settled(at)) {
      return "the output has no figure, since its `given` never holds." +
             (help.empty() ? " Run that case to see why." : quoted);
    }
    return "the output has no figure: its `given` never holds, or it needs more " +
           setting("trials") + "." + quoted;
  }

  Answer summary_of(std::span<const Probe> probes) const {
    Answer answer{.id = prober_.source.id, .tried = probes.size(), .stride = pace_.stride};
    double least_cut = HUGE_VAL;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      const Probe& probe = probes[index];
      if (probe.reading.is_sound()) {
        answer.basis = weaker(answer.basis, probe.reading.basis);
        answer.undecided += is_undecided(goal_, probe.reading) ? 1 : 0;
        if (index % (probes.size() / kCurvePoints + 1) == 0) answer.curve.push_back(probe);
      } else if (probe.reading.cut_off.biases()) {
        ++answer.cut_off;
        const CutOff& cut_off = probe.reading.cut_off;
        if (cut_off.share() < least_cut) answer.cut_off_advice = cut_off.advice;
        least_cut = std::min(least_cut, cut_off.share());
      } else {
        if (!probe.is_refused && !answer.first_blank) answer.first_blank = probe.at;
        if (answer.skipped++ > 0) continue;
        answer.first_skip = why_no_figure(probe.at);
        read(probe.at, &answer.first_skip);
      }
    }
    if (answer.skipped + answer.cut_off == probes.size()) {
      throw InputError(fmt::format("in the case {}, no value of {} gives a figure:\n",
                                   printable(answer.id), backticked(domain_.name)) +
                       (answer.cut_off > 0
                            ? "a loop's limit cuts trials off: " + answer.cut_off_advice + "."
                            : answer.first_skip));
    }
    return answer;
  }

  double gap(const Probe& probe) const { return std::abs(probe.reading.value - goal_.target); }

  Side side(const Probe& probe) const { return side_of(goal_, probe.reading); }
  bool meets(const Probe& probe) const { return truehit::meets(goal_, probe.reading); }

  // Narrows two probes until they are neighbours. A costly figure is worth aiming at, and its
  // simulated crossing has few digits to find.
  ProbeRange narrow(const Probe& inside, const Probe& outside, Crossing crossing) const {
    constexpr double kSimulatedShareOfStep = 1.0 / 32;
    constexpr double kEdgeShareOfStep = 1.0 / 64;
    const auto probe_at = [&](double at) { return probe(at); };
    // Beside a value at which a loop never ends, trials grow without bound. No range ends there.
    const bool is_edge = side(inside) == Side::kNone || side(outside) == Side::kNone;
    if (is_edge && !meets(inside) && !meets(outside) && has_loop(*goal_.rule)) {
      const double width = kEdgeShareOfStep * (domain_.place(1) - domain_.place(0));
      return narrowed({inside, outside}, Crossing{crossing.holds, nullptr, width}, probe_at);
    }
    if (pace_.stride == 1) {
      crossing.distance = nullptr;
    } else if (weaker(inside.reading.basis, outside.reading.basis) == Basis::kSimulation) {
      crossing.width = kSimulatedShareOfStep * (domain_.place(1) - domain_.place(0));
    }
    ProbeRange ends = narrowed({inside, outside}, crossing, probe_at);
    if (crossing.width == 0 || are_within_noise(ends.low.reading, ends.high.reading)) return ends;
    // The figure is so steep here that it could meet the target unseen between the two.
    return narrowed(ends, {crossing.holds}, probe_at);
  }

  // From below the target to above it there are two crossings, and between them it may be met.
  void add_crossings(std::vector<Probe>& probes) const {
    std::vector<std::vector<Probe>> found(probes.size() - 1);
    for_each_index(found.size(), [&](std::size_t step) {
      Probe from = probes[step];
      const Probe& to = probes[step + 1];
      for (int i = 0; i < kMostCrossingsInStep && side(from) != side(to); ++i) {
        // A figure changes side where an end of the values that it cannot be told from does.
        const bool at_top =
            side(from) == Side::kBelow || (side(from) == Side::kOn && side(to) == Side::kBelow);
        const auto distance = [&](const Reading& reading) {
          return (at_top ? reading.range().high : reading.range().low) - goal_.target;
        };
        const ProbeRange edge =
            narrow(from, to, {[&](const Probe& p) { return side(p) == side(from); }, distance});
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
    const bool upwards = goal_.is_equality() ? end.reading.value < goal_.target : goal_.wants_more;
    const auto holds = [&](const Probe& probe) {
      const double excess = (probe.reading.value - goal_.target) * (upwards ? 1 : -1);
      return probe.reading.is_sound() && (goal_.is_strict ? excess > 0 : excess >= 0);
    };
    const double reach = inwards * (1e-6 * std::abs(end.at) + 1e-12) * (goal_.is_strict ? -1 : 1);
    const Probe other = probe(std::clamp(end.at + reach, domain_.bounds.low, domain_.bounds.high));
    if (holds(end) != goal_.is_strict || holds(other) == holds(end)) return end;
    const Crossing crossing{holds, [&](const Reading& at) { return at.value - goal_.target; }};
    return (goal_.is_strict ? narrow(end, other, crossing) : narrow(other, end, crossing)).low;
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

  const Prober& prober_;
  const Domain& domain_;
  const Goal& goal_;
  Methods methods_;
  ScanBudget budget_;
  Pace pace_;
  bool rolls_beside_formula_ = false;
};

Answer checked_answer(const Prober& prober, const Methods& methods, ScanBudget budget, double alpha,
                      const std::function<void(std::uint64_t)>& report, const Settings& settings,
                      const Control& control) {
  Search search(prober, methods, budget);
  const auto checked = [&](Answer& answer) {
    if (answer.basis != Basis::kFormula) return true;
    const FormulaCheck check = check_formula(prober, answer, methods, alpha / 2, settings, control);
    answer.disagreement = check.disagreement;
    answer.unchecked = check.unchecked;
    return !check.is_baseless;
  };
  Answer answer = search.answer(report);
  if (!checked(answer)) {
    search.distrust_formula();
    answer = search.answer([&](std::size_t /*places*/) { report(0); });
    checked(answer);
  }
  return answer;
}

}  // namespace

bool SolveResult::is_met_in(std::size_t case_index) const {
  const std::span<const Answer> own = answers_of(case_index);
  return std::ranges::all_of(own, &Answer::passed) && !common_ranges(own).empty();
}

bool SolveResult::passed() const {
  for (std::size_t index = 0; index < case_count(); ++index) {
    if (!is_met_in(index)) return false;
  }
  return true;
}

SolveResult solve(const SolveRequest& request, const Settings& settings, const Control& control) {
  const std::vector<ChosenCase> cases =
      choose_cases(load_subject(request.subject, settings, control), request.case_name,
                   domain_name(request.vary));
  const Rule& rule = *cases.front().rule;
  for (const ChosenCase& chosen : cases) {
    if (std::ranges::equal(chosen.rule->sources, rule.sources, {}, &Source::text, &Source::text))
      continue;
    throw InputError("these cases have different rules.",
                     "Give one scenario, or pick with " + setting("case") + ".");
  }
  SolveResult result{
      cases.front().rule, reading_setting("for", [&] { return parse_domain(rule, request.vary); }),
      reading_setting("want", [&] { return parse_goals(cases.front().rule, request.want); })};

  const std::size_t places = result.domain.size();
  const std::size_t searches = cases.size() * result.goals.size();
  ProgressReporter reporter(control);
  std::atomic<std::uint64_t> scanned = 0;
  const auto report = [&](std::uint64_t more) {
    scanned += more;
    reporter.offer([&] { return Progress{"value", scanned, searches * places}; });
  };
  // A search spends its share on its values if those are simulated, and else on checking the
  // formula, which it may do twice.
  const double alpha = settings.alpha / static_cast<double>(searches);
  Methods methods{.trials = request.subject.trials.value_or(kSearchTrials),
                  .level = alpha / static_cast<double>(places),
                  .rolled = [&](std::uint64_t /*trials*/) { report(0); },
                  .seconds = request.subject.trials ? 0 : kSearchShare * settings.trial_seconds};
  const ScanBudget budget{request.scan_seconds * effort(settings), settings.budget.seconds};
  Evaluator evaluator(settings, control);
  with_threads(settings.thread_count(), [&] {
    for (std::size_t search = 0; search < searches; ++search) {
      const Case& source = cases[search / result.goals.size()].source;
      const Goal& goal = result.goals[search % result.goals.size()];
      LoweredTrials lowered;
      methods.formula = request.formula && goal.rule->outputs[goal.quantity.output].formula;
      methods.key = stream_key(source.seed, source.id);
      methods.lowered = &lowered;
      Answer answer = checked_answer({evaluator, result.domain, goal, source}, methods, budget,
                                     alpha, report, settings, control);
      answer.goal = search % result.goals.size();
      answer.trials_lowered_to = lowered.fewest();
      result.answers.push_back(std::move(answer));
    }
  });
  return result;
}

}  // namespace truehit
