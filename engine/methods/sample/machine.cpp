#include "engine/methods/sample/machine.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "engine/methods/program/evaluate.h"
#include "engine/methods/sample/kernels.h"
#include "engine/methods/sample/work.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/text/error.h"

namespace truehit::sample {
namespace {

// The number of trials whose values are listed before being tallied: a chunk, unless there are so
// many outputs that the lists would be large.
std::uint64_t batch_trials(std::size_t outputs) {
  constexpr std::uint64_t kMaxListed = 4 * kChunkTrials;
  return std::clamp<std::uint64_t>(kMaxListed / std::bit_ceil(outputs), kMaxBlockLanes,
                                   kChunkTrials);
}

// Packing costs a few passes of a small body, so it must narrow the block by at least this factor.
constexpr std::size_t kPackingGain = 6;

void copy_lanes(const Block& block, Register from, Register to) {
  std::memcpy(block.data<std::byte>(to), block.data<std::byte>(from),
              block.width * bits_of(from.type) / 8);
}

// Sets lane to_lane(i) of `to` to lane from_lane(i) of `from`, for each i below `count` in turn.
template <class FromLane, class ToLane>
void move_lanes(const Block& block, Register from, Register to, std::size_t count,
                const FromLane& from_lane, const ToLane& to_lane) {
  if (from.type != LaneType::kMask) {
    return with_number_type(from.type, [&]<class T>(T) {
      const T* const source = block.data<T>(from);
      T* const target = block.data<T>(to);
      for (std::size_t i = 0; i < count; ++i) target[to_lane(i)] = source[from_lane(i)];
    });
  }
  const auto* const source = block.data<std::uint64_t>(from);
  auto* const target = block.data<std::uint64_t>(to);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bit =
        (source[from_lane(i) / kWordLanes] >> (from_lane(i) % kWordLanes)) & 1;
    std::uint64_t& word = target[to_lane(i) / kWordLanes];
    const std::size_t shift = to_lane(i) % kWordLanes;
    word = (word & ~(std::uint64_t{1} << shift)) | (bit << shift);
  }
}

constexpr auto kSameLane = [](std::size_t lane) { return lane; };

// Moves a loop's unfinished trials into its first lanes, so that finished ones cost nothing.
class LoopLanes {
 public:
  // Starts the loop with the live lanes of `block`, which it then keeps up to date.
  LoopLanes(const LoopPlan& loop, Register guard, Block& block) : loop_(loop), block_(block) {
    keep(guard);
    if (block_.trials == 0) return;
    for (const LoopPlan::Link& link : loop.captures) copy_lanes(block, link.outside, link.inside);
  }

  // For each lane, its lane outside the loop, or null until the first packing.
  const std::int16_t* origins() const {
    return packed_ == 0 ? nullptr : block_.data<std::int16_t>(loop_.origins);
  }

  // Takes out of the loop the trials for which `again` is false.
  void keep(Register again) {
    auto* const active = block_.data<std::uint64_t>(loop_.active);
    const std::size_t words = block_.words();
    for (std::size_t word = 0; word < words; ++word) active[word] = block_.live(again, word);
    block_.active = active;
    block_.trials = count_bits(active, words);
  }

  // Packs the active lanes, if few enough are left to repay the cost.
  void pack_if_sparse() {
    if (block_.width == kWordLanes || block_.trials * kPackingGain > block_.width) return;
    copy_out();
    std::array<std::uint16_t, kMaxBlockLanes / kPackingGain> kept;
    std::size_t count = 0;
    block_.for_each_live(
        kAllLanes, [&](std::size_t lane) { kept[count++] = static_cast<std::uint16_t>(lane); });
    // Lanes only move down, so packing in place overwrites nothing that is still needed.
    const auto pack = [&](Register where) {
      move_lanes(
          block_, where, where, count, [&](std::size_t i) -> std::size_t { return kept[i]; },
          kSameLane);
    };
    for (const LoopPlan::Link& link : loop_.variables) pack(link.inside);
    for (const LoopPlan::Link& link : loop_.captures) pack(link.inside);
    if (packed_ == 0) {
      std::memcpy(block_.data<std::byte>(loop_.origins), kept.data(), count * sizeof(kept[0]));
    } else {
      pack(loop_.origins);
    }
    packed_ = count;
    block_.activate_first(count, block_.data<std::uint64_t>(loop_.active));
  }

  // Copies the variables out to the lanes that they came from.
  void copy_out() const {
    const std::int16_t* const lanes = origins();
    for (const LoopPlan::Link& link : loop_.variables) {
      if (lanes == nullptr) {
        copy_lanes(block_, link.inside, link.outside);
      } else {
        move_lanes(block_, link.inside, link.outside, packed_, kSameLane,
                   [&](std::size_t i) -> std::size_t { return lanes[i]; });
      }
    }
  }

 private:
  const LoopPlan& loop_;
  Block& block_;
  std::size_t packed_ = 0;  // the lanes in use since the last packing, if there was one
};

}  // namespace

Machine::Machine(const Program& program, const Plan& plan, const std::atomic<bool>& stop,
                 Observer* observer)
    : program_(program),
      plan_(plan),
      stop_(stop),
      observer_(observer),
      memory_((plan.memory_bytes + kRandomBytes) / kVectorBytes),
      streams_(plan.streams),
      counters_(program.outputs.size()) {
  auto* const memory = reinterpret_cast<std::byte*>(memory_.data());
  Block& block = top_.block = {.memory = memory,
                               .streams = streams_.data(),
                               .counters = counters_.data(),
                               .random_bits = memory + plan.memory_bytes};
  std::fill_n(block.data<std::uint64_t>(kAllLanes), active_.size(), ~std::uint64_t{0});
  for (const Plan::Constant& constant : plan.constants) {
    with_number_type(constant.where.type, [&]<class T>(T) {
      std::fill_n(block.data<T>(constant.where), kWordLanes, static_cast<T>(constant.value));
    });
  }
}

std::optional<Tally> Machine::roll(StreamKey key, TrialRange range) {
  const std::uint64_t end = range.first + range.count;
  const std::uint64_t batch = batch_trials(counters_.size());
  for (first_trial_ = range.first; first_trial_ < end; first_trial_ += plan_.block_lanes) {
    if (first_trial_ % kChunkTrials == 0) {
      for (std::uint32_t i = 0; i < plan_.streams; ++i) {
        streams_[i].seed(key, first_trial_ / kChunkTrials, i);
      }
    }
    roll_block(std::min<std::uint64_t>(plan_.block_lanes, end - first_trial_));
    if (stopped()) return std::nullopt;
    const std::uint64_t next = first_trial_ + plan_.block_lanes;
    if ((next & (batch - 1)) == 0 || next >= end) {
      for (Counter& counter : counters_) counter.end_batch();
    }
  }
  tally_.trials = range.count;
  tally_.outputs.reserve(counters_.size());
  for (Counter& counter : counters_) tally_.outputs.push_back(counter.finish());
  return std::move(tally_);
}

std::optional<double> Machine::counted_seconds(StreamKey key, std::uint64_t trials) {
  work_ = 0;
  if (!roll(key, {0, trials})) return std::nullopt;
  return static_cast<double>(work_.value_or(0)) * 1e-12;
}

std::uint64_t Machine::words_generated() const {
  std::uint64_t words = 0;
  for (const Stream& stream : streams_) words += stream.words_generated;
  return words;
}

void Machine::roll_block(std::size_t trials) {
  top_.block.activate_first(trials, active_.data());
  steps_taken_ = 0;
  run(0, plan_.steps.size(), top_);
  if (std::exchange(any_cut_off_, false)) {
    tally_.cut_off += count_bits(cut_off_.data(), cut_off_.size());
    cut_off_ = {};
  }
}

void Machine::run(std::size_t first, std::size_t end, Frame& frame) {
  const Step* const steps = plan_.steps.data();
  for (std::size_t i = first; i < end; ++i) {
    const Step& step = steps[i];
    if (step.has_kernel()) {
      step.kernel(step, frame.block);
      if (work_) *work_ += counted_picoseconds(program_, step, frame.block);
      if (frame.block.dice > 0 && !spend(std::exchange(frame.block.dice, 0), step, frame)) return;
    } else if (step.kind == Step::Kind::kSkip) {
      if (!frame.block.any_live(step.guard)) i += step.index;
    } else if (step.kind == Step::Kind::kCheck) {
      check(step, frame);
    } else if (step.kind == Step::Kind::kLoop) {
      run_loop(i, frame);
      if (stopped()) return;
      i = plan_.loops[step.index].end;
    } else if (observer_ != nullptr) {
      report(step, frame);
    }
  }
}

void Machine::run_loop(std::size_t begin, const Frame& outer) {
  const Step& step = plan_.steps[begin];
  const LoopPlan& loop = plan_.loops[step.index];
  Frame frame{.block = outer.block, .outer = &outer, .loop = &step};
  LoopLanes lanes(loop, step.guard, frame.block);
  static_assert(kMaxWalkSteps < kNoLimit);  // so a loop with no limit never cuts a trial off
  for (; frame.passes < loop.limit && frame.block.trials > 0; ++frame.passes) {
    lanes.pack_if_sparse();
    frame.origins = lanes.origins();
    run(begin + 1, loop.end, frame);
    if (!spend(loop.pass_steps, step, frame)) return;
    lanes.keep(plan_.steps[loop.end].a);
  }
  lanes.copy_out();
  if (frame.block.trials == 0) return;
  any_cut_off_ = true;
  frame.block.for_each_live(kAllLanes, [&](std::size_t lane) {
    const std::size_t top = top_level_lane(frame, lane);
    cut_off_[top / kWordLanes] |= std::uint64_t{1} << (top % kWordLanes);
    if (observer_ != nullptr) observer_->cut_off(first_trial_ + top);
  });
}

// Counts dice and loop passes against the limit on steps. Returns false once told to stop. The
// trials of a block share the count, and which trials those are depends only on the plan.
bool Machine::spend(std::size_t steps, const Step& step, const Frame& frame) {
  steps_taken_ += steps;
  if (steps_taken_ > kMaxWalkSteps) throw past_limit_error(step, frame);
  return !stopped();
}

// Blames the running loop that has made the most passes, if that has no limit.
TrialError Machine::past_limit_error(const Step& step, const Frame& frame) const {
  const Frame* longest = &frame;
  for (const Frame* level = &frame; level != nullptr; level = level->outer) {
    if (level->passes > longest->passes) longest = level;
  }
  const Rule& rule = *program_.rule;
  if (longest->loop != nullptr && plan_.loops[longest->loop->index].limit == kNoLimit) {
    return endless_loop_error(rule, program_[longest->loop->source].at, longest->passes);
  }
  return TrialError(too_many_steps_error(rule, program_[step.source].at).diagnostics());
}

void Machine::check(const Step& step, const Frame& frame) const {
  const Block& block = frame.block;
  const Instruction& instruction = program_[step.source];
  block.for_each_live(step.c, [&](std::size_t lane) {
    if (!block.is_live(step.guard, lane)) return;
    const double a = block.value(step.a, lane);
    const double b = block.value(step.b, lane);
    if (!fails(program_, instruction, a, b)) return;
    if (observer_ != nullptr) observer_->failed(first_trial_ + top_level_lane(frame, lane));
    throw trial_error(program_, instruction, a, b);
  });
}

void Machine::report(const Step& step, const Frame& frame) const {
  const Block& block = frame.block;
  block.for_each_live(step.guard, [&](std::size_t lane) {
    const std::uint64_t trial = first_trial_ + top_level_lane(frame, lane);
    const double value = block.value(step.c, lane);
    if (step.kind == Step::Kind::kOutput) return observer_->output(trial, step.index, value);
    observer_->drew(trial, program_[step.source].at, block.value(step.a, lane),
                    block.value(step.b, lane), value);
  });
}

std::size_t Machine::top_level_lane(const Frame& frame, std::size_t lane) {
  for (const Frame* level = &frame; level != nullptr; level = level->outer) {
    if (level->origins != nullptr) lane = level->origins[lane];
  }
  return lane;
}

}  // namespace truehit::sample
