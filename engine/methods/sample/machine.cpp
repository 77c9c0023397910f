#include "engine/methods/sample/machine.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/methods/program/evaluate.h"
#include "engine/methods/sample/kernels.h"
#include "engine/methods/sample/loop_lanes.h"
#include "engine/methods/sample/record.h"
#include "engine/methods/sample/work.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/text/error.h"

namespace truehit::sample {
namespace {

// The values that one output may list: a chunk's, unless so many outputs would make that large.
std::size_t most_listed(std::size_t outputs) {
  return std::clamp<std::size_t>(4 * kChunkTrials / std::bit_ceil(outputs), 2048, kChunkTrials);
}

}  // namespace

Machine::Machine(const Program& program, const Plan& plan, const std::atomic<bool>& stop,
                 Observer* observer)
    : program_(program),
      plan_(plan),
      stop_(stop),
      observer_(observer),
      memory_((plan.memory_bytes + kScratchBytes) / kVectorBytes),
      streams_(plan.streams),
      counters_(program.outputs.size(), Counter(most_listed(program.outputs.size()))) {
  auto* const memory = reinterpret_cast<std::byte*>(memory_.data());
  Block& block = top_.block = {.memory = memory,
                               .streams = streams_.data(),
                               .counters = counters_.data(),
                               .tables = plan.tables.data(),
                               .scratch = memory + plan.memory_bytes};
  std::fill_n(block.data<std::uint64_t>(kAllLanes), active_.size(), ~std::uint64_t{0});
  for (const Plan::Constant& constant : plan.constants) {
    with_number_type(constant.where.type, [&]<class T>(T) {
      std::fill_n(block.data<T>(constant.where), kWordLanes, static_cast<T>(constant.value));
    });
  }
}

std::optional<Tally> Machine::roll(StreamKey key, TrialRange range) {
  const std::uint64_t end = range.first + range.count;
  for (first_trial_ = range.first; first_trial_ < end; first_trial_ += plan_.block_lanes) {
    if (first_trial_ % kChunkTrials == 0) {
      for (std::uint32_t i = 0; i < plan_.streams; ++i) {
        streams_[i].seed(key, first_trial_ / kChunkTrials, i);
      }
    }
    roll_block(std::min<std::uint64_t>(plan_.block_lanes, end - first_trial_));
    if (stopped()) return std::nullopt;
    const std::uint64_t next = first_trial_ + plan_.block_lanes;
    if (next % kChunkTrials == 0 || next >= end) {
      for (Counter& counter : counters_) counter.reals().end_batch();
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
    } else if (step.kind == Step::Kind::kRecord) {
      record(step, frame.block, columns_[step.index], first_trial_);
    } else if (observer_ != nullptr) {
      report(step, frame);
    }
  }
}

void Machine::run_loop(std::size_t begin, const Frame& outer) {
  const Step& step = plan_.steps[begin];
  const LoopPlan& loop = plan_.loops[step.index];
  Frame frame{.block = outer.block, .outer = &outer, .loop = &step};
  const Step& end = plan_.steps[loop.end];
  step.kernel(step, frame.block);
  LoopLanes lanes(loop, frame.block);
  static_assert(kMaxWalkSteps < kNoLimit);  // so a loop with no limit never cuts a trial off
  for (; frame.passes < loop.limit && frame.block.trials > 0; ++frame.passes) {
    lanes.pack_if_worth_it();
    frame.origins = lanes.origins();
    run(begin + 1, loop.end, frame);
    if (!spend(loop.pass_steps, step, frame)) return;
    end.kernel(end, frame.block);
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
  block.for_each_live(step.guard, block.data<std::uint64_t>(step.c), [&](std::size_t lane) {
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
