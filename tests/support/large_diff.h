// A sweep for measuring the memory of a comparison.
#pragma once

#include <string_view>

namespace truehit::test {

// Each case has a rate, a mean with its histogram and its table, and shares. `--set boost=1` moves
// every one of them.
inline constexpr std::string_view kSweptAttack = R"(input k: int = 1
input boost: int = 0
output hit = chance(0.25 + boost / 2)
output damage = k + 10 * boost + dice(2, 6)
output side = if chance(0.2 + boost / 2) then "left" else "right"
)";

}  // namespace truehit::test
