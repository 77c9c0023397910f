// One value of a distribution with its probability, whether exact or sampled.
#pragma once

namespace truehit {

struct Outcome {
  double value = 0;  // a bool is 0 or 1, and a choice is its Symbol
  double probability = 0;

  bool operator==(const Outcome&) const = default;
};

}  // namespace truehit
