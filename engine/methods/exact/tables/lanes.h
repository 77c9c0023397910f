// Two doubles that one machine instruction works on, with the same bits as each would have alone.
#pragma once

#include <cstdint>
#include <cstring>

namespace truehit::exact {

// This extension of GCC and Clang needs no particular instruction set. A comparison gives a mask,
// which `?:` takes.
using Lanes [[gnu::vector_size(16)]] = double;
using KeyLanes [[gnu::vector_size(16)]] = std::uint64_t;

inline Lanes load_lanes(const double* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline KeyLanes load_lanes(const std::uint64_t* from) {
  KeyLanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void store_lanes(Lanes lanes, double* to) {
  std::memcpy(to, &lanes, sizeof lanes);
}

inline void store_lanes(KeyLanes lanes, std::uint64_t* to) {
  std::memcpy(to, &lanes, sizeof lanes);
}

}  // namespace truehit::exact
