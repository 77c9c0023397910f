#include "engine/methods/tally/abridged.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace truehit {
namespace {

std::uint64_t count_in(std::span<const FineCell> cells) {
  std::uint64_t sum = 0;
  for (const FineCell& cell : cells) sum += cell.count;
  return sum;
}

// Cuts at the highest bit in which the values differ, which never falls within a cell.
void add_spans(std::span<const FineCell> cells, std::uint64_t most, std::vector<FineCell>& spans) {
  const std::uint64_t count = count_in(cells);
  if (count <= most || cells.size() == 1) {
    spans.push_back({cells.front().lowest, cells.back().highest, count});
    return;
  }
  const auto bits = [grid = CellGrid(0)](const FineCell& cell) {
    return static_cast<std::uint64_t>(grid.key(cell.lowest));
  };
  const std::uint64_t first = bits(cells.front());
  const std::uint64_t bit = std::bit_floor(first ^ bits(cells.back()));
  const auto cut = std::ranges::partition_point(
      cells, [&](const FineCell& cell) { return ((bits(cell) ^ first) & bit) == 0; });
  add_spans({cells.begin(), cut}, most, spans);
  add_spans({cut, cells.end()}, most, spans);
}

}  // namespace

Histogram abridged(const Histogram& histogram) {
  const double width = histogram.width();
  if (width == 0) return histogram;
  const std::uint64_t most = histogram.total() / 64;
  std::vector<Histogram::Bin> bare;
  std::vector<FineCell> spans;
  auto next = histogram.cells().begin();
  for (Histogram::Bin bin : histogram.bins()) {
    const auto first = next;
    next = std::find_if(first, histogram.cells().end(), [&](const FineCell& cell) {
      return Histogram::edge(cell.lowest, width) > bin.value;
    });
    if (const std::uint64_t count = count_in({first, next}); count > most) {
      add_spans({first, next}, most, spans);
      bin.count -= count;
    }
    if (bin.count > 0) bare.push_back(bin);
  }
  return Histogram(std::move(bare), width, std::move(spans));
}

}  // namespace truehit
