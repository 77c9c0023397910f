#include "engine/commands/run/cluster/worker.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/text/error.h"

namespace truehit {
namespace {

// The reply to an order, or nothing if the roll was stopped.
std::optional<std::string> answer_order(std::string_view message, const Worker::Roll& roll,
                                        const std::atomic<bool>& stop) {
  ByteReader in(message);
  in.word();
  const std::uint64_t slot = in.word();
  const RollOrder order{in.word(), {in.word(), in.word()}, {in.word(), in.word()}};
  try {
    const std::optional<Tally> tally = roll(order, stop);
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

void Worker::serve(const Fingerprint& fingerprint, unsigned slots, const Roll& roll) {
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<std::string> orders;
  std::atomic<bool> closing = false;
  const auto fill_slot = [&, roll] {
    std::unique_lock lock(mutex);
    while (true) {
      arrived.wait(lock, [&] { return closing || !orders.empty(); });
      if (closing) return;
      const std::string order = std::move(orders.front());
      orders.pop_front();
      lock.unlock();
      if (const auto reply = answer_order(order, roll, closing)) network_.send(0, *reply);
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
  fingerprint.write(greeting.word(cluster::kReady).word(slots));
  network_.send(0, greeting.bytes());
  for (std::string message; !is_dismissal(message = network_.receive().bytes);) {
    const std::scoped_lock lock(mutex);
    orders.push_back(message);
    arrived.notify_one();
  }
  dismissed_ = true;
}

}  // namespace truehit
