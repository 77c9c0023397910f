#include "engine/commands/fit/blind_spot.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/fit/predictor.h"
#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::fitting {

void warn_of_blind_spot(const BlindSpot& spot, const Predictor& predictor, const Control& control) {
  constexpr std::uint64_t kLeastAttempts = 5;
  const Hypothesis& hypothesis = predictor.hypothesis();
  const Rule& rule = *hypothesis.rule;
  const auto is_the_rule = [&](const Source& source) {
    return source.built_in && source.name == spot.rule;
  };
  if (hypothesis.outcome().name != spot.outcome || std::ranges::none_of(rule.sources, is_the_rule))
    return;

  const Observations& seen = predictor.seen();
  const std::size_t index = input_named(rule, spot.input);
  const InputValue excepted = parse_input(rule, rule.inputs[index], spot.except);
  const std::optional<InputValue> by_default = written_default(rule.inputs[index]);
  Inputs inputs = hypothesis.inputs;
  std::uint64_t attempts = 0;
  for (const Observation& observation : seen.all) {
    predictor.set_cells(observation.situation, inputs);
    if ((inputs[index] ? inputs[index] : by_default) == excepted) continue;
    if (observation.value == 0) return;
    attempts += observation.count;
  }
  if (attempts < kLeastAttempts) return;
  control.warn(Diagnostic{
      Place{seen.log.facts.name},
      fmt::format("{} is true in all {} attempts whose {} is not {}.", backticked(spot.outcome),
                  count_text(attempts), backticked(spot.input), backticked(spot.except)),
      spot.advice}
                   .text());
}

}  // namespace truehit::fitting
