// Register allocation: gives each register of a plan its offset in a block's memory.
#include <array>
#include <vector>

#include "engine/methods/sample/plan.h"

namespace truehit::sample {
namespace {

// Most of a 32 KB first-level cache. Random bits and counts need the rest.
constexpr std::size_t kCacheBytes = std::size_t{24} << 10;

// Half of a small second-level cache, for registers that miss the first at any fast width.
constexpr std::size_t kSecondCacheBytes = std::size_t{256} << 10;

// In narrower blocks, the cost of starting each step outweighs that of missing the cache.
constexpr std::size_t kMinFastLanes = 512;

// A loop's last few trials cost as much in any block, and packing soon brings it into the cache.
constexpr std::size_t kMinLoopLanes = 2048;

// A block is made narrower than those only to stay under this size.
constexpr std::size_t kMaxBytes = std::size_t{4} << 20;

// Calls visit(register) for each variable that the step reads or writes. A loop's own registers
// count as used at both ends of the loop, which keeps them live through all passes.
template <class Visit>
void for_each_variable(Plan& plan, Step& step, const Visit& visit) {
  for (Register* where : {&step.a, &step.b, &step.c, &step.guard, &step.out}) {
    if (!where->constant) visit(*where);
  }
  if (step.kind != Step::Kind::kLoop && step.kind != Step::Kind::kEndLoop) return;
  LoopPlan& loop = plan.loops[step.index];
  visit(loop.active);
  visit(loop.origins);
  for (LoopPlan::Link& link : loop.variables) {
    visit(link.inside);
    visit(link.outside);
  }
  for (LoopPlan::Link& link : loop.captures) {
    visit(link.inside);
    if (step.kind == Step::Kind::kLoop) visit(link.outside);
  }
}

struct Slots {
  std::vector<LaneType> types;
  std::vector<std::uint32_t> of_variable;
};

// Linear scan, with a free list for each lane type.
Slots assign_slots(Plan& plan) {
  constexpr std::uint32_t kNone = ~std::uint32_t{0};
  std::vector<std::size_t> last_use(plan.variables);
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    for_each_variable(plan, plan.steps[i], [&](Register where) { last_use[where.offset] = i; });
  }
  Slots slots{.of_variable = std::vector(plan.variables, kNone)};
  std::array<std::vector<std::uint32_t>, kLaneTypes> unused;
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    Step& step = plan.steps[i];
    const auto release = [&](Register where) {
      const std::uint32_t slot = slots.of_variable[where.offset];
      if (slot == kNone || last_use[where.offset] != i) return;
      unused[static_cast<int>(where.type)].push_back(slot);
      last_use[where.offset] = plan.steps.size();
    };
    // Writing over an operand that is read for the last time keeps the cache warm.
    if (step.kind == Step::Kind::kCompute) for_each_variable(plan, step, release);
    for_each_variable(plan, step, [&](Register where) {
      std::uint32_t& slot = slots.of_variable[where.offset];
      if (slot != kNone) return;
      std::vector<std::uint32_t>& free_list = unused[static_cast<int>(where.type)];
      if (free_list.empty()) {
        free_list.push_back(static_cast<std::uint32_t>(slots.types.size()));
        slots.types.push_back(where.type);
      }
      slot = free_list.back();
      free_list.pop_back();
    });
    for_each_variable(plan, step, release);
  }
  return slots;
}

std::size_t block_lanes_for(const std::vector<LaneType>& slots, std::size_t least_fast) {
  std::size_t bits = 0;
  for (const LaneType type : slots) bits += bits_of(type);
  const std::size_t cache =
      kMinFastLanes * bits / 8 <= kCacheBytes ? kCacheBytes : kSecondCacheBytes;
  std::size_t lanes = kMaxBlockLanes;
  while (lanes > least_fast && lanes * bits / 8 > cache) lanes /= 2;
  while (lanes > kWordLanes && lanes * bits / 8 > kMaxBytes) lanes /= 2;
  return lanes;
}

}  // namespace

void allocate_registers(Plan& plan) {
  const Slots slots = assign_slots(plan);
  plan.block_lanes =
      block_lanes_for(slots.types, plan.loops.empty() ? kMinFastLanes : kMinLoopLanes);
  plan.memory_bytes = plan.constants_bytes;
  std::vector<std::uint32_t> offsets;
  offsets.reserve(slots.types.size());
  for (const LaneType type : slots.types) {
    offsets.push_back(static_cast<std::uint32_t>(plan.memory_bytes));
    // The spare vector lets a mask be read past its end, and keeps registers off one cache set.
    plan.memory_bytes += (plan.block_lanes * bits_of(type) / 8 / kVectorBytes + 1) * kVectorBytes;
  }
  for (Step& step : plan.steps) {
    const auto set_offset = [&](Register& where) {
      where.offset = offsets[slots.of_variable[where.offset]];
    };
    // A loop's own registers got their offsets at its kLoop.
    if (step.kind != Step::Kind::kEndLoop) {
      for_each_variable(plan, step, set_offset);
    } else {
      if (!step.a.constant) set_offset(step.a);
      set_offset(step.out);
    }
  }
}

}  // namespace truehit::sample
