#include "engine/methods/sample/work.h"

#include <algorithm>

#include "engine/methods/sample/kernels.h"

namespace truehit::sample {
namespace {

constexpr std::uint64_t kStartCost = 5000;     // of any step
constexpr std::uint64_t kBitCost = 2;          // of each bit of each lane
constexpr std::uint64_t kRandomBitCost = 6;    // the same, for a draw or a count
constexpr std::uint64_t kLoneLaneCost = 6000;  // of a trial, where a kernel takes them one by one
constexpr std::uint64_t kLookUpCost = 2000;    // of a lane, in the ziggurat or a real histogram

bool looks_up_each_lane(const Instruction& source, const Step& step) {
  if (step.kind == Step::Kind::kDraw)
    return source.code == Code::kDraw && source.draw == Draw::kNormal;
  return step.kind == Step::Kind::kCount && step.a.type == LaneType::kReal && !step.a.constant;
}

bool goes_lane_by_lane(const Instruction& source, const Step& step) {
  if (step.kind == Step::Kind::kDraw) {
    return step.out.type == LaneType::kReal && source.draw != Draw::kUniform;
  }
  return step.kernel == find_kernel(KernelName::kScalarOperator, LaneType::kReal);
}

}  // namespace

std::uint64_t counted_picoseconds(const Program& program, const Step& step, const Block& block) {
  const std::uint64_t rolls = std::max<std::size_t>(1, block.dice);
  if (looks_up_each_lane(program[step.source], step)) return kStartCost + block.width * kLookUpCost;
  if (goes_lane_by_lane(program[step.source], step)) {
    return kStartCost + rolls * block.trials * kLoneLaneCost;
  }
  const bool is_plain = step.kind == Step::Kind::kCompute;
  const LaneType type = std::max({step.out.type, step.a.constant ? LaneType::kMask : step.a.type,
                                  is_plain ? LaneType::kMask : LaneType::kInt16});
  return rolls *
         (kStartCost + block.width * bits_of(type) * (is_plain ? kBitCost : kRandomBitCost));
}

}  // namespace truehit::sample
