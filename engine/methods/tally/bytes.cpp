#include "engine/methods/tally/bytes.h"

#include <bit>
#include <boost/crc.hpp>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/text/error.h"

namespace truehit {
namespace {

void expect_of_bytes(bool holds, const char* what) {
  if (!holds) throw InputError(std::string("expected ") + what);
}

void count_off(std::uint64_t count, std::uint64_t& uncounted) {
  expect_of_bytes(count > 0 && count <= uncounted, "counts that add up");
  uncounted -= count;
}

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

// A double's place among all doubles, which differs little between values that are close.
std::uint64_t ordinal_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

double finite_of_bits(std::uint64_t bits) {
  const auto value = std::bit_cast<double>(bits);
  expect_of_bytes(std::isfinite(value), "a finite number");
  return value;
}

double finite_of_ordinal(std::uint64_t ordinal) {
  return finite_of_bits((ordinal & kSignBit) != 0 ? ordinal & ~kSignBit : ~ordinal);
}

}  // namespace

ByteWriter& ByteWriter::word(std::uint64_t value) {
  for (std::size_t i = 0; i < kWordBytes; ++i) bytes_ += static_cast<char>(value >> (8 * i));
  return *this;
}

ByteWriter& ByteWriter::real(double value) {
  return word(std::bit_cast<std::uint64_t>(value));
}

ByteWriter& ByteWriter::text(std::string_view value) {
  word(value.size());
  bytes_ += value;
  return *this;
}

ByteWriter& ByteWriter::tally(const Tally& value) {
  word(value.trials).word(value.cut_off).word(value.outputs.size());
  for (const OutputTally& output : value.outputs) {
    text(output.moments.to_text()).real(output.lowest).real(output.highest);
    histogram(output.histogram);
  }
  return *this;
}

// Seven bits to a byte, the lowest first. A byte's top bit says that another follows.
void ByteWriter::varint(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

// At width 0 the bins say all. Otherwise the bare bins are followed by the cells. Those are most of
// a checkpoint, so each end of a cell is written as the number of doubles since the last end.
void ByteWriter::histogram(const Histogram& value) {
  const std::vector<Histogram::Bin> bins = value.width() == 0 ? value.bins() : value.bare_bins();
  real(value.width()).word(bins.size());
  for (const Histogram::Bin& bin : bins) real(bin.value).word(bin.count);
  if (value.width() == 0) return;
  word(value.cells().size());
  std::uint64_t last = 0;
  for (const FineCell& cell : value.cells()) {
    for (const double end : {cell.lowest, cell.highest}) {
      varint(ordinal_of(end) - last);
      last = ordinal_of(end);
    }
    varint(cell.count);
  }
}

std::string_view ByteReader::take(std::uint64_t size) {
  expect_of_bytes(size <= rest_.size(), "more bytes");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint64_t ByteReader::word() {
  const std::string_view bytes = take(kWordBytes);
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < kWordBytes; ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

std::uint64_t ByteReader::varint() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(take(1).front());
    expect_of_bytes(shift < 63 || byte <= 1, "a number of 64 bits");
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

double ByteReader::real() {
  return finite_of_bits(word());
}

std::string_view ByteReader::text() {
  return take(word());
}

std::vector<FineCell> ByteReader::cells(double width, std::uint64_t& uncounted) {
  const CellGrid grid(width);
  std::vector<FineCell> read;
  std::uint64_t last = 0;
  const auto next_end = [&] { return finite_of_ordinal(last += varint()); };
  for (std::uint64_t size = word(); size > 0; --size) {
    const FineCell cell{next_end(), next_end(), varint()};
    const std::int64_t key = grid.key(cell.lowest);
    expect_of_bytes(cell.lowest <= cell.highest && key == grid.key(cell.highest), "a cell");
    expect_of_bytes(read.empty() || grid.key(read.back().lowest) < key, "ascending cells");
    count_off(cell.count, uncounted);
    read.push_back(cell);
  }
  return read;
}

OutputTally ByteReader::output_tally(bool has_cells) {
  OutputTally output;
  output.moments = Moments::from_text(text());
  output.lowest = real();
  output.highest = real();
  const double width = real();
  expect_of_bytes(output.lowest <= output.highest, "a range");
  int exponent = 0;
  expect_of_bytes(width == 0 || std::frexp(width, &exponent) == 0.5, "a power of two");
  std::vector<Histogram::Bin> bins;
  std::uint64_t uncounted = output.n();
  for (std::uint64_t size = word(); size > 0; --size) {
    const Histogram::Bin bin{real(), word()};
    expect_of_bytes(bins.empty() || bins.back().value < bin.value, "ascending bins");
    count_off(bin.count, uncounted);
    bins.push_back(bin);
  }
  std::vector<FineCell> finer =
      has_cells && width > 0 ? cells(width, uncounted) : std::vector<FineCell>();
  expect_of_bytes(uncounted == 0, "counts that add up");
  output.histogram = Histogram(std::move(bins), width, std::move(finer));
  return output;
}

Tally ByteReader::tally(bool has_cells) {
  Tally value{.trials = word(), .cut_off = word()};
  expect_of_bytes(value.cut_off <= value.trials, "no more cut-offs than trials");
  for (std::uint64_t outputs = word(); outputs > 0; --outputs) {
    value.outputs.push_back(output_tally(has_cells));
    expect_of_bytes(value.outputs.back().n() <= value.trials, "no more values than trials");
  }
  return value;
}

std::uint64_t checksum(std::string_view bytes) {
  constexpr std::uint64_t kOnes = ~std::uint64_t{0};
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, kOnes, kOnes, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace truehit
