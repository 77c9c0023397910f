// Vector access to registers. Like the other -inl.h files, this has no include guard: kernels.cpp
// reads it once for each instruction set.

template <class T>
using Tag = hn::CappedTag<T, kVectorBytes / sizeof(T)>;

// Where a vector starts in a block. Kernels go a word of lanes at a time, unrolled within it.
struct At {
  std::size_t word;
  std::size_t offset;

  std::size_t lane() const { return word * kWordLanes + offset; }
};

// Reads a register a vector at a time. A constant is always read from its first lanes, which costs
// less than having a kernel for each mix of constant and varying operands.
template <class T>
class Reader {
 public:
  Reader(const Block& block, Register where)
      : data_(block.data<T>(where)), lane_mask_(where.constant ? 0 : ~std::size_t{0}) {}

  template <class D>
  HWY_INLINE auto load(D d, At at) const {
    return hn::Load(d, data_ + ((at.word * kWordLanes) & lane_mask_) + at.offset);
  }

  template <class D>
  HWY_INLINE auto load(D d, std::size_t lane) const {
    return hn::Load(d, data_ + (lane & lane_mask_));
  }

  T operator[](std::size_t lane) const { return data_[lane & lane_mask_]; }

 private:
  const T* data_;
  std::size_t lane_mask_;
};

// Calls use(read_a, read_b), where read(at) gives a vector of its register. In 16-bit lanes, which
// most steps have, a constant stays in the CPU's registers. That takes four copies of the code.
template <class D, class Use>
HWY_INLINE void with_vectors_of(D d, const Block& block, Register a, Register b, const Use& use) {
  using T = hn::TFromD<D>;
  const auto any = [&](Register where) HWY_ATTR {
    return [d, reader = Reader<T>(block, where)](At at) HWY_ATTR { return reader.load(d, at); };
  };
  if constexpr (sizeof(T) == 2) {
    const auto constant = [&](Register where) HWY_ATTR {
      return [d, value = *block.data<T>(where)](At) HWY_ATTR { return hn::Set(d, value); };
    };
    if (a.constant && b.constant) return use(constant(a), constant(b));
    if (a.constant) return use(constant(a), any(b));
    if (b.constant) return use(any(a), constant(b));
  }
  use(any(a), any(b));
}

// Calls visit(at) for each vector of a word of lanes.
template <class D, class Visit>
HWY_INLINE void for_each_vector(D d, std::size_t word, const Visit& visit) {
  HWY_UNROLL(4)
  for (std::size_t offset = 0; offset < kWordLanes; offset += hn::Lanes(d)) visit(At{word, offset});
}

template <class D>
HWY_INLINE auto load_mask(D d, const std::uint64_t* words, At at) {
  const auto* const bits = reinterpret_cast<const std::uint8_t*>(words + at.word) + at.offset / 8;
  if (hn::Lanes(d) >= 8) return hn::LoadMaskBits(d, bits);
  // Only doubles and 32-bit numbers come so few to a vector.
  const hn::RebindToUnsigned<D> du;
  using U = hn::TFromD<decltype(du)>;
  constexpr std::size_t kBits = 8 * sizeof(U);
  alignas(kVectorBytes) static constexpr auto kLaneBits = [] {
    std::array<U, kBits> each{};
    for (std::size_t i = 0; i < kBits; ++i) each[i] = static_cast<U>(U{1} << i);
    return each;
  }();
  const auto part = static_cast<U>(words[at.word] >> (at.offset / kBits * kBits));
  return hn::RebindMask(
      d, hn::TestBit(hn::Set(du, part), hn::Load(du, &kLaneBits[at.offset % kBits])));
}

// Writes one vector's bits of a mask, and leaves the others.
template <class D, class Mask>
HWY_INLINE void store_mask(D d, Mask mask, std::uint64_t* words, std::size_t lane) {
  auto* const byte = reinterpret_cast<std::uint8_t*>(words) + lane / 8;
  if (hn::Lanes(d) >= 8) return void(hn::StoreMaskBits(d, mask, byte));
  std::uint8_t bits[8];
  hn::StoreMaskBits(d, mask, bits);
  const unsigned own = ((1U << (hn::Lanes(d) % 8)) - 1) << (lane % 8);
  *byte = static_cast<std::uint8_t>((*byte & ~own) | (bits[0] << (lane % 8)));
}

// The bits of test(at) for a word of lanes.
template <class D, class Test>
HWY_INLINE std::uint64_t mask_word(D d, std::size_t word, const Test& test) {
  std::uint64_t all = 0;
  HWY_UNROLL(16)
  for (std::size_t offset = 0; offset < kWordLanes; offset += hn::Lanes(d)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, test(At{word, offset}), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << offset;
  }
  return all;
}

// Fills the mask `out` with test(at) for each vector of the block, in order.
template <class D, class Test>
HWY_INLINE void write_mask(D d, const Block& block, Register out, const Test& test) {
  auto* const mask = block.data<std::uint64_t>(out);
  for (std::size_t word = 0, words = block.words(); word < words; ++word) {
    if (hn::Lanes(d) < 8) {
      mask[word] = mask_word(d, word, test);
      continue;
    }
    for_each_vector(d, word, [&](At at) HWY_ATTR {
      hn::StoreMaskBits(d, test(at), reinterpret_cast<std::uint8_t*>(mask + word) + at.offset / 8);
    });
  }
}

// Fills the register `out` with compute(at) for each vector of the block.
template <class D, class Compute>
HWY_INLINE void write_numbers(D d, const Block& block, Register out, const Compute& compute) {
  auto* const numbers = block.data<hn::TFromD<D>>(out);
  for (std::size_t word = 0, words = block.words(); word < words; ++word) {
    for_each_vector(d, word,
                    [&](At at) HWY_ATTR { hn::Store(compute(at), d, numbers + at.lane()); });
  }
}
