// Densities that are polynomials between breakpoints. Uniform draws have them, and they survive
// scaling, cutting to a window, and the sum or the maximum of independent values.
#pragma once

#include <vector>

#include "engine/methods/exact/continuous/bernstein.h"
#include "engine/methods/exact/continuous/draw_sum.h"

namespace truehit::exact {

class Density {
 public:
  struct Segment {
    Interval range;
    // The density times the width, so that the mean coefficient is the segment's chance.
    Bernstein mass;

    double width() const { return range.high - range.low; }
    Segment part(Interval inside) const;
  };

  static Density uniform(Interval range) { return Density({{range, {1}}}); }
  static Density of_sum(const Density& x, const Density& y, Budget& budget);
  static Density of_max(const Density& x, const Density& y, Budget& budget);

  Density affine(double offset, double scale, Budget& budget) const;
  Density given(Interval window, Budget& budget) const;
  TruncatedMoments within(Interval window, Budget& budget) const;

  const std::vector<Segment>& segments() const { return segments_; }  // ascending
  Interval support() const { return {segments_.front().range.low, segments_.back().range.high}; }
  std::size_t degree() const;
  std::size_t bytes() const;

 private:
  explicit Density(std::vector<Segment> segments);
  static Density of_overlapping(const std::vector<Segment>& segments, Budget& budget);

  std::vector<Segment> segments_;
};

// density_product.cpp: x * y, x / y and 1 / y in a window. The values are independent, and a
// divisor stays away from 0.
TruncatedMoments product_within(const Density& x, const Density& y, Interval window,
                                Budget& budget);
TruncatedMoments quotient_within(const Density& x, const Density& y, Interval window,
                                 Budget& budget);
TruncatedMoments reciprocal_within(const Density& y, Interval window, Budget& budget);

}  // namespace truehit::exact
