// The random numbers of a case's first draw in its first chunk, made without vectors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "engine/methods/sample/stream.h"

namespace truehit::test {

class ScalarStream {
 public:
  explicit ScalarStream(StreamKey key) {
    sample::Stream stream;
    stream.seed(key, 0, 0);
    for (std::size_t i = 0; i < 4 * generators_.size(); ++i) {
      generators_[i / 4].state[i % 4] = stream.states[i % 4][i / 4];
    }
    spare_ = stream.spare;
  }

  // The next `count` numbers, which must take a whole turn of the generators.
  template <class T>
  std::vector<T> next(std::size_t count) {
    std::vector<std::uint64_t> words(count * sizeof(T) / 8);
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = generators_[i % generators_.size()].next();
    }
    std::vector<T> numbers(count);
    std::memcpy(numbers.data(), words.data(), count * sizeof(T));
    return numbers;
  }

  sample::Xoshiro& spare() { return spare_; }

 private:
  std::array<sample::Xoshiro, sample::Stream::kGenerators> generators_;
  sample::Xoshiro spare_;
};

}  // namespace truehit::test
