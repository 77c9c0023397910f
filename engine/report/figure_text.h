// A figure's values and a number's distribution, as text for a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "engine/evaluate/figure.h"

namespace truehit {

// All have the same decimals, so that they can be compared by eye. A value that does not exist is
// empty.
struct FigureText {
  std::string empirical;  // "none" or "all" where 0% or 100% would claim more than trials can show
  std::string interval;   // with "~" in front if it is approximate
  std::string exact;
  std::string formula;
  std::string resolution;
};

// `trials` is the case's, and chooses how many decimals a chance gets.
FigureText figure_text(const Figure& figure, OutputKind kind, std::uint64_t trials);

// One value by itself: a mean as a number, and a rate or share as a percentage.
std::string quantity_text(double value, OutputKind kind);

// The same with its basis. A simulated value starts with "~", and neither trials nor a formula that
// rounding has moved can show a chance of 0% or 100%.
std::string estimate_text(double value, OutputKind kind, Basis basis, bool is_rounded);

// The same for a figure's best value. Empty if it has none.
std::string best_text(const Figure& figure, OutputKind kind);

// A chance that came out as 0 or 1, and may not be quite that.
std::string near_certainty_text(double chance);

// False for a choice that neither came up nor can, which tables leave out.
bool can_occur(const Share& share);

// A small histogram between the values at its ends, as in "2 ▂▃▄▆▇█▇▆▄▃▂ 12". Far tails count in
// the end bars, which then read "≤2" or "≥12". The entries ascend, and their chances may have any
// sum. `top` is where the last entry ends, if it stands for an interval.
std::string sparkline(std::span<const Outcome> entries, std::optional<double> top = {});

// The histogram, deviation and quantiles: of the exact distribution if it is known, else of the
// sample. Empty if there is neither, or only one value.
std::string distribution_text(const DistributionResult& distribution);

}  // namespace truehit
