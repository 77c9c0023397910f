// A fixed-size record of 16-bit words, as most OHRRPGCE lumps hold them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// Offsets count words. Records grew with the OHRRPGCE, so whatever lies past the end reads as 0.
class Record {
 public:
  explicit Record(std::string bytes) : bytes_(std::move(bytes)) {}

  int word(std::size_t offset) const;
  bool bit(std::size_t offset, std::size_t number) const;  // counts on into the words that follow
  Stats stats(std::size_t offset, std::size_t stride = 1) const;

  // Text has a word for each character. A hero's name takes each word's low byte, and other names
  // drop a word that is no byte.
  enum class WideWords : bool { kDrop, kLowByte };
  std::string text(std::size_t offset, int length, int most,
                   WideWords wide = WideWords::kDrop) const;

  // Damage factors for `count` elements: from floats, or from the bits of older games.
  ElementFactors factors(std::size_t offset, int count) const;
  ElementFactors factors_from_bits(std::size_t offset, int count) const;

 private:
  std::string bytes_;
};

}  // namespace truehit::ohr
