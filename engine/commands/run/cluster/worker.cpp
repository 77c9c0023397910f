#include "engine/commands/run/cluster/worker.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/commands/run/cluster/worker_slot.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

// The messages that one slot has yet to read.
struct Mailbox {
  std::deque<std::string> messages;
  std::condition_variable arrived;
};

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
  std::vector<Mailbox> boxes(slots);
  std::atomic<bool> closing = false;
  const Control control{.stop = &closing};
  Evaluator evaluator(settings, control);
  const WorkerContext context{network_, batch, options, settings, evaluator, closing};
  // A case with uncertain constants has many points to solve, and may be alone on its machine.
  const unsigned slot_threads =
      options.uncertainty ? all_threads : (all_threads + slots - 1) / slots;
  const auto fill_slot = [&](Mailbox& box) {
    WorkerSlot slot(context, [&]() -> std::optional<std::string> {
      std::unique_lock lock(mutex);
      box.arrived.wait(lock, [&] { return closing || !box.messages.empty(); });
      if (closing) return std::nullopt;
      std::string message = std::move(box.messages.front());
      box.messages.pop_front();
      return message;
    });
    with_threads(slot_threads, [&] { slot.serve(); });
  };
  // However this function ends, the slots are closed, and then their futures wait for them.
  std::vector<std::future<void>> threads(slots);
  const auto close = [&](std::atomic<bool>* flag) {
    const std::scoped_lock lock(mutex);
    *flag = true;
    for (Mailbox& box : boxes) box.arrived.notify_all();
  };
  const std::unique_ptr<std::atomic<bool>, decltype(close)> closer(&closing, close);
  for (unsigned slot = 0; slot < slots; ++slot) {
    threads[slot] = std::async(std::launch::async, fill_slot, std::ref(boxes[slot]));
  }

  ByteWriter greeting;
  const cluster::Terms terms = cluster::terms_of(batch, options, settings);
  terms.trials.write(greeting.word(cluster::kReady).word(slots));
  network_.send(0, greeting.word(terms.judging).bytes());
  std::map<std::uint64_t, std::size_t> box_of_slot;  // by the leader's number for it
  for (std::string message; !is_dismissal(message = network_.receive().bytes);) {
    ByteReader in(message);
    in.word();
    Mailbox& box = boxes.at(box_of_slot.emplace(in.word(), box_of_slot.size()).first->second);
    const std::scoped_lock lock(mutex);
    box.messages.push_back(message);
    box.arrived.notify_one();
  }
  dismissed_ = true;
}

}  // namespace truehit
