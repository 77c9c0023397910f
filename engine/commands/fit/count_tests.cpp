// Observed against expected: in all, in each group, and by predicted chance.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "engine/commands/fit/forecast.h"
#include "engine/stats/poisson_binomial.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::fitting {
namespace {

constexpr std::size_t kMostGroups = 10'000;
constexpr std::uint64_t kMostBins = 10;
constexpr std::uint64_t kAttemptsPerBin = 50;

// The attempts of one test, which are added in order of their chance so that equals merge.
struct Attempts {
  std::vector<EqualTrials> parts;
  CountTest test;

  void add(std::uint64_t count, double chance, bool happened) {
    if (parts.empty() || parts.back().chance != chance) parts.push_back({0, chance});
    parts.back().trials += count;
    test.attempts += count;
    if (happened) test.observed += count;
  }
};

// The groups of the `by` columns. Cells that differ only in how they are written are one group.
struct Grouping {
  std::vector<GroupTest> groups;
  std::vector<std::vector<std::size_t>> group_of_cell;  // for each of Log::by

  explicit Grouping(const Log& log) {
    for (const std::size_t by : log.by) {
      const LogColumn& column = log.columns[by];
      const std::vector<std::string> plain = log.parse_cells(
          column, [&](const std::string& cell) { return plain_number(cell, log.decimal_mark); });
      const std::vector<CellMeaning> keys = meanings_of(plain, log.choices);
      std::map<CellMeaning, std::size_t> places;
      for (std::size_t cell = 0; cell < keys.size(); ++cell) places.try_emplace(keys[cell], cell);
      if (places.size() > kMostGroups) {
        throw InputError(
            setting("by", printable(column.header)) +
            fmt::format(": too many different values: the limit is {}.", count_text(kMostGroups)));
      }
      for (auto& [key, place] : places) {
        const bool is_number = !key.is_word && parse_number(plain[place]).has_value();
        groups.push_back(
            {column.header, is_number ? number_text(key.number) : column.cells[place].text, {}});
        place = groups.size() - 1;
      }
      std::vector<std::size_t>& of_cell = group_of_cell.emplace_back();
      for (const CellMeaning& key : keys) of_cell.push_back(places[key]);
    }
  }
};

struct EventAttempts {
  Attempts total;
  std::vector<Attempts> groups;
  std::vector<Attempts> bins;
};

EventAttempts sort_attempts(const Observations& seen, const Grouping& grouping, const Event& event,
                            const std::vector<double>& chances) {
  std::vector<std::uint32_t> order(chances.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t situation) { return chances[situation]; });

  // Bins of about equal size, cut only where the chance changes.
  const std::uint64_t bin_size = std::max<std::uint64_t>(
      seen.attempts / std::clamp<std::uint64_t>(seen.attempts / kAttemptsPerBin, 2, kMostBins), 1);
  EventAttempts sets{.groups = std::vector<Attempts>(grouping.groups.size())};
  std::uint64_t last_bin = 0;
  for (auto next = order.begin(); next != order.end();) {
    const double chance = chances[*next];
    const auto first = next;
    std::uint64_t equals = 0;
    for (; next != order.end() && chances[*next] == chance; ++next)
      equals += seen.situations[*next].attempts;
    const std::uint64_t middle = sets.total.test.attempts + equals / 2;
    const std::uint64_t bin = std::min(middle / bin_size, seen.attempts / bin_size - 1);
    if (std::exchange(last_bin, bin) != bin || sets.bins.empty()) sets.bins.emplace_back();
    for (const std::uint32_t situation : std::span(first, next)) {
      for (const Observation& observation : seen.in(situation)) {
        const bool happened = event.values.contains(observation.value);
        sets.total.add(observation.count, chance, happened);
        sets.bins.back().add(observation.count, chance, happened);
        for (std::size_t by = 0; by < seen.log.by.size(); ++by) {
          const std::uint32_t cell = seen.log.codes[observation.row][seen.log.by[by]];
          sets.groups[grouping.group_of_cell[by][cell]].add(observation.count, chance, happened);
        }
      }
    }
  }
  if (sets.bins.size() == 1) sets.bins.clear();  // a single bin would repeat the total
  return sets;
}

Attempts attempts_in_band(const Observations& seen, const Forecast& forecast, std::size_t band) {
  Attempts attempts;
  for (const Observation& observation : seen.all) {
    const Band& own = forecast.bands[observation.situation][band];
    attempts.add(observation.count, own.chance, own.values.contains(observation.value));
  }
  return attempts;
}

}  // namespace

void test_counts(const Observations& seen, const std::vector<Event>& events,
                 const Forecast& forecast, double alpha, const Control& control,
                 HypothesisFit& result) {
  const Grouping grouping(seen.log);
  std::vector<EventAttempts> sets;
  std::size_t bin_count = 0;
  // A rate's misses are not tested, since their count follows from that of its hits.
  const std::size_t event_count = seen.kind == OutputKind::kRate ? 1 : events.size();
  for (std::size_t event = 0; event < event_count; ++event) {
    sets.push_back(sort_attempts(seen, grouping, events[event], forecast.chances[event]));
    bin_count += sets.back().bins.size();
  }
  const std::size_t group_count = event_count * grouping.groups.size();
  const std::size_t band_count = forecast.bands.empty() ? 0 : kBandNames.size();
  const double families =
      1 + (group_count > 0 ? 1 : 0) + (bin_count > 0 ? 1 : 0) + (band_count > 0 ? 1 : 0);
  const auto judge = [&](const Attempts& attempts, std::size_t tests_in_family) {
    control.throw_if_stopped();
    const auto family_size = static_cast<double>(tests_in_family);
    CountTest test = attempts.test;
    for (const EqualTrials& part : attempts.parts)
      test.expected += static_cast<double>(part.trials) * part.chance;
    test.p_value = poisson_binomial_p_value(test.observed, attempts.parts);
    test.level = alpha / (families * family_size);
    test.resolution = poisson_binomial_resolution(attempts.parts, test.level);
    result.overall_p_value =
        std::min(result.overall_p_value, test.p_value * families * family_size);
    result.failed = result.failed || test.refutes();
    return test;
  };

  for (std::size_t event = 0; event < event_count; ++event) {
    EventTests tested{events[event].name, judge(sets[event].total, event_count)};
    result.total_p_value =
        std::min(result.total_p_value, tested.total.p_value * static_cast<double>(event_count));
    for (std::size_t i = 0; i < grouping.groups.size(); ++i) {
      if (sets[event].groups[i].parts.empty()) continue;
      tested.groups.emplace_back(grouping.groups[i]).test =
          judge(sets[event].groups[i], group_count);
    }
    for (const Attempts& bin : sets[event].bins) {
      tested.calibration.push_back(
          {{bin.parts.front().chance, bin.parts.back().chance}, judge(bin, bin_count)});
    }
    result.events.push_back(std::move(tested));
  }
  for (std::size_t band = 0; band < band_count; ++band) {
    result.bands.push_back(
        {kBandNames[band], judge(attempts_in_band(seen, forecast, band), band_count)});
  }
  if (result.impossible_attempts > 0) {
    result.total_p_value = result.overall_p_value = 0;
    result.failed = true;
  }
}

}  // namespace truehit::fitting
