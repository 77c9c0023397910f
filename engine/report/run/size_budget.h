// Chooses which rows of a long series to show.
#pragma once

#include <cstdint>

namespace truehit::report {

// Whether `index` is among at most `most` of `count` places: the first, the last, and those between
// at one stride. `most` is at least 2.
constexpr bool is_even_pick(std::uint64_t index, std::uint64_t count, std::uint64_t most) {
  if (count <= most) return true;
  const std::uint64_t stride = (count + most - 3) / (most - 1);
  return index % stride == 0 || index + 1 == count;
}

}  // namespace truehit::report
