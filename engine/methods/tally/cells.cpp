#include "engine/methods/tally/cells.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>

namespace truehit {
namespace {

constexpr int kMantissaBits = 52;
constexpr int kExponentBias = 1023;

// Where a value's cell is. `number` rises by 1 from each cell to the next one further from 0.
struct CellPlace {
  std::int64_t key;
  std::uint64_t number;
  bool is_one_value;
};

// A double's bits without the sign rise with its size. Negated for a negative value, they rise with
// the value, and clearing their low bits rounds it down, as a bin's edge does.
[[gnu::always_inline]] inline CellPlace place_of(double value, int half_bin_exponent) {
  constexpr std::uint64_t kLeadingBit = std::uint64_t{1} << kMantissaBits;
  const auto size = std::bit_cast<std::int64_t>(std::abs(value));
  const std::int64_t sign = std::bit_cast<std::int64_t>(value + 0.0) >> 63;  // -1 or 0
  // A negative power of two is the edge of a cell whose other values are smaller in size.
  const auto inner = static_cast<std::uint64_t>(size + sign);
  int in_half_bin = half_bin_exponent - static_cast<int>(inner >> kMantissaBits);
  int most_cleared = kMantissaBits - CellGrid::kFractionBits;
  if (static_cast<std::uint64_t>(size - 1) < kLeadingBit - 1 - sign) [[unlikely]] {
    --in_half_bin;  // a subnormal number, whose leading bit is among the mantissa's
    most_cleared = 63 - std::countl_zero(inner) - CellGrid::kFractionBits;
  }
  const int cleared = std::max(0, std::min(in_half_bin, most_cleared));
  const auto octaves_below_even = static_cast<std::uint64_t>(in_half_bin - cleared);
  return {((size ^ sign) - sign) & (std::int64_t{-1} << cleared),
          ((inner % kLeadingBit + kLeadingBit) >> cleared) -
              (octaves_below_even << CellGrid::kFractionBits),
          cleared == 0};
}

// A hash table of cells' places in a list, which is several times as quick as sorting the values.
class CellIndex {
 public:
  explicit CellIndex(std::size_t most)
      : keys_(most), slots_(std::bit_ceil(4 * most + 2)), last_slot_(slots_.size() - 1) {}

  std::size_t size() const { return size_; }

  // The cell's place, which is the old size() if it is new. Neighbouring cells get neighbouring
  // slots, so the bulk of a sample has no collisions.
  [[gnu::always_inline]] std::size_t find_or_add(const CellPlace& cell) {
    const auto bits = static_cast<std::uint64_t>(cell.key);
    const auto scrambled = [&] { return ((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> 32; };
    std::size_t i = (cell.is_one_value ? scrambled() : 2 * cell.number + (bits >> 63)) & last_slot_;
    while (slots_[i] != 0) {
      if (keys_[slots_[i] - 1] == cell.key) return slots_[i] - 1;
      i = (i + (scrambled() | 1)) & last_slot_;
    }
    keys_[size_] = cell.key;
    slots_[i] = static_cast<std::uint32_t>(size_ + 1);
    return size_++;
  }

 private:
  std::vector<std::int64_t> keys_;
  std::vector<std::uint32_t> slots_;  // a place plus 1, or 0
  std::size_t last_slot_;
  std::size_t size_ = 0;
};

}  // namespace

CellGrid::CellGrid(double bin_width)
    : half_bin_exponent_(
          bin_width == 0 ? 0 : std::ilogb(bin_width) - 1 + kExponentBias + kMantissaBits) {}

std::int64_t CellGrid::key(double value) const {
  return place_of(value, half_bin_exponent_).key;
}

std::span<const double> CellGrid::count_some(std::span<const double> values,
                                             std::vector<FineCell>& cells,
                                             std::size_t most_cells) const {
  const int exponent = half_bin_exponent_;
  const std::size_t known = cells.size();
  const std::size_t most = std::min(known + values.size(), most_cells);
  CellIndex index(most);
  for (const FineCell& cell : cells) index.find_or_add(place_of(cell.lowest, exponent));

  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  cells.resize(most, {kInfinity, -kInfinity, 0});
  std::size_t taken = 0;
  for (; taken < values.size() && index.size() < most; ++taken) {
    const double value = values[taken] + 0.0;  // turns -0 into 0
    FineCell& cell = cells[index.find_or_add(place_of(value, exponent))];
    cell = {std::min(cell.lowest, value), std::max(cell.highest, value), cell.count + 1};
  }
  cells.resize(index.size());
  const auto added = cells.begin() + static_cast<std::ptrdiff_t>(known);
  std::ranges::sort(added, cells.end(), {}, &FineCell::lowest);
  std::ranges::inplace_merge(cells, added, {}, &FineCell::lowest);
  return values.subspan(taken);
}

void CellGrid::join(std::vector<FineCell>& cells) const {
  std::size_t size = 0;
  std::int64_t last_key = 0;
  for (const FineCell cell : cells) {
    const std::int64_t next_key = key(cell.lowest);
    if (size > 0 && next_key == last_key) {
      FineCell& last = cells[size - 1];
      last = {last.lowest, std::max(last.highest, cell.highest), last.count + cell.count};
    } else {
      cells[size++] = cell;
    }
    last_key = next_key;
  }
  cells.resize(size);
}

}  // namespace truehit
