#include "engine/commands/run/cluster/worker.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/evaluate/evaluation.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// Rolls one order at a time. It keeps its last case, since a long case takes thousands of orders.
struct WorkerSlot {
  std::optional<Tally> roll(const RollOrder& order) {
    if (!sampler || entry->index != order.case_index) {
      sampler.reset();
      entry.emplace(batch[order.case_index]);
      sampler = evaluation.emplace(entry->rule, entry->source.inputs).make_sampler(sampler_kind);
    }
    if (threads == 1) return sampler->roll(order.key, order.range, stop);
    std::optional<Tally> tally;
    with_threads(threads,
                 [&] { tally = roll_in_parallel(*sampler, order.key, order.range, stop, {}); });
    return tally;
  }

  const Batch& batch;
  SamplerKind sampler_kind;
  unsigned threads;
  const std::atomic<bool>& stop;
  std::optional<Batch::Entry> entry;
  std::optional<Evaluation> evaluation;
  std::unique_ptr<Sampler> sampler;
};

// The reply to an order, or nothing if the roll was stopped.
std::optional<std::string> answer_order(std::string_view message, WorkerSlot& worker) {
  ByteReader in(message);
  in.word();
  const std::uint64_t slot = in.word();
  const RollOrder order{in.word(), {in.word(), in.word()}, {in.word(), in.word()}};
  try {
    const std::optional<Tally> tally = worker.roll(order);
    if (!tally) return std::nullopt;
    return ByteWriter().word(cluster::kRolled).word(slot).tally(*tally).bytes();
  } catch (const TrialError& error) {
    return ByteWriter().word(cluster::kTrialError).word(slot).text(error.what()).bytes();
  } catch (const std::exception& error) {
    return ByteWriter().word(cluster::kFailed).word(slot).text(error.what()).bytes();
  }
}

bool is_dismissal(std::string_view message) {
  return ByteReader(message).word() == cluster::kDismissed;
}

}  // namespace

Worker::~Worker() {
  network_.send(0, ByteWriter().word(cluster::kGone).text(excuse_).bytes());
  while (!dismissed_) dismissed_ = is_dismissal(network_.receive().bytes);
}

void Worker::serve(std::span<const Scenario> scenarios, const RunOptions& options,
                   const Settings& settings) {
  const Batch batch(scenarios, options);
  const unsigned all_threads = settings.thread_count();
  const unsigned slots = cluster::slots_of_rank(all_threads, network_.size());
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<std::string> orders;
  std::atomic<bool> closing = false;
  const auto fill_slot = [&] {
    WorkerSlot slot{batch, options.sampler_kind, (all_threads + slots - 1) / slots, closing};
    std::unique_lock lock(mutex);
    while (true) {
      arrived.wait(lock, [&] { return closing || !orders.empty(); });
      if (closing) return;
      const std::string order = std::move(orders.front());
      orders.pop_front();
      lock.unlock();
      if (const auto reply = answer_order(order, slot)) network_.send(0, *reply);
      lock.lock();
    }
  };
  // However this function ends, the slots are closed, and then their futures wait for them.
  std::vector<std::future<void>> threads(slots);
  const auto close = [&](std::atomic<bool>* flag) {
    const std::scoped_lock lock(mutex);
    *flag = true;
    arrived.notify_all();
  };
  const std::unique_ptr<std::atomic<bool>, decltype(close)> closer(&closing, close);
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, fill_slot);

  ByteWriter greeting;
  fingerprint_of(batch, options, settings).write(greeting.word(cluster::kReady).word(slots));
  network_.send(0, greeting.bytes());
  for (std::string message; !is_dismissal(message = network_.receive().bytes);) {
    const std::scoped_lock lock(mutex);
    orders.push_back(message);
    arrived.notify_one();
  }
  dismissed_ = true;
}

}  // namespace truehit
