#include "engine/commands/run/checkpoint/checkpoint.h"

#include <filesystem>
#include <numeric>
#include <vector>

#include "engine/text/error.h"
#include "engine/text/files.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::checkpoint {
namespace {

constexpr Fingerprint kPrint{{1, 2, 3, 4, 5, 6, 7}};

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
  CHECK(read_record(record_bytes({7, 1}, tally)) == tally);
}

TEST_CASE("a cut or a flipped bit anywhere loses the records from there on, and no others") {
  const std::string header = header_bytes(kPrint);
  const std::string first = header + record_bytes({0, 0}, counting_tally(2));
  const std::string whole = first + record_bytes({1, 0}, counting_tally(3));
  CHECK(read_contents(whole + std::string(64, '\0'), kPrint).sound_bytes == whole.size());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const std::size_t kept = at < first.size() ? 0 : 1;
    REQUIRE(read_contents(whole.substr(0, at), kPrint).records.size() == kept);
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    if (at < header.size()) {
      REQUIRE_THROWS_AS(read_contents(damaged, kPrint), InputError);
    } else {
      REQUIRE(read_contents(damaged, kPrint).records.size() == kept);
    }
  }
}

TEST_CASE("a tally whose counts do not add up is refused, whatever its checksum") {
  Tally tally = counting_tally(5);
  tally.outputs[1].histogram = Histogram({{1, 4}});
  CHECK_THROWS_AS(read_record(record_bytes({}, tally)), InputError);
}

TEST_CASE("another release's checkpoint is refused") {
  Fingerprint other = kPrint;
  ++other.sums[Fingerprint::kRelease];
  CHECK_THROWS_WITH(read_contents(header_bytes(other), kPrint), ContainsSubstring("the release"));
  std::string later = header_bytes(kPrint);
  later[later.find('\n') + 1] = 2;
  CHECK_THROWS_WITH(read_contents(later, kPrint), ContainsSubstring("format 2"));
}

TEST_CASE("what is no checkpoint is refused and kept") {
  const test::TempDir folder;
  const auto path = folder.write("notes", "my notes");
  CHECK_THROWS_WITH(Checkpoint(path, kPrint), ContainsSubstring("not a checkpoint"));
  CHECK(read_bytes(path, {100, "a test"}) == "my notes");
  CHECK_THROWS_WITH(Checkpoint(folder.path(), kPrint), ContainsSubstring("not an ordinary file"));
}

TEST_CASE("a checkpoint stays small, and its run's alone, however often a step is saved") {
  const test::TempDir folder;
  const auto path = folder.path() / "saved";
  const Tally large = counting_tally(10000);
  {
    Checkpoint saved(path, kPrint);
    saved.save({0, 0}, counting_tally(3));
    CHECK_THROWS_WITH(Checkpoint(path, kPrint), ContainsSubstring("another run is using"));
    for (int i = 0; i < 40; ++i) saved.save({1, 0}, large);  // 6.4 MB in all
    CHECK(std::filesystem::file_size(path) < 1'600'000);
    CHECK_THROWS_WITH(Checkpoint(path, kPrint), ContainsSubstring("another run is using"));
  }
  Checkpoint saved(path, kPrint);
  CHECK(saved.dropped_bytes() == 0);
  CHECK(saved.find({0, 0}) == counting_tally(3));
  CHECK(saved.find({1, 0}) == large);
  CHECK(saved.find({1, 1}).trials == 0);
}

}  // namespace truehit::checkpoint
