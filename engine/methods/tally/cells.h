// The fine counts behind a histogram, from which its bins and its quantiles are both found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace truehit {

// Some values that lie close together. Both ends are values that came up.
struct FineCell {
  double lowest = 0;
  double highest = 0;
  std::uint64_t count = 0;

  bool operator==(const FineCell&) const = default;
};

// Which values share a cell: those that agree in their top bits. A cell spans at most half of a
// histogram's bin, and at most 1/128 of the size of any value in it, so 0 has one to itself.
// A grid's cells lie each within one cell of any grid for wider bins.
class CellGrid {
 public:
  static constexpr int kFractionBits = 7;

  // `bin_width` is a power of two, or 0 to give each value a cell of its own.
  explicit CellGrid(double bin_width);

  // A number that is the same throughout a cell, and higher for a higher cell.
  std::int64_t key(double value) const;

  // Counts `values` in `cells` until there are `most_cells`, and gives the values that are left.
  // The cells ascend, before and after.
  std::span<const double> count_some(std::span<const double> values, std::vector<FineCell>& cells,
                                     std::size_t most_cells) const;

  // Joins the cells that are one on this grid. Their lowest values must not descend.
  void join(std::vector<FineCell>& cells) const;

 private:
  int half_bin_exponent_;  // the exponent field of the doubles whose last bit is half a bin
};

}  // namespace truehit
