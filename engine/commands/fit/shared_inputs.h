// What all the cases of a scenario have in common, which is what its log need not hold.
#pragma once

#include <vector>

#include "engine/scenario/scenario.h"

namespace truehit {

struct SharedInputs {
  Inputs inputs;             // empty where the cases differ
  std::vector<bool> varies;  // for each of Rule::inputs
};

inline SharedInputs shared_inputs(const Scenario& scenario) {
  SharedInputs shared{scenario.make_case(0).inputs,
                      std::vector<bool>(scenario.rule->inputs.size())};
  for (std::size_t index = 1; index < scenario.case_count(); ++index) {
    const Inputs inputs = scenario.make_case(index).inputs;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (inputs[input] == shared.inputs[input]) continue;
      shared.inputs[input].reset();
      shared.varies[input] = true;
    }
  }
  return shared;
}

}  // namespace truehit
