#include "engine/commands/run/run_case.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/scheduler.h"
#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

constexpr int kStepsToKnownEnd = 4;
constexpr double kFarthest = 1e15;          // whole numbers are still exact here
constexpr std::size_t kMostForCorners = 8;  // constants, whose 2^n combinations of ends are tried
constexpr std::uint64_t kMostProbeTrials = 1'000'000;

// A value for each constant that is moved.
using Point = std::vector<double>;

// The values tried for one constant, from its usual value towards one end of its range.
struct Scan {
  std::vector<double> values;  // that the rule accepts, from the usual one outwards
  bool open = false;           // `within` has no end on this side
  bool endless = false;        // nor has the input's type

  double last() const { return values.back(); }
  double last_but_one() const { return values[values.size() < 2 ? 0 : values.size() - 2]; }
};

// An open end is always followed as far as it goes, since a staircase may rise after any plateau.
std::vector<double> values_towards(const Input& input, double start, double end, bool open) {
  std::vector<double> values{start};
  if (open) {
    const double unit = std::copysign(start == 0 ? 1 : start, end - start);
    for (double far = 0.125; std::abs(far * unit) < std::abs(end - start) / 1.5;) {
      values.push_back(start + far * unit);
      far *= far < 1024 ? 2 : 32;
    }
  } else {
    for (int step = 1; step < kStepsToKnownEnd; ++step) {
      values.push_back(std::lerp(start, end, static_cast<double>(step) / kStepsToKnownEnd));
    }
  }
  values.push_back(end);
  if (input.type.kind != ScalarType::Kind::kReal) {
    for (double& value : values) value = end > start ? std::floor(value) : std::ceil(value);
  }
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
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
              std::vector<std::size_t> constants)
      : evaluator_(evaluator),
        rule_(rule),
        inputs_(inputs),
        methods_(methods),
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
    visit_combinations();
  }

  void report(Uncertainty& uncertainty) const {
    for (std::size_t index = 0; index < quantities_.size(); ++index) {
      if (at(usual_, index).is_sound()) uncertainty.figures.push_back(figure(index));
    }
    // A figure's range may be wider than it seems, if it could not be read at some points.
    for (const auto& [point, readings] : readings_) {
      if (readings.empty()) ++uncertainty.refused;
      if (at(point, 0).cut_off.biases()) ++uncertainty.cut_off;
    }
  }

 private:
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

  void visit(const std::vector<Point>& points) {
    std::vector<decltype(readings_)::iterator> fresh;
    for (const Point& point : points) {
      const auto [entry, is_new] = readings_.try_emplace(point);
      if (is_new) fresh.push_back(entry);
    }
    for_each_index(fresh.size(), [&](std::size_t i) {
      // A constant at its usual value stays unset, so a default that reads another one follows it.
      Inputs inputs = inputs_;
      for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
        const double value = fresh[i]->first[constant];
        if (value != usual_[constant]) inputs[constants_[constant]] = InputValue{value};
      }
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
    Scan scan{.open = std::isinf(known), .endless = std::isinf(end)};
    if (scan.endless) end = direction * std::max(kFarthest, std::abs(start));

    std::vector<Point> points;
    for (const double value : values_towards(input, start, end, scan.open)) {
      points.push_back(alone(constant, value));
    }
    visit(points);
    for (const Point& point : points) {
      const bool is_usable = !readings_[point].empty() && !at(point, 0).cut_off.biases();
      if (point == usual_ || is_usable) scan.values.push_back(point[constant]);
    }
    return scan;
  }

  // The point with every constant where it alone takes the figure farthest in this direction.
  Point worst_case(std::size_t index, double direction) const {
    Point point = usual_;
    for (std::size_t constant = 0; constant < constants_.size(); ++constant) {
      double farthest = direction * at(usual_, index).value;
      for (const Scan& scan : scans_[constant]) {
        for (const double value : scan.values) {
          const Reading reading = at(alone(constant, value), index);
          if (!reading.is_sound() || direction * reading.value <= farthest) continue;
          farthest = direction * reading.value;
          point[constant] = value;
        }
      }
    }
    return point;
  }

  void visit_combinations() {
    std::vector<Point> points;
    for (std::size_t index = 0; index < quantities_.size(); ++index) {
      for (const double direction : {-1, 1}) points.push_back(worst_case(index, direction));
    }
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
    for (const Scan& scan : scans_[constant]) {
      for (const double value : scan.values) {
        const Point point = alone(constant, value);
        if (moved(usual_, point, index)) widen(effect.range, at(point, index));
      }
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
  std::vector<Quantity> quantities_;
  std::vector<std::size_t> constants_;  // in Rule::inputs
  Point usual_;
  std::vector<std::array<Scan, 2>> scans_;           // of each constant: down, then up
  std::map<Point, std::vector<Reading>> readings_;   // none where the rule refuses
  std::vector<std::pair<Point, Point>> last_steps_;  // on the way to each combination of ends
};

}  // namespace

Uncertainty measure_uncertainty(const Program& program, const Case& source,
                                const CaseContext& context) {
  const Rule& rule = *program.rule;
  Uncertainty uncertainty;
  std::vector<std::size_t> free;
  for (const std::size_t index : program.inputs_read) {
    const Input& input = rule.inputs[index];
    if (!input.within) continue;
    const bool held = source.inputs[index].has_value();
    uncertainty.constants.push_back(
        {input.name, effective_input(rule, source.inputs, index), *input.within, held});
    if (!held) free.push_back(index);
  }
  if (free.empty()) return uncertainty;

  const Methods methods{.exact = context.options.exact,
                        .trials = std::min(source.trials, kMostProbeTrials),
                        .key = stream_key(source.seed, source.id),
                        .level = context.levels.interval};
  Sensitivity(context.evaluator, rule, source.inputs, methods, free).report(uncertainty);
  return uncertainty;
}

}  // namespace truehit
