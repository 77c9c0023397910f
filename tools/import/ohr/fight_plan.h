// Shares a fixed amount of work among imported fights, which can last from one use to 100,000.
#pragma once

#include <vector>

#include "tools/import/imported_scenario.h"

namespace truehit::ohr {

// What a run of the whole scenario may take. Both are counted, so a game always gives one scenario.
struct FightAllowance {
  double solver_seconds = 15;  // as the solver's budget counts them
  double swings = 6e9;         // rolled in all trials
};

// For a scenario of ohr-fight. Gives the longest fights fewer trials and little of the solver's
// budget, and notes that, and each fight that has no `uses`.
void plan_fights(ImportedScenario& imported, const Control& control = {},
                 const FightAllowance& allowance = {});

// For each entry of a scenario of ohr-fight, whether it does no harm in some or all of the sweep.
std::vector<bool> harmless_fights(const ImportedScenario& imported, const Control& control);

}  // namespace truehit::ohr
