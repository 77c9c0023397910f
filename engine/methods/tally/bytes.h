// Tallies and numbers as bytes that read the same on every machine, for files and for messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/methods/tally/tally.h"

namespace truehit {

inline constexpr std::size_t kWordBytes = 8;

// Every number is a little-endian word, but for a histogram's cells. Text has its length in front.
class ByteWriter {
 public:
  ByteWriter& word(std::uint64_t value);
  ByteWriter& real(double value);
  ByteWriter& text(std::string_view value);
  ByteWriter& tally(const Tally& value);

  const std::string& bytes() const { return bytes_; }

 private:
  void varint(std::uint64_t value);
  void histogram(const Histogram& value);

  std::string bytes_;
};

// Safe on any bytes: throws an InputError at anything that no ByteWriter could have written.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t word();
  double real();  // finite
  std::string_view text();
  Tally tally(bool has_cells = true);  // the checkpoints of formats 1 and 2 have none

  std::size_t left() const { return rest_.size(); }

 private:
  std::string_view take(std::uint64_t size);
  std::uint64_t varint();
  OutputTally output_tally(bool has_cells);
  std::vector<FineCell> cells(double width, std::uint64_t& uncounted);

  std::string_view rest_;
};

// CRC-64/XZ.
std::uint64_t checksum(std::string_view bytes);

}  // namespace truehit
