#include "engine/commands/run/run_case.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "engine/commands/run/constant_values.h"
#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/scheduler.h"
#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

constexpr double kFarthest = 1e15;          // whole numbers are still exact here
constexpr std::size_t kMostForCorners = 8;  // constants, whose 2^n combinations of ends are tried
constexpr std::uint64_t kMostProbeTrials = 1'000'000;
constexpr double kProbeShare = 0.1;  // of a case's work, where default trials are lowered

// How closely the constants' ranges are searched.
struct Effort {
  int steps = 0;           // over each range
  int halvings = 0;        // of the steps beside a peak
  std::size_t points = 0;  // past these, the constants are moved together no further
};
constexpr Effort kThorough{128, 24, 4096};
constexpr Effort kSparing{16, 6, 128};  // where a point takes trials, or a long solve
constexpr double kShortSolve = 0.005;   // of the solver's counted seconds

// A value for each constant that is moved.
using Point = std::vector<double>;

// The values tried for one constant, from its usual value towards one end of its range.
struct Scan {
  std::vector<double> values;  // that the rule accepts, from the usual one outwards
  bool open = false;           // `within` has no end on this side
  bool endless = false;        // nor has the input's type
  double reach = 0;            // the end, accepted or not; the usual value if there is none

  double last() const { return values.back(); }
  double last_but_one() const { return values[values.size() < 2 ? 0 : values.size() - 2]; }
};

std::vector<Point> points_along(const Point& base, std::size_t constant,
                                const std::vector<double>& values) {
  std::vector<Point> points(values.size(), base);
  for (std::size_t i = 0; i < values.size(); ++i) points[i][constant] = values[i];
  return points;
}

void widen(FigureRange& range, const Reading& reading) {
  if (!reading.is_sound()) return;
  if (range.low) range.low = std::min(*range.low, reading.value);
  if (range.high) range.high = std::max(*range.high, reading.value);
}

std::vector<Quantity> every_quantity(const Rule& rule) {
  std::vector<Quantity> quantities;
  for (std::size_t output = 0; output < rule.outputs.size(); ++output) {
    if (rule.outputs[output].kind != OutputKind::kShares) quantities.push_back({output});
    for (const Symbol choice : rule.outputs[output].choices) quantities.push_back({output, choice});
  }
  return quantities;
}

// Reads every figure along each constant's range, and then with the constants moved together.
class Sensitivity {
 public:
  Sensitivity(Evaluator& evaluator, const Rule& rule, const Inputs& inputs, const Methods& methods,
              Effort effort, std::vector<std::size_t> constants)
      : evaluator_(evaluator),
        rule_(rule),
        inputs_(inputs),
        methods_(methods),
        effort_(effort),
        quantities_(every_quantity(rule)),
        constants_(std::move(constants)) {
    for (const std::size_t input : constants_) {
      usual_.push_back(effective_input(rule_, inputs_, input));
    }
    visit({usual_});
    // A solver that gave up on the case itself would spend its whole budget at every point.
    methods_.exact = std::ranges::count(readings_[usual_], Basis::kExact, &Reading::basis) > 0;
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      scans_.push_back({scan_towards(constant, -1), scan_towards(constant, 1)});
    }
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      for_each_end([&](std::size_t index, double direction) {
        search_line(usual_, constant, index, direction);
      });
    }
    visit_combinations();
    if (constants_.size() < 2 || visit_every_point()) return;
    visit_edges();
    for_each_end([&](std::size_t index, double direction) { climb(index, direction); });
  }

  // The inputs that the case reads at any point, such as those in a branch that a constant opens.
  std::set<std::size_t> inputs_read() const {
    std::set<std::size_t> read;
    for (const auto& [point, readings] : readings_) {
      if (readings.empty()) continue;
      const Inputs inputs = inputs_at(point);
      try {
        Evaluation evaluation(rule_, inputs);
        const Program& program = evaluation.program();
        read.insert(program.inputs_read.begin(), program.inputs_read.end());
      } catch (const InputError&) {
        continue;  // only its formulas had values
      }
    }
    return read;
  }

  void report(Uncertainty& uncertainty) const {
    for (std::size_t index = 0; index < quantities_.size(); ++index) {
      if (at(usual_, index).is_sound()) uncertainty.figures.push_back(figure(index));
    }
    // A figure's range may be wider than it seems, if it could not be read at some points.
    double least_cut = HUGE_VAL;
    for (const auto& [point, readings] : readings_) {
      if (const CutOff cut_off = at(point, 0).cut_off; cut_off.biases()) {
        ++uncertainty.cut_off;
        if (cut_off.share() < least_cut) uncertainty.cut_off_advice = cut_off.advice;
        least_cut = std::min(least_cut, cut_off.share());
      } else if (readings.empty() || lacks_a_figure(point)) {
        ++uncertainty.refused;
      }
    }
  }

 private:
  // Calls `work` with each figure's index, and with -1 for its low end and 1 for its high end.
  void for_each_end(const auto& work) const {
    for (std::size_t index = 0; index < quantities_.size(); ++index) {
      for (const double direction : {-1, 1}) work(index, direction);
    }
  }

  bool lacks_a_figure(const Point& point) const {
    for (std::size_t index = 0; index < quantities_.size(); ++index) {
      if (at(usual_, index).is_sound() && !at(point, index).is_sound()) return true;
    }
    return false;
  }

  UncertainFigure figure(std::size_t index) const {
    const Reading usual = at(usual_, index);
    const Quantity& quantity = quantities_[index];
    const Output& output = rule_.outputs[quantity.output];
    UncertainFigure figure{.output = output.name,
                           .choice = quantity.choice ? rule_.symbols[*quantity.choice] : "",
                           .kind = output.kind,
                           .basis = usual.basis,
                           .value = usual.value,
                           .joint = {usual.value, usual.value}};
    for (const auto& entry : readings_) {
      const Reading reading = at(entry.first, index);
      if (reading.is_sound()) figure.basis = weaker(figure.basis, reading.basis);
      if (moved(usual_, entry.first, index)) widen(figure.joint, reading);
    }
    for (const auto& [near, far] : last_steps_) unbound_if_moving(figure.joint, near, far, index);
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      const ConstantEffect effect = effect_of(constant, index);
      if (!effect.range.low) figure.joint.low.reset();
      if (!effect.range.high) figure.joint.high.reset();
      if (effect.range.width() > 0) figure.effects.push_back(effect);
    }
    std::ranges::stable_sort(figure.effects, std::greater(),
                             [](const ConstantEffect& effect) { return effect.range.width(); });
    return figure;
  }

  Point alone(std::size_t constant, double value) const {
    Point point = usual_;
    point[constant] = value;
    return point;
  }

  Reading at(const Point& point, std::size_t index) const {
    const std::vector<Reading>& readings = readings_.at(point);
    return readings.empty() ? Reading{} : readings[index];
  }

  // The slack is that of the usual value at least, so that a result can settle on 0.
  bool moved(const Point& from, const Point& to, std::size_t index) const {
    const Reading before = at(from, index);
    const Reading after = at(to, index);
    const double slack = analytic_slack(std::abs(at(usual_, index).value));
    return before.is_sound() && after.is_sound() && before.differs_from(after) &&
           std::abs(after.value - before.value) > slack;
  }

  // A constant at its usual value stays unset, so a default that reads another one follows it.
  Inputs inputs_at(const Point& point) const {
    Inputs inputs = inputs_;
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      const double value = point[constant];
      if (value != usual_[constant]) inputs[constants_[constant]] = InputValue{value};
    }
    return inputs;
  }

  void visit(const std::vector<Point>& points) {
    std::vector<decltype(readings_)::iterator> fresh;
    for (const Point& point : points) {
      const auto [entry, is_new] = readings_.try_emplace(point);
      if (is_new) fresh.push_back(entry);
    }
    for_each_index(fresh.size(), [&](std::size_t i) {
      const Inputs inputs = inputs_at(fresh[i]->first);
      try {
        fresh[i]->second = evaluator_.read(rule_, inputs, quantities_, methods_);
      } catch (const InputError&) {
        fresh[i]->second.clear();  // counted as refused
      }
    });
  }

  Scan scan_towards(std::size_t constant, double direction) {
    const Input& input = rule_.inputs[constants_[constant]];
    const Interval allowed = input.type.bounds;
    const Interval within = input.within.value_or(Interval{});
    const double start = usual_[constant];
    const double known = direction < 0 ? within.low : within.high;
    double end = std::clamp(known, allowed.low, allowed.high);
    Scan scan{.open = std::isinf(known), .endless = std::isinf(end), .reach = start};
    if (scan.endless) end = direction * std::max(kFarthest, std::abs(start));

    std::vector<Point> points;
    for (const double value : values_towards(input, start, end, scan.open)) {
      points.push_back(alone(constant, value));
      if (!scan.endless) scan.reach = value;
    }
    visit(points);
    for (const Point& point : points) {
      const bool is_usable = !readings_[point].empty() && !at(point, 0).cut_off.biases();
      if (point == usual_ || is_usable) scan.values.push_back(point[constant]);
    }
    return scan;
  }

  Interval span_of(std::size_t constant) const {
    const auto [low, high] =
        std::minmax({usual_[constant], scans_[constant][0].reach, scans_[constant][1].reach});
    return {low, high};
  }

  // Moves one constant of `base` over its whole range, and closes in on the figure's extreme.
  void search_line(const Point& base, std::size_t constant, std::size_t index, double direction) {
    const Input& input = rule_.inputs[constants_[constant]];
    std::vector<double> values = values_across(input, span_of(constant), effort_.steps);
    for (const Scan& scan : scans_[constant]) {
      values.insert(values.end(), scan.values.begin(), scan.values.end());
    }
    std::map<double, std::optional<double>> heights;
    for (int round = 0; round <= effort_.halvings && !values.empty(); ++round) {
      const std::vector<Point> points = points_along(base, constant, values);
      visit(points);
      for (const Point& point : points) heights[point[constant]] = height(point, index, direction);
      values = values_beside_peak(input, heights);
    }
  }

  std::optional<double> height(const Point& point, std::size_t index, double direction) const {
    const Reading reading = at(point, index);
    return reading.is_sound() ? std::optional(direction * reading.value) : std::nullopt;
  }

  // Of the points so far that `counts` accepts, the one that takes the figure farthest.
  Point farthest(std::size_t index, double direction, const auto& counts) const {
    Point best = usual_;
    for (const auto& entry : readings_) {
      const Point& point = entry.first;
      if (counts(point) && height(point, index, direction) > height(best, index, direction)) {
        best = point;
      }
    }
    return best;
  }

  bool moves_alone(const Point& point, std::size_t constant) const {
    return point == alone(constant, point[constant]);
  }

  // The point with every constant where it alone takes the figure farthest in this direction.
  Point worst_case(std::size_t index, double direction) const {
    Point point = usual_;
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      const auto is_alone = [&](const Point& one) { return moves_alone(one, constant); };
      point[constant] = farthest(index, direction, is_alone)[constant];
    }
    return point;
  }

  // Where one constant does most can depend on the others, so each is searched again from the best
  // point so far.
  void climb(std::size_t index, double direction) {
    constexpr std::size_t kSweeps = 3;
    for (std::size_t turn = 0; turn < kSweeps * constants_.size(); ++turn) {
      if (readings_.size() >= effort_.points) return;
      const Point best = farthest(index, direction, [](const Point&) { return true; });
      search_line(best, turn % constants_.size(), index, direction);
    }
  }

  // A figure may be flat along one constant until the others are at their ends.
  void visit_edges() {
    for (const auto& [near, corner] : last_steps_) {
      for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
        if (readings_.size() >= effort_.points * 3 / 4) return;
        const Input& input = rule_.inputs[constants_[constant]];
        visit(
            points_along(corner, constant, values_across(input, span_of(constant), effort_.steps)));
      }
    }
  }

  // Tries every combination, if the constants are whole and those are few. Gives whether it did.
  bool visit_every_point() {
    std::vector<Point> points(1);
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      const Interval span = span_of(constant);
      const double count = (span.high - span.low + 1) * static_cast<double>(points.size());
      const Input& input = rule_.inputs[constants_[constant]];
      if (input.type.kind == ScalarType::Kind::kReal ||
          std::ranges::any_of(scans_[constant], &Scan::endless) ||
          count > static_cast<double>(effort_.points)) {
        return false;
      }
      std::vector<Point> longer;
      for (const double value : values_across(input, span, static_cast<int>(count))) {
        for (const Point& point : points) longer.emplace_back(point).push_back(value);
      }
      points = std::move(longer);
    }
    visit(points);
    return true;
  }

  void visit_combinations() {
    std::vector<Point> points;
    for_each_end([&](std::size_t index, double direction) {
      points.push_back(worst_case(index, direction));
    });
    const std::size_t corners =
        scans_.size() > kMostForCorners ? 0 : std::size_t{1} << scans_.size();
    for (std::size_t corner = 0; corner < corners; ++corner) {
      Point near;
      Point far;
      for (std::size_t constant = 0; constant < scans_.size(); ++constant) {
        const Scan& scan = scans_[constant][(corner >> constant) & 1U];
        near.push_back(scan.endless ? scan.last_but_one() : scan.last());
        far.push_back(scan.last());
      }
      points.insert(points.end(), {near, far});
      last_steps_.emplace_back(near, far);
    }
    visit(points);
  }

  // A chance cannot pass 0 or 1, however long it goes on moving.
  void unbound_if_moving(FigureRange& range, const Point& near, const Point& far,
                         std::size_t index) const {
    if (!moved(near, far, index)) return;
    const bool rises = at(far, index).value > at(near, index).value;
    std::optional<double>& end = rises ? range.high : range.low;
    if (rule_.outputs[quantities_[index].output].kind == OutputKind::kMean) {
      end.reset();
    } else {
      end = rises ? 1 : 0;
    }
  }

  ConstantEffect effect_of(std::size_t constant, std::size_t index) const {
    const double usual = at(usual_, index).value;
    ConstantEffect effect{rule_.inputs[constants_[constant]].name, {usual, usual}};
    for (const auto& entry : readings_) {
      const Point& point = entry.first;
      if (moves_alone(point, constant) && moved(usual_, point, index)) {
        widen(effect.range, at(point, index));
      }
    }
    for (Scan scan : scans_[constant]) {
      // A figure that is lost on the way to an open end is judged by the last step that had it.
      std::erase_if(scan.values,
                    [&](double value) { return !at(alone(constant, value), index).is_sound(); });
      const Point near = alone(constant, scan.last_but_one());
      const Point far = alone(constant, scan.last());
      if (scan.open && moved(near, far, index)) effect.settles = false;
      if (scan.endless) unbound_if_moving(effect.range, near, far, index);
    }
    return effect;
  }

  Evaluator& evaluator_;
  const Rule& rule_;
  const Inputs& inputs_;
  Methods methods_;
  Effort effort_;
  std::vector<Quantity> quantities_;
  std::vector<std::size_t> constants_;  // in Rule::inputs
  Point usual_;
  std::vector<std::array<Scan, 2>> scans_;           // of each constant: down, then up
  std::map<Point, std::vector<Reading>> readings_;   // none where the rule refuses
  std::vector<std::pair<Point, Point>> last_steps_;  // on the way to each combination of ends
};

// Whether every figure comes from a short solve or, where the solver is not asked, from a formula.
bool is_quickly_read(const Rule& rule, const Inputs& inputs, const CaseContext& context) {
  const Control control{.stop = &context.stop};
  Evaluator brief({.threads = 1, .budget = {.seconds = kShortSolve}}, control);
  const bool exact = context.options.exact;
  const std::vector<Reading> readings =
      brief.read(rule, inputs, every_quantity(rule), {.exact = exact, .formula = !exact});
  return std::ranges::all_of(readings, &Reading::is_sound) && (exact || !has_loop(rule));
}

}  // namespace

Uncertainty measure_uncertainty(const Program& program, const Case& source,
                                const CaseContext& context) {
  const Rule& rule = *program.rule;
  Uncertainty uncertainty;
  std::vector<std::size_t> free;
  const auto add = [&](std::size_t index) {
    const Input& input = rule.inputs[index];
    if (!input.within) return;
    const bool held = source.inputs[index].has_value();
    uncertainty.constants.push_back(
        {input.name, effective_input(rule, source.inputs, index), *input.within, held});
    if (!held) free.push_back(index);
  };
  for (const std::size_t index : program.inputs_read) add(index);
  if (free.empty()) return uncertainty;

  std::set<std::size_t> unread;
  for (std::size_t index = 0; index < rule.inputs.size(); ++index) {
    if (rule.inputs[index].within && !source.inputs[index]) unread.insert(index);
  }
  for (const std::size_t index : free) unread.erase(index);

  LoweredTrials lowered;
  const Methods methods{
      .exact = context.options.exact,
      .trials = std::min(source.trials, kMostProbeTrials),
      .key = stream_key(source.seed, source.id),
      .level = context.levels.interval,
      .seconds = source.trials_are_default ? kProbeShare * context.trial_seconds : 0,
      .lowered = &lowered};
  const Effort effort = is_quickly_read(rule, source.inputs, context) ? kThorough : kSparing;
  for (;;) {
    const Sensitivity sensitivity(context.evaluator, rule, source.inputs, methods, effort, free);
    const std::size_t moved = free.size();
    if (!unread.empty()) {
      for (const std::size_t index : sensitivity.inputs_read()) {
        if (unread.erase(index) > 0) add(index);
      }
    }
    if (free.size() > moved) continue;
    sensitivity.report(uncertainty);
    uncertainty.trials_lowered_to = lowered.fewest();
    return uncertainty;
  }
}

}  // namespace truehit
