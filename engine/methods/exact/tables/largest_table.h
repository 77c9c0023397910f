// What the largest table so far was made of, kept in case the solver has to say why it gave up.
#pragma once

#include <vector>

#include "engine/methods/exact/tables/factor.h"

namespace truehit::exact {

class LargestTable {
 public:
  // Whether a table of this many rows is to be described in place of the last, by calls of add().
  // It must be larger by half, so that all descriptions together cost little more than the last.
  bool is_replaced_by(double rows);

  void add(const Factor& factor);
  void add(ValueId id, const Distribution& distribution);

  const std::vector<TableValue>& values() const { return values_; }

 private:
  double rows_ = 500;
  std::vector<TableValue> values_;
};

}  // namespace truehit::exact
