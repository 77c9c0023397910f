#include "engine/commands/run/checkpoint/checkpoint.h"

#include <cmath>
#include <filesystem>
#include <numeric>
#include <vector>

#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::checkpoint {
namespace {

const Header kHeader{{{1, 2, 3, 4, 5, 6, 7}},
                     "1.2.3",
                     8,
                     {{"rule", 9, {{"x", "shares", {{"a", 4}}}}}},
                     {"a warning"}};

Tally counting_tally(std::size_t trials) {
  std::vector<double> values(trials);
  std::iota(values.begin(), values.end(), -3.0);
  Tally tally{.trials = trials, .cut_off = 1, .outputs = {{}, {}}};
  tally.outputs[1].add(values);
  return tally;
}

}  // namespace

TEST_CASE("the checksum has the published check value of CRC-64/XZ") {
  CHECK(checksum("123456789") == 0x995dc9bbdf1939fa);
}

TEST_CASE("a record gives back its tally, with wide bins too") {
  const Tally tally = counting_tally(GENERATE(1, 50, 20000));
  CHECK(read_record(record_bytes({7, 1}, tally)).tally == tally);
}

TEST_CASE("a record keeps bare bins apart from cells, and refuses a cell that is too wide") {
  Tally tally = counting_tally(5);
  tally.outputs[1].histogram = Histogram({{-4, 2}}, 4, {{-1, -1, 1}, {1, 1.001, 2}});
  CHECK(read_record(record_bytes({}, tally)).tally == tally);
  tally.outputs[1].histogram = Histogram({{-4, 2}}, 4, {{-1, -1, 1}, {1, 1.01, 2}});
  CHECK_THROWS_AS(read_record(record_bytes({}, tally)), InputError);
}

TEST_CASE("a record holds a cell in at most 16 bytes, whatever its sign and size") {
  std::vector<double> values{-1.7e308, -5e-324, 0, 5e-324, 1.7e308};
  for (int i = 0; i < 20'000; ++i) values.push_back(std::sinh(3 * std::sin(i)));
  Tally tally{.trials = values.size(), .outputs = {{}}};
  tally.outputs[0].add(values);
  const std::string bytes = record_bytes({}, tally);
  CHECK(read_record(bytes).tally == tally);
  CHECK(bytes.size() < 16 * tally.outputs[0].histogram.cells().size());
}

TEST_CASE("a cut or a flipped bit anywhere loses the records from there on, and no others") {
  const std::string header = header_bytes(kHeader);
  const std::string first = header + record_bytes({0, 0}, counting_tally(2));
  const std::string whole = first + record_bytes({1, 0}, counting_tally(3));
  CHECK(read_contents(whole + std::string(64, '\0')).sound_bytes == whole.size());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const std::size_t kept = at < first.size() ? 0 : 1;
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    if (at < header.size()) {
      REQUIRE_THROWS_AS(read_contents(damaged), InputError);
    } else {
      REQUIRE(read_contents(whole.substr(0, at)).records.size() == kept);
      REQUIRE(read_contents(damaged).records.size() == kept);
    }
  }
}

TEST_CASE("a tally whose counts do not add up is refused, whatever its checksum") {
  Tally tally = counting_tally(5);
  tally.outputs[1].histogram = Histogram({{1, 4}});
  CHECK_THROWS_AS(read_record(record_bytes({}, tally)), InputError);
}

TEST_CASE("a header comes back as it was written, and a later format is refused") {
  std::string bytes = header_bytes(kHeader);
  CHECK(header_bytes(read_contents(bytes).header) == bytes);
  bytes[bytes.find('\n') + 1] = 99;
  CHECK_THROWS_WITH(read_contents(bytes), ContainsSubstring("format 99"));
}

TEST_CASE("a file that was torn in its header starts afresh") {
  const test::TempDir folder;
  const std::string header = header_bytes(kHeader);
  for (std::size_t size = 0; size < header.size(); ++size) {
    const auto path = folder.write("saved", header.substr(0, size));
    const Checkpoint saved(path, kHeader);
    REQUIRE(test::read_file(path) == header);
  }
}

TEST_CASE("what is no checkpoint is refused and kept") {
  const test::TempDir folder;
  const auto path = folder.write("notes", "my notes");
  CHECK_THROWS_WITH(Checkpoint(path, kHeader), ContainsSubstring("not a checkpoint"));
  CHECK(test::read_file(path) == "my notes");
  CHECK_THROWS_WITH(Checkpoint(folder.path(), kHeader), ContainsSubstring("not an ordinary file"));
}

TEST_CASE("a checkpoint stays small, and its run's alone, however often a step is saved") {
  const test::TempDir folder;
  const auto path = folder.path() / "saved";
  const Tally large = counting_tally(10000);
  {
    Checkpoint saved(path, kHeader);
    saved.save({0, 0}, counting_tally(3));
    CHECK_THROWS_WITH(Checkpoint(path, kHeader), ContainsSubstring("another run is using"));
    for (int i = 0; i < 40; ++i) saved.save({1, 0}, large);  // 6.4 MB in all
    CHECK(std::filesystem::file_size(path) < 1'600'000);
    CHECK_THROWS_WITH(Checkpoint(path, kHeader), ContainsSubstring("another run is using"));
  }
  Checkpoint saved(path, kHeader);
  CHECK(saved.drop_damaged_end() == 0);
  CHECK(saved.find({0, 0}).tally == counting_tally(3));
  CHECK(saved.find({1, 0}).tally == large);
  CHECK(saved.find({1, 1}).tally.trials == 0);
}

}  // namespace truehit::checkpoint
