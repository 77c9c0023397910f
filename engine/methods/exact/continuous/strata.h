// The arithmetic of strata, and the pool that reduces the parts of a mixture, however many, to a
// number that is cheap to test a mean against.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/methods/tally/stratum.h"

namespace truehit::exact {

// Empty if `low` is not below `high`.
Interval overlap(Interval a, Interval b);
Interval image_of(Interval range, double offset, double scale);
Interval product_of(Interval a, Interval b);
Interval reciprocal_of(Interval range);

// The least and the greatest distance from 0.
double nearest_in(Interval range);
double furthest_in(Interval range);

Stratum image_of(const Stratum& part, double offset, double scale);

// Of two parts that exclude each other. Either may have no chance.
Stratum pooled(const Stratum& a, const Stratum& b);

// Of two independent values, where each is in its own part.
Stratum sum_of(const Stratum& a, const Stratum& b);
Stratum product_of(const Stratum& a, const Stratum& b);

// Pairs the strata of two independent values. a[i] with b[j] goes into stratum max(i, j).
std::vector<Stratum> combine_layers(const std::vector<Stratum>& a, const std::vector<Stratum>& b,
                                    Stratum (*combine)(const Stratum&, const Stratum&),
                                    Budget& budget);

// Pools the strata whose ranges have nearly the same ends. A pool is a stratum again, with exact
// moments, so pooling loses only some knowledge of the skew within it.
class StrataPool {
 public:
  // Ends count as near on a scale that is linear within `spread` of `centre`, and then logarithmic.
  StrataPool(double centre, double spread) : centre_(centre), spread_(spread) {}

  void add(const Stratum& stratum);
  std::vector<Stratum> strata() const;

 private:
  int place_of(double value) const;

  double centre_;
  double spread_;
  std::map<std::pair<int, int>, Stratum> pools_;
};

}  // namespace truehit::exact
