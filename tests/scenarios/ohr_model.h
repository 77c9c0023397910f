// The OHRRPGCE engine's rolls in plain C++, by listing every result.
#pragma once

#include <cmath>
#include <cstdlib>
#include <vector>

namespace truehit::test {

// Halves go to even.
inline int basic_integer(double value) {
  return static_cast<int>(std::lrint(value));
}

// The equally likely results of range(n, percent).
inline std::vector<int> range_results(int n, int percent) {
  const int h = std::abs(basic_integer(n / 100.0 * percent));
  std::vector<int> results{n - h};
  while (results.back() < n + h - 1) {
    results.push_back(results.back() + 1);
  }
  return results;
}

inline double contest_rate(int attacker, int target, int percent = 75) {
  const std::vector<int> attacks = range_results(attacker, percent);
  const std::vector<int> dodges = range_results(target, percent);
  double hits = 0;
  for (const int attack : attacks) {
    for (const int dodge : dodges) {
      hits += attack >= dodge ? 1 : 0;
    }
  }
  return hits / static_cast<double>(attacks.size() * dodges.size());
}

}  // namespace truehit::test
