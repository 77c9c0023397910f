// Maximum likelihood estimates, with intervals from the profile likelihood.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

struct FittedUnknowns {
  Point point;
  std::vector<FittedConstant> estimates;
  std::string refusal;  // the rule's error at the first values that it refused, if any
};

FittedUnknowns fit_unknowns(const Predictor& predictor, double confidence,
                            const std::function<void()>& before_pass);

}  // namespace truehit::fitting
