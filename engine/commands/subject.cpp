#include "engine/commands/subject.h"

#include <fmt/format.h>

#include "engine/scenario/load.h"
#include "engine/text/error.h"

namespace truehit {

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

}  // namespace truehit
