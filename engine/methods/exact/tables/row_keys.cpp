#include "engine/methods/exact/tables/row_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/methods/exact/tables/lanes.h"

namespace truehit::exact {
namespace {

// Adding this to a number below kMostPacked, and taking it away again, rounds to a whole number.
// If it is added to a whole number from 0 to 2^51, the low bits of the sum are that number.
constexpr double kRounder = 0x1.8p52;
constexpr double kMostPacked = 0x1p50;

}  // namespace

Range range_of_cells(std::span<const double> cells) {
  Lanes low = Lanes{} + cells.back();
  Lanes high = low;
  // A continuous value is a NaN, so it too differs from its rounded self.
  auto has_fraction = low + kRounder - kRounder != low;
  const auto include = [&](Lanes x, Lanes y) {
    const Lanes less = x < y ? x : y;
    const Lanes more = x > y ? x : y;
    low = less < low ? less : low;
    high = more > high ? more : high;
    has_fraction |= (x + kRounder - kRounder != x) | (y + kRounder - kRounder != y);
  };
  for (; cells.size() >= 4; cells = cells.subspan(4))
    include(load_lanes(cells.data()), load_lanes(&cells[2]));
  for (const double cell : cells) include(Lanes{cell, cell}, Lanes{cell, cell});
  const Interval ends{std::min(low[0], low[1]), std::max(high[0], high[1])};
  return {ends, (has_fraction[0] | has_fraction[1]) == 0 && ends.low > -kMostPacked &&
                    ends.high < kMostPacked};
}

bool Packing::add_field(const Range& range) {
  if (!range.whole || range.low <= -kMostPacked || range.high >= kMostPacked) return false;
  const double low = std::floor(range.low);
  const auto bits = static_cast<int>(std::bit_width(static_cast<RowKey>(range.high - low)));
  if (bits_ + bits >= 64) return false;
  fields_.push_back({low, bits_, (RowKey{1} << bits) - 1});
  bits_ += bits;
  return true;
}

void Packing::pack(std::size_t field, const double* cells, std::span<RowKey> keys) const {
  const auto [low, shift, mask] = fields_[field];
  const double offset = kRounder - low;
  std::size_t row = 0;
  for (; row + 1 < keys.size(); row += 2) {
    const auto words = std::bit_cast<KeyLanes>(load_lanes(cells + row) + offset) & mask;
    store_lanes(load_lanes(&keys[row]) | words << shift, &keys[row]);
  }
  if (row < keys.size()) keys[row] |= (std::bit_cast<RowKey>(cells[row] + offset) & mask) << shift;
}

std::vector<double> Packing::unpack(std::size_t field, std::span<const RowKey> keys) const {
  const auto [low, shift, mask] = fields_[field];
  const double offset = kRounder - low;
  constexpr auto kRounderBits = std::bit_cast<RowKey>(kRounder);
  std::vector<double> cells(keys.size());
  std::size_t row = 0;
  for (; row + 1 < keys.size(); row += 2) {
    const KeyLanes words = (load_lanes(&keys[row]) >> shift & mask) | kRounderBits;
    store_lanes(std::bit_cast<Lanes>(words) - offset, &cells[row]);
  }
  if (row < keys.size()) cells[row] = low + static_cast<double>(keys[row] >> shift & mask);
  return cells;
}

// A direct table may have several slots for each row, since clearing one costs little.
KeyIndex::KeyIndex(int bits, std::size_t rows, std::size_t distinct)
    : is_direct_(RowKey{1} << bits <=
                 std::min(8 * rows + 1024, std::max<std::size_t>(4 * distinct, 1 << 18))),
      slot_bits_(bits),
      keys_(distinct + kBlockRows) {
  if (is_direct_) {
    slots_.resize(std::size_t{1} << bits);
  } else {
    rehash(keys_.size());
  }
}

// A large table no longer fits in the cache.
double KeyIndex::ticks() const {
  const bool is_large = slots_.size() > 1 << 18;
  return is_direct_ ? (is_large ? 5 : 2) : (is_large ? 16 : 8);
}

// A multiplicative hash, which mixes best in its high bits.
std::size_t KeyIndex::home_of(RowKey key) const {
  return (key ^ (key >> 29)) * 0x9e3779b97f4a7c15 >> (64 - slot_bits_);
}

std::uint32_t& KeyIndex::slot_for(RowKey key) {
  std::size_t at = home_of(key);
  while (slots_[at] != 0 && keys_[slots_[at] - 1] != key) at = (at + 1) & (slots_.size() - 1);
  return slots_[at];
}

void KeyIndex::rehash(std::size_t capacity) {
  slot_bits_ = static_cast<int>(std::bit_width(2 * capacity));
  slots_.assign(std::size_t{1} << slot_bits_, 0);
  for (std::uint32_t i = 0; i < size_; ++i) slot_for(keys_[i]) = i + 1;
}

void KeyIndex::number(std::span<const RowKey> keys, std::uint32_t* numbers) {
  if (size_ + keys.size() > keys_.size()) {
    keys_.resize(2 * keys_.size());
    if (!is_direct_) rehash(keys_.size());
  }
  if (!is_direct_) {
    for (const RowKey key : keys) __builtin_prefetch(&slots_[home_of(key)]);
  }
  // There is no branch on whether a key is new, since that cannot be predicted.
  std::uint32_t size = size_;
  for (const RowKey key : keys) {
    std::uint32_t& slot = is_direct_ ? slots_[key] : slot_for(key);
    const std::uint32_t is_new = slot == 0 ? 1 : 0;
    keys_[size] = key;
    size += is_new;
    slot += is_new * size;
    *numbers++ = slot - 1;
  }
  size_ = size;
}

RowMerger::RowMerger(const Packing& packing, std::vector<ValueId> ids, std::size_t rows,
                     std::size_t distinct, Budget& budget)
    : packing_(packing),
      ids_(std::move(ids)),
      budget_(budget),
      index_(packing.bits(), rows, std::min(rows, distinct)) {
  budget.spend(200 + static_cast<double>(rows) * (index_.ticks() + 1));
}

void RowMerger::add(std::span<const RowKey> keys, const double* weights) {
  std::array<std::uint32_t, kBlockRows> numbers{};
  index_.number(keys, numbers.data());
  if (const std::size_t size = index_.distinct().size(); size > sums_.size()) {
    check_factor_fits(static_cast<double>(size), ids_.size(), budget_);
    sums_.resize(size);
  }
  for (std::size_t i = 0; i < keys.size(); ++i) sums_[numbers[i]] += weights[i];
}

Factor RowMerger::finish() {
  budget_.spend(sums_.size() * (4 + ids_.size()) + 40 * ids_.size());
  Factor factor{.weights = std::move(sums_)};
  factor.columns.reserve(ids_.size());
  for (std::size_t field = 0; field < ids_.size(); ++field) {
    factor.columns.push_back({ids_[field], packing_.unpack(field, index_.distinct())});
  }
  return factor;
}

}  // namespace truehit::exact
