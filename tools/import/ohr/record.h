// A fixed-size record of 16-bit words, as most OHRRPGCE lumps hold them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// Offsets count words. Records grew with the OHRRPGCE, so whatever lies past the end reads as 0.
class Record {
 public:
  explicit Record(std::string bytes) : bytes_(std::move(bytes)) {}

  int word(std::size_t offset) const {
    const auto byte = [&](std::size_t i) {
      return i < bytes_.size() ? static_cast<unsigned char>(bytes_[i]) : 0;
    };
    return static_cast<std::int16_t>(byte(2 * offset) | byte(2 * offset + 1) << 8);
  }

  // The bits count on into the words that follow.
  bool bit(std::size_t offset, std::size_t number) const {
    return (word(offset + number / 16) >> number % 16 & 1) != 0;
  }

  Stats stats(std::size_t offset, std::size_t stride = 1) const {
    Stats values{};
    for (std::size_t stat = 0; stat < kStatCount; ++stat)
      values[stat] = word(offset + stat * stride);
    return values;
  }

  // Text has a word for each character. A hero's name takes each word's low byte, and other names
  // drop a word that is no byte.
  enum class WideWords : bool { kDrop, kLowByte };
  std::string text(std::size_t offset, int length, int most,
                   WideWords wide = WideWords::kDrop) const {
    std::string characters;
    for (int i = 0; i < std::min(length, most); ++i) {
      const int code = word(offset + i);
      if (wide == WideWords::kLowByte || (code >= 0 && code <= 255)) {
        characters += static_cast<char>(code);
      }
    }
    return characters;
  }

  // Damage factors for `count` elements, from floats.
  ElementFactors factors(std::size_t offset, int count) const {
    const auto half = [&](std::size_t i) -> std::uint32_t {
      return static_cast<std::uint16_t>(word(i));
    };
    ElementFactors values(count);
    for (float& value : values) {
      value = std::bit_cast<float>(half(offset) | half(offset + 1) << 16);
      offset += 2;
    }
    return values;
  }

  // Damage factors from the bits that older games have: weak, strong and absorbs.
  ElementFactors factors_from_bits(std::size_t offset, int count) const {
    ElementFactors values(count, 1);
    for (int element = 0; element < std::min(count, 8); ++element) {
      if (bit(offset, element)) values[element] *= 2;
      if (bit(offset, 8 + element)) values[element] *= 0.12F;
      if (bit(offset, 16 + element)) values[element] *= -1;
    }
    return values;
  }

 private:
  std::string bytes_;
};

}  // namespace truehit::ohr
