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
    real(output.histogram.width()).word(output.histogram.bins().size());
    for (const Histogram::Bin& bin : output.histogram.bins()) real(bin.value).word(bin.count);
  }
  return *this;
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

double ByteReader::real() {
  const auto value = std::bit_cast<double>(word());
  expect_of_bytes(std::isfinite(value), "a finite number");
  return value;
}

std::string_view ByteReader::text() {
  return take(word());
}

OutputTally ByteReader::output_tally() {
  OutputTally output;
  output.moments = Moments::from_text(text());
  output.lowest = real();
  output.highest = real();
  const double width = real();
  expect_of_bytes(output.lowest <= output.highest && width >= 0, "a range");
  std::vector<Histogram::Bin> bins;
  std::uint64_t uncounted = output.n();
  for (std::uint64_t size = word(); size > 0; --size) {
    const Histogram::Bin bin{real(), word()};
    expect_of_bytes(bins.empty() || bins.back().value < bin.value, "ascending bins");
    expect_of_bytes(bin.count > 0 && bin.count <= uncounted, "counts that add up");
    uncounted -= bin.count;
    bins.push_back(bin);
  }
  expect_of_bytes(uncounted == 0, "counts that add up");
  output.histogram = Histogram(std::move(bins), width);
  return output;
}

Tally ByteReader::tally() {
  Tally value{.trials = word(), .cut_off = word()};
  expect_of_bytes(value.cut_off <= value.trials, "no more cut-offs than trials");
  for (std::uint64_t outputs = word(); outputs > 0; --outputs) {
    value.outputs.push_back(output_tally());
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
