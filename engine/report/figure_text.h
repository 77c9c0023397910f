// A figure's values as text, all to the same decimals so that they can be compared by eye.
#pragma once

#include <cstdint>
#include <string>

#include "engine/evaluate/figure.h"

namespace truehit {

// A value that does not exist is empty.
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

// False for a choice that neither came up nor can, which tables leave out.
bool can_occur(const Share& share);

}  // namespace truehit
