// A factor of the joint distribution: a column for each of a few values, and a row for each state.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/tables/distribution.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

using Rows = std::vector<std::uint32_t>;

// A column, or a constant that stands for one.
struct Cells {
  const double* first = nullptr;
  std::size_t stride = 0;

  double operator[](std::size_t row) const { return first[row * stride]; }
};

struct Column {
  ValueId id = kFalse;
  std::vector<double> cells;
};

// Rows sorted into classes that are equal in some columns, numbered in order of first appearance.
struct Groups {
  Rows group_of;   // for each row
  Rows first_row;  // for each group
};

Groups group_rows(std::span<const Cells> columns, std::size_t rows, Budget& budget);

std::vector<double> pick(Cells cells, const Rows& rows);

// Some of the cells, from all over the column, or all if there are no more than `count`.
std::vector<double> scattered_sample(const std::vector<double>& cells, std::size_t count);

// `shift`, plus a value from `distribution` if there is one.
struct Shifted {
  Distribution* distribution = nullptr;
  double shift = 0;
};

struct Factor {
  std::vector<Column> columns;
  std::vector<double> weights{1};  // all positive
  bool merged = true;              // false if some rows may be equal

  std::size_t rows() const { return weights.size(); }
  std::size_t bytes() const { return sizeof(double) * rows() * (columns.size() + 1); }

  const Column* find(ValueId id) const;
  Groups groups(Budget& budget) const;

  // Removes the columns of these values, if it has them.
  void drop(std::span<const ValueId> ids);

  // Merges equal rows, and sums their weights.
  void merge(Budget& budget);

  // Replaces the rows by those named, which may repeat, with new weights.
  void rebuild(const Rows& sources, std::vector<double> new_weights, Budget& budget);

  // Pairs every row with every row of an independent factor.
  void multiply(Factor other, Budget& budget);

  // mixture.cpp: adds the column `id`, distributed as sources[row] in each row. The outcomes of
  // equal rows are summed as they are made, so a convolution never lists all pairs: the caller
  // drops the column of one summand, and passes its values as the shifts.
  void add_mixture(ValueId id, std::span<const Shifted> sources, Budget& budget);

  // join.cpp: pairs each row with the rows of `outcomes` that have its group's number in the column
  // `key`, by their shares of that group's weight. The column `key` is left out.
  void join(const Groups& groups, Factor outcomes, ValueId key, Budget& budget);
};

// Throws unless a factor of this size fits the budget, with a working copy and a hash index.
void check_factor_fits(double rows, std::size_t columns, const Budget& budget);

}  // namespace truehit::exact
