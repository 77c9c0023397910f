// A program as steps that each work on a whole block of trials, one trial to a lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/methods/sample/table.h"

namespace truehit::sample {

// How a register holds one trial's value. Each type holds all values of those before it, so
// std::max() gives the common type of two. A mask has one bit for each trial.
enum class LaneType : std::uint8_t { kMask, kInt16, kInt32, kReal };
inline constexpr std::size_t kLaneTypes = 4;

constexpr std::size_t bits_of(LaneType type) {
  if (type == LaneType::kMask) return 1;
  return type == LaneType::kInt16 ? 16 : type == LaneType::kInt32 ? 32 : 64;
}

// A block's width is a multiple of one word of a mask, which is a multiple of any vector's lanes.
inline constexpr std::size_t kWordLanes = 64;
inline constexpr std::size_t kMaxBlockLanes = 4096;

// The widest vector that a kernel uses, and the alignment of every register.
inline constexpr std::size_t kVectorBytes = 64;

struct Register {
  // The offset in a block's memory. Before register allocation, a variable has its number here.
  std::uint32_t offset = 0;
  LaneType type = LaneType::kMask;
  // A constant number is stored for one word of lanes only. A constant mask is stored in full.
  bool constant = true;

  bool operator==(const Register&) const = default;
};

// Memory starts with these two masks.
inline constexpr Register kNoLanes{0};
inline constexpr Register kAllLanes{kMaxBlockLanes / 8};
inline constexpr std::size_t kMaskConstantsBytes = 2 * kMaxBlockLanes / 8;

struct Step;
struct Block;
using Kernel = void (*)(const Step&, Block&);

struct Step {
  enum class Kind : std::uint8_t {
    kCompute,  // out = kernel(a, b, c). `out` may be an operand's register.
    kDraw,     // out = kernel(a, b), from stream `index`
    kCount,    // the kernel adds a to the counts of output `index`, where `guard` holds
    kRecord,   // in place of a kCount: copies a to the column of output `index`
    kSkip,     // passes over the next `index` steps if `guard` holds for no trial
    kCheck,    // tests `source` on a and b, where `guard` and the mask c hold
    kReport,   // tells the observer that `source` drew c from a and b
    kOutput,   // tells the observer that output `index` is c
    kLoop,     // runs Plan::loops[index] for the trials of the mask a
    kEndLoop,  // the trials of the mask a make another pass
  };

  Kind kind = Kind::kCompute;
  Operator op = Operator::kAdd;  // for KernelName::kScalarOperator
  std::uint32_t index = 0;
  ValueId source = kFalse;  // the instruction of a draw, a check, a report or a loop
  std::uint32_t table = 0;  // in Plan::tables, for a kernel that has one
  Kernel kernel = nullptr;
  Register out;
  Register a;
  Register b;
  Register c;
  Register guard = kAllLanes;

  bool has_kernel() const {
    return kind == Kind::kCompute || kind == Kind::kDraw || kind == Kind::kCount;
  }
};

// A loop's body has registers of its own for all that it reads, so that it can pack its lanes.
struct LoopPlan {
  struct Link {
    Register outside;
    Register inside;
  };

  std::size_t end = 0;  // the kEndLoop step
  std::uint32_t limit = 0;
  std::size_t pass_steps = 0;   // what a pass counts against the limit on steps; at least 1
  std::size_t pass_bits = 0;    // about what a pass costs, in bits written for each lane
  Register active;              // the trials still in the loop
  Register origins;             // once packed, each lane's lane outside the loop
  std::vector<Link> captures;   // copied in at the start
  std::vector<Link> variables;  // copied out at the end
};

struct Plan {
  struct Constant {
    Register where;
    double value = 0;
  };

  std::vector<Step> steps;
  std::vector<LoopPlan> loops;
  std::vector<Constant> constants;
  std::vector<Table> tables;
  std::size_t constants_bytes = kMaskConstantsBytes;
  std::uint32_t variables = 0;
  std::uint32_t streams = 0;

  // Set by allocate_registers().
  std::size_t block_lanes = 0;
  std::size_t memory_bytes = 0;
};

// A program that makes Draws::kAll also gets the steps that an observer needs.
Plan make_plan(const Program& program);

// The last stage of make_plan(). Registers whose live ranges do not overlap share a slot. The block
// is as wide as keeps all slots in a small cache, which depends on the plan and never on the CPU.
void allocate_registers(Plan& plan);

}  // namespace truehit::sample
