#include "engine/commands/subject.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

constexpr std::size_t kMostChosen = 1000;

void drop_sweep(Scenario& scenario, std::string_view input) {
  for (CaseEntry& entry : scenario.entries) {
    std::erase_if(entry.axes, [&](const Axis& axis) {
      if (scenario.rule->inputs[axis.input()].name != input) return false;
      if (!axis.leads()) return true;
      throw InputError(
          {scenario.path},
          "other inputs are swept with " + backticked(input) + ", so it cannot vary alone.",
          "`run` gives the figure at each of its values.");
    });
  }
  scenario.renumber();
}

bool answers_to(std::string_view id, std::string_view name) {
  return id.starts_with(name) && (id.size() == name.size() || id[name.size()] == '[');
}

// A case's id without its scenario's name, if it has a name of its own.
std::string own_part(const std::string& id, const Scenario& scenario) {
  return id.substr(id.starts_with(scenario.name + '/') ? scenario.name.size() + 1 : 0);
}

std::vector<Scenario> cases_answering_to(std::span<const Scenario> scenarios,
                                         const std::string& name) {
  std::vector<Scenario> narrowed;
  for (const Scenario& scenario : scenarios) {
    const auto is_meant = [&](const std::string& id) {
      return answers_to(id, name) || answers_to(own_part(id, scenario), name);
    };
    std::vector<CaseEntry> kept;
    for (const CaseEntry& entry : scenario.entries) {
      if (is_meant(scenario.entry_id(entry))) {
        kept.push_back(entry);
      } else if (name.ends_with(']')) {
        for (std::size_t i = entry.first_case; i < entry.first_case + entry.case_count; ++i) {
          if (is_meant(scenario.case_id(i))) kept.push_back(scenario.entry_of_one_case(i));
        }
      }
    }
    if (kept.empty()) continue;
    Scenario& chosen = narrowed.emplace_back(scenario);
    chosen.entries = std::move(kept);
    chosen.renumber();
  }
  return narrowed;
}

// The one name that starts with `start`, or else the one that has it anywhere, in any letter case.
std::string completed_name(std::span<const Scenario> scenarios, const std::string& start) {
  constexpr std::size_t kMostNamed = 5;
  const bool is_swept = start.find('[') != std::string::npos;
  std::set<std::string> fitting;
  std::set<std::string> containing;
  std::vector<std::string> others;
  for (const Scenario& scenario : scenarios) {
    for (const CaseEntry& entry : scenario.entries) {
      const std::string id = scenario.entry_id(entry);
      const std::string own = own_part(id, scenario);
      if (own.starts_with(start) || id.starts_with(start)) {
        fitting.insert(own.starts_with(start) ? own : id);
      }
      if (lowered(own).find(lowered(start)) != std::string::npos) containing.insert(own);
      for (std::size_t i = 0; i < (is_swept ? entry.case_count : 1); ++i) {
        if (others.size() == kMostChosen) break;
        others.push_back(is_swept ? own_part(scenario.case_id(entry.first_case + i), scenario)
                                  : own);
      }
    }
  }
  if (fitting.empty()) fitting = std::move(containing);
  if (fitting.size() == 1) return *fitting.begin();
  if (fitting.empty()) {
    throw InputError("there is no case " + backticked(start) + '.', spelling_hint(start, others));
  }
  std::vector<std::string> named;
  for (const std::string& name : fitting) {
    if (named.size() < kMostNamed) named.push_back(backticked(name));
  }
  throw InputError(fmt::format("{} is in the names of {} cases: {}{}.", backticked(start),
                               count_text(fitting.size()), fmt::join(named, ", "),
                               fitting.size() > kMostNamed ? " and more" : ""),
                   "Give more of the name.");
}

}  // namespace

std::vector<Scenario> load_subject(const Subject& subject, const Settings& settings,
                                   const Control& control) {
  settings.check();
  if (subject.trials) parse_trials(std::to_string(*subject.trials));  // for its limit
  return load_scenarios(subject.paths, {subject.set, subject.trials, settings.seed, subject.rule},
                        control.loader(settings));
}

Scenario load_one_scenario(const Subject& subject, const Settings& settings,
                           const Control& control) {
  std::vector<Scenario> scenarios = load_subject(subject, settings, control);
  if (scenarios.size() == 1) return std::move(scenarios.front());
  throw InputError({subject.paths.front()},
                   fmt::format("this holds {} scenarios.", scenarios.size()), "Name one of them.");
}

std::vector<Scenario> cases_named(std::span<const Scenario> scenarios, const std::string& name) {
  std::vector<Scenario> narrowed = cases_answering_to(scenarios, name);
  if (narrowed.empty()) narrowed = cases_answering_to(scenarios, completed_name(scenarios, name));
  return narrowed;
}

std::vector<ChosenCase> choose_cases(std::vector<Scenario> scenarios,
                                     const std::optional<std::string>& name,
                                     std::string_view unswept) {
  for (Scenario& scenario : scenarios) drop_sweep(scenario, unswept);
  if (name) scenarios = cases_named(scenarios, *name);
  std::vector<ChosenCase> chosen;
  for (const Scenario& scenario : scenarios) {
    for (std::size_t index = 0; index < scenario.case_count(); ++index) {
      chosen.push_back({scenario.rule, scenario.make_case(index)});
      if (chosen.size() <= kMostChosen) continue;
      const std::string last = own_part(chosen.back().source.id, scenario);
      throw InputError(fmt::format("there are more than {} cases, the limit for this command.",
                                   count_text(kMostChosen)),
                       "Pick one, as in " + setting("case", backticked(last)) + ".");
    }
  }
  return chosen;
}

}  // namespace truehit
