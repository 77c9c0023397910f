// A continuous value, as an affine function of a sum of draws.
#pragma once

#include <compare>
#include <cstdint>

#include "engine/methods/exact/continuous/draw_sum.h"
#include "engine/methods/exact/continuous/strata.h"

namespace truehit::exact {

// offset + scale * sum, given that the sum is between `low` and `high`. A number has no sum.
struct AffineForm {
  double offset = 0;
  double scale = 0;
  const DrawSum* sum = nullptr;
  double low = Interval{}.low;
  double high = Interval{}.high;
  // The step that computed the form. Equal forms from different steps may round differently.
  std::uint64_t step = 0;

  Interval window() const { return {low, high}; }
  // The values that a form with a sum can take.
  Interval range() const { return image_of(overlap(support_of(*sum), window()), offset, scale); }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const AffineForm&) const = default;
};

}  // namespace truehit::exact
