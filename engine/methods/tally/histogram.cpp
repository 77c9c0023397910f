#include "engine/methods/tally/histogram.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace truehit {
namespace {

using Bin = Histogram::Bin;

bool fit_at_width(const std::vector<Bin>& bins, double width) {
  std::size_t occupied = 0;
  double last = std::numeric_limits<double>::quiet_NaN();
  for (const Bin& bin : bins) {
    const double edge = Histogram::edge(bin.value, width);
    occupied += edge != last;
    if (occupied > Histogram::kMaxBins) return false;
    last = edge;
  }
  return true;
}

// Adds to the last bin if that has the same value.
void append_bin(std::vector<Bin>& bins, Bin bin) {
  if (!bins.empty() && bins.back().value == bin.value) {
    bins.back().count += bin.count;
  } else {
    bins.push_back(bin);
  }
}

template <class T>
std::vector<T> merged(const std::vector<T>& a, const std::vector<T>& b, double T::*order) {
  std::vector<T> both(a.size() + b.size());
  std::ranges::merge(a, b, both.begin(), {}, order, order);
  return both;
}

}  // namespace

Histogram::Histogram(std::vector<Bin> bins, double width, std::vector<FineCell> cells)
    : cells_(std::move(cells)), width_(width) {
  if (width > 0) {
    bare_bins_ = std::move(bins);
  } else {
    cells_.reserve(bins.size());
    for (const Bin& bin : bins) cells_.push_back({bin.value, bin.value, bin.count});
  }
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
    // Counting pauses wherever the bins may have to be widened, so that few cells are made in vain.
    const bool is_many_wholes = width_ == 0 && cells_.size() > kMaxBins;
    const std::size_t most_cells =
        is_many_wholes ? kMaxWholeValues + 1 : 2 * (cells_.size() + kMaxBins);
    values = CellGrid(width_).count_some(values, cells_, most_cells);
    coarsen_to_fit();
  }
  cells_.shrink_to_fit();
}

void Histogram::merge(const Histogram& other) {
  cells_ = merged(cells_, other.cells_, &FineCell::lowest);
  bare_bins_ = merged(bare_bins_, other.bare_bins_, &Bin::value);
  widen(std::max(width_, other.width_));
  coarsen_to_fit();
}

std::vector<Bin> Histogram::bins() const {
  std::vector<Bin> bins;
  auto bare = bare_bins_.begin();
  double next_edge = std::numeric_limits<double>::lowest();
  for (const FineCell& cell : cells_) {
    if (cell.lowest < next_edge) {
      bins.back().count += cell.count;
      continue;
    }
    const double low = edge(cell.lowest, width_);
    for (; bare != bare_bins_.end() && bare->value <= low; ++bare) bins.push_back(*bare);
    append_bin(bins, {low, cell.count});
    // The lowest bin of all is cut short by the end of the doubles.
    if (low > std::numeric_limits<double>::lowest()) next_edge = low + width_;
  }
  bins.insert(bins.end(), bare, bare_bins_.end());
  return bins;
}

std::uint64_t Histogram::count(double value) const {
  const double low = edge(value, width_);
  const auto bare = std::ranges::lower_bound(bare_bins_, low, {}, &Bin::value);
  std::uint64_t sum = bare != bare_bins_.end() && bare->value == low ? bare->count : 0;
  for (auto cell = std::ranges::lower_bound(cells_, low, {}, &FineCell::lowest);
       cell != cells_.end() && edge(cell->lowest, width_) == low; ++cell) {
    sum += cell->count;
  }
  return sum;
}

std::uint64_t Histogram::total() const {
  std::uint64_t sum = 0;
  for (const FineCell& cell : cells_) sum += cell.count;
  for (const Bin& bin : bare_bins_) sum += bin.count;
  return sum;
}

std::vector<Outcome> Histogram::shares() const {
  const auto n = static_cast<double>(total());
  const std::vector<Bin> all = bins();
  std::vector<Outcome> shares;
  shares.reserve(all.size());
  for (const Bin& bin : all) shares.push_back({bin.value, static_cast<double>(bin.count) / n});
  return shares;
}

void Histogram::widen(double width) {
  width_ = width;
  CellGrid(width).join(cells_);
  for (const Bin& bin : std::exchange(bare_bins_, {})) {
    append_bin(bare_bins_, {edge(bin.value, width), bin.count});
  }
}

// Adding values never lowers the number of occupied bins, and widening never raises it. A subset
// thus never needs wider bins than the whole set, so the final width does not depend on the order.
void Histogram::coarsen_to_fit() {
  if (cells_.size() + bare_bins_.size() <= kMaxBins) return;
  const std::vector<Bin> all = bins();
  if (all.size() <= kMaxBins) return;
  const auto is_whole = [](const Bin& bin) { return bin.value == std::floor(bin.value); };
  if (width_ == 0 && all.size() <= kMaxWholeValues && std::ranges::all_of(all, is_whole)) {
    return;
  }
  using Limits = std::numeric_limits<double>;
  int too_narrow = width_ == 0 ? std::ilogb(Limits::denorm_min()) : std::ilogb(width_);
  int wide_enough = std::ilogb(Limits::max());
  // Bins that have a width seldom need more than twice it, so that is tried first.
  for (int middle = too_narrow + 1; wide_enough - too_narrow > 1;
       middle = (too_narrow + wide_enough) / 2) {
    (fit_at_width(all, std::ldexp(1.0, middle)) ? wide_enough : too_narrow) = middle;
  }
  widen(std::ldexp(1.0, wide_enough));
}

}  // namespace truehit
