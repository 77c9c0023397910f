// Gives a table a new column that is random within each row.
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

// Adds the column `id`, distributed in each row as `sources` says. Rows that are equal have their
// outcomes added up as they are made. So a convolution never lists the pairs: its caller drops the
// column of one term, and passes it as the shifts.
void spread(Table& table, ValueId id, std::span<const Shifted> sources, Meter& meter);

}  // namespace truehit::exact
