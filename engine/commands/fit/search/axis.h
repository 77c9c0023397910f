// The values that an unknown can take, and how a search moves among them.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

#include "engine/commands/fit/hypothesis.h"
#include "engine/text/interval.h"

namespace truehit::fitting {

// A search's random choices. They are the same in every fit, so a log always gives one result.
class Random {
 public:
  double between(double low, double high);
  bool chance(double p) { return between(0, 1) < p; }
  std::size_t below(std::size_t count) { return generator_() % count; }

 private:
  std::mt19937_64 generator_;
};

// Maps a range of values to a search axis by asinh, which is linear near `centre` and logarithmic
// far from it. One even scan of the axis then serves 0..1 and the whole number line alike.
struct Axis {
  Interval range;  // finite
  double centre = 0;
  double unit = 1;
  bool whole = false;

  double position_of(double value) const;
  double value_at(double position) const;  // within the range, and whole if it must be
  double nearest(double value) const;      // likewise

  // The shortest decimal in the middle of two values, if any value lies between them.
  std::optional<double> round_number_between(double low, double high) const;
};

// How one unknown is searched.
struct Dimension {
  Dimension(const Hypothesis& hypothesis, const Unknown& unknown);

  std::vector<double> values;  // of a bool or a choice: all are tried. Empty for a number.
  Axis axis;                   // of a number
  Interval allowed;            // of a number. Where this has no end, the axis makes one up.
  double usual = 0;            // what the scenario or the rule gives it, or else the axis's centre
  double step = 0.1;           // the distance on the axis over which the log-likelihood falls by 2

  bool is_number() const { return values.empty(); }
  double value_count() const;  // infinite for a real

  // The made-up end of the axis that `value` is more than halfway to, if there is one.
  std::optional<double> far_end_near(double value) const;

  // Anywhere in the range, near the usual value, or of another order of magnitude.
  double draw(Random& random) const;
};

// The decimals of one to four digits on either side of `value`.
std::vector<double> round_numbers_near(double value);

}  // namespace truehit::fitting
