// Adds to a factor a value that has its own distribution in each row, and so is a mixture of them.
#pragma once

#include <span>

#include "engine/methods/exact/distribution.h"
#include "engine/methods/exact/factor.h"

namespace truehit::exact {

// `shift`, plus a value from `distribution` if there is one.
struct Shifted {
  Distribution* distribution = nullptr;
  double shift = 0;
};

// Adds the column `id`, distributed as sources[row] in each row. The outcomes of equal rows are
// summed as they are made, so a convolution never lists all pairs: the caller drops the column of
// one summand, and passes its values as the shifts.
void add_mixture_column(Factor& factor, ValueId id, std::span<const Shifted> sources,
                        Budget& budget);

}  // namespace truehit::exact
