#include "engine/commands/fit/forecast.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

#include "engine/scenario/values.h"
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
  for (const std::uint32_t each : predictor.situations(64)) {
    predictor.predict({&each, 1}, point, [&](std::uint32_t situation, const Chances& predicted) {
      const auto attempts = static_cast<double>(predictor.seen().attempts_in(situation));
      for (const Outcome& outcome : predicted.table)
        pooled[outcome.value] += attempts * outcome.probability;
      total += attempts;
    });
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

FilledInput filled_input(const Hypothesis& hypothesis, std::size_t index, std::uint64_t rows) {
  const Rule& rule = *hypothesis.rule;
  const Input& input = rule.inputs[index];
  std::optional<InputValue> value = hypothesis.inputs[index];
  const bool is_default = !value;
  if (is_default && input.is_list()) value.emplace();
  if (!value && input.default_value && input.default_value->value.kind == ExprKind::kConstant) {
    value = InputValue{input.default_value->value.number};
  }
  return {input.name, value ? input_text(rule, input, *value) : "", is_default, rows};
}

// Counts, for each input, the rows that read it and have no cell for it.
void count_filled(const Predictor& predictor, std::uint32_t situation,
                  std::vector<std::uint32_t> read,
                  std::vector<std::atomic<std::uint64_t>>& filled_rows) {
  const std::span<const Observation> observations = predictor.seen().in(situation);
  std::uint64_t rows = 0;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    const std::uint32_t row = observations[i].row;
    if (i == 0 || row != observations[i - 1].row) rows += predictor.seen().log.rows[row].copies;
  }
  std::erase_if(read, [&](std::uint32_t input) {
    return predictor.has_cell(observations.front().row, input);
  });
  std::ranges::sort(read);
  read.erase(std::unique(read.begin(), read.end()), read.end());
  for (const std::uint32_t input : read)
    filled_rows[input].fetch_add(rows, std::memory_order_relaxed);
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
    : chances(events.size(), std::vector<double>(predictor.seen().situations())) {
  const Observations& seen = predictor.seen();
  const Hypothesis& hypothesis = predictor.hypothesis();
  std::vector<double> observed_chances(seen.all.size());
  std::vector<std::atomic<std::uint64_t>> filled_rows(hypothesis.inputs.size());
  const auto record = [&](std::uint32_t situation, const Chances& predicted) {
    for (std::size_t event = 0; event < events.size(); ++event) {
      chances[event][situation] = chance_within(predicted, events[event].values);
    }
    for (std::size_t i = seen.starts[situation]; i < seen.starts[situation + 1]; ++i) {
      observed_chances[i] = chance_of(predicted, seen.all[i].value);
    }
    count_filled(predictor, situation, predicted.inputs_read, filled_rows);
  };
  predictor.predict(predictor.situations(), point, record);

  std::vector<ImpossibleRow>& impossible = result.impossible;
  for (std::size_t i = 0; i < seen.all.size(); ++i) {
    const Observation& observation = seen.all[i];
    if (observed_chances[i] > 0) {
      log_likelihood += static_cast<double>(observation.count) * std::log(observed_chances[i]);
      continue;
    }
    impossible_attempts += observation.count;
    const std::uint64_t line = seen.log.rows[observation.row].line;
    impossible.insert(std::ranges::upper_bound(impossible, line, {}, &ImpossibleRow::line),
                      {line, seen.value_text(observation.value)});
    if (impossible.size() > kMostImpossibleRows) impossible.pop_back();
  }
  result.impossible_attempts = impossible_attempts;
  result.log_likelihood = impossible.empty() ? log_likelihood : -HUGE_VAL;
  for (const Unknown& unknown : hypothesis.unknowns) filled_rows[unknown.input] = 0;
  for (std::size_t input = 0; input < filled_rows.size(); ++input) {
    if (filled_rows[input] > 0)
      result.filled.push_back(filled_input(hypothesis, input, filled_rows[input]));
  }
}

}  // namespace truehit::fitting
