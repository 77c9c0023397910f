#include "engine/methods/exact/tables/factor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "engine/methods/exact/tables/row_keys.h"

namespace truehit::exact {
namespace {

constexpr std::uint32_t kNoGroup = std::numeric_limits<std::uint32_t>::max();

// Cells are compared by their bits, since a continuous value is a NaN.
std::uint64_t bits_of(double cell) {
  return std::bit_cast<std::uint64_t>(cell);
}

// A multiplicative hash, which mixes best in its high bits.
std::uint64_t hash_row(std::span<const Cells> columns, std::size_t row) {
  std::uint64_t hash = 0;
  for (const Cells& column : columns) {
    hash ^= bits_of(column[row]);
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  }
  return hash;
}

std::optional<Groups> group_by_keys(std::span<const Cells> columns, std::size_t rows,
                                    Budget& budget) {
  Packing packing;
  for (const Cells& column : columns) {
    if (column.stride > 1) return std::nullopt;
    budget.spend(20 + rows / 2);
    if (!packing.add_field(range_of_cells({column.first, column.stride == 0 ? 1 : rows})))
      return std::nullopt;
  }
  KeyIndex index(packing.bits(), rows, rows);
  budget.spend(150 + static_cast<double>(rows) *
                         (index.ticks() + 2 + 0.5 * static_cast<double>(columns.size())));
  Groups groups{Rows(rows), {}};
  for (std::size_t first = 0; first < rows; first += kBlockRows) {
    std::array<RowKey, kBlockRows> keys{};
    const std::span<RowKey> block = std::span(keys).first(std::min(kBlockRows, rows - first));
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].stride != 0) packing.pack(i, columns[i].first + first, block);
    }
    index.number(block, &groups.group_of[first]);
  }
  groups.first_row.resize(index.distinct().size());
  for (auto row = static_cast<std::uint32_t>(rows); row-- > 0;)
    groups.first_row[groups.group_of[row]] = row;
  return groups;
}

Groups group_by_hash(std::span<const Cells> columns, std::size_t rows, Budget& budget) {
  Groups groups{Rows(rows), {}};
  // A large index no longer fits in the cache.
  budget.spend(100 + rows * (3 * columns.size() + (rows > 200'000 ? 25 : 6)));
  const int index_bits = static_cast<int>(std::bit_width(rows + rows / 2));
  Rows index(std::size_t{1} << index_bits, kNoGroup);
  groups.first_row.reserve(rows);
  for (std::uint32_t row = 0; row < rows; ++row) {
    const auto holds_row = [&](std::uint32_t group) {
      const std::uint32_t other = groups.first_row[group];
      for (const Cells& column : columns) {
        if (bits_of(column[row]) != bits_of(column[other])) return false;
      }
      return true;
    };
    std::size_t at = hash_row(columns, row) >> (64 - index_bits);
    while (index[at] != kNoGroup && !holds_row(index[at])) at = (at + 1) & (index.size() - 1);
    if (index[at] == kNoGroup) {
      index[at] = static_cast<std::uint32_t>(groups.first_row.size());
      groups.first_row.push_back(row);
    }
    groups.group_of[row] = index[at];
  }
  return groups;
}

}  // namespace

void check_factor_fits(double rows, std::size_t columns, const Budget& budget) {
  // Rows are numbered in 32 bits, whatever the budget.
  if (rows >= kNoGroup) rows = std::numeric_limits<double>::infinity();
  budget.check_memory(rows * static_cast<double>(12 * columns + 40));
}

Groups group_rows(std::span<const Cells> columns, std::size_t rows, Budget& budget) {
  if (columns.empty() || rows <= 1) return {Rows(rows), Rows(std::min<std::size_t>(rows, 1))};
  std::optional<Groups> groups = group_by_keys(columns, rows, budget);
  return groups ? std::move(*groups) : group_by_hash(columns, rows, budget);
}

std::vector<double> pick(Cells cells, const Rows& rows) {
  std::vector<double> picked(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) picked[i] = cells[rows[i]];
  return picked;
}

// The stride is a large prime, so that it does not fall in step with a table's patterns.
std::vector<double> scattered_sample(const std::vector<double>& cells, std::size_t count) {
  if (cells.size() <= count) return cells;
  std::vector<double> sample(count);
  for (std::size_t i = 0; i < count; ++i)
    sample[i] = cells[i * std::uint64_t{2654435761} % cells.size()];
  return sample;
}

const Column* Factor::find(ValueId id) const {
  const auto found = std::ranges::find(columns, id, &Column::id);
  return found == columns.end() ? nullptr : &*found;
}

Groups Factor::groups(Budget& budget) const {
  if (merged) {
    Rows each(rows());
    std::iota(each.begin(), each.end(), 0);
    return {each, each};
  }
  std::vector<Cells> all;
  all.reserve(columns.size());
  for (const Column& column : columns) all.push_back({column.cells.data(), 1});
  return group_rows(all, rows(), budget);
}

void Factor::drop(std::span<const ValueId> ids) {
  const auto goes = [&](const Column& column) { return std::ranges::count(ids, column.id) > 0; };
  if (std::erase_if(columns, goes) > 0) merged = false;
}

void Factor::merge(Budget& budget) {
  const auto rises = [](const Column& column) {
    return std::ranges::adjacent_find(column.cells, std::not_fn(std::less{})) == column.cells.end();
  };
  merged = merged || rows() == 1 || std::ranges::any_of(columns, rises);
  if (merged) return;
  const Groups equal = groups(budget);
  merged = true;
  if (equal.first_row.size() == rows()) return;
  std::vector<double> sums(equal.first_row.size());
  for (std::size_t row = 0; row < rows(); ++row) sums[equal.group_of[row]] += weights[row];
  rebuild(equal.first_row, std::move(sums), budget);
}

void Factor::rebuild(const Rows& sources, std::vector<double> new_weights, Budget& budget) {
  check_factor_fits(static_cast<double>(sources.size()), columns.size(), budget);
  budget.spend(columns.size() * (30 + 2 * sources.size()));
  for (Column& column : columns) column.cells = pick({column.cells.data(), 1}, sources);
  weights = std::move(new_weights);
}

void Factor::multiply(Factor other, Budget& budget) {
  merge(budget);
  other.merge(budget);
  check_factor_fits(static_cast<double>(rows()) * static_cast<double>(other.rows()),
                    columns.size() + other.columns.size(), budget);
  const std::size_t size = rows() * other.rows();
  budget.spend(100 + 4 * size);
  Rows mine(size);
  Rows theirs(size);
  std::vector<double> products(size);
  for (std::uint32_t i = 0, row = 0; i < rows(); ++i) {
    for (std::uint32_t j = 0; j < other.rows(); ++j, ++row) {
      mine[row] = i;
      theirs[row] = j;
      products[row] = chance_of_both(weights[i], other.weights[j]);
    }
  }
  rebuild(mine, std::move(products), budget);
  other.rebuild(theirs, {}, budget);
  for (Column& column : other.columns) columns.push_back(std::move(column));
}

}  // namespace truehit::exact
