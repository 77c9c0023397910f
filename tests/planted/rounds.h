// How many seeded rounds a planted-truth test plays.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>

namespace truehit::test {

// `quick` among the ordinary tests. tools/test-planted asks for `full`, or for a number of its own.
inline std::size_t planted_rounds(std::size_t quick, std::size_t full) {
  const char* asked = std::getenv("TRUEHIT_PLANTED_ROUNDS");
  if (asked == nullptr) return quick;
  return std::string(asked) == "full" ? full : std::stoul(asked);
}

}  // namespace truehit::test
