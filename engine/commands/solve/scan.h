// Chooses the values of an input that are tried: all its places, or fewer if each is costly.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "engine/commands/solve/prober.h"

namespace truehit {

// Seconds of counted work, so that no choice depends on the machine.
struct ScanBudget {
  double scan = 0;
  double solver = 0;  // for one value
};

struct Pace {
  std::size_t stride = 1;             // in places. Above 1 only for a real input.
  std::optional<double> first_share;  // for Methods
};

// The finest pace that fits the budget, judged by the work that `methods` take at a few values.
Pace pace_of(const Prober& prober, const Methods& methods, ScanBudget budget);

// Probes every `stride`th place, and then places between those where the figure could reach the
// target. The result ascends. `scanned` is told of the places that each probe stands for.
std::vector<Probe> scan(const Domain& domain, const Goal& goal, std::size_t stride,
                        const std::function<Probe(double)>& probe,
                        const std::function<void(std::size_t)>& scanned);

}  // namespace truehit
