// The ranges of levels and of uses, as people type them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace truehit::ohr {

// On the mean number of uses that a fight takes. At least one is given.
struct UseBounds {
  std::optional<double> fewest;
  std::optional<double> most;
};

// These throw an InputError that says what was expected.

// "10", "1,5,10" or "1..20:5", in ascending order and without repeats.
std::vector<int> parse_levels(std::string_view text);

// "2..15", "2.." or "..15".
UseBounds parse_use_bounds(std::string_view text);

}  // namespace truehit::ohr
