// Writes the vector sampler's random bits to standard output, without end, for a test battery.
// The streams of two neighbouring seeds, cases, chunks and draws take turns, each with a word from
// every one of its generators. A likeness between any two would show as a pattern in the output.
#include <array>
#include <cstdio>
#include <vector>

#include "engine/methods/sample/kernels.h"

int main() {
  using truehit::sample::Stream;
  struct alignas(truehit::sample::kVectorBytes) Turn {
    std::array<std::uint64_t, Stream::kGenerators> words;
  };
  // What a 16-bit draw takes from its stream in one chunk, before it is seeded anew.
  constexpr std::size_t kChunkTurns = truehit::kChunkTrials * 2 / sizeof(Turn);

  std::array<Stream, 16> streams;
  std::vector<Turn> turns(streams.size() * kChunkTurns);
  for (std::uint64_t chunk = 0;; chunk += 2) {
    for (std::uint32_t i = 0; i < streams.size(); ++i) {
      const char* const case_id = (i & 2) == 0 ? "grid[aim=1]" : "grid[aim=2]";
      streams[i].seed(truehit::stream_key(1 + (i & 1), case_id), chunk + ((i >> 2) & 1), i >> 3);
    }
    for (std::size_t i = 0; i < turns.size(); ++i) {
      generate_words(streams[i % streams.size()], turns[i].words.data(), Stream::kGenerators);
    }
    if (std::fwrite(turns.data(), sizeof(Turn), turns.size(), stdout) != turns.size()) return 0;
  }
}
