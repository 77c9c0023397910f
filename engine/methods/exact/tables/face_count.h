// How many of a pool's dice, or of a deal's cards, show one face.
#pragma once

#include "engine/methods/exact/tables/distribution.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

// The distribution of a kBinomial or a kHypergeometric with these operands.
Distribution face_count(Code code, double n, double face, double others, Budget& budget);

}  // namespace truehit::exact
