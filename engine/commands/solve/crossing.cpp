#include "engine/commands/solve/crossing.h"

#include <algorithm>
#include <bit>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace truehit {
namespace {

constexpr std::uintmax_t kMostGuesses = 16;

// Halfway by the count of doubles, so that 64 halvings reach neighbours from any two ends.
double double_between(double a, double b) {
  const auto rank = [](double x) {
    const auto magnitude = std::bit_cast<std::int64_t>(std::abs(x));
    return x < 0 ? -magnitude : magnitude;
  };
  const std::int64_t middle = std::midpoint(rank(a), rank(b));
  return std::copysign(std::bit_cast<double>(std::abs(middle)), static_cast<double>(middle));
}

// Interpolation (Alefeld, Potra and Shi's algorithm 748) takes a few values of a smooth figure,
// where halving takes forty. It is of no use on a staircase, so it stops at a level stretch.
void interpolate(ProbeRange& ends, const Crossing& crossing,
                 const std::function<Probe(double)>& probe) {
  bool is_smooth = ends.low.reading.is_sound() && ends.high.reading.is_sound();
  const auto is_done = [&](double a, double b) {
    const double last_bits = 0x1p-50 * std::max(std::abs(a), std::abs(b));
    return !is_smooth || std::abs(a - b) <= std::max(crossing.width, last_bits);
  };
  if (is_done(ends.low.at, ends.high.at)) return;
  // Never 0, which would pass for the crossing while the other end is still far off.
  const auto signed_distance = [&](const Probe& at) {
    const double least = std::max(0x1p-53 * std::abs(at.reading.value), 1e-100);
    const double size = std::clamp(std::abs(crossing.distance(at.reading)), least, HUGE_VAL);
    return crossing.holds(at) ? size : -size;
  };
  const auto guess = [&](double at) {
    const Probe found = probe(at);
    Probe& end = crossing.holds(found) ? ends.low : ends.high;
    const bool is_far = std::abs(found.at - end.at) > 1e-12 * std::abs(at);
    if (!found.reading.is_sound() || (is_far && found.reading.value == end.reading.value)) {
      is_smooth = false;
    }
    if (std::min(ends.low.at, ends.high.at) < at && at < std::max(ends.low.at, ends.high.at)) {
      end = found;
    }
    return signed_distance(found);
  };
  const Probe left = ends.low.at < ends.high.at ? ends.low : ends.high;
  const Probe right = ends.low.at < ends.high.at ? ends.high : ends.low;
  std::uintmax_t guesses = kMostGuesses;
  boost::math::tools::toms748_solve(guess, left.at, right.at, signed_distance(left),
                                    signed_distance(right), is_done, guesses);
}

}  // namespace

ProbeRange narrowed(ProbeRange ends, const Crossing& crossing,
                    const std::function<Probe(double)>& probe) {
  if (crossing.distance) interpolate(ends, crossing, probe);
  while (std::abs(ends.low.at - ends.high.at) > crossing.width) {
    const double middle = crossing.width > 0 ? std::midpoint(ends.low.at, ends.high.at)
                                             : double_between(ends.low.at, ends.high.at);
    if (middle == ends.low.at || middle == ends.high.at) break;
    const Probe found = probe(middle);
    (crossing.holds(found) ? ends.low : ends.high) = found;
  }
  return ends;
}

}  // namespace truehit
