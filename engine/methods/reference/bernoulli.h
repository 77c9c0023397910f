// A Bernoulli draw that is exact for every double p, however small.
#pragma once

#include <cmath>

namespace truehit::reference {

// Compares a uniform number in [0, 1) with p, 32 binary digits at a time, and draws more digits
// only while the two are tied. Boost's bernoulli_distribution stops after the first 32, so it
// treats every p below 2e-10 alike.
template <typename Generator>
bool bernoulli(Generator& next_32_bits, double p) {
  if (p >= 1) return true;
  while (p > 0) {
    p *= 0x1p32;
    const double digits = std::floor(p);
    const auto drawn = static_cast<double>(next_32_bits());
    if (drawn != digits) return drawn < digits;
    p -= digits;
  }
  return false;
}

}  // namespace truehit::reference
