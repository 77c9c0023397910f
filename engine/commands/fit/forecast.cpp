#include "engine/commands/fit/forecast.h"

#include <algorithm>
#include <atomic>
#include <cfloat>
#include <cmath>
#include <map>

#include "engine/commands/fit/dependence.h"
#include "engine/scenario/values.h"
#include "engine/stats/binomial.h"
#include "engine/stats/special.h"
#include "engine/text/numbers.h"

namespace truehit::fitting {
namespace {

constexpr std::size_t kMostRanges = 8;
constexpr std::size_t kMostImpossibleRows = 10;

// Cuts the predicted distribution, pooled over some situations, into ranges of about equal chance.
std::vector<Event> ranges_of_number(const Predictor& predictor, const Point& point,
                                    const std::string& name) {
  std::map<double, double> pooled;
  double total = 0;
  Inputs inputs = predictor.inputs_at(point);
  for (const std::uint32_t situation : predictor.situations(64)) {
    const auto attempts = static_cast<double>(predictor.seen().situations[situation].attempts);
    for (const Outcome& outcome : predictor.chances_in(situation, inputs).table)
      pooled[outcome.value] += attempts * outcome.probability;
    total += attempts;
  }
  // A cut lies midway between two values, where the rounding of a logged one cannot cross it.
  std::vector<Event> events = {{name, {}}};
  double share = 0;
  for (auto value = pooled.begin(); value != pooled.end() && std::next(value) != pooled.end();
       ++value) {
    share += value->second / total;
    const double next = std::next(value)->first;
    if (share + std::next(value)->second / total / 2 < 1.0 / kMostRanges &&
        pooled.size() > kMostRanges)
      continue;
    Event& last = events.back();
    const std::string end = number_text(value->first);
    last.name = events.size() == 1 ? "up to " + end
                : last.name == end ? end
                                   : last.name + " to " + end;
    last.values.high = (value->first + next) / 2;
    events.push_back({number_text(next), {.low = std::nextafter(last.values.high, next)}});
    share = 0;
  }
  if (events.size() > 1) events.back().name += " and up";
  return events;
}

// A value goes to the band that holds the middle of its chance.
Bands bands_of(const Chances& predicted) {
  const auto cut_at = [&](double share) {
    double below = 0;
    double last = -HUGE_VAL;
    for (const Outcome& outcome : predicted.table) {
      if (below + outcome.probability / 2 > share) return (last + outcome.value) / 2;
      below += outcome.probability;
      last = outcome.value;
    }
    return DBL_MAX;
  };
  const auto band = [&](double after, double high) {
    const Interval values{std::nextafter(after, HUGE_VAL), high};
    return Band{values, chance_within(predicted, values)};
  };
  const double low = cut_at(0.25);
  const double high = cut_at(0.75);
  return {band(-HUGE_VAL, low), band(low, high), band(high, DBL_MAX)};
}

std::string outcome_text(const Observations& seen, double value) {
  if (seen.kind == OutputKind::kShares) return seen.choices[static_cast<std::size_t>(value)];
  return seen.kind == OutputKind::kRate ? value_text(value != 0) : number_text(value);
}

FilledInput filled_input(const Hypothesis& hypothesis, std::size_t index, std::uint64_t rows) {
  const Rule& rule = *hypothesis.rule;
  const Input& input = rule.inputs[index];
  std::optional<InputValue> value = hypothesis.inputs[index];
  const bool is_default = !value;
  if (is_default) value = written_default(input);
  return {input.name, value ? input_text(rule, input, *value) : "", is_default, rows};
}

// The attempts, in this log's mix of situations, after which the true formula leads by `lead` nine
// times in ten. An attempt adds a log-likelihood ratio, whose mean is the Kullback-Leibler
// divergence. An attempt that the other formula calls impossible decides the matter at once.
double attempts_to_lead(const Observations& seen, const Forecast& truth, const Forecast& other,
                        double lead) {
  double mean = 0;
  double variance = 0;
  double decisive = 0;
  for (std::size_t situation = 0; situation < seen.situations.size(); ++situation) {
    const double weight = static_cast<double>(seen.situations[situation].attempts) /
                          static_cast<double>(seen.attempts);
    double divergence = 0;
    double square = 0;
    for (std::size_t event = 0; event < truth.chances.size(); ++event) {
      const double p = truth.chances[event][situation];
      const double q = other.chances[event][situation];
      if (q == 0) decisive += weight * p;
      if (p == 0 || q == 0 || std::abs(p - q) < 1e-12 * p) continue;
      divergence += p * std::log(p / q);
      square += p * std::pow(std::log(p / q), 2);
    }
    mean += weight * divergence;
    variance += weight * std::max(square - divergence * divergence, 0.0);
  }
  // n * mean - z * sqrt(n * variance) = lead is a quadratic in sqrt(n).
  const double margin = stats::normal_quantile(1 - kResolutionPower) * std::sqrt(variance);
  const double root = (margin + std::sqrt(margin * margin + 4 * mean * lead)) / (2 * mean);
  return std::min(mean > 0 ? root * root : HUGE_VAL,
                  decisive > 0 ? -std::log(1 - kResolutionPower) / decisive : HUGE_VAL);
}

}  // namespace

std::vector<Event> events_of(const Predictor& predictor, const Point& point) {
  const Observations& seen = predictor.seen();
  const std::string& name = predictor.hypothesis().outcome().name;
  if (seen.kind == OutputKind::kRate) return {{name, {1, 1}}, {"not " + name, {0, 0}}};
  if (seen.kind == OutputKind::kMean) return ranges_of_number(predictor, point, name);
  std::vector<Event> events;
  for (const std::string& choice : seen.choices) {
    const auto value = static_cast<double>(events.size());
    events.push_back({choice, {value, value}});
  }
  return events;
}

Forecast::Forecast(const Predictor& predictor, const Point& point, const std::vector<Event>& events,
                   HypothesisFit& result)
    : chances(events.size(), std::vector<double>(predictor.seen().situations.size())) {
  const Observations& seen = predictor.seen();
  const Hypothesis& hypothesis = predictor.hypothesis();
  if (seen.kind == OutputKind::kMean && seen.situations.size() > 1)
    bands.resize(seen.situations.size());
  std::vector<double> observed_chances(seen.all.size());
  const Dependence dependence(*hypothesis.rule, hypothesis.output);
  // For each input, the rows that it bears on and that have no cell for it.
  std::vector<std::atomic<std::uint64_t>> filled_rows(hypothesis.inputs.size());
  const auto record = [&](std::size_t index, const Chances& predicted) {
    const Situation& situation = seen.situations[index];
    for (std::size_t event = 0; event < events.size(); ++event) {
      chances[event][index] = chance_within(predicted, events[event].values);
    }
    if (!bands.empty()) bands[index] = bands_of(predicted);
    for (std::size_t i = situation.start; i < situation.start + situation.size; ++i) {
      observed_chances[i] = chance_of(predicted, seen.all[i].value);
    }
    Inputs inputs = predictor.inputs_at(point);
    predictor.set_cells(static_cast<std::uint32_t>(index), inputs);
    std::vector<bool> is_used = dependence.inputs_used(inputs, predicted.basis == Basis::kFormula);
    for (const std::uint32_t input : predicted.inputs_read) {
      if (is_used[input] && !predictor.has_cell(situation.first_row, input))
        filled_rows[input].fetch_add(situation.rows, std::memory_order_relaxed);
      is_used[input] = false;  // an input may be read more than once
    }
  };
  predictor.predict(predictor.situations(), point, record);

  std::vector<ImpossibleRow>& impossible = result.impossible;
  for (std::size_t i = 0; i < seen.all.size(); ++i) {
    const Observation& observation = seen.all[i];
    if (observed_chances[i] > 0) {
      log_likelihood += static_cast<double>(observation.count) * std::log(observed_chances[i]);
      continue;
    }
    result.impossible_attempts += observation.count;
    const std::uint64_t line = seen.log.rows[observation.row].line;
    impossible.insert(std::ranges::upper_bound(impossible, line, {}, &ImpossibleRow::line),
                      {line, outcome_text(seen, observation.value)});
    if (impossible.size() > kMostImpossibleRows) impossible.pop_back();
  }
  result.log_likelihood = impossible.empty() ? log_likelihood : -HUGE_VAL;
  for (const Unknown& unknown : hypothesis.unknowns) filled_rows[unknown.input] = 0;
  for (std::size_t input = 0; input < filled_rows.size(); ++input) {
    if (filled_rows[input] > 0 && !hypothesis.rule->inputs[input].name.starts_with(kOutputPrefix))
      result.filled.push_back(filled_input(hypothesis, input, filled_rows[input]));
  }
}

// Under either formula, the other's likelihood ratio has a mean of at most 1, so by Markov's
// inequality it reaches 1 / alpha with a chance of at most alpha, however short the log.
void compare(const Observations& seen, const Forecast& first, const Forecast& rival,
             const FitResult& result, RivalFit& comparison) {
  const HypothesisFit& own = result.fit;
  const HypothesisFit& other = comparison.rival;
  const double lead = -std::log(result.alpha);
  comparison.advantage = first.log_likelihood - rival.log_likelihood -
                         static_cast<double>(std::ssize(own.unknowns) - std::ssize(other.unknowns));
  if (own.impossible_attempts != other.impossible_attempts) {
    comparison.advantage =
        own.impossible_attempts < other.impossible_attempts ? HUGE_VAL : -HUGE_VAL;
  }
  comparison.separable =
      std::abs(comparison.advantage) >= lead && !(comparison.advantage > 0 ? other : own).doubt;
  const double needed = std::max(attempts_to_lead(seen, first, rival, lead),
                                 attempts_to_lead(seen, rival, first, lead));
  if (std::isfinite(needed)) comparison.attempts_needed = std::ceil(needed);
}

}  // namespace truehit::fitting
