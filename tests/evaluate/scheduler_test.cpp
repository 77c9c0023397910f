#include "engine/evaluate/scheduler.h"

#include "engine/commands/run/results.h"

#include <chrono>
#include <condition_variable>
#include <latch>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "engine/text/error.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

// Holds each thread that arrives until enough different ones have.
class Meeting {
 public:
  explicit Meeting(std::size_t size) : size_(size) {}

  void arrive() {
    std::unique_lock lock(mutex_);
    threads_.insert(std::this_thread::get_id());
    full_.notify_all();
    full_.wait_until(lock, deadline_, [&] { return threads_.size() >= size_; });
  }

  std::size_t attendance() const { return threads_.size(); }

 private:
  std::size_t size_;
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::mutex mutex_;
  std::condition_variable full_;
  std::set<std::thread::id> threads_;
};

// Counts the trials that it is asked for, after showing each chunk's number to a callback.
class ChunkVisitor final : public Sampler {
 public:
  explicit ChunkVisitor(std::function<void(std::uint64_t)> visit) : visit_(std::move(visit)) {}

  std::optional<Tally> roll(StreamKey /*key*/, TrialRange range,
                            const std::atomic<bool>& /*stop*/) const override {
    for (std::uint64_t done = 0; done < range.count; done += kChunkTrials) {
      visit_((range.first + done) / kChunkTrials);
    }
    return Tally{.trials = range.count};
  }

  std::optional<double> counted_seconds(StreamKey /*key*/, std::uint64_t /*trials*/,
                                        const std::atomic<bool>& /*stop*/) const override {
    return 0;
  }

  // Rolls as a run does: from within the stream of cases.
  std::optional<Tally> roll_on(unsigned threads, TrialRange range,
                               const std::atomic<bool>& stop = false) const {
    std::optional<Tally> tally;
    const auto make = [&](std::size_t) {
      tally = roll_in_parallel(*this, {}, range, stop, [](std::uint64_t) {});
      return std::nullopt;
    };
    with_threads(threads, [&] { stream_in_order<CaseResult>(1, stop, make, {}); });
    return tally;
  }

 private:
  std::function<void(std::uint64_t)> visit_;
};

TEST_CASE("one case is rolled by exactly the threads asked for, each chunk once") {
  const unsigned threads = GENERATE(1, 2, 7);
  Meeting meeting(threads);
  std::vector<std::atomic<int>> visits(1010);
  const ChunkVisitor sampler([&](std::uint64_t chunk) {
    meeting.arrive();
    ++visits[chunk];
  });
  const TrialRange range{5 * kChunkTrials, 1000 * kChunkTrials + 17};
  CHECK(sampler.roll_on(threads, range)->trials == range.count);
  CHECK(meeting.attendance() == threads);
  std::vector<int> expected(1010);
  std::fill(expected.begin() + 5, expected.begin() + 1006, 1);
  CHECK(std::vector<int>(visits.begin(), visits.end()) == expected);
}

TEST_CASE("small cases use every thread, and arrive in order through a bounded window") {
  const unsigned threads = GENERATE(1, 2, 7);
  Meeting meeting(threads);
  std::atomic<std::size_t> started = 0;
  std::size_t taken = 0;
  std::size_t most_held = 0;
  bool in_order = true;
  const auto make = [&](std::size_t index) {
    ++started;
    meeting.arrive();
    if (index == 100) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return CaseResult{.seed = index};
  };
  const auto take = [&](const CaseResult& result) {
    most_held = std::max(most_held, started - taken);
    in_order = in_order && result.seed == taken++;
  };
  with_threads(threads, [&] { stream_in_order<CaseResult>(3000, false, make, take); });
  CHECK(meeting.attendance() == threads);
  CHECK(in_order);
  CHECK(taken == 3000);
  CHECK(most_held <= std::size_t{16} * threads);
}

TEST_CASE("the error of the lowest chunk is kept, though a later one is met first") {
  const ChunkVisitor sampler([](std::uint64_t chunk) {
    if (chunk == 40) std::this_thread::sleep_for(std::chrono::milliseconds(30));
    if (chunk >= 40) throw TrialError(std::to_string(chunk));
  });
  CHECK_THROWS_WITH(sampler.roll_on(GENERATE(1, 2, 7), {0, 1'000'000'000'000'000}), "40");
}

TEST_CASE("of two pieces of work that throw, the caller's own is heard, though it is later") {
  std::latch other_is_failing(1);
  const auto own = [&] {
    other_is_failing.wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    throw TrialError("own");
  };
  const auto other = [&] {
    other_is_failing.count_down();
    throw TrialError("other");
  };
  CHECK_THROWS_WITH(with_threads(2, [&] { work_alongside(own, other); }), "own");
  CHECK_THROWS_WITH(work_alongside([] {}, [] { throw TrialError("other"); }), "other");
}

TEST_CASE("a stopped roll gives nothing") {
  std::atomic<bool> stop = false;
  const ChunkVisitor sampler([&](std::uint64_t chunk) {
    if (chunk == 40) stop = true;
  });
  CHECK_FALSE(sampler.roll_on(GENERATE(1, 7), {0, 1'000'000'000'000'000}, stop));
}

TEST_CASE("a sink that throws ends the cases still rolling") {
  Meeting meeting(2);
  const ChunkVisitor sampler([&](std::uint64_t) { meeting.arrive(); });
  const auto make = [&](std::size_t index) {
    const TrialRange range{0, index == 0 ? 1 : std::uint64_t{1'000'000'000'000'000}};
    roll_in_parallel(sampler, {}, range, false, [](std::uint64_t) {});
    return CaseResult{};
  };
  const auto take = [](const CaseResult&) { throw std::runtime_error("disk full"); };
  CHECK_THROWS_WITH(with_threads(3, [&] { stream_in_order<CaseResult>(2, false, make, take); }),
                    "disk full");
}

// It is LeakSanitizer that would fail this.
TEST_CASE("results that wait behind a case that throws are freed") {
  std::latch later_cases(8);
  const auto make = [&](std::size_t index) {
    if (index == 0) {
      later_cases.wait();
      throw std::runtime_error("disk full");
    }
    later_cases.count_down();
    return CaseResult{.note = std::string(100, 'x')};
  };
  CHECK_THROWS_WITH(with_threads(2, [&] { stream_in_order<CaseResult>(9, false, make, {}); }),
                    "disk full");
}

}  // namespace
}  // namespace truehit
