// The values of a function of one small whole number, laid out for the kernels that look them up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace truehit::sample {

struct Table {
  static constexpr std::size_t kMaxSize = 64;

  std::int16_t first = 0;  // the index of the first entry
  std::uint16_t size = 0;  // past it, the last entry is repeated
  std::array<double, kMaxSize> values{};
  // Each value in 16 bits: the number itself, or a chance's leading bits.
  alignas(16) std::array<std::uint8_t, kMaxSize> low_bytes{};
  alignas(16) std::array<std::uint8_t, kMaxSize> high_bytes{};

  // An index outside the table gives one of its values.
  double at(std::int16_t index) const {
    return values[static_cast<std::size_t>(index - first) % kMaxSize];
  }
};

}  // namespace truehit::sample
