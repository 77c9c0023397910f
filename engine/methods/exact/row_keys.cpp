#include "engine/methods/exact/row_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/methods/exact/lanes.h"

namespace truehit::exact {
namespace {

// Adding this to a number below kMostPacked, and taking it away again, rounds to a whole number.
constexpr double kRounder = 0x1.8p52;
constexpr double kMostPacked = 0x1p50;

}  // namespace

Range range_of_cells(std::span<const double> cells) {
  Lanes low = Lanes{} + cells.back();
  Lanes high = low;
  // A continuous value is a NaN, so it too differs from its rounded self.
  auto has_fraction = low + kRounder - kRounder != low;
  for (std::size_t row = 0; row + 1 < cells.size(); row += 2) {
    const Lanes x = load_lanes(&cells[row]);
    low = x < low ? x : low;
    high = x > high ? x : high;
    has_fraction |= x + kRounder - kRounder != x;
  }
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
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] |= static_cast<RowKey>(static_cast<std::int64_t>(cells[row] - low)) << shift;
  }
}

std::vector<double> Packing::unpack(std::size_t field, std::span<const RowKey> keys) const {
  const auto [low, shift, mask] = fields_[field];
  std::vector<double> cells(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    cells[row] = low + static_cast<double>(static_cast<std::int64_t>(keys[row] >> shift & mask));
  }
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
  budget_.spend(sums_.size() * (4 + 2 * ids_.size()) + 40 * ids_.size());
  Factor factor{.weights = std::move(sums_)};
  factor.columns.reserve(ids_.size());
  for (std::size_t field = 0; field < ids_.size(); ++field) {
    factor.columns.push_back({ids_[field], packing_.unpack(field, index_.distinct())});
  }
  return factor;
}

}  // namespace truehit::exact
