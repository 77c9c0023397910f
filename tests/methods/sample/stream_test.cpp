#include "engine/methods/sample/stream.h"

#include <set>
#include <vector>

#include "engine/methods/sample/kernels.h"
#include "tests/methods/sample/scalar_stream.h"
#include "tests/methods/sample/targets.h"

namespace truehit::sample {
namespace {

// Outputs of the authors' C programs, as the tests of the rand_xoshiro crate list them.
TEST_CASE("the generators give their published outputs") {
  Xoshiro xoshiro{{1, 2, 3, 4}};
  for (const std::uint64_t expected :
       {41943041ULL, 58720359ULL, 3588806011781223ULL, 3591011842654386ULL, 9228616714210784205ULL,
        9973669472204895162ULL, 14011001112246962877ULL, 12406186145184390807ULL,
        15849039046786891736ULL, 10450023813501588000ULL}) {
    CHECK(xoshiro.next() == expected);
  }
  CHECK(split_mix(1477776061723855037, 0) == 1985237415132408290ULL);
  CHECK(split_mix(1477776061723855037, 1) == 2979275885539914483ULL);
  CHECK(split_mix(1477776061723855037, 2) == 13511426838097143398ULL);
}

TEST_CASE("the vector generator is sixteen scalar ones taking turns") {
  const auto expected = test::ScalarStream({7, 9}).next<std::uint64_t>(160);
  test::on_each_target([&] {
    Stream stream;
    stream.seed({7, 9}, 0, 0);
    alignas(kVectorBytes) std::array<std::uint64_t, 160> words{};
    generate_words(stream, words.data(), 48);
    generate_words(stream, words.data() + 48, 112);
    CHECK(std::vector(words.begin(), words.end()) == expected);
  });
}

TEST_CASE("neighbouring seeds, cases, chunks and draws share no state") {
  std::set<std::uint64_t> words;
  for (std::uint32_t i = 0; i < 256; ++i) {
    Stream stream;
    stream.seed({i & 3, (i >> 2) & 3}, (i >> 4) & 3, (i >> 6) * 21);
    for (const auto& row : stream.states) words.insert(row.begin(), row.end());
    words.insert(stream.spare.state.begin(), stream.spare.state.end());
  }
  CHECK(words.size() == std::size_t{256} * 68);
}

// From the state {0, 0, 0, s}, the next output is s rotated left by 23.
Xoshiro about_to_give(std::uint64_t word) {
  return {{0, 0, 0, std::rotr(word, 23)}};
}

TEST_CASE("a chance of 1e-15 is resolved to a part in a billion") {
  // The first 16 bits were all 0, and the rest decide: 1e-15 * 2^80 is 1208925819.6.
  CHECK(about_to_give(1208925818).chance(1e-15 * 0x1p16));
  CHECK_FALSE(about_to_give(1208925820).chance(1e-15 * 0x1p16));
}

}  // namespace
}  // namespace truehit::sample
