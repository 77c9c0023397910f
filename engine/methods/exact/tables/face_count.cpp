#include "engine/methods/exact/tables/face_count.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace truehit::exact {

// Each chance is found from its neighbour's, outwards from the mean, so that nothing overflows and
// the tails keep their digits.
Distribution face_count(Code code, double n, double face, double others, Budget& budget) {
  if (n <= 0 || face <= 0) return {{0}, {1}, budget};
  if (others <= 0) return {{n}, {1}, budget};
  const bool cards = code == Code::kHypergeometric;
  const double most = cards ? std::min(n, face) : n;
  const double least = cards ? std::clamp(n - others, 0.0, most) : 0;
  budget.spend(12 * (most - least));
  budget.check_memory(48 * (most - least));

  std::vector<double> counts(static_cast<std::size_t>(most - least) + 1);
  std::iota(counts.begin(), counts.end(), least);
  // The chance of k + 1 over that of k.
  const auto step = [&](double k) {
    return (n - k) / (k + 1) * (cards ? (face - k) / (others - (n - k - 1)) : face / others);
  };
  const double mean = std::clamp(std::round(n * (face / (face + others))), least, most);
  const auto middle = static_cast<std::size_t>(mean - least);
  std::vector<double> chances(counts.size(), 1);
  for (std::size_t i = middle; i + 1 < counts.size(); ++i) {
    chances[i + 1] = chance_of_both(chances[i], step(counts[i]));
  }
  for (std::size_t i = middle; i > 0; --i) {
    chances[i - 1] = std::max(chances[i] / step(counts[i - 1]), kMinChance);
  }
  return {std::move(counts), std::move(chances), budget};
}

}  // namespace truehit::exact
