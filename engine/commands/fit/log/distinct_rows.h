// Rows of small whole numbers, each kept once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace truehit {

// The rows lie end to end and the hash table holds only their indices, so that ten million rows
// need little more memory than their codes.
class DistinctRows {
 public:
  DistinctRows() = default;
  explicit DistinctRows(std::size_t width) : width_(width) {}

  std::size_t size() const { return size_; }

  std::span<const std::uint32_t> operator[](std::size_t row) const {
    return std::span(codes_).subspan(row * width_, width_);
  }

  // The number of the row that equals `codes`, which is added at the end if there is none.
  std::uint32_t add(std::span<const std::uint32_t> codes) {
    if (2 * size_ >= slots_.size()) {
      slots_.assign(std::max<std::size_t>(2 * slots_.size(), 16), kFree);
      for (std::uint32_t row = 0; row < size_; ++row) slot_of((*this)[row]) = row;
    }
    std::uint32_t& slot = slot_of(codes);
    if (slot == kFree) {
      codes_.insert(codes_.end(), codes.begin(), codes.end());
      slot = static_cast<std::uint32_t>(size_++);
    }
    return slot;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  std::uint32_t& slot_of(std::span<const std::uint32_t> codes) {
    const std::string_view bytes(reinterpret_cast<const char*>(codes.data()), codes.size_bytes());
    for (std::size_t place = std::hash<std::string_view>{}(bytes);; ++place) {
      std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
      if (slot == kFree || std::ranges::equal((*this)[slot], codes)) return slot;
    }
  }

  std::size_t width_ = 0;
  std::size_t size_ = 0;
  std::vector<std::uint32_t> codes_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace truehit
