// Rolls slices of a scenario's cases, for the worker that makes its run.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/evaluate/evaluation.h"
#include "engine/scenario/scenario.h"

namespace truehit::web {

class Roller {
 public:
  explicit Roller(Scenario scenario) : scenario_(std::move(scenario)) {}

  // Throws the TrialError of the first faulty trial.
  Tally roll(const std::string& id, StreamKey key, TrialRange range);

 private:
  Scenario scenario_;
  // A run that picks some of the cases numbers them otherwise, so they go by their ids.
  std::map<std::string, std::size_t> indices_;
  Case case_;  // the last one rolled, whose next slice is likely to follow
  std::optional<Evaluation> evaluation_;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace truehit::web
