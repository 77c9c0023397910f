// What the trials say of one rate, share or mean.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/figure.h"

namespace truehit {

class Estimate {
 public:
  virtual ~Estimate() = default;

  virtual double value() const = 0;
  virtual bool approximate() const = 0;

  // An interval or a comparison is empty if there are too few trials.
  // `level` is the chance of being wrong.
  virtual std::optional<Interval> interval(double level) const = 0;
  virtual std::optional<Comparison> compare(double analytic, double level) const = 0;
};

// An estimate is null if there are no trials.
std::unique_ptr<Estimate> estimate_share(std::uint64_t count, std::uint64_t n);
std::unique_ptr<Estimate> estimate_output(const Evidence& evidence);  // of a rate or a mean

// The p-value of a count against an analytic chance, which may carry rounding errors.
double share_p_value(std::uint64_t count, std::uint64_t n, double chance);

}  // namespace truehit
