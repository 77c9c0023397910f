#include "engine/commands/subject.h"

#include <fmt/format.h>

#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

constexpr std::size_t kMostChosen = 1000;

Scenario without_sweep(Scenario scenario, std::string_view input) {
  std::size_t cases = 0;
  for (CaseEntry& entry : scenario.entries) {
    std::erase_if(entry.axes, [&](const Axis& axis) {
      if (scenario.rule->inputs[axis.input()].name != input) return false;
      if (!axis.leads()) return true;
      throw InputError(
          {scenario.path},
          "other inputs are swept with " + backticked(input) + ", so it cannot vary alone.",
          "`run` gives the figure at each of its values.");
    });
    entry.first_case = cases;
    entry.case_count = 1;
    for (const Axis& axis : entry.axes) entry.case_count *= axis.size();
    cases += entry.case_count;
  }
  return scenario;
}

bool answers_to(std::string_view id, std::string_view name) {
  return id.starts_with(name) && (id.size() == name.size() || id[name.size()] == '[');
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

std::vector<ChosenCase> choose_cases(std::span<const Scenario> scenarios,
                                     const std::optional<std::string>& name,
                                     std::string_view unswept) {
  std::vector<ChosenCase> chosen;
  std::vector<std::string> others;
  for (const Scenario& whole : scenarios) {
    const Scenario scenario = without_sweep(whole, unswept);
    for (std::size_t index = 0; index < scenario.case_count(); ++index) {
      const std::string id = scenario.case_id(index);
      const std::string own =
          id.substr(id.starts_with(whole.name + '/') ? whole.name.size() + 1 : 0);
      if (!name || answers_to(id, *name) || answers_to(own, *name)) {
        chosen.push_back({scenario.rule, scenario.make_case(index)});
      } else if (others.size() < kMostChosen) {
        others.push_back(own);
      }
      if (chosen.size() > kMostChosen) {
        throw InputError(fmt::format("there are more than {} cases, the limit for this command.",
                                     count_text(kMostChosen)),
                         "Pick one, as in " + setting("case", backticked(own)) + ".");
      }
    }
  }
  if (chosen.empty()) {
    const std::string wanted = name.value_or("");
    throw InputError("there is no case " + backticked(wanted) + '.', spelling_hint(wanted, others));
  }
  return chosen;
}

}  // namespace truehit
