// The generators of a stream, stepped together in vectors.

template <int kBits, class V>
HWY_INLINE V rotate_left(V v) {
  return hn::RotateRight<64 - kBits>(v);
}

// Xoshiro::next() for as many generators as a vector holds.
template <class V>
HWY_INLINE V next_words(V& s0, V& s1, V& s2, V& s3) {
  const V words = hn::Add(rotate_left<23>(hn::Add(s0, s3)), s0);
  const V s2_mixed = hn::Xor3(hn::ShiftLeft<17>(s1), s2, s0);
  const V s3_mixed = hn::Xor(s3, s1);
  s1 = hn::Xor3(s1, s2, s0);
  s0 = hn::Xor(s0, s3_mixed);
  s2 = s2_mixed;
  s3 = rotate_left<45>(s3_mixed);
  return words;
}

// Calls use(vector, i) for the stream's next `count` words, where i is the place of the vector's
// first. Two vectors of generators are interleaved to hide each other's latency, so the order of
// the calls depends on the CPU.
template <class Use>
HWY_INLINE void for_each_random_words(Stream& stream, std::size_t count, const Use& use) {
  const Tag<std::uint64_t> d;
  stream.words_generated += count;
  auto& [w0, w1, w2, w3] = stream.states;
  for (std::size_t a = 0; a < Stream::kGenerators; a += 2 * hn::Lanes(d)) {
    const std::size_t b = a + hn::Lanes(d);
    auto a0 = hn::Load(d, &w0[a]), a1 = hn::Load(d, &w1[a]);
    auto a2 = hn::Load(d, &w2[a]), a3 = hn::Load(d, &w3[a]);
    auto b0 = hn::Load(d, &w0[b]), b1 = hn::Load(d, &w1[b]);
    auto b2 = hn::Load(d, &w2[b]), b3 = hn::Load(d, &w3[b]);
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < count; i += Stream::kGenerators) {
      use(next_words(a0, a1, a2, a3), i + a);
      use(next_words(b0, b1, b2, b3), i + b);
    }
    const auto save = [&](std::size_t first, auto s0, auto s1, auto s2, auto s3) HWY_ATTR {
      hn::Store(s0, d, &stream.states[0][first]);
      hn::Store(s1, d, &stream.states[1][first]);
      hn::Store(s2, d, &stream.states[2][first]);
      hn::Store(s3, d, &stream.states[3][first]);
    };
    save(a, a0, a1, a2, a3);
    save(b, b0, b1, b2, b3);
  }
}

void generate(Stream& stream, std::uint64_t* words, std::size_t count) {
  for_each_random_words(stream, count, [=](auto random, std::size_t i) HWY_ATTR {
    hn::Store(random, Tag<std::uint64_t>(), words + i);
  });
}

// Fills `room` with a random T for each lane.
template <class T>
const T* random_lanes(const Step& step, const Block& block, std::byte* room) {
  static_assert(std::endian::native == std::endian::little);
  generate(block.streams[step.index], reinterpret_cast<std::uint64_t*>(room),
           block.width * sizeof(T) / 8);
  return reinterpret_cast<const T*>(room);
}

// Calls use(vector, lane) with the same numbers as random_lanes() gives, in any order, while they
// are still in registers.
template <class T, class Use>
HWY_INLINE void for_each_random(const Step& step, const Block& block, const Use& use) {
  const Tag<T> d;
#if HWY_TARGET == HWY_SCALAR
  // A vector of one word cannot be cut into smaller lanes.
  const T* const bits = random_lanes<T>(step, block, block.scratch);
  for (std::size_t lane = 0; lane < block.width; ++lane) use(hn::Set(d, bits[lane]), lane);
#else
  for_each_random_words(block.streams[step.index], block.width * sizeof(T) / 8,
                        [&](auto words, std::size_t i)
                            HWY_ATTR { use(hn::BitCast(d, words), i * (8 / sizeof(T))); });
#endif
}

// The rare lanes that their random bits leave undecided. They are settled afterwards, in the order
// of the lanes, so that each gets the same bits from the spare generator on any CPU.
template <class T>
class Undecided {
 public:
  Undecided(const Step& step, const Block& block)
      : step_(step), block_(block), bits_(reinterpret_cast<T*>(block.scratch)) {}

  template <class Mask, class V>
  HWY_INLINE void note(Mask undecided, V random, std::size_t lane) {
    const Tag<T> d;
    if (HWY_LIKELY(hn::AllFalse(d, undecided))) return;
    hn::Store(random, d, bits_ + lane);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, undecided, reinterpret_cast<std::uint8_t*>(&bits));
    const std::size_t word = lane / kWordLanes;
    if (((words_ >> word) & 1) == 0) lanes_[word] = 0;
    lanes_[word] |= bits << (lane % kWordLanes);
    words_ |= std::uint64_t{1} << word;
  }

  // Calls decide(lane, its random bits, the spare generator) for each live one.
  template <class Decide>
  HWY_INLINE void settle(const Decide& decide) const {
    for (std::uint64_t words = words_; words != 0; words &= words - 1) {
      const std::size_t word = std::countr_zero(words);
      for (std::uint64_t bits = lanes_[word] & block_.live(step_.guard, word); bits != 0;
           bits &= bits - 1) {
        const std::size_t lane = word * kWordLanes + std::countr_zero(bits);
        decide(lane, bits_[lane], block_.streams[step_.index].spare);
      }
    }
  }

 private:
  static_assert(kMaxBlockLanes <= 64 * kWordLanes);

  const Step& step_;
  const Block& block_;
  T* bits_;
  std::uint64_t words_ = 0;  // which of `lanes_` are in use
  std::array<std::uint64_t, kMaxBlockLanes / kWordLanes> lanes_;
};
