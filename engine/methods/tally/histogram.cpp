#include "engine/methods/tally/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace truehit {
namespace {

using Bin = Histogram::Bin;

std::size_t occupied_bins(const std::vector<Bin>& bins, double width) {
  std::size_t occupied = 0;
  double last = std::numeric_limits<double>::quiet_NaN();
  for (const Bin& bin : bins) {
    const double edge = Histogram::edge(bin.value, width);
    occupied += edge != last;
    last = edge;
  }
  return occupied;
}

// Counts values in a hash table of `slots` entries until it is half full, and drops those counted
// from `values`. Hashing is several times as quick as sorting.
std::vector<Bin> count_some(std::span<const double>& values, double width, std::size_t slots) {
  std::vector<Bin> table(slots);
  const int shift = 64 - std::countr_zero(slots);
  std::size_t used = 0;
  std::size_t taken = 0;
  for (; taken < values.size() && 2 * used < slots; ++taken) {
    const double edge = Histogram::edge(values[taken], width);
    const auto bits = std::bit_cast<std::uint64_t>(edge);
    std::size_t slot = ((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> shift;
    while (table[slot].count != 0 && table[slot].value != edge) slot = (slot + 1) & (slots - 1);
    used += table[slot].count++ == 0;
    table[slot].value = edge;
  }
  values = values.subspan(taken);
  std::erase_if(table, [](const Bin& bin) { return bin.count == 0; });
  std::ranges::sort(table, {}, &Bin::value);
  return table;
}

}  // namespace

Histogram::Histogram(std::vector<Bin> bins, double width) : bins_(std::move(bins)), width_(width) {
  coarsen_to_fit();
}

double Histogram::edge(double value, double width) {
  // Adding 0 turns -0 into 0. From 2^52 widths on, every double is an edge.
  if (std::abs(value) >= width * 0x1p52) return value + 0.0;
  auto steps = static_cast<double>(static_cast<std::int64_t>(value / width));
  steps -= steps * width > value;
  return std::max(steps * width, std::numeric_limits<double>::lowest());
}

void Histogram::add(std::span<const double> values) {
  while (!values.empty()) {
    const std::size_t expected = std::min(values.size(), std::max(bins_.size(), kMaxBins));
    merge(Histogram(count_some(values, width_, std::bit_ceil(4 * expected)), width_));
  }
}

void Histogram::merge(const Histogram& other) {
  std::vector<Bin> both(bins_.size() + other.bins_.size());
  std::ranges::merge(bins_, other.bins_, both.begin(), {}, &Bin::value, &Bin::value);
  bins_ = std::move(both);
  widen(std::max(width_, other.width_));
  coarsen_to_fit();
}

std::uint64_t Histogram::count(double value) const {
  const double wanted = edge(value, width_);
  const auto bin = std::ranges::lower_bound(bins_, wanted, {}, &Bin::value);
  return bin != bins_.end() && bin->value == wanted ? bin->count : 0;
}

std::uint64_t Histogram::total() const {
  std::uint64_t sum = 0;
  for (const Bin& bin : bins_) sum += bin.count;
  return sum;
}

std::vector<Outcome> Histogram::shares() const {
  const auto n = static_cast<double>(total());
  std::vector<Outcome> shares;
  shares.reserve(bins_.size());
  for (const Bin& bin : bins_) shares.push_back({bin.value, static_cast<double>(bin.count) / n});
  return shares;
}

void Histogram::widen(double width) {
  width_ = width;
  std::size_t size = 0;
  for (const Bin bin : bins_) {
    const double low = edge(bin.value, width);
    if (size > 0 && bins_[size - 1].value == low) {
      bins_[size - 1].count += bin.count;
    } else {
      bins_[size++] = {low, bin.count};
    }
  }
  bins_.resize(size);
}

// Adding values never lowers the number of occupied bins, and widening never raises it. A subset
// thus never needs wider bins than the whole set, so the final width does not depend on the order.
void Histogram::coarsen_to_fit() {
  if (bins_.size() <= kMaxBins) return;
  const auto is_whole = [](const Bin& bin) { return bin.value == std::floor(bin.value); };
  if (width_ == 0 && bins_.size() <= kMaxWholeValues && std::ranges::all_of(bins_, is_whole)) {
    return;
  }
  using Limits = std::numeric_limits<double>;
  int too_narrow = width_ == 0 ? std::ilogb(Limits::denorm_min()) : std::ilogb(width_);
  int wide_enough = std::ilogb(Limits::max());
  while (wide_enough - too_narrow > 1) {
    const int middle = (too_narrow + wide_enough) / 2;
    (occupied_bins(bins_, std::ldexp(1.0, middle)) <= kMaxBins ? wide_enough : too_narrow) = middle;
  }
  widen(std::ldexp(1.0, wide_enough));
}

}  // namespace truehit
