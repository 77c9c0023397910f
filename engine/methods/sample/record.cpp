#include "engine/methods/sample/record.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace truehit::sample {
namespace {

constexpr auto kBitsOfByte = [] {
  std::array<std::array<bool, 8>, 256> bits{};
  for (std::size_t byte = 0; byte < bits.size(); ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) bits[byte][bit] = (byte >> bit & 1) != 0;
  }
  return bits;
}();

// Writes `count` bools, from the bits that byte_at() gives eight at a time.
template <class ByteAt>
void unpack_bits(bool* out, std::size_t count, const ByteAt& byte_at) {
  const std::size_t whole = count / 8;
  for (std::size_t i = 0; i < whole; ++i) std::memcpy(out + 8 * i, &kBitsOfByte[byte_at(i)], 8);
  if (count % 8 != 0) std::memcpy(out + 8 * whole, &kBitsOfByte[byte_at(whole)], count % 8);
}

// In runs of a fixed length, which the compiler makes vectors of. Adding 0 turns -0 into 0.
template <class Lane, class T>
void convert_lanes(const Lane* __restrict lanes, std::size_t count, T* __restrict out) {
  constexpr std::size_t kRun = 8;
  const auto converted = [](Lane value) {
    if constexpr (std::is_floating_point_v<Lane>) value += 0;
    return static_cast<T>(value);
  };
  std::size_t lane = 0;
  for (; lane + kRun <= count; lane += kRun) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kRun; ++i) out[lane + i] = converted(lanes[lane + i]);
  }
  for (; lane < count; ++lane) out[lane] = converted(lanes[lane]);
}

// A lane whose guard fails holds a stale value, which may not even fit T.
template <class T>
void record_values(const Step& step, const Block& block, T* out) {
  const std::size_t count = block.trials;
  const auto* const guard = block.data<std::uint8_t>(step.guard);
  if (step.a.type == LaneType::kMask) {
    const auto* const bits = block.data<std::uint8_t>(step.a);
    if constexpr (std::is_same_v<T, bool>) {
      return unpack_bits(out, count, [&](std::size_t i) { return bits[i] & guard[i]; });
    }
  } else if (!step.a.constant && step.guard == kAllLanes) {
    return with_number_type(step.a.type, [&]<class Lane>(Lane) {
      convert_lanes(block.data<Lane>(step.a), count, out);
    });
  }
  std::fill_n(out, count, T{});
  block.for_each_live(step.guard, [&](std::size_t lane) {
    out[lane] = static_cast<T>(block.value(step.a, lane) + 0.0);
  });
}

}  // namespace

void record(const Step& step, const Block& block, const TrialColumn& column, std::uint64_t first) {
  std::visit([&](auto* values) { record_values(step, block, values + first); }, column.values);
  if (column.absent == nullptr) return;
  const auto* const guard = block.data<std::uint8_t>(step.guard);
  unpack_bits(column.absent + first, block.trials, [&](std::size_t i) { return guard[i] ^ 0xFF; });
}

}  // namespace truehit::sample
