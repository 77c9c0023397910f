// Grouping rows, by packed keys or by hashing, against a map.
#include "engine/methods/exact/tables/row_keys.h"

#include <map>
#include <random>

#include "engine/methods/exact/tables/factor.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

TEST_CASE("rows are grouped as a map would group them, whatever their cells") {
  const std::atomic<bool> stop{false};
  const std::function<void()> no_alert;
  exact::Budget budget(1e12, 1e12, stop, 1e12, no_alert);
  std::mt19937_64 random(1);
  // From a direct table, through hashed keys, to rows that no key can hold.
  for (const double spacing : {1.0, -37.0, 0x1p18, 0x1p30, 0x1p49, 0x1p60, 0.5}) {
    for (const std::size_t rows : {2, 127, 129, 700}) {
      CAPTURE(spacing, rows);
      std::vector<std::vector<double>> columns(3, std::vector<double>(rows));
      std::vector<exact::Cells> cells{{&spacing, 0}};
      for (std::vector<double>& column : columns) {
        for (double& cell : column) cell = spacing * static_cast<double>(random() % 7) - 2;
        cells.push_back({column.data(), 1});
      }
      std::map<std::array<double, 3>, std::uint32_t> seen;
      exact::Groups expected;
      for (std::uint32_t row = 0; row < rows; ++row) {
        const auto [entry, is_new] =
            seen.try_emplace({columns[0][row], columns[1][row], columns[2][row]},
                             static_cast<std::uint32_t>(seen.size()));
        expected.group_of.push_back(entry->second);
        if (is_new) expected.first_row.push_back(row);
      }
      const exact::Groups groups = exact::group_rows(cells, rows, budget);
      CHECK(groups.group_of == expected.group_of);
      CHECK(groups.first_row == expected.first_row);
    }
  }
}

TEST_CASE("cells come back from their keys, up to the largest that can be packed") {
  const std::vector<double> wide{1 - 0x1p50, 0x1p50 - 1, 0, -1, 12345};
  const std::vector<double> narrow{-3, 4, 0, 1, -2};
  exact::Packing packing;
  REQUIRE(packing.add_field(exact::range_of_cells(narrow)));
  REQUIRE(packing.add_field(exact::range_of_cells(wide)));
  CHECK_FALSE(packing.add_field(exact::range_of_cells(wide)));
  std::vector<exact::RowKey> keys(wide.size());
  packing.pack(0, narrow.data(), keys);
  packing.pack(1, wide.data(), keys);
  CHECK(packing.unpack(0, keys) == narrow);
  CHECK(packing.unpack(1, keys) == wide);
}

TEST_CASE("an index that outgrows its first guess keeps its numbers") {
  constexpr std::uint32_t kKeys = 1000;
  exact::KeyIndex index(60, std::size_t{2} * kKeys, 1);
  std::uint32_t wrong = 0;
  for (std::uint32_t i = 0; i < 2 * kKeys; ++i) {
    const exact::RowKey key = exact::RowKey{i % kKeys} << 40;
    std::uint32_t number = 0;
    index.number({&key, 1}, &number);
    wrong += number != i % kKeys ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(index.distinct().size() == kKeys);
}

}  // namespace
}  // namespace truehit::test
