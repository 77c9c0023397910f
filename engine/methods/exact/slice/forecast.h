// Sees early that a slice's tables will outgrow the budget, as those of a long battle do.
//
// Ranges alone cannot tell, since they are seldom filled. So the forecast starts from a table that
// has really been made, and assumes only that it does not shrink where its guess grows vastly.
#pragma once

#include <span>

#include "engine/methods/exact/slice/slice.h"

namespace truehit::exact {

// Throws OverBudget if the steps `ahead` cannot fit, given that the first reads `rows` rows.
void forecast(std::span<const Step> ahead, double rows, const Budget& budget);

// Whether `steps` would come to the table that an earlier slice was given up at, and fail from it.
// A search for faults is taken to fail if it needs that step at all.
bool would_fail_again(std::span<const Step> steps, const Sighting& seen, bool seeks_faults,
                      const Budget& budget);

}  // namespace truehit::exact
