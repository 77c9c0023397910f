#include "engine/commands/run/cluster/worker.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/text/error.h"

namespace truehit {
namespace {

// Nothing if it was stopped.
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
  std::condition_variable_any arrived;
  std::deque<std::string> orders;
  const auto fill_slot = [&, roll](const std::stop_token& end) {
    std::unique_lock lock(mutex);
    while (arrived.wait(lock, end, [&] { return !orders.empty(); })) {
      const std::string order = std::move(orders.front());
      orders.pop_front();
      lock.unlock();
      if (const auto reply = answer_order(order, roll, dismissed_)) network_.send(0, *reply);
      lock.lock();
    }
  };
  std::vector<std::jthread> threads(slots);
  for (std::jthread& thread : threads) thread = std::jthread(fill_slot);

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
