// The register machine that runs a plan over blocks of trials, on one thread.
#pragma once

#include <array>
#include <atomic>
#include <boost/align/aligned_allocator_adaptor.hpp>
#include <optional>
#include <span>
#include <vector>

#include "engine/methods/sample/block.h"
#include "engine/methods/tally/column.h"
#include "engine/methods/tally/tally.h"

namespace truehit::sample {

// Sees each trial of a program that makes Draws::kAll, so that it can be replayed.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void drew(std::uint64_t trial, Position site, double a, double b, double value) = 0;
  virtual void output(std::uint64_t trial, std::uint32_t index, double value) = 0;
  virtual void cut_off(std::uint64_t trial) = 0;
  virtual void failed(std::uint64_t trial) = 0;
};

class Machine {
 public:
  Machine(const Program& program, const Plan& plan, const std::atomic<bool>& stop,
          Observer* observer = nullptr);

  // Does what Sampler::roll() promises. It may be called only once.
  std::optional<Tally> roll(StreamKey key, TrialRange range);

  // Rolls the first `trials` in place of roll(), and does what Sampler::counted_seconds() promises.
  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials);

  // Where the plan's kRecord steps write: a column for each output.
  void record_to(std::span<const TrialColumn> columns) { columns_ = columns; }

  // The number of random words that roll() used, for benchmarks.
  std::uint64_t words_generated() const;

 private:
  using Mask = std::array<std::uint64_t, kMaxBlockLanes / kWordLanes>;

  struct alignas(kVectorBytes) Line {
    std::array<std::byte, kVectorBytes> bytes;
  };

  // The lanes of the top level or of one running loop.
  struct Frame {
    Block block;
    const Frame* outer = nullptr;
    const std::int16_t* origins = nullptr;  // each lane's lane in `outer`, once packed
    const Step* loop = nullptr;
    std::uint32_t passes = 0;
  };

  // Before 2.38, glibc does not reuse what its own aligned allocations free, and a long batch's
  // heap can grow by kilobytes a case.
  template <class T>
  using AlignedVector =
      std::vector<T, boost::alignment::aligned_allocator_adaptor<std::allocator<T>>>;

  bool stopped() const { return stop_.load(std::memory_order_relaxed); }
  void roll_block(std::size_t trials);
  void run(std::size_t first, std::size_t end, Frame& frame);
  void run_loop(std::size_t begin, const Frame& outer);
  bool spend(std::size_t steps, const Step& step, const Frame& frame);
  TrialError past_limit_error(const Step& step, const Frame& frame) const;
  void check(const Step& step, const Frame& frame) const;
  void report(const Step& step, const Frame& frame) const;
  static std::size_t top_level_lane(const Frame& frame, std::size_t lane);

  const Program& program_;
  const Plan& plan_;
  const std::atomic<bool>& stop_;
  Observer* observer_;
  std::span<const TrialColumn> columns_;
  AlignedVector<Line> memory_;
  AlignedVector<Stream> streams_;
  std::vector<Counter> counters_;
  Frame top_;
  Mask active_{};
  Mask cut_off_{};
  bool any_cut_off_ = false;
  std::uint64_t first_trial_ = 0;      // of the current block
  std::size_t steps_taken_ = 0;        // in the current block
  std::optional<std::uint64_t> work_;  // in counted picoseconds, if it is wanted
  Tally tally_;
};

}  // namespace truehit::sample
